"""The Chebyshev experiment's errors, summed up: by data set, by rank and against fixed kernels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tsvr_ref.experiments.chebyshev.samples import FUNCTIONS, Case
from tsvr_ref.experiments.chebyshev.trial import Score
from tsvr_ref.linalg import Array
from tsvr_ref.selection.ranks import rank
from tsvr_ref.table import Table

Trials = Mapping[Case, Sequence[Sequence[Score]]]  # for each case, each draw's scores

FIXED = ("First kind", "Second kind")
CLEAR = 2  # standard errors


class Errors(NamedTuple):
    """One model's relative test errors."""

    model: str
    cases: list[Case]
    families: list[str]
    values: Array  # by case, draw and family

    @classmethod
    def of(cls, model: str, trials: Trials) -> Errors:
        """Gather them from the trials."""
        values = [
            [[score.error for score in scores if score.model == model] for scores in draws]
            for draws in trials.values()
        ]
        families = [s.family for s in next(iter(trials.values()))[0] if s.model == model]
        return cls(model, list(trials), families, np.array(values))

    def ranks(self) -> Array:
        """Each family's rank on each sample, from 1, in the shape of `values`."""
        return rank(self.values)

    def against_fixed(self) -> tuple[Array, Array]:
        """For each case, log(adaptive error / the better fixed kernel's), and its standard error.

        Which fixed kernel is the better is decided in hindsight, by these test errors.
        """
        logs = np.log(self.values)
        fixed = logs[:, :, [name in FIXED for name in self.families]]
        better = fixed[np.arange(len(logs)), :, fixed.mean(axis=1).argmin(axis=1)]
        return mean_and_error((logs[:, :, self.families.index("Adaptive")] - better).T)


def mean_and_error(draws: Array) -> tuple[Array, Array]:
    """The mean over the first axis, and its standard error."""
    return draws.mean(axis=0), draws.std(axis=0, ddof=1) / len(draws) ** 0.5


def error_table(errors: Errors) -> Table:
    """Each family's typical error on each set, then its average ranks."""
    names = [case.name for case in errors.cases]
    logs, ranks = np.log(errors.values), errors.ranks()
    rows = []
    for name in dict.fromkeys(names):
        typical = np.exp(logs[np.array(names) == name].mean(axis=(0, 1)))
        rows.append([name, *(f"{value:.3f}" for value in typical)])

    synthetic = np.isin(names, list(FUNCTIONS))
    groups = {"synthetic": synthetic, "real": ~synthetic} if not synthetic.all() else {}
    for label, group in (groups | {"all": np.full(len(names), True)}).items():
        rows.append([f"Rank, {label}", *(f"{r:.2f}" for r in ranks[group].mean(axis=(0, 1)))])
    _, error = mean_and_error(ranks.mean(axis=0))
    note = (
        "Test RMSE over the test targets' standard deviation: the geometric mean over sample "
        f"sizes and {logs.shape[1]} draws of each. Ranks are taken on each sample, and those in "
        f"the last row have standard errors of at most {error.max():.2f}. The adaptive and "
        "modified kernels are our reconstructions."
    )
    return Table(f"Small samples under {errors.model}", ["Data set", *errors.families], rows, note)


def summary_table(every: Sequence[Errors]) -> Table:
    """The adaptive kernel against the fixed Chebyshev kernels, and against all the families."""
    columns, losses = [], []
    for errors in every:
        mean, error = errors.against_fixed()
        better, worse = mean < -CLEAR * error - 1e-8, mean > CLEAR * error + 1e-8
        ranks = dict(zip(errors.families, errors.ranks().mean(axis=(0, 1)), strict=True))
        first = min(ranks, key=ranks.__getitem__)
        column = {
            "Error over the better fixed kernel's": f"{np.exp(mean.mean()):.3f}",
            "Cases clearly better": f"{better.sum()} of {len(mean)}",
            "Cases clearly worse": f"{worse.sum()} of {len(mean)}",
            "Average rank": f"{ranks['Adaptive']:.2f}",
            "Best average rank": f"{ranks[first]:.2f} ({first})",
        }
        columns.append(column)
        lost = [
            f"{case.name} on {case.rows} rows (+{np.expm1(excess):.1%})"
            for case, excess, is_worse in zip(errors.cases, mean, worse, strict=True)
            if is_worse
        ]
        losses += [f"Clearly worse under {errors.model}: {', '.join(lost)}."] if lost else []
    note = (
        f"A case is a data set at one sample size. Clearly means by over {CLEAR} standard errors "
        "of the paired log ratio, which chance alone gives in about 1 case of 40 each way."
    )
    header = ["", *(errors.model for errors in every)]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    return Table("Our adaptive kernel against the others", header, rows, " ".join([note, *losses]))

"""Evidence on the paper's claims 3 to 5: a lower error, a steadier one, and parallel bounds.

Folds and seeds reuse the same rows, so they are not independent trials. Every test
here takes one number from each data set.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping

import numpy as np

from tsvr_ref.estimators import Scaled, Twin
from tsvr_ref.experiments.ranks import friedman, rank
from tsvr_ref.linalg import Array
from tsvr_ref.selection.contenders import data_grids
from tsvr_ref.selection.folds import make_folds
from tsvr_ref.selection.validation import digits, hold_out
from tsvr_ref.table import Table

Runs = Mapping[str, Mapping[str, Array]]  # by data set, then by model: a number for each seed


def standings(title: str, runs: Runs, models: list[str]) -> Table:
    """Each model's mean over the seeds and its rank, on each set and on average."""
    means = {name: {m: float(run[m].mean()) for m in models} for name, run in runs.items()}
    ranks = rank(means, models)
    rows = [
        [name, *(f"{digits(means[name][m])} ({r:g})" for m, r in zip(models, row, strict=True))]
        for name, row in zip(runs, ranks, strict=True)
    ]
    seeds = range(len(next(iter(runs.values()))[models[0]]))
    singly = [
        rank({name: {m: run[m][i] for m in models} for name, run in runs.items()}, models).mean(0)
        for i in seeds
    ]
    rows.append(["Average rank", *(f"{r:.2f}" for r in ranks.mean(axis=0))])
    rows.append(["Seed by seed", *(f"{min(r):.1f} to {max(r):.1f}" for r in np.transpose(singly))])
    return Table(title, ["Data set", *models], rows, f"Friedman's test: p = {friedman(ranks):.3f}.")


def ratios(title: str, runs: Runs, pairs: list[tuple[str, str]]) -> Table:
    """One model's figure over another's: the geometric mean and range over the sets."""
    rows = []
    for model, rival in pairs:
        ratio = np.array([run[model].mean() / run[rival].mean() for run in runs.values()])
        logs = np.log(ratio)
        mean, span = f"{np.exp(logs.mean()):.3f}", f"{ratio.min():.3f} to {ratio.max():.3f}"
        lower = f"{np.sum(ratio < 1)} of {len(ratio)}"
        rows.append([model, rival, mean, span, lower, f"{sign_flips(logs):.2f}"])
    return Table(title, ["Model", "Against", "Ratio", "Range", "Lower on", "p"], rows, labels=2)


def sign_flips(differences: Array) -> float:
    """The chance of a sum this far from zero, if each sign were the toss of a coin."""
    signs = np.array(list(itertools.product([1, -1], repeat=len(differences))))
    sums = np.abs((signs * differences).sum(axis=1))
    return float(np.mean(sums >= sums[0]))


def tilt(model: Twin | Scaled, X: Array) -> float:
    """How far a twin model's bounds are from parallel at X: the deviation of f2 - f1."""
    f1, f2 = model.predict_bounds(X)
    return float(np.std(f2 - f1))


def coupling(X: Array, y: Array, seed: int = 0) -> dict[str, dict[str, Array]]:
    """What the term |w1 - w2|^2 does by itself: by measure and model, a value for each setting.

    The novel TSVR differs from TSVR by a ridge as well. `TSVR(ridge=1)` has that ridge
    and the very same down-bound, so it is the control. The settings are every c and
    width of `compare`'s grid. "tilt" is on held-out rows, as a share of y's deviation.
    """
    contenders, splits = data_grids(X, y), make_folds(len(y), 5, seed)
    (tsvr, grid), (novel, _) = contenders["TSVR"], contenders["Novel TSVR"]
    models = {"TSVR": tsvr, "TSVR(ridge=1)": tsvr.clone(model__ridge=1.0), "Novel TSVR": novel}
    measures: dict[str, dict[str, Array]] = {"tilt": {}, "RMSE": {}, "deviation": {}}
    for name, model in models.items():
        rows = []
        for c, width in itertools.product(grid["c1", "c2"], grid["kernel__width"]):
            setting = model.clone(model__c1=c, model__c2=c, model__kernel__width=width)
            outcome = hold_out([setting] * len(splits), X, y, splits)
            pairs = zip(outcome.fold_models, splits, strict=True)
            tilts, rmse = [tilt(m, X[test]) for m, (_, test) in pairs], outcome.scores["RMSE"]
            rows.append([np.mean(tilts) / y.std(), rmse.mean(), rmse.std(ddof=1)])
        for measure, column in zip(measures.values(), np.transpose(rows), strict=True):
            measure[name] = column
    return measures


def tilts(runs: Runs) -> Table:
    """The "tilt" of `coupling` for each data set."""
    models = list(next(iter(runs.values())))
    rows = []
    for name, run in runs.items():
        lower = run["Novel TSVR"] < run["TSVR(ridge=1)"]
        means = [f"{run[model].mean():.3f}" for model in models]
        rows.append([name, *means, f"{lower.sum()} of {lower.size}"])
    title = "Deviation of f2 - f1 on held-out rows, over that of y: the mean of all settings"
    return Table(title, ["Data set", *models, "Settings where novel is below the control"], rows)

"""Section 4.3: the three models on the noisy sinc, for one draw of the noise and for many."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from tsvr_ref.estimators import Regressor
from tsvr_ref.experiments.datasets import clean_sinc, noisy_sinc
from tsvr_ref.experiments.twin.published import paper_grids
from tsvr_ref.experiments.twin.rows import HEADER, Results, beside, row_models
from tsvr_ref.progress import progress_bar
from tsvr_ref.selection import grid_search
from tsvr_ref.selection.measures import CRITERIA, Outcome, hold_out
from tsvr_ref.table import Table, plus_minus

DRAWS = 100
NESTED_DRAWS = 20  # each needs the whole search


def tune(seed: int) -> dict[str, Regressor]:
    """Each model, fitted at the parameters that cross-validation picks on one noisy draw."""
    X, y = noisy_sinc(seed=seed)
    return {
        # x stays on [-10, 10], where the paper's widths make sense.
        name: grid_search(model, grid, X, y, seed=seed).best_model
        for name, (model, grid) in paper_grids().items()
    }


def trial(models: Mapping[int, Regressor]) -> Outcome:
    """Train each model on the noise of its seed, and test it on the noise-free points."""
    parts = [clean_sinc(), *(noisy_sinc(seed=seed) for seed in models)]
    X, y = map(np.concatenate, zip(*parts, strict=True))
    test, *trains = np.split(np.arange(len(y)), np.cumsum([len(t) for _, t in parts])[:-1])
    return hold_out(list(models.values()), X, y, [(train, test) for train in trains])


def one_draw(tuned: dict[str, Regressor], seed: int) -> tuple[Table, Results]:
    """Table 1."""
    results = {key: trial({seed: model}) for key, model in row_models("sinc", tuned).items()}
    note = (
        "Trained on 51 noisy points and tested on 500 noise-free ones. Tuned: by 5-fold "
        "cross-validation on the 51. Printed: our model at the paper's parameters."
    )
    rows = beside("sinc", tuned, results)
    return Table(f"Table 1: sinc, noise seed {seed}", HEADER, rows, note, labels=3), results


def many_draws(tuned: dict[str, Regressor], seed: int, nested: bool) -> tuple[Table, Results]:
    """Table 1 over further draws of the noise. If `nested`, each is tuned afresh."""
    seeds = range(seed + 1, seed + 1 + (NESTED_DRAWS if nested else DRAWS))
    models = {}
    with progress_bar("sinc") as report:
        for draw in seeds:
            models[draw] = row_models("sinc", tune(draw) if nested else tuned)
            report(len(models), len(seeds))
    results = {key: trial({s: models[s][key] for s in seeds}) for key in models[seeds[0]]}

    rows = []
    for (name, source), outcome in results.items():
        rmse = outcome.scores["RMSE"]
        rivals = [other.scores["RMSE"] for key, other in results.items() if key[1] == source]
        cells = [plus_minus(outcome.scores[criterion]) for criterion in CRITERIA]
        middle = "{:.3f} to {:.3f}".format(*np.percentile(rmse, [5, 95]))
        rows.append([name, source, *cells, middle, str(np.sum(rmse == np.min(rivals, axis=0)))])
    note = (
        "Tuned: afresh on each draw." if nested else "Tuned: Table 1's parameters throughout."
    ) + " Wins: the draws with the lowest RMSE among the rows of the same source."
    title = f"Table 1 over {len(seeds)} more draws of the noise: mean ± s.d."
    header = ["Model", "Source", *CRITERIA, "RMSE, 5% to 95%", "Wins"]
    return Table(title, header, rows, note, labels=2), results

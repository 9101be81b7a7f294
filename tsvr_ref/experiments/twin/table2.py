"""Section 4.4: the models on the benchmark sets, beside the paper's Tables 2, 3 and 4."""

from __future__ import annotations

from collections.abc import Mapping

from tsvr_ref.estimators import Regressor, Scaled
from tsvr_ref.experiments.twin.published import MODELS, READINGS, paper_grids, published
from tsvr_ref.experiments.twin.rows import HEADER, Results, beside, row_models
from tsvr_ref.linalg import Array
from tsvr_ref.progress import progress_bar
from tsvr_ref.selection import Outcome, hold_out, make_folds
from tsvr_ref.selection.comparison import PROTOCOLS, compare
from tsvr_ref.selection.ranks import friedman, rank
from tsvr_ref.table import Table, digits


def block(dataset: str, X: Array, y: Array, nested: bool, seed: int) -> tuple[Table, Results]:
    """One data set's part of Table 2."""
    models = {name: (Scaled(model), grid) for name, (model, grid) in paper_grids().items()}
    with progress_bar(dataset) as bar:
        found = compare(
            X,
            y,
            models=models,
            baselines=False,
            nested=nested,
            inner_folds=5,
            seed=seed,
            progress=bar,
        )
    results = {(name, "tuned"): outcome for name, outcome in found.outcomes.items()}
    for label, model in row_models(dataset, {}).items():
        results[label] = _fixed(Scaled(model), X, y, seed)
    title = f"Table 2: {dataset}, {len(y)} rows x {X.shape[1]} inputs, fold seed {seed}"
    rows = beside(dataset, found.models, results)
    return Table(title, HEADER, rows, PROTOCOLS[nested], labels=3), results


def ranks(number: int, criterion: str, results: Mapping[str, Results]) -> Table:
    """Table 3 or 4: the tuned models' ranks, with the paper's own in brackets."""
    ours = {
        dataset: {
            name: float(outcome.scores[criterion].mean())
            for (name, source), outcome in rows.items()
            if source == "tuned"
        }
        for dataset, rows in results.items()
    }
    papers = {s: {name: row.mean(criterion) for name, row in published(s).items()} for s in ours}
    every = list(paper_grids())
    blocks = [
        rank([[row[name] for name in names] for row in scores.values()])
        for scores, names in [(ours, MODELS), (papers, MODELS), (ours, every)]
    ]

    def cells(form: str, mine: Array, printed: Array, wider: Array) -> list[str]:
        pairs = [f"{a:{form}} ({b:{form}})" for a, b in zip(mine, printed, strict=True)]
        return [*pairs, " / ".join(f"{value:{form}}" for value in wider)]

    rows = [[name, *cells("g", *ranks)] for name, *ranks in zip(ours, *blocks, strict=True)]
    rows.append(["Average rank", *cells(".2f", *(ranks.mean(axis=0) for ranks in blocks))])
    p, printed_p, wider_p = map(friedman, blocks)
    note = (
        f"The paper's ranks are in brackets. The last column adds '{every[-1]}'. "
        f"Friedman's test: p = {p:.3f} ({printed_p:.3f}), and {wider_p:.3f} for the last column."
    )
    return Table(
        f"Table {number}: ranks on {criterion}",
        ["Data set", *MODELS, f"Among all {len(every)}"],
        rows,
        note,
    )


def readings(data: Mapping[str, tuple[Array, Array]], seed: int) -> Table:
    """The RMSE at the paper's printed parameters, under each guess at what it did."""
    guesses = [(inputs, reading) for inputs in ("scaled", "raw") for reading in READINGS]
    rows = []
    for dataset, (X, y) in data.items():
        for name, printed in published(dataset).items():
            for label, row in [(name, printed), (f"{name}, swapped", printed.swapped())]:
                if row is None:
                    continue
                rows.append([dataset, label, digits(row.mean("RMSE"))])
                for inputs, reading in guesses:
                    model = row.model(reading) if inputs == "raw" else Scaled(row.model(reading))
                    rows[-1].append(digits(_fixed(model, X, y, seed).scores["RMSE"].mean()))
    note = (
        "A width is exp(-|x - z|^2 / gamma^2), as the paper defines it; a factor is "
        "exp(-gamma |x - z|^2). Swapped: gamma and epsilon exchanged, to fit their grids."
    )
    header = ["Data set", "Model", "The paper", *(f"{a}, {b.split()[-1]}" for a, b in guesses)]
    title = "RMSE at the printed parameters, on scaled and on raw inputs"
    return Table(title, header, rows, note, labels=2)


def _fixed(model: Regressor, X: Array, y: Array, seed: int) -> Outcome:
    return hold_out([model] * 5, X, y, make_folds(len(y), 5, seed))

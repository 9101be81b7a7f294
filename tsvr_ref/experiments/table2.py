"""Section 4.4: the models on the benchmark sets, beside the paper's Tables 2, 3 and 4."""

from __future__ import annotations

from collections.abc import Mapping

from tsvr_ref.estimators import Regressor, Scaled
from tsvr_ref.experiments.published import READINGS, published
from tsvr_ref.experiments.ranks import rank_table
from tsvr_ref.experiments.rows import HEADER, Results, beside, entrants
from tsvr_ref.linalg import Array
from tsvr_ref.selection.compare import PROTOCOLS, contest
from tsvr_ref.selection.contenders import paper_grids
from tsvr_ref.selection.folds import Split, make_folds
from tsvr_ref.selection.search import Progress
from tsvr_ref.selection.validation import Outcome, digits, hold_out
from tsvr_ref.table import Table


def block(
    dataset: str, X: Array, y: Array, nested: bool, seed: int, progress: Progress | None = None
) -> tuple[Table, Results]:
    """One data set's part of Table 2."""
    splits = make_folds(len(y), 5, seed)
    searches, outcomes = contest(paper_grids, X, y, splits, nested, seed, progress=progress)
    tuned = {name: search.best_model for name, search in searches.items()}
    results = {(name, "tuned"): outcome for name, outcome in outcomes.items()}
    for label, model in entrants(dataset, {}).items():
        results[label] = _fixed(Scaled(model), X, y, splits)
    title = f"Table 2: {dataset}, {len(y)} rows x {X.shape[1]} inputs, fold seed {seed}"
    return Table(title, HEADER, beside(dataset, tuned, results), PROTOCOLS[nested], 3), results


def ranks(number: int, criterion: str, results: Mapping[str, Results]) -> Table:
    """Table 3 or 4, from the tuned rows of each set's results."""
    ours = {
        dataset: {
            name: float(outcome.scores[criterion].mean())
            for (name, source), outcome in rows.items()
            if source == "tuned"
        }
        for dataset, rows in results.items()
    }
    papers = {s: {name: row.mean(criterion) for name, row in published(s).items()} for s in ours}
    return rank_table(f"Table {number}: ranks on {criterion}", ours, papers)


def readings(data: Mapping[str, tuple[Array, Array]], seed: int) -> Table:
    """The RMSE at the paper's printed parameters, under each guess at what it did."""
    guesses = [(inputs, reading) for inputs in ("scaled", "raw") for reading in READINGS]
    rows = []
    for dataset, (X, y) in data.items():
        splits = make_folds(len(y), 5, seed)
        for name, printed in published(dataset).items():
            for label, row in [(name, printed), (f"{name}, swapped", printed.swapped())]:
                if row is None:
                    continue
                rows.append([dataset, label, digits(row.mean("RMSE"))])
                for inputs, reading in guesses:
                    model = row.model(reading) if inputs == "raw" else Scaled(row.model(reading))
                    rows[-1].append(digits(_fixed(model, X, y, splits).scores["RMSE"].mean()))
    note = (
        "A width is exp(-|x - z|^2 / gamma^2), as the paper defines it; a factor is "
        "exp(-gamma |x - z|^2). Swapped: gamma and epsilon exchanged, to fit their grids."
    )
    header = ["Data set", "Model", "The paper", *(f"{a}, {b.split()[-1]}" for a, b in guesses)]
    title = "RMSE at the printed parameters, on scaled and on raw inputs"
    return Table(title, header, rows, note, labels=2)


def _fixed(model: Regressor, X: Array, y: Array, splits: list[Split]) -> Outcome:
    return hold_out([model] * len(splits), X, y, splits)

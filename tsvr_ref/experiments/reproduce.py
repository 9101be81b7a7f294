"""What `tsvr-ref reproduce` does: run each experiment, and save it as soon as it ends."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from tsvr_ref import checks
from tsvr_ref.experiments import figures, table1, table2
from tsvr_ref.experiments.datasets import BENCHMARKS, DATASETS, load
from tsvr_ref.experiments.rows import Results
from tsvr_ref.selection.contenders import describe
from tsvr_ref.selection.search import Progress
from tsvr_ref.table import Table

Meter = Callable[[str], AbstractContextManager[Progress | None]]  # shows one step's progress

NAMES = (*DATASETS, "all", "chebyshev")


def silent(step: str) -> AbstractContextManager[None]:
    """A meter that shows nothing."""
    return nullcontext()


def reproduce(
    names: Sequence[str],
    out: Path,
    nested: bool = False,
    seed: int = 0,
    data_dir: str | None = None,
    meter: Meter = silent,
) -> Iterator[Table]:
    """Yield the tables of the named experiments, each once its files are in `out`."""
    # Whatever can fail at once does so before the first search.
    for name in names:
        if name not in NAMES:
            raise ValueError(f"There is no experiment {name!r}. Choose from {', '.join(NAMES)}.")
    if checks.count("seed", seed, least=0) > 2**31:
        raise ValueError(f"seed must be at most 2^31, not {seed}.")
    data = {name: load(name, data_dir) for name in BENCHMARKS if {name, "all"} & set(names)}
    out.mkdir(parents=True, exist_ok=True)
    suffix = "-nested" * nested

    if {"sinc", "all"} & set(names):
        figures.figure1(seed).savefig(out / "figure1.png")
        tuned = table1.tune(seed)
        figures.figure2(tuned, seed).savefig(out / "figure2.png")
        yield save(out / "table1", *table1.one_draw(tuned, seed))
        with (meter if nested else silent)("sinc") as progress:
            draws = table1.many_draws(tuned, seed, nested, progress)
        yield save(out / f"table1-draws{suffix}", *draws)

    results = {}
    for name, (X, y) in data.items():
        with meter(name) as progress:
            table, results[name] = table2.block(name, X, y, nested, seed, progress)
        yield save(out / f"table2-{name}{suffix}", table, results[name])
    if data:
        yield save(out / "printed-parameters", table2.readings(data, seed))
    if len(data) > 1:
        for number, criterion in [(3, "MAE"), (4, "RMSE")]:
            yield save(out / f"table{number}{suffix}", table2.ranks(number, criterion, results))

    if "chebyshev" in names:
        from tsvr_ref.experiments.chebyshev import run  # it imports `save` from here

        with meter("chebyshev") as progress:
            tables = run(out, seed, data_dir, progress)
        yield from tables


def save(stem: Path, table: Table, results: Results | None = None) -> Table:
    """Write a table as Markdown and CSV, and the unrounded score of each fold behind it."""
    stem.with_suffix(".md").write_text(table.markdown(), encoding="utf-8")
    _write_csv(stem.with_suffix(".csv"), [table.header, *table.rows])
    if results:
        criteria = next(iter(results.values())).scores
        rows = [
            [*label, fold, describe(model), *(outcome.scores[c][fold] for c in criteria)]
            for label, outcome in results.items()
            for fold, model in enumerate(outcome.fold_models)
        ]
        header = ["Model", "Source", "Fold", "Parameters", *criteria]
        _write_csv(stem.with_suffix(".folds.csv"), [header, *rows])
    return table


def _write_csv(path: Path, rows: Sequence[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)

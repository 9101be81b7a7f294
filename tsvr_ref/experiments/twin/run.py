"""Run the paper's experiments. Each table is saved, then yielded, as soon as it is done."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from tsvr_ref.experiments.output import save_csv, save_figure, save_table
from tsvr_ref.experiments.twin import figures, table1, table2
from tsvr_ref.experiments.twin.rows import Results, describe
from tsvr_ref.linalg import Array
from tsvr_ref.table import Table


def run_sinc(out: Path, nested: bool, seed: int) -> Iterator[Table]:
    """Figs. 1 and 2, and Table 1."""
    save_figure(out / "figure1.png", figures.figure1(seed))
    tuned = table1.tune(seed)
    save_figure(out / "figure2.png", figures.figure2(tuned, seed))
    yield _save(out / "table1", *table1.one_draw(tuned, seed))
    yield _save(out / f"table1-draws{'-nested' * nested}", *table1.many_draws(tuned, seed, nested))


def run_benchmarks(
    data: Mapping[str, tuple[Array, Array]], out: Path, nested: bool, seed: int
) -> Iterator[Table]:
    """Table 2 for each data set. With two or more, Tables 3 and 4 as well."""
    results, suffix = {}, "-nested" * nested
    for name, (X, y) in data.items():
        table, results[name] = table2.block(name, X, y, nested, seed)
        yield _save(out / f"table2-{name}{suffix}", table, results[name])
    if data:
        yield save_table(out / "printed-parameters", table2.readings(data, seed))
    if len(data) > 1:
        yield save_table(out / f"table3{suffix}", table2.ranks(3, "MAE", results))
        yield save_table(out / f"table4{suffix}", table2.ranks(4, "RMSE", results))


def _save(stem: Path, table: Table, results: Results) -> Table:
    """Write a table, and the unrounded scores of each fold behind it."""
    criteria = next(iter(results.values())).scores
    rows = [
        [*label, fold, describe(model), *(outcome.scores[c][fold] for c in criteria)]
        for label, outcome in results.items()
        for fold, model in enumerate(outcome.fold_models)
    ]
    header = ["Model", "Source", "Fold", "Parameters", *criteria]
    save_csv(stem.with_suffix(".folds.csv"), [header, *rows])
    return save_table(stem, table)

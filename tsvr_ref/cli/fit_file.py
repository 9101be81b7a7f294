"""AutoTSVR on a user's CSV file, tested on held-out rows: what `tsvr-ref fit FILE` does."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from tsvr_ref.estimators import Certificate
from tsvr_ref.experiments import DATASETS, output
from tsvr_ref.linalg import Array
from tsvr_ref.plots import plot_importances, plot_predictions
from tsvr_ref.selection import compare, make_folds
from tsvr_ref.selection.auto import AutoTSVR
from tsvr_ref.table import Table

FOLDS = 5
MANY_ROWS = 10_000  # past this, one fold tests enough rows, and the other four are not run


def fit_file(
    file: str,
    target: str | None = None,
    keep: Sequence[str] = (),
    save: Path | None = None,
    plot: Path | None = None,
    seed: int = 0,
    **reading: Any,
) -> tuple[list[Table], Certificate]:
    """The held-out criteria, what was learnt, and the certificate of the fit to all the rows."""
    _check_paths(Path(file), save, plot)
    if find_spec("pandas") is None:
        raise ValueError('Reading a file needs pandas, in the csv extra: pip install ".[csv]"')
    from tsvr_ref.cli.csv_file import read_numbers

    X, notes = read_numbers(Path(file), keep=[*keep, target] if target else keep, **reading)
    for note in notes:
        print(note, file=sys.stderr)
    if len(X) < FOLDS or X.shape[1] < 2:
        raise ValueError(
            f"A fit needs {FOLDS} rows or more, with an input and a target. {file} gives "
            f"{len(X)} row(s) of the columns {list(X)}."
        )
    target = target or X.columns[-1]
    if target not in X:
        raise ValueError(f"Column {target!r} cannot be both the target and dropped.")
    y = X.pop(target).to_numpy()

    folds = make_folds(len(y), FOLDS, seed)[: 1 if len(y) > MANY_ROWS else FOLDS]
    found = compare(X, y, folds, models={"AutoTSVR": AutoTSVR()})
    model, table = found.models["AutoTSVR"], found.table
    tested = f"{FOLDS} random folds" if len(folds) > 1 else "a random fifth of the rows"
    title = f"{target!r} from {X.shape[1]} input(s), {len(y):,} rows: errors on {tested}, held out"
    header, *rows = ([row[0], *row[2:]] for row in [table.header, *table.rows])  # no "Parameters"

    if save:
        output.save(save, pickle.dumps(model))
    if plot:
        _draw(plot, model, target, y, found.outcomes["AutoTSVR"].predicted)
    return [Table(title, header, rows), model.summary()], model.certificate()


def _check_paths(file: Path, save: Path | None, plot: Path | None) -> None:
    """Refuse now whatever would otherwise fail after the fit."""
    if not file.exists():
        raise ValueError(f"{file} is neither a file nor one of the sets {', '.join(DATASETS)}.")
    if plot and plot.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise ValueError(f"The plot's name must end in a format, such as .png or .pdf: {plot}")
    taken = [file.resolve()]
    for path in filter(None, [save, plot]):
        if path.resolve() in taken or not output.may_write(path):
            raise ValueError(f"{path} would replace another file. Choose another name.")
        taken.append(path.resolve())
        path.parent.mkdir(parents=True, exist_ok=True)


def _draw(path: Path, model: AutoTSVR, target: str, y: Array, predicted: Array) -> None:
    tested = np.flatnonzero(~np.isnan(predicted))[:MANY_ROWS]
    with matplotlib.rc_context({"text.parse_math": False}):  # a $ in a name starts no formula
        figure = Figure(figsize=(10, 4.4), layout="constrained")
        left, right = figure.subplots(1, 2)
        plot_predictions(y[tested], predicted[tested], left)
        left.set(title="Held-out rows", xlabel=f"true {target}", ylabel=f"predicted {target}")
        plot_importances(model, right)
        right.set(title="Which inputs matter", xlabel="importance, in the target's units")
        output.save_figure(path, figure)

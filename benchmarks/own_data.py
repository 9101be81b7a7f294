"""The table of docs/your-own-data.md: what scaling and tuning do to the test error.

python benchmarks/own_data.py FILE.csv ...    each with a header, and the target last
"""

import sys
from pathlib import Path

import numpy as np
from common import rmse

from tsvr_ref import NovelTSVR, Scaled, grid_search
from tsvr_ref.kernels import Gaussian
from tsvr_ref.selection import make_folds
from tsvr_ref.table import Table


def row(path):
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    train, test = make_folds(len(table))[0]
    X, y, X_test, y_test = table[train, :-1], table[train, -1], table[test, :-1], table[test, -1]
    raw = NovelTSVR(kernel=Gaussian(), n_centers=200 if len(y) > 2000 else None)
    grid = {"kernel__width": [0.25, 0.5, 1, 2], ("c1", "c2"): y.std() * np.array([0.01, 0.1, 1])}
    grids = [grid, grid | {"ridge": [1e-6, 1e-4, 1e-2, 1]}]
    models = [model.fit(X, y) for model in (NovelTSVR(), raw, Scaled(raw))]
    models += [grid_search(Scaled(raw), grid, X, y).best_model for grid in grids]
    f1, f2 = models[-1].predict_bounds(X_test)
    between = np.mean((f1 <= y_test) & (y_test <= f2))
    errors = [f"{rmse(model, X_test, y_test):.2f}" for model in models]
    return [Path(path).stem, f"{len(table):,}", f"{y.std():.1f}", *errors, f"{between:.0%}"]


header = ["data", "rows", "s.d. of y", "linear", "Gaussian, raw X", "scaled", "width and c tuned"]
header += ["ridge tuned too", "test rows between its bounds"]
print(Table("Test RMSE of NovelTSVR", header, [row(path) for path in sys.argv[1:]]).markdown())

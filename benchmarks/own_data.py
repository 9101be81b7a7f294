"""The tables of docs/kernels.md and docs/your-own-data.md: what the defaults do on real data.

python benchmarks/own_data.py kernels              needs TSVR_REF_DATA
python benchmarks/own_data.py models FILE.csv ...  each with a header, and the target last
"""

import sys
from pathlib import Path

import numpy as np

import tsvr_ref
from tsvr_ref import NovelTSVR, Scaled, kernels
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.selection import make_folds
from tsvr_ref.table import Table


def r2(model, X, y):
    predicted = np.empty(len(y))
    try:
        for train, test in make_folds(len(y)):
            predicted[test] = model.fit(X[train], y[train]).predict(X[test])
    except tsvr_ref.estimators.PrecisionError:
        return "refused"
    return f"{1 - np.mean((predicted - y) ** 2) / y.var():.2f}"


def kernel_table():
    sets = {name: load(name) for name in BENCHMARKS if name != "diabetes"}
    inputs = {
        "raw": lambda model: model,
        "[0, 1]": Scaled,
        "[−1, 1]": lambda model: Scaled(model, (-1, 1), clip=True),
    }
    rows = []
    for kernel, scaling in [
        *[(k, "raw") for k in ("Gaussian()", "Gaussian(1)", "Wavelet()", "Sigmoid()")],
        ("Polynomial()", "[0, 1]"),
        *[(k, "[−1, 1]") for k in ("Chebyshev()", "Chebyshev(3)", "ModifiedChebyshev()")],
    ]:
        model = inputs[scaling](NovelTSVR(kernel=eval(kernel, vars(kernels))))
        rows.append([kernel, scaling, *(r2(model, X, y) for X, y in sets.values())])
    return Table("Five-fold R² of NovelTSVR", ["Kernel", "Inputs", *sets], rows)


def model_row(path):
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    train, test = make_folds(len(table))[0]
    X, y, X_test, y_test = table[train, :-1], table[train, -1], table[test, :-1], table[test, -1]
    gaussian = {"kernel": kernels.Gaussian(), "n_centers": 200 if len(y) > 2000 else None}
    models = [tsvr_ref.TSVR(), NovelTSVR(**gaussian), tsvr_ref.TSVR(**gaussian)]
    models.append(tsvr_ref.AutoTSVR())
    errors = [np.sqrt(np.mean((m.fit(X, y).predict(X_test) - y_test) ** 2)) for m in models]
    f1, f2 = models[1].predict_bounds(X_test)
    shares = np.mean((f1 <= y_test) & (y_test <= f2)), np.mean(f1 > f2)
    cells = [f"{error:.2f}" for error in (y.std(), *errors)] + [f"{s:.0%}" for s in shares]
    return [Path(path).stem, f"{len(table):,}", *cells]


def model_table(paths):
    header = ["data", "rows", "s.d. of y", "linear TSVR", "NovelTSVR", "TSVR", "AutoTSVR"]
    header += ["between the bounds", "bounds crossed"]
    return Table("Test RMSE", header, [model_row(path) for path in paths])


if __name__ == "__main__":
    print((model_table(sys.argv[2:]) if sys.argv[1] == "models" else kernel_table()).markdown())

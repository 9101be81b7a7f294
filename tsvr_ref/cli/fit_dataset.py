"""One model on one data set, tested on held-out rows: what `tsvr-ref fit DATASET` does."""

from __future__ import annotations

import time
from typing import Any

from tsvr_ref import checks
from tsvr_ref.estimators import SVR, TSVR, Certificate, NovelTSVR, Scaled
from tsvr_ref.experiments.datasets import clean_sinc, load, noisy_sinc
from tsvr_ref.experiments.twin.published import TSVR_RIDGE
from tsvr_ref.kernels import Gaussian
from tsvr_ref.selection import criteria, make_folds
from tsvr_ref.table import Table

ESTIMATORS: dict[str, Any] = {"novel": NovelTSVR, "tsvr": TSVR, "svr": SVR}


def fit_dataset(
    dataset: str,
    model: str = "novel",
    width: float | None = None,
    linear: bool = False,
    c: float | None = None,
    epsilon: float | None = None,
    data_dir: str | None = None,
    seed: int = 0,
    **params: Any,
) -> tuple[Table, Certificate]:
    """The five criteria on held-out rows, and the certificate. None means a default."""
    if dataset == "sinc":
        X, y = noisy_sinc(seed=checks.count("seed", seed, least=0))
        X_test, y_test = clean_sinc()
        spread, tested = 2.0, "noise-free points"
    else:
        X, y = load(dataset, data_dir)
        train, test = make_folds(len(y), 5, seed)[0]
        X, y, X_test, y_test = X[train], y[train], X[test], y[test]
        spread, tested = (X.shape[1] / 4) ** 0.5, "held-out rows; inputs scaled to [0, 1]"

    # Rules of thumb, from the training rows alone. TSVR has next to no ridge, so only
    # a wide kernel keeps it smooth. SVR's c is all its weight on the data.
    if width is None:
        width = _round(spread * (4 if model == "tsvr" else 1))
    c = _round(y.std() * (4 if model == "svr" else 1)) if c is None else c
    epsilon = _round(y.std() / 10) if epsilon is None else epsilon
    estimator = ESTIMATORS[model](kernel=None if linear else Gaussian(width))
    if model == "tsvr" and not linear:
        estimator.set_params(ridge=TSVR_RIDGE)
    suffixes = [""] if model == "svr" else ["1", "2"]
    for suffix in suffixes:
        estimator.set_params(**{f"c{suffix}": c, f"epsilon{suffix}": epsilon})
    estimator.set_params(**params)
    fitted = estimator if dataset == "sinc" else Scaled(estimator)

    start = time.perf_counter()
    predicted = fitted.fit(X, y).predict(X_test)
    seconds = time.perf_counter() - start
    scores = criteria(y_test, predicted) | {"Time (s)": seconds}
    title = f"{estimator!r}\n{dataset}: trained on {len(y)} rows, tested on {len(y_test)} {tested}"
    row = [f"{value:.4g}" for value in scores.values()]
    return Table(title, list(scores), [row], labels=0), fitted.certificate()


def _round(value: float) -> float:
    return float(f"{value:.2g}")

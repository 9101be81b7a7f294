"""The four models that are compared, each with the grid on which it is tuned."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tsvr_ref.estimators import SVR, TSVR, NovelTSVR, Regressor, Scaled
from tsvr_ref.estimators.scaled import rescale
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Array
from tsvr_ref.selection.grid import Key, unwrap

Contenders = dict[str, tuple[Regressor, dict[Key, Any]]]  # by name: a model and its grid
Recipe = Callable[[Array, Array], Contenders]  # makes them from the training rows

TUNED_RIDGE = "Novel, ridge tuned"
PARAMETERS = "(c1, c2, width, eps1, eps2)"  # the heading for `describe`


def paper_grids(X: Array, y: Array) -> Contenders:
    """Section 4.2's grids, the same for all data. c starts at the 2^-3 of the paper's tables."""
    c, width = 2.0 ** np.arange(-3, 9), 2.0 ** np.arange(-4, 10)
    epsilon = [*np.arange(1, 10) / 10, 0.95]
    return _contenders(c, c, width, epsilon, ridge=10.0 ** np.arange(-6, 2))


def data_grids(X: Array, y: Array, n_centers: int | None = None) -> Contenders:
    """Coarser grids, in units of y's spread and of the distance between scaled rows."""
    spread = float(y.std() if np.ptp(y) else abs(y[0]) or 1)
    if not 1e-90 <= spread <= 1e90:
        raise ValueError(
            f"The targets are of size {np.abs(y).max():g}, and c and epsilon cannot follow a "
            "spread outside 1e-90 to 1e90. Rescale y."
        )
    scaled = rescale(X, **Scaled(SVR()).scaling(X))
    distance = float(np.sqrt(2 * scaled.var(axis=0).sum())) or 1.0  # the root mean square
    return _contenders(
        # A twin's c only tilts a least-squares fit. SVR's is all its weight on the data.
        twin_c=spread * 8.0 ** np.arange(-2, 2),
        svr_c=spread * 4.0 ** np.arange(-1, 5),
        width=distance * 2.0 ** np.arange(-3, 5),
        epsilon=spread * np.array([0.03, 0.1, 0.3]),
        ridge=100.0 ** np.arange(-3, 1),
        n_centers=n_centers,
    )


def _contenders(
    twin_c: Any, svr_c: Any, width: Any, epsilon: Any, ridge: Any, n_centers: int | None = None
) -> Contenders:
    widths: dict[Key, Any] = {"kernel__width": width}
    free = widths | {"c1": twin_c, "c2": twin_c, "epsilon1": epsilon, "epsilon2": epsilon}
    # Equal epsilons cancel in the prediction, so one value stands for them all.
    tied = widths | {("c1", "c2"): twin_c, ("epsilon1", "epsilon2"): epsilon[:1]}
    novel = Scaled(NovelTSVR(kernel=Gaussian(), n_centers=n_centers))
    twins: Contenders = {
        "TSVR": (Scaled(TSVR(kernel=Gaussian(), n_centers=n_centers)), tied),
        "Novel TSVR": (novel, free),
        TUNED_RIDGE: (novel, tied | {"ridge": ridge}),
    }
    if n_centers is not None:  # SVR has no reduced kernel
        return twins
    return {
        "SVR": (Scaled(SVR(kernel=Gaussian())), widths | {"c": svr_c, "epsilon": epsilon})
    } | twins


def describe(model: Regressor) -> str:
    """A model's parameters as the paper's Table 2 lists them, with ~ for those it lacks."""
    params = unwrap(model).get_params()
    names = (
        "c ~ kernel__width epsilon ~" if "c" in params else "c1 c2 kernel__width epsilon1 epsilon2"
    )
    text = ", ".join(f"{params[name]:.3g}" if name in params else name for name in names.split())
    return f"({text})" + ("" if params.get("ridge") in (None, 1) else f" ridge {params['ridge']:g}")

"""Min-max scaling of the inputs, learnt from the training rows only."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.estimators.certificate import Certificate
from tsvr_ref.estimators.protocol import Regressor
from tsvr_ref.linalg import EPS, Array


class Scaled(Regressor):
    """Scale each column of X to a range, then fit a model. y keeps its units.

    Parameters
    ----------
    model : NovelTSVR, TSVR or SVR
        It is left as it is; the fitted copy is `model_`.
    range : (low, high)
        Where each column's training minimum and maximum go. A constant column
        goes to the middle and stays there, whatever later rows hold.
    clip : bool
        Whether to keep later rows inside the range too.
    """

    model_: Any
    scaling_: dict[str, Any]  # the arguments of `rescale`

    def __init__(
        self, model: Regressor, range: tuple[float, float] = (0, 1), clip: bool = False
    ) -> None:
        self.model, self.range, self.clip = model, range, clip

    def check_params(self) -> None:
        """Raise ValueError if a parameter is invalid. `fit` calls this first."""
        if not isinstance(self.model, Regressor):
            raise ValueError(f"model must be a model such as NovelTSVR(), not {self.model!r}.")
        self.model.check_params()
        ends = checks.array("range", self.range)
        if ends.shape != (2,) or ends[0] >= ends[1]:
            raise ValueError(f"range must be (low, high) with low < high, not {self.range!r}.")
        if self.clip not in (True, False):
            raise ValueError(f"clip must be True or False, not {self.clip!r}.")

    def scaling(self, X: Array) -> dict[str, Any]:
        """The arguments with which `rescale` maps the training inputs X to the range."""
        least, most = X.min(axis=0), X.max(axis=0)
        # A column that varies only by rounding (0.1 + 0.2 against 0.3) is constant.
        span = np.where(most - least > 4 * EPS * np.abs(most), most - least, 0.0)
        low, high = map(float, self.range)
        return {"least": least, "span": span, "low": low, "high": high, "clip": bool(self.clip)}

    def _fit(self, X: Array, y: Array) -> dict[str, Any]:
        scaling = self.scaling(X)
        return {"scaling_": scaling, "model_": self.model.clone().fit(rescale(X, **scaling), y)}

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(rescale(X, **self.scaling_))

    def scale(self, X: ArrayLike) -> Array:
        """X as the wrapped model sees it."""
        return rescale(self._inputs(X), **self.scaling_)

    def predict_bounds(self, X: ArrayLike) -> tuple[Array, Array]:
        """The wrapped twin model's f1 and f2 at the raw inputs X."""
        scaled = self.scale(X)
        return self.model_.predict_bounds(scaled)

    def certificate(self) -> Certificate:
        """The wrapped model's certificate, on the scaled training data."""
        self._require_fitted()
        return self.model_.certificate()


def rescale(X: Array, least: Array, span: Array, low: float, high: float, clip: bool) -> Array:
    """Map each column from [least, least + span] to [low, high]."""
    scaled = X - least
    scaled /= np.where(span > 0, span, 1.0)
    scaled[:, span == 0] = 0.5
    scaled *= high - low
    scaled += low
    return np.clip(scaled, low, high, out=scaled) if clip else scaled

"""Min-max scaling of the inputs, learnt from the training rows only."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.estimators.certificate import Certificate
from tsvr_ref.estimators.protocol import Regressor, unfitted
from tsvr_ref.kernels.spread import spans
from tsvr_ref.linalg import Array


@dataclass(frozen=True, eq=False)
class Scaling:
    """The map that takes each column from [least, least + span] to [low, high].

    Learn it with `Scaling.of(X)`, and apply it by calling it on any rows.
    """

    least: Array
    span: Array  # 0 for a constant column, which goes to the middle of the range
    low: float
    high: float
    clip: bool

    @classmethod
    def of(cls, X: ArrayLike, range: tuple[float, float] = (0, 1), clip: bool = False) -> Scaling:
        """The scaling under which the training inputs X fill the range. See `Scaled`."""
        inputs = checks.matrix("X", X)
        return cls(inputs.min(axis=0), spans(inputs), *_checked(range, clip))

    def __call__(self, X: ArrayLike) -> Array:
        """A scaled copy of the (m, d) inputs X."""
        inputs = checks.matrix("X", X)
        if inputs.shape[1] != len(self.span):
            raise ValueError(
                f"X has {inputs.shape[1]} columns, but this scaling is for {len(self.span)}."
            )
        scaled = inputs - self.least
        scaled /= np.where(self.span > 0, self.span, 1.0)
        scaled[:, self.span == 0] = 0.5
        scaled *= self.high - self.low
        scaled += self.low
        return np.clip(scaled, self.low, self.high, out=scaled) if self.clip else scaled


class Scaled(Regressor):
    """Scale each column of X to a range, then fit a model. y keeps its units.

    Parameters
    ----------
    model : any regressor, ours or scikit-learn's
        It is left as it is; the fitted copy is `model_`.
    range : (low, high)
        Where each column's training minimum and maximum go. A constant column
        goes to the middle and stays there, whatever later rows hold.
    clip : bool
        Whether to keep later rows inside the range too.
    """

    model_: Any
    scaling_: Scaling

    def __init__(self, model: Any, range: tuple[float, float] = (0, 1), clip: bool = False) -> None:
        self.model, self.range, self.clip = model, range, clip

    def check_params(self) -> None:
        """Raise ValueError if a parameter is invalid. `fit` calls this first."""
        model = self.model
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise ValueError(f"model must be a regressor such as NovelTSVR(), not {model!r}.")
        if isinstance(model, Regressor):
            model.check_params()
        _checked(self.range, self.clip)

    def _fit(self, X: Array, y: Array) -> dict[str, Any]:
        scaling, model = Scaling.of(X, self.range, self.clip), unfitted(self.model)
        model.fit(scaling(X), y.copy())  # another library's model may keep the y that it is given
        return {"scaling_": scaling, "model_": model}

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.scaling_(X))

    @property
    def path_parameters(self) -> tuple[str, ...]:  # type: ignore[override]
        """The wrapped model's, each with the prefix "model__"."""
        return tuple(f"model__{name}" for name in getattr(self.model, "path_parameters", ()))

    def predict_path(self, X: Array, y: Array, X_new: Array, values: dict[str, Array]) -> Any:
        """The wrapped model's `predict_path`, with the scaling learnt from X alone."""
        scaling = Scaling.of(X, self.range, self.clip)
        inner = {name.removeprefix("model__"): value for name, value in values.items()}
        return self.model.predict_path(scaling(X), y, scaling(X_new), inner)

    def scale(self, X: ArrayLike) -> Array:
        """X as the wrapped model sees it."""
        inputs = self._inputs(X)
        return self.scaling_(inputs)

    def predict_bounds(self, X: ArrayLike) -> tuple[Array, Array]:
        """The wrapped twin model's f1 and f2 at the raw inputs X."""
        scaled = self.scale(X)
        return self.model_.predict_bounds(scaled)

    def certificate(self) -> Certificate:
        """The wrapped model's certificate, on the scaled training data."""
        self._require_fitted()
        return self.model_.certificate()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if isinstance(state.get("scaling_"), dict):  # as pickles of format 1 hold it
            self.scaling_ = Scaling(**state["scaling_"])
            if getattr(self.model, "ridge", 0) is None:  # the fitted copy knows what None meant
                self.model.ridge = self.model_.ridge


def _checked(range: Any, clip: Any) -> tuple[float, float, bool]:
    ends = checks.array("range", range)
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise ValueError(f"range must be (low, high) with low < high, not {range!r}.")
    if clip not in (True, False):
        raise ValueError(f"clip must be True or False, not {clip!r}.")
    return float(ends[0]), float(ends[1]), bool(clip)

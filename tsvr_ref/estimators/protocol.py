"""scikit-learn's conventions, kept without depending on it or importing it unasked."""

from __future__ import annotations

import copy
import dataclasses
import functools
import inspect
import sys
import warnings
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks, frames
from tsvr_ref.linalg import Array

Self = TypeVar("Self", bound="Regressor")


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class Regressor:
    """Parameters, input checks and `score`. Subclasses supply `_fit` and `_predict`."""

    n_features_in_: int
    path_parameters: tuple[str, ...] = ()  # those that one call of `predict_path` can cover

    def __init_subclass__(cls, **options: Any) -> None:
        # A subclass may fit or predict differently, and its parent's `predict_path` would not
        # know. So a search scores it by plain refits, unless it names its own path parameters.
        super().__init_subclass__(**options)
        if "path_parameters" not in vars(cls):
            cls.path_parameters = ()

    def fit(self: Self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the (n, d) inputs X and the (n,) targets y. A failure changes nothing."""
        self.check_params()
        inputs, targets = training_data(X, y)
        state = self._fit(inputs, targets) | {"n_features_in_": inputs.shape[1]}
        if (names := frames.column_names(X)) is not None:
            # Under two header rows each name is a tuple, which np.array would take for a row.
            state["feature_names_in_"] = np.fromiter(names, dtype=object)
        vars(self).pop("feature_names_in_", None)
        vars(self).update(state)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The (m,) predictions for the (m, d) inputs X."""
        return self._predict(self._inputs(X))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R^2 = 1 - SSE/SST. It is NaN for one row. For a constant y it is 1 if exact, else 0."""
        predicted = self.predict(X)
        true = _targets(y, len(predicted))
        if len(true) < 2:
            message = "R^2 is not defined for one row. Score by the squared error instead."
            warnings.warn(
                message, _sklearn_class("UndefinedMetricWarning", UserWarning), stacklevel=2
            )
            return np.nan
        sse, sst = np.sum((true - predicted) ** 2), np.sum((true - true.mean()) ** 2)
        return float(1 - sse / sst) if np.ptp(true) else float(sse == 0)

    def check_params(self) -> None:
        """Raise ValueError if a parameter is invalid. `fit` calls this first."""
        raise NotImplementedError

    def _fit(self, X: Array, y: Array) -> dict[str, Any]:
        """The fitted attributes, by name. It must keep neither X nor y without copying."""
        raise NotImplementedError

    def _predict(self, X: Array) -> Array:
        raise NotImplementedError

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name; with `deep`, their fields too, such as `kernel__width`."""
        params = {name: getattr(self, name) for name in self._defaults()}
        for name, value in list(params.items()) if deep else []:
            params |= {f"{name}__{key}": part for key, part in _fields(value).items()}
        return params

    def set_params(self: Self, **params: Any) -> Self:
        """Change parameters, or their fields. A fitted model changes at its next `fit`."""
        self.clone(**params)  # try it on a copy first, so that an error changes nothing here
        return self._set(params)

    def _set(self: Self, params: dict[str, Any]) -> Self:
        for key in sorted(params, key=lambda key: key.count("__")):  # a kernel before its width
            if key not in self.get_params():
                known = ", ".join(self.get_params())
                raise ValueError(f"{self!r} has no parameter {key!r}. It has {known}.")
            name, _, field = key.partition("__")
            owner = getattr(self, name)
            if not field:
                setattr(self, name, params[key])
            elif hasattr(owner, "set_params"):
                owner.set_params(**{field: params[key]})
            else:  # kernels and solvers are frozen, so that models can share them
                setattr(self, name, dataclasses.replace(owner, **{field: params[key]}))
        return self

    def clone(self: Self, **params: Any) -> Self:
        """An unfitted copy, with these parameters changed."""
        own = {name: _unshared(value) for name, value in self.get_params(deep=False).items()}
        return type(self)(**own)._set({name: _unshared(value) for name, value in params.items()})

    def __repr__(self) -> str:
        changed = (
            f"{name}={getattr(self, name)!r}"
            for name, default in self._defaults().items()
            if repr(getattr(self, name)) != repr(default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def get_metadata_routing(self) -> Any:
        """For scikit-learn's metadata routing: this model asks for no metadata."""
        from sklearn.utils.metadata_routing import MetadataRequest

        # A pipeline's `score` always offers sample_weight, even if it is None, and fails unless
        # some step has heard of it. Real weights are still refused.
        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=None)
        return request

    @classmethod
    @functools.cache
    def _defaults(cls) -> dict[str, Any]:
        """The constructor's parameters with their defaults. A `**rest` stands for the parent's."""
        defaults: dict[str, Any] = {}
        for owner in cls.__mro__[:-1]:
            if "__init__" in vars(owner):
                _, *parameters = inspect.signature(vars(owner)["__init__"]).parameters.values()
                for parameter in parameters:
                    if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                        defaults.setdefault(parameter.name, parameter.default)
                if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
                    break
        return defaults

    def _require_fitted(self) -> None:
        if "n_features_in_" not in vars(self):
            error = _sklearn_class("NotFittedError", NotFittedError)
            raise error(f"This {type(self).__name__} is not fitted yet. Call fit(X, y) first.")

    def _inputs(self, X: ArrayLike) -> Array:
        """X as an array, if its columns are those of the training data."""
        self._require_fitted()
        names, fitted = frames.column_names(X), getattr(self, "feature_names_in_", None)
        # The names are compared as text, because a label such as NaN does not equal itself.
        if names is not None and fitted is not None and [*map(str, names)] != [*map(str, fitted)]:
            raise ValueError(
                f"X has the columns {names}, but the model was fitted on {list(fitted)}. "
                "Select those, in that order: they are model.feature_names_in_."
            )
        values = checks.matrix("X", X)
        if values.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {values.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return values


def training_data(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """X and y as float64 arrays of shapes (n, d) and (n,)."""
    inputs = checks.matrix("X", X)
    return inputs, _targets(y, len(inputs))


def _targets(y: ArrayLike | None, rows: int) -> Array:
    if y is None:
        raise ValueError("This model requires y to be passed, but the target y is None.")
    values = checks.array("y", y)
    if values.shape[1:] == (1,):
        message = "A column-vector y was passed when a 1d array was expected. It was flattened."
        warnings.warn(message, _sklearn_class("DataConversionWarning", UserWarning), stacklevel=4)
        values = values[:, 0]
    if values.ndim != 1:
        raise ValueError(f"y must be 1-D, but has shape {values.shape}. Fit a model per target.")
    if len(values) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(values)}. Give one target per row.")
    return values


def _sklearn_class(name: str, otherwise: type) -> Any:
    """scikit-learn's own exception or warning, if the program has imported it."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, otherwise)


def _fields(value: Any) -> dict[str, Any]:
    """The parameters of a parameter: a wrapped model's, a kernel's or a solver's."""
    if isinstance(value, type):
        return {}
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value.get_params() if hasattr(value, "get_params") else {}


def unfitted(model: Any) -> Any:
    """A copy of any regressor, ours or another library's, that can be fitted on its own."""
    if isinstance(model, Regressor):
        return model.clone()
    return (
        model.__sklearn_clone__() if hasattr(model, "__sklearn_clone__") else copy.deepcopy(model)
    )


def _unshared(value: Any) -> Any:
    """A copy of a parameter that `set_params` would change in place."""
    return (
        unfitted(value) if hasattr(value, "set_params") and not isinstance(value, type) else value
    )

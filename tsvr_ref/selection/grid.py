"""A grid of parameters: checking it, and splitting it into cheap and dear axes.

The axes of c and epsilon are cheap: `paths.py` scores them all at once. Each
combination of the other axes, a *setting*, needs a factorisation of its own.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from tsvr_ref.estimators import SVR, Regressor, Scaled, Twin
from tsvr_ref.linalg import Array

Key = str | tuple[str, ...]

MOST_SCORES = 50_000_000  # candidates times folds


class Grid:
    """The caller's grid for one model, with every value checked before any work."""

    def __init__(self, model: Regressor, grid: Mapping[Key, Iterable[Any]], folds: int) -> None:
        core = unwrap(model)
        if not isinstance(core, Twin | SVR):
            raise ValueError(f"The model must be NovelTSVR(), TSVR() or SVR(), not {core!r}.")
        if not isinstance(grid, Mapping):
            raise ValueError(f"The grid must be a dict such as {{'c1': [1, 2]}}, not {grid!r}.")
        self.values = {key: listed_values(key, values) for key, values in grid.items()}
        self.shape = (*map(len, self.values.values()), folds)
        if math.prod(self.shape) > MOST_SCORES:
            raise ValueError(
                f"This search has {math.prod(self.shape):,} scores (candidates times folds), "
                f"past the limit of {MOST_SCORES:,}. Use a coarser grid."
            )
        names = [_plain(name) for key in grid for name in _names(key)]
        if len(set(names)) < len(names) or "model" in names:
            raise ValueError(f"Name each parameter once, and search one model at a time: {names}.")
        self._check_values(model)

        cheap = ("c", "epsilon") if isinstance(core, SVR) else ("c1", "c2", "epsilon1", "epsilon2")
        self.cheap = [key for key in grid if all(_plain(name) in cheap for name in _names(key))]
        self.dear = [key for key in grid if key not in self.cheap]
        self.path_values: dict[str, Array] = {}
        for key, column in zip(
            self.cheap, np.ix_(*(self.values[k] for k in self.cheap)), strict=True
        ):
            self.path_values |= {_plain(name): column.astype(float) for name in _names(key)}

    def candidate(self, index: Sequence[Any]) -> dict[str, Any]:
        """The parameters at one position in the grid."""
        return self._params(list(self.values), index)

    def settings(self) -> Iterator[dict[str, Any]]:
        """Each combination of the dear axes."""
        for index in np.ndindex(*(len(self.values[key]) for key in self.dear)):
            yield self._params(self.dear, index)

    def arrange(self, errors: list[Array]) -> Array:
        """The tasks' scores, ordered by setting and then fold, as one array in the grid's order."""
        dear, cheap = ([len(self.values[key]) for key in keys] for keys in (self.dear, self.cheap))
        scores = np.moveaxis(np.reshape(errors, (*dear, self.shape[-1], *cheap)), len(dear), -1)
        order = [(self.dear + self.cheap).index(key) for key in self.values]
        return scores.transpose(*order, -1)

    def _params(self, keys: list[Key], index: Sequence[Any]) -> dict[str, Any]:
        pairs = zip(keys, index, strict=True)
        return {name: self.values[key][i] for key, i in pairs for name in _names(key)}

    def _check_values(self, model: Regressor) -> None:
        """Try each value in turn, with the other axes at their first."""
        for axis, values in enumerate(self.values.values()):
            for i in range(len(values)):
                params = self.candidate([i * (k == axis) for k in range(len(self.values))])
                try:
                    configure(model, params)
                except ValueError as error:
                    raise ValueError(f"The candidate {params} is invalid. {error}") from None


def configure(model: Regressor, params: Mapping[str, Any]) -> Regressor:
    """A checked, unfitted copy of the model. Under Scaled, "c1" means "model__c1"."""
    if isinstance(model, Scaled):
        own = {name: value for name, value in params.items() if name in ("range", "clip")}
        inner = {name.removeprefix("model__"): params[name] for name in params if name not in own}
        params = own | {"model": configure(model.model, inner)}
    copy = model.clone(**params)
    copy.check_params()
    return copy


def unwrap(model: Regressor) -> Regressor:
    """The model inside any Scaled."""
    return unwrap(model.model) if isinstance(model, Scaled) else model


def _names(key: Key) -> tuple[str, ...]:
    return key if isinstance(key, tuple) else (str(key),)


def _plain(name: str) -> str:
    return name.replace("model__", "")


def listed_values(key: Key, values: Iterable[Any]) -> list[Any]:
    listed = [] if isinstance(values, str) or not np.iterable(values) else list(values)
    if not listed:
        raise ValueError(f"The grid must give {key!r} a list of values, not {values!r}.")
    return [value.item() if isinstance(value, np.generic) else value for value in listed]

"""A grid of parameters for one model: its candidates, and which of them can share a fit.

A model may name `path_parameters`, such as c and epsilon, whose values it can try in one
call of `predict_path`. A *setting* is one combination of the grid's other parameters.
For a model with no path, every candidate is a setting.
"""

from __future__ import annotations

import itertools
import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tsvr_ref.estimators.protocol import unfitted
from tsvr_ref.linalg import Array

Key = str | tuple[str, ...]
Position = tuple[Any, ...]  # an index into the scores; a slice stands for a whole axis

MOST_SCORES = 50_000_000  # candidates times folds


class Grid:
    """Every combination of the values that the caller listed for a model's parameters."""

    def __init__(self, model: Any, grid: Mapping[Key, Iterable[Any]]) -> None:
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise ValueError(f"The model must be a regressor such as NovelTSVR(), not {model!r}.")
        if not isinstance(grid, Mapping):
            raise ValueError(f"The grid must be a dict such as {{'c1': [1, 2]}}, not {grid!r}.")
        if grid and not (hasattr(model, "get_params") and hasattr(model, "set_params")):
            raise ValueError(f"To be given a grid, {model!r} needs get_params and set_params.")
        self.model = model
        self.values = {key: listed_values(key, values) for key, values in grid.items()}
        self.shape = tuple(map(len, self.values.values()))
        known = model.get_params() if grid else {}
        names = [name for key in grid for name in _names(key)]
        self.full_names = {name: _full_name(name, known) for name in names}
        if len(set(self.full_names.values())) < len(names):
            raise ValueError(f"Name each parameter once: {names}.")

    def check(self, rows: int, folds: int) -> None:
        """Refuse an invalid value, or a search that is too large, before any work is done."""
        if (scores := math.prod(self.shape) * folds) > MOST_SCORES:
            raise ValueError(
                f"This search has {scores:,} scores (candidates times folds), "
                f"past the limit of {MOST_SCORES:,}. Use a coarser grid."
            )
        first = (0,) * len(self.shape)
        along_each_axis = [
            (*first[:axis], i, *first[axis + 1 :])
            for axis, length in enumerate(self.shape)
            for i in range(1, length)
        ]
        for position in [first, *along_each_axis]:
            # A pipeline checks nothing until it is fitted, so ask the models inside it too.
            model = self.candidate(position)
            inside = model.get_params().values() if hasattr(model, "get_params") else ()
            for part in [model, *inside]:
                if hasattr(part, "check_params") and not isinstance(part, type):
                    try:
                        part.check_params()
                    except ValueError as error:
                        raise self._invalid(position, error) from None
                    if hasattr(part, "check_size"):
                        part.check_size(rows)

    def params(self, position: Sequence[Any]) -> dict[str, Any]:
        """The parameters at one position in the grid, under the caller's names for them."""
        return {
            name: values[i]
            for (key, values), i in zip(self.values.items(), position, strict=True)
            if not isinstance(i, slice)
            for name in _names(key)
        }

    def candidate(self, position: Position) -> Any:
        """An unfitted copy of the model, with the parameters at one position."""
        params = {
            # A value may be a model itself, as when a pipeline's step is searched.
            self.full_names[name]: unfitted(value) if hasattr(value, "set_params") else value
            for name, value in self.params(position).items()
        }
        model = unfitted(self.model)
        try:
            if params:
                model.set_params(**params)
        except ValueError as error:
            raise self._invalid(position, error) from None
        return model

    @cached_property
    def path_keys(self) -> list[Key]:
        """The keys whose values the model can try in one call of `predict_path`."""
        listed = itertools.chain(*self.values.values())
        if any(hasattr(value, "fit") for value in listed):  # the model inside is being replaced
            return []
        covered = getattr(self.model, "path_parameters", ())
        return [
            key
            for key, values in self.values.items()
            if all(self.full_names[name] in covered for name in _names(key))
            and all(isinstance(value, numbers.Real) for value in values)
        ]

    @cached_property
    def path_values(self) -> dict[str, Array]:
        """Those values by full name, as arrays that broadcast to an axis for each path key."""
        axes = np.ix_(*(np.array(self.values[key], float) for key in self.path_keys))
        pairs = zip(self.path_keys, axes, strict=True)
        return {self.full_names[name]: axis for key, axis in pairs for name in _names(key)}

    @cached_property
    def settings(self) -> list[Position]:
        """The position of each setting, which spans the whole of each path key's axis."""
        axes = [
            [slice(None)] if key in self.path_keys else range(len(values))
            for key, values in self.values.items()
        ]
        return list(itertools.product(*axes))

    @cached_property
    def setting_models(self) -> list[Any]:
        """The model at each setting. They are never fitted themselves, so all folds share them."""
        return [self.candidate(setting) for setting in self.settings]

    def _invalid(self, position: Position, error: ValueError) -> ValueError:
        params = self.params(position)
        return ValueError(f"The candidate {params} is invalid. {error}") if params else error


def listed_values(key: Key, values: Iterable[Any]) -> list[Any]:
    """The values of one key, as a list of plain Python objects."""
    listed = [] if isinstance(values, str) or not np.iterable(values) else list(values)
    if not listed:
        raise ValueError(f"The grid must give {key!r} a list of values, not {values!r}.")
    return [value.item() if isinstance(value, np.generic) else value for value in listed]


def _names(key: Key) -> tuple[str, ...]:
    return key if isinstance(key, tuple) else (str(key),)


def _full_name(name: str, known: Mapping[str, Any]) -> str:
    """A name that a wrapper such as Scaled lacks is its `model`'s: "c1" means "model__c1"."""
    prefix = ""
    while prefix + name.partition("__")[0] not in known and f"{prefix}model" in known:
        prefix += "model__"
    return prefix + name

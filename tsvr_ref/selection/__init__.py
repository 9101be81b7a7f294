"""Choosing and comparing models: criteria, folds and searches."""

from tsvr_ref.selection.criteria import criteria
from tsvr_ref.selection.folds import make_folds
from tsvr_ref.selection.search import Search, grid_search

__all__ = ["Search", "criteria", "grid_search", "make_folds"]

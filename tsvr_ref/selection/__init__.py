"""Choosing and comparing models: criteria, folds and searches."""

from tsvr_ref.selection.adapt import adapt_chebyshev
from tsvr_ref.selection.compare import compare
from tsvr_ref.selection.criteria import criteria
from tsvr_ref.selection.folds import make_folds
from tsvr_ref.selection.search import Search, grid_search

__all__ = ["Search", "adapt_chebyshev", "compare", "criteria", "grid_search", "make_folds"]

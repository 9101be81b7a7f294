"""Choosing and comparing models. A search takes any regressor, and never looks inside it.

To read in order: `folds` splits the rows, `grid` lists the candidates, `scoring` tests
them, and `search` picks the best. `nested` repeats that choice inside each fold,
`comparison` does so for several models, and `ranks` for several data sets. `auto` and
`adapt` are of another kind: each tunes one of our own models, with no folds.
"""

from tsvr_ref.selection.adapt import adapt_chebyshev
from tsvr_ref.selection.auto import AutoTSVR
from tsvr_ref.selection.comparison import Comparison, compare
from tsvr_ref.selection.folds import make_folds
from tsvr_ref.selection.measures import Outcome, criteria, hold_out
from tsvr_ref.selection.ranks import Ranking, rank_models
from tsvr_ref.selection.search import Search, grid_search

__all__ = [
    "AutoTSVR",
    "Comparison",
    "Outcome",
    "Ranking",
    "Search",
    "adapt_chebyshev",
    "compare",
    "criteria",
    "grid_search",
    "hold_out",
    "make_folds",
    "rank_models",
]

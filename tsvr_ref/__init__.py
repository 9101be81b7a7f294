"""A regularised twin support vector regression in NumPy, to be read beside its paper.

The mathematics is in `tsvr_ref.equations`, and the solvers are in `tsvr_ref.qp`.
"""

from tsvr_ref.estimators import SVR, TSVR, NovelTSVR, PrecisionError, Scaled
from tsvr_ref.selection import AutoTSVR, adapt_chebyshev, compare, grid_search

__all__ = [
    "SVR",
    "TSVR",
    "AutoTSVR",
    "NovelTSVR",
    "PrecisionError",
    "Scaled",
    "adapt_chebyshev",
    "compare",
    "grid_search",
]
__version__ = "0.2.0"

"""How the matrices are computed. Nothing here knows of regression or of the paper."""

from tsvr_ref.linalg.operators import Array, Dense, Indices, LowRank, Operator, gram
from tsvr_ref.linalg.whiten import centre, whiten

__all__ = ["Array", "Dense", "Indices", "LowRank", "Operator", "centre", "gram", "whiten"]

"""How the matrices are computed. Nothing here knows of the paper."""

from tsvr_ref.linalg.operators import (
    Array,
    Dense,
    Indices,
    LowRank,
    Operator,
    gram,
    is_semidefinite,
)
from tsvr_ref.linalg.whiten import EPS, centre, whiten

__all__ = [
    "EPS",
    "Array",
    "Dense",
    "Indices",
    "LowRank",
    "Operator",
    "centre",
    "gram",
    "is_semidefinite",
    "whiten",
]

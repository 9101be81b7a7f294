"""How the paper's matrices are computed fast and stably. Start with `factored.py`."""

from tsvr_ref.linalg.factored import Factored
from tsvr_ref.linalg.leave_one_out import leave_one_out_errors
from tsvr_ref.linalg.operators import (
    Array,
    Dense,
    Indices,
    LowRank,
    Operator,
    gram,
    is_semidefinite,
)
from tsvr_ref.linalg.whiten import EPS, centre, inverse_cholesky

__all__ = [
    "EPS",
    "Array",
    "Dense",
    "Factored",
    "Indices",
    "LowRank",
    "Operator",
    "centre",
    "gram",
    "inverse_cholesky",
    "is_semidefinite",
    "leave_one_out_errors",
]

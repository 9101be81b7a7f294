"""Convex quadratic programs over a box. Nothing here knows of regression.

Read `problem.py`, then `sor.py`, then `newton.py`.
"""

from tsvr_ref.linalg import LowRank
from tsvr_ref.qp.newton import Newton
from tsvr_ref.qp.problem import BoxQP, ConvergenceError, Method, Result
from tsvr_ref.qp.solve import Solver, as_method, solve_box_qp
from tsvr_ref.qp.sor import SOR

__all__ = [
    "SOR",
    "BoxQP",
    "ConvergenceError",
    "LowRank",
    "Method",
    "Newton",
    "Result",
    "Solver",
    "as_method",
    "solve_box_qp",
]

"""Convex quadratic programs over a box. Nothing here knows of regression.

Read the files in this order. The first four give the main idea.

    problem.py     the box QP, and how to tell that a point is optimal
    method.py      the loop that every solver shares
    sor.py         the simplest solver: one variable at a time
    newton.py      the default solver: the textbook step, then its damping
    restart.py     what Newton's method turns to when its steps jam
    screening.py   a start for problems with very many variables
    balanced.py    SVR's dual, which the same restart solves
    admm.py        warm starts for many of SVR's duals at once
    solve.py       `solve_box_qp`, which checks a caller's problem and picks a solver

Here a *bound* is a wall of the box, 0 or c, and not one of the model's two functions. The
*residual* measures how far a point is from optimal. A *warm start* is a first point taken
from the solution of a similar problem. Q is held whole (`Dense`) or as a narrow factor
(`LowRank`), and both offer the same few operations (see linalg/operators.py):

    Q @ x                   the product
    Q.diagonal, Q.largest   the diagonal, and the largest entry
    Q.solve(F, mu, rhs)     the d with (Q_FF + mu I) d = rhs; Q_FF has the rows and columns F

Section 10 of derivations.md derives them, and docs/solvers.md is their manual.
"""

from tsvr_ref.linalg.operators import LowRank
from tsvr_ref.qp.method import ConvergenceError, Method, Result
from tsvr_ref.qp.newton import Newton
from tsvr_ref.qp.problem import BoxQP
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

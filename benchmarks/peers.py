"""Outside solvers for min 1/2 x'Qx + q'x over 0 <= x <= c, each as f(qp, tolerance) -> x.

Each gets the box as bounds where it can, and Q's narrow factor where that helps it.
"""

import clarabel
import cvxopt
import daqp
import numpy as np
import osqp
import piqp
from scipy import optimize, sparse
from scipy.linalg import blas

from tsvr_ref.qp import LowRank


class Prepared:
    """A problem in every form that a peer may want, so that no conversion is timed."""

    def __init__(self, qp):
        self.Q, self.q, self.c, n = qp.Q, qp.q, qp.c, len(qp.q)
        self.dense = np.asfortranarray(qp.Q.toarray())
        self.low, self.high = np.zeros(n), np.full(n, qp.c)
        # For sparse solvers, a factor becomes r more variables z = Z'x with cost |z|^2 / 2.
        Z = qp.Q.Z if isinstance(qp.Q, LowRank) else np.empty((n, 0))
        r = self.r = Z.shape[1]
        P = sparse.diags(np.r_[self.low, np.ones(r)]) if r else np.triu(self.dense)
        self.P, self.p = sparse.csc_matrix(P), np.r_[qp.q, np.zeros(r)]
        self.link = sparse.csc_matrix(np.hstack([Z.T, -np.eye(r)]))
        self.box = sparse.eye(n, n + r, format="csc")

    def error(self, x):
        """The projected gradient, on our solver's scale. It asks for no exact zeros."""
        h, g = self.Q.largest, self.Q @ x + self.q
        scale = min(np.abs(self.q).max(), h * self.c)
        return np.abs(np.clip(g, h * (x - self.c), h * x)).max() / scale


def piqp_dense(p, tol):
    solver = _piqp(piqp.DenseSolver(), tol)
    solver.setup(p.dense, p.q, x_l=p.low, x_u=p.high)
    solver.solve()
    return solver.result.x


def piqp_factor(p, tol):
    solver, free = _piqp(piqp.SparseSolver(), tol), np.full(p.r, np.inf)
    solver.setup(p.P, p.p, p.link, np.zeros(p.r), x_l=np.r_[p.low, -free], x_u=np.r_[p.high, free])
    solver.solve()
    return solver.result.x[: len(p.q)]


def _piqp(solver, tol):
    settings = solver.settings
    settings.eps_abs = settings.eps_rel = tol
    settings.eps_duality_gap_abs = settings.eps_duality_gap_rel = tol
    return solver


def daqp_prox(p, tol, prox=1e-4):
    none = np.empty((0, len(p.q)))
    options = {"primal_tol": tol, "eta_prox": tol, "eps_prox": prox, "iter_limit": 50_000}
    return daqp.solve(p.dense.T, p.q, none, p.high, p.low, **options)[0]


def daqp_auto(p, tol):
    return daqp_prox(p, tol, prox=-1e-6)


def clarabel_cone(p, tol):
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = tol
    A, b = sparse.vstack([p.link, -p.box, p.box], "csc"), np.r_[np.zeros(p.r), p.low, p.high]
    cones = [clarabel.ZeroConeT(p.r), clarabel.NonnegativeConeT(2 * len(p.q))]
    return np.array(clarabel.DefaultSolver(p.P, p.p, A, b, cones, settings).solve().x[: len(p.q)])


def osqp_polished(p, tol):
    solver, zero = osqp.OSQP(), np.zeros(p.r)
    options = {"eps_abs": tol, "eps_rel": tol, "polishing": True, "verbose": False}
    A = sparse.vstack([p.link, p.box], "csc")
    solver.setup(p.P, p.p, A, np.r_[zero, p.low], np.r_[zero, p.high], **options)
    return solver.solve(raise_error=False).x[: len(p.q)]


def cvxopt_box(Q, q, c, tol, dense=False):
    n, matrix = len(q), cvxopt.matrix
    G = cvxopt.spmatrix([-1.0] * n + [1.0] * n, range(2 * n), [*range(n)] * 2)
    G = matrix(G) if dense else G
    options = {"show_progress": False, "abstol": tol, "reltol": tol, "feastol": max(tol, 1e-10)}
    h = matrix(np.r_[np.zeros(n), np.full(n, c)])
    return np.ravel(cvxopt.solvers.qp(matrix(Q), matrix(q), G, h, options=options)["x"])


def lbfgsb(p, tol):
    def objective(x):
        g = (p.Q @ x if p.r else blas.dsymv(1.0, p.dense, x)) + p.q  # dsymv reads half of Q
        return x @ (g + p.q) / 2, g

    options = {"ftol": 0, "gtol": tol, "maxiter": 2000}
    bounds = optimize.Bounds(p.low, p.high)
    return optimize.minimize(
        objective, p.low, jac=True, bounds=bounds, method="L-BFGS-B", options=options
    ).x


def contestants(p):
    """(name, function) for each formulation that fits this problem, the usual winners first."""
    found = [("PIQP on the factor", piqp_factor)] * bool(p.r)
    found += [("L-BFGS-B", lbfgsb), ("PIQP", piqp_dense)]
    found += [("DAQP", daqp_prox), ("DAQP, automatic", daqp_auto)]
    found += [("OSQP", osqp_polished), ("Clarabel", clarabel_cone)]
    return [*found, ("cvxopt", lambda p, tol: cvxopt_box(p.dense, p.q, p.c, tol))]

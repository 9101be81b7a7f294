"""Section 16 of derivations.md: AutoTSVR's kernel, its evidence, and their derivatives."""

from types import SimpleNamespace

import numpy as np
import pytest
from derivations_page import assert_formulas

from tsvr_ref.equations import Matrices, train
from tsvr_ref.kernels.matern import Columns, LearntMatern, similarity
from tsvr_ref.selection.auto import centres
from tsvr_ref.selection.evidence import Rows, evidence, unpack

N, COLUMNS = 14, 3
UNKNOWNS = range(2 * COLUMNS + 2)


@pytest.fixture
def s():
    """A small problem with skewed columns, at a theta that is not optimal."""
    random = np.random.RandomState(1)
    X = np.exp(random.normal(size=(N, COLUMNS)))
    s = SimpleNamespace(X=X, Y=np.log(X[:, 0]) + random.normal(size=N), n=N, e=np.ones(N))
    s.columns, s.theta = Columns.of(X), random.normal(size=len(UNKNOWNS)) / 2
    s.rows = Rows(*s.columns.read(X), s.Y, np.ones(N))
    s.shape, s.ridge = unpack(s.theta)
    s.placed = s.shape.place(s.rows.S, s.rows.R)
    s.K, s.E = similarity(s.placed, s.placed)
    s.H = Matrices(np.linalg.cholesky(s.K), s.ridge).H
    s.det, s.tr = np.linalg.det, np.trace
    s.log = lambda x: np.log(abs(x))  # a formula with a sign changed may take it of a negative
    return s


def derivative(function, theta, j, h=1e-3):
    """In entry j of theta, by central differences of the fourth order."""
    f = [function(theta + k * h * np.eye(len(theta))[j]) for k in (-2, -1, 1, 2)]
    return (f[0] - 8 * f[1] + 8 * f[2] - f[3]) / (12 * h)


def test_learnt_kernel(s):
    (S, R, _, _), (widths, warps, linear) = s.rows, s.shape
    rows = {"tildex1": S[1], "tildex2": S[2], "hatx1": R[1], "hatx2": R[2]}
    assert_formulas(**rows, ell=widths, omega=warps, kappa=linear, k=s.K[1, 2])


def test_function_norm(s):
    placed, W = centres(s.placed, 0.0, N)
    X = s.X[[np.abs(s.placed[0] - z).sum(axis=1).argmin() for z in placed[0]]]  # in their order
    A = LearntMatern(s.columns, s.shape, placed, W).features(X)
    assert_formulas(K=similarity(placed, placed)[0], W=W, A=A, w=s.Y)


def test_evidence(s):
    found = evidence(s.theta, [s.rows])
    assert_formulas(s, F=found.value)

    left_out = []
    for i in range(N):
        A, others = np.linalg.cholesky(s.K), np.arange(N) != i
        u = Matrices(A[others], s.ridge).N_inv_Gt @ s.Y[others]
        left_out.append(s.Y[i] - A[i] @ u[:-1] - u[-1])
    assert found.error == pytest.approx(np.mean(np.square(left_out)))


@pytest.mark.parametrize("j", UNKNOWNS)
def test_gradient(s, j):
    def place(theta):
        return unpack(theta)[0].place(s.rows.S, s.rows.R)

    def covariance(theta):
        return similarity(place(theta), place(theta))[0] + unpack(theta)[1] * np.eye(N)

    def matern(theta):
        Z = place(theta) * [[[1]], [[0]]]
        return similarity(Z, Z)[0]

    found, P = evidence(s.theta, [s.rows]), (np.eye(N) - s.H) / s.ridge
    D, a = [derivative(covariance, s.theta, i) for i in UNKNOWNS], P @ s.Y
    k = j % (2 * COLUMNS)  # a width or a warp
    z, v = s.placed[0, :, k % COLUMNS], derivative(place, s.theta, k)[0, :, k % COLUMNS]
    values = {"Pi": P, "a": a, "tau": s.Y @ a, "Delta": D[j], "V": (D @ a).T, "zeta": z, "v": v}
    DM = derivative(matern, s.theta, k)
    assert_formulas(s, **values, DeltaM=DM, dFdtheta=found.gradient[j], J=found.curvature)

    # The code's gradient is also the slope of its value, with blocks and repeated rows.
    rows = s.rows._replace(repeats=1 + np.arange(N) % 3)
    blocks = [Rows(*(field[part] for field in rows)) for part in (slice(6), slice(6, N))]
    slope = derivative(lambda theta: evidence(theta, blocks).value, s.theta, j)
    assert evidence(s.theta, blocks).gradient[j] == pytest.approx(slope, rel=1e-7)


def test_twin_at_small_c(s):
    m = Matrices(np.linalg.cholesky(s.K), s.ridge)
    down, up = train(m, s.Y, c1=1e-12, c2=1e-12, epsilon1=0, epsilon2=0)
    assert_formulas(s, f1=m.G @ down.u, f2=m.G @ up.u)

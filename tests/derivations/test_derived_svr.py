"""Section 12 of derivations.md: SVR's dual, and the kernel trick."""

import numpy as np
import pytest
from derivations_page import assert_formulas, problem

from tsvr_ref import SVR, NovelTSVR

c, epsilon = 0.8, 0.3


def P(w, b, xi, eta):
    return w @ w / 2 + c * np.sum(xi + eta)


def solved():
    """The package's solution, in the page's symbols."""
    s = problem("linear")
    model = SVR(c=c, epsilon=epsilon).fit(s.X, s.Y)
    s.c, s.varepsilon, s.K, s.report = c, epsilon, s.A @ s.A.T, model.certificate().svr
    s.w, s.b, s.a, s.r = model.coef_, model.intercept_, model.multipliers_, s.Y - model.predict(s.X)
    s.alpha, s.gamma = np.maximum(-s.a, 0), np.maximum(s.a, 0)
    s.beta, s.delta = c - s.alpha, c - s.gamma
    s.xi, s.eta = np.maximum(-s.r - epsilon, 0), np.maximum(s.r - epsilon, 0)
    return s


def test_svr_primal():
    s = solved()
    assert_formulas(s, P=lambda *_: s.report.primal)


def test_svr_lagrangian():
    s = problem("linear")
    s.w, s.b = s.random.normal(size=s.p), 0.4
    s.alpha, s.beta, s.gamma, s.delta, s.xi, s.eta = s.random.rand(6, s.n)
    assert_formulas(s, P=P, c=c, varepsilon=epsilon, r=s.Y - s.A @ s.w - s.b)


def test_svr_dual():
    s = solved()
    assert_formulas(s, P=P, D=lambda _: s.report.dual)
    a, r = s.a, s.r
    assert set(a[np.abs(r) < epsilon - 1e-9]) == {0}
    assert set(a[np.abs(r) > epsilon + 1e-9]) == {-c, c}


def test_kernel_trick():
    def products(X):  # their inner product is (x'z)^2
        return np.einsum("ij,ik->ijk", X, X).reshape(len(X), -1)

    def kernel(X, Z):
        return (X @ Z.T) ** 2

    def disagreement(model, **params):
        """Between a fit with the kernel and a linear fit to the features that it stands for."""
        by_kernel = model(kernel=kernel, **params).fit(s.X, s.Y).predict(new)
        by_features = model(**params).fit(products(s.X), s.Y).predict(products(new))
        return np.abs(by_kernel - by_features).max()

    s = problem("linear")
    new = s.random.normal(size=(5, 3))
    assert disagreement(SVR, c=c, epsilon=epsilon) == pytest.approx(0, abs=1e-7)
    assert disagreement(NovelTSVR) > 0.05
    assert np.all(NovelTSVR(kernel=kernel).fit(s.X, s.Y).down_.w != 0)

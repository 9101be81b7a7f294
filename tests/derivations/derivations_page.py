"""Read derivations.md, so that a test evaluates the very formulas that a reader sees.

A line "Checked by `test_name`" hands the displays above it, back to the last
such line or heading, to the first test that it names. That test gives the symbols
values, mostly from the package, and calls `assert_formulas`.
"""

import inspect
import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from latex_numpy import RELATIONS, FormulaError, statements, verify

from tsvr_ref.equations import Matrices, down_bound, train, up_bound
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Factored
from tsvr_ref.qp import Newton

PAGE = Path(__file__).parents[2] / "derivations.md"
KINDS = ("linear", "kernel", "reduced")


@cache
def blocks():
    """Each display, with the name of its test or None."""
    found, waiting = [], []
    pieces = r"^(\$\$|```)\w*\n(.*?)^\1$|^<sub>Checked by \[`(\w+)`|^#+ |\Z"
    for piece in re.finditer(pieces, PAGE.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE):
        if piece[1] == "$$":
            waiting.append(piece[2])
        elif piece[1] is None:
            found += [(latex, piece[3]) for latex in waiting]
            waiting = []
    return found


def assert_formulas(scene=None, /, exact=False, signs=True, also=(), **values):
    """The calling test's formulas hold, and no equation holds with a sign changed.

    `also` lists further sets of values. The formulas must hold for each of them too.
    """
    test = inspect.currentframe().f_back.f_code.co_name
    chains = [chain for latex, name in blocks() if name == test for chain in statements(latex)]
    assert chains, f"derivations.md gives {test} no formula"
    cases = [(vars(scene) if scene else {}) | values, *also]
    for case in cases:
        verify(chains, case, exact)

    # If a wrong sign passed too, these values would say nothing about its term.
    for i, chain in enumerate(chains if signs else ()):
        for wrong in _wrong_signs(chain):
            try:
                for case in cases:
                    verify([*chains[:i], wrong, *chains[i + 1 :]], case, exact)
            except FormulaError:
                continue
            raise AssertionError(f"This wrong formula passes too: {' '.join(wrong)}")


def _wrong_signs(chain):
    """The statement with one sign changed, for each sign on either side of an equation."""
    for j, token in enumerate(chain):
        before = [t for t in chain[:j] if t in RELATIONS][-1:]
        after = [t for t in chain[j:] if t in RELATIONS][:1]
        if token in ("+", "-") and "=" in before + after:
            leads = j == 0 or chain[j - 1] in {*"([{,", *RELATIONS, r"\matrix", r"\row", r"\col"}
            flipped = ["-"] if token == "+" else [] if leads else ["+"]
            yield [*chain[:j], *flipped, *chain[j + 1 :]]


def problem(kind, ridge=0.7):
    """A small problem, in the page's symbols. With a kernel, A holds its values."""
    random = np.random.RandomState(3)
    X = random.normal(size=(14, 3)) + 0.5
    Y = np.sin(X[:, 0]) + X[:, 1] + random.normal(size=len(X))
    A = {"linear": X, "kernel": Gaussian(2.0)(X, X), "reduced": Gaussian(2.0)(X, X[:5])}[kind]
    m, plain, (n, p) = Factored(A, ridge), Matrices(A, ridge), A.shape
    s = SimpleNamespace(random=random, m=m, X=X, A=A, Y=Y, n=n, p=p, ridge=ridge)
    s.c1, s.c2, s.varepsilon1, s.varepsilon2 = 1.3, 0.9, 0.2, 0.35
    s.g1, s.g2 = Y - s.varepsilon1, Y + s.varepsilon2
    s.e, s.Ip, s.ue = np.ones(n), np.eye(p), np.eye(p + 1)[-1]
    s.G, s.M, s.N, s.H = plain.G, plain.M, plain.N, np.asarray(m.H)
    s.q = down_bound.dual(m, s.g1, s.c1).qp.q

    # The page's functions are the package's.
    s.P1 = lambda *point: down_bound.primal(m, s.g1, s.c1, *point)
    s.L1 = lambda *point: down_bound.lagrangian(m, s.g1, s.c1, *point)
    s.D1 = lambda alpha: down_bound.dual(m, s.g1, s.c1).value(alpha)
    s.P2 = lambda *point: up_bound.primal(m, s.g2, s.c2, s.u1, *point)
    s.L2 = lambda *point: up_bound.lagrangian(m, s.g2, s.c2, s.u1, *point)
    s.D2 = lambda gamma: up_bound.dual(m, s.g2, s.c2, s.u1).value(gamma)
    return s


def anywhere(kind, ridge=0.7, stationary=False):
    """A feasible point that is not optimal. If `stationary`, it meets (15)-(17)."""
    s = problem(kind, ridge)
    s.alpha, s.gamma = s.c1 * s.random.rand(s.n), s.c2 * s.random.rand(s.n)
    s.u1, s.u2 = s.random.normal(size=(2, s.p + 1))
    s.beta, s.delta = s.random.rand(2, s.n)
    if stationary:
        s.beta, s.delta = s.c1 - s.alpha, s.c2 - s.gamma
        s.u1 = down_bound.weights(s.m, s.g1, s.alpha)
        s.u2 = up_bound.weights(s.m, s.g2, s.u1, s.gamma)
    _name_the_parts(s)
    s.xi = np.maximum(-s.r, 0) + s.random.rand(s.n)
    s.eta = np.maximum(-s.s, 0) + s.random.rand(s.n)
    return s


def solved(kind, ridge=0.7):
    """The package's solution."""
    s = problem(kind, ridge)
    bounds = train(s.m, s.Y, s.c1, s.c2, s.varepsilon1, s.varepsilon2, Newton(tol=1e-13))
    (s.u1, s.alpha, s.xi, _), (s.u2, s.gamma, s.eta, _) = bounds
    s.beta, s.delta = s.c1 - s.alpha, s.c2 - s.gamma
    _name_the_parts(s)
    return s


def _name_the_parts(s):
    s.w1, s.b1, s.w2, s.b2 = s.u1[:-1], s.u1[-1], s.u2[:-1], s.u2[-1]
    s.r, s.s, s.h = s.g1 - s.G @ s.u1, s.G @ s.u2 - s.g2, s.g2 - s.G @ s.u1


def gradient(function, x):
    """By central differences, which for a quadratic are exact at any step."""
    return np.array([(function(x + step) - function(x - step)) / 2 for step in np.eye(len(x))])

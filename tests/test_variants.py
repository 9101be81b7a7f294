"""Notebook 9's variants, as its cells define them, against an outside solver on each primal."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

from tsvr_ref import grid_search
from tsvr_ref.kernels import Gaussian
from tsvr_ref.selection import make_folds

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "09_your_own_variant.ipynb"
CELLS = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
IMPORTS = next(cell for cell in CELLS if cell["cell_type"] == "code")
LAB = {"__name__": "notebook_9"}
for cell in [IMPORTS, *(cell for cell in CELLS if "variant" in cell["metadata"].get("tags", ()))]:
    lines = [line for line in cell["source"] if not line.startswith("plt.")]
    exec("".join(lines), LAB)

every_variant = pytest.mark.parametrize("name", ["SquaredHinge", "Weighted", "EpsilonTSVR"])


def clarabel_bound(G, g, side, M, toward, allowance=0.0, linear=0.0, squared=0.0):
    """The u that minimises the following, where r = side (g - G u):

    1/2 (u - toward)'M (u - toward) + 1/2 r'r + linear'xi + squared/2 xi'xi
    subject to  r >= -allowance - xi  and  xi >= 0.
    """
    clarabel, sparse = pytest.importorskip("clarabel"), pytest.importorskip("scipy.sparse")
    (n, p), identity = G.shape, np.eye(len(G))
    P = np.block([[G.T @ G + M, np.zeros((p, n))], [np.zeros((n, p)), squared * identity]])
    q = np.append(-G.T @ g - M @ toward, linear * np.ones(n))
    rows = np.block([[side * G, -identity], [np.zeros((n, p)), -identity]])
    limits = np.append(side * g + allowance, np.zeros(n))
    options = clarabel.DefaultSettings()
    options.verbose = False
    options.tol_gap_abs = options.tol_gap_rel = options.tol_feas = 1e-12
    P, rows = sparse.csc_matrix(np.triu(P)), sparse.csc_matrix(rows)
    cones = [clarabel.NonnegativeConeT(2 * n)]
    return np.array(clarabel.DefaultSolver(P, q, rows, limits, cones, options).solve().x[:p])


def reference(name, G, y, model):
    """u1 and u2 from the primal problems that the notebook's text states."""
    zero, M = np.zeros(G.shape[1]), model.ridge * np.eye(G.shape[1])
    if name == "EpsilonTSVR":
        return (
            clarabel_bound(G, y, 1, M, zero, model.epsilon1, linear=model.c1),
            clarabel_bound(G, y, -1, M, zero, model.epsilon2, linear=model.c2),
        )
    M[-1, -1] = 0
    if name == "SquaredHinge":
        first, second = {"squared": model.c1}, {"squared": model.c2}
    else:
        t = y - G @ np.linalg.solve(G.T @ G + M, G.T @ y)
        rho = 1 / (1 + (t / (model.reach * np.abs(t).mean())) ** 2)
        first, second = {"linear": model.c1 * rho}, {"linear": model.c2 * rho}
    u1 = clarabel_bound(G, y - model.epsilon1, 1, M, zero, **first)
    return u1, clarabel_bound(G, y + model.epsilon2, -1, M, u1, **second)


@every_variant
@given(data=LAB["samples"], chosen=LAB["parameters"])
def test_both_bounds_are_clarabel_s_at_new_points(name, data, chosen):
    X, y = data
    model = LAB[name](epsilon1=0.05, epsilon2=0.2, **chosen).fit(X, y)
    new = np.random.RandomState(0).uniform(-3, 3, (9, X.shape[1]))
    G, G_new = (
        np.column_stack([Z if model.kernel is None else model.kernel(Z, X), np.ones(len(Z))])
        for Z in (X, new)
    )
    for ours, u in zip(model.predict_bounds(new), reference(name, G, y, model), strict=True):
        assert ours == pytest.approx(G_new @ u, abs=1e-4 * y.std())


@pytest.mark.parametrize("claim", LAB["PROPERTIES"], ids=lambda claim: claim.__name__)
@given(data=LAB["samples"], chosen=LAB["parameters"])
def test_the_notebook_s_properties(claim, data, chosen):
    claim(data, chosen)


@every_variant
@pytest.mark.parametrize("bound", ["down", "up"])
def test_the_gap_catches_a_bound_that_is_slightly_off(name, bound):
    model = LAB[name](c1=2, c2=3, kernel=Gaussian()).fit(*LAB["sample"](0))
    assert model.certificate().ok
    getattr(model, f"{bound}_").u[-1] += 0.01
    assert "gap" in getattr(model.certificate(), bound).failed


@every_variant
def test_a_search_scores_the_variant_itself(name):
    (X, y), model, folds = LAB["sample"](0), LAB[name](kernel=Gaussian()), make_folds(30, 3)
    errors = [model.clone(c1=5).fit(X[a], y[a]).predict(X[b]) - y[b] for a, b in folds]
    search = grid_search(model, {"c1": [0.1, 5]}, X, y, folds=folds)
    assert search.fold_scores[1] == pytest.approx([np.mean(e**2) ** 0.5 for e in errors])

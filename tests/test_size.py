"""Many rows: reduced kernels, memory, and the limits."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from strategies import ordinary

from tsvr_ref import SVR, TSVR, NovelTSVR, grid_search
from tsvr_ref.kernels import Gaussian


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("model", [NovelTSVR, TSVR])
def test_a_reduced_kernel_is_a_linear_model_on_its_centres(model):
    problem, kernel = ordinary(n=80), Gaussian(2)
    reduced = model(kernel=kernel, n_centers=12).fit(problem.X, problem.y)
    features = kernel(problem.X, problem.X[reduced.center_rows_])
    linear = model(ridge=reduced.ridge_).fit(features, problem.y)
    assert reduced.down_.w.shape == (12,)
    assert reduced.predict(problem.X) == pytest.approx(linear.predict(features))
    assert reduced.certificate().ok
    assert np.array_equal(reduced.clone().fit(problem.X, problem.y).u_, reduced.u_)


def test_more_centres_than_rows_is_the_full_kernel():
    X, y = ordinary().X, ordinary().y
    full, reduced = (NovelTSVR(kernel=Gaussian(), n_centers=m).fit(X, y) for m in (None, 999))
    assert np.array_equal(full.u_, reduced.u_)


@pytest.mark.parametrize("model", [NovelTSVR(), TSVR()], ids=repr)
def test_a_linear_fit_of_200_000_rows_needs_a_few_copies_of_x(model):
    problem = ordinary(n=200_000, d=10)
    assert peak_bytes(lambda: model.fit(problem.X, problem.y)) < 5 * problem.X.nbytes
    assert model.certificate().ok


def test_a_linear_svr_forms_no_n_by_n_matrix():
    problem, model = ordinary(n=20_000, d=10), SVR()
    assert peak_bytes(lambda: model.fit(problem.X, problem.y)) < 15 * problem.X.nbytes
    assert model.certificate().ok


def test_a_reduced_kernel_needs_a_few_copies_of_its_matrix():
    problem, model = ordinary(n=20_000), NovelTSVR(kernel=Gaussian(2), n_centers=50)
    assert peak_bytes(lambda: model.fit(problem.X, problem.y)) < 5 * 20_000 * 50 * 8
    assert model.certificate().ok


def test_a_million_predictions_need_little_memory():
    problem, new = ordinary(n=60), np.random.RandomState(0).normal(size=(1_000_000, 3))
    model, out = NovelTSVR(kernel=Gaussian(2)).fit(problem.X, problem.y), []
    assert peak_bytes(lambda: out.append(model.predict(new))) < 12e6  # the answer is 8 MB
    assert out[0][::9973] == pytest.approx(model.predict(new[::9973]))


@pytest.mark.parametrize(
    "rows, fit",
    [
        (10_001, NovelTSVR(kernel=Gaussian()).fit),
        (200_000, SVR(kernel=Gaussian()).fit),
        (200_000, TSVR(kernel=Gaussian(), n_centers=1001).fit),
        (200_000, lambda X, y: grid_search(TSVR(), {"kernel": [None, Gaussian()]}, X, y)),
        (11_000, lambda X, y: grid_search(TSVR(kernel=Gaussian()), {}, X, y)),
    ],
)
def test_past_the_limit_is_refused_before_any_large_allocation(rows, fit):
    X = np.zeros((rows, 1))

    def attempt():
        with pytest.raises(ValueError, match="n_centers"):
            fit(X, X[:, 0])

    assert peak_bytes(attempt) < 100 * X.nbytes


def test_the_refusal_works_under_a_memory_cap():
    pytest.importorskip("resource")
    code = """
import resource, sys, numpy as np
from tsvr_ref import NovelTSVR
from tsvr_ref.kernels import Gaussian
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
NovelTSVR(kernel=Gaussian()).fit(np.zeros((200_000, 5)), np.zeros(200_000))
"""
    stderr = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "ValueError: A kernel matrix of 200,000 rows" in stderr

"""`grid_search` takes short cuts. Its scores must be those of plain refits."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import any_c, ordinary

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled, grid_search
from tsvr_ref.equations.design import Design
from tsvr_ref.kernels import Gaussian
from tsvr_ref.qp import ConvergenceError, Newton
from tsvr_ref.selection import criteria, make_folds
from tsvr_ref.selection.grid import configure

X, y = ordinary().X, ordinary().y
C, WIDTHS = [4, 0.05, 1e4, 0.5], [0.5, 2.0]  # out of order, and past where c stops mattering
SEARCHES = {
    "novel": (
        NovelTSVR(kernel=Gaussian()),
        {"epsilon1": [0, 0.3], "c1": C, "kernel__width": WIDTHS, "c2": C, "epsilon2": [0.1, 0.9]},
    ),
    "tied": (
        TSVR(),
        {("c1", "c2"): C, "kernel": [None, Gaussian(9)], ("epsilon1", "epsilon2"): [1]},
    ),
    "untied TSVR": (TSVR(epsilon2=0.5), {"c2": C, "c1": C}),
    "scaled": (
        Scaled(NovelTSVR(c2=3)),
        {"model__c1": C, "range": [(0, 1), (-5, 5)], "ridge": [0, 1]},
    ),
    "reduced": (NovelTSVR(kernel=Gaussian(2)), {"n_centers": [5, None], "c2": [1, 1, 2]}),
    "tied across kinds": (NovelTSVR(), {("c1", "ridge"): [0.1, 2], "solver": ["sor", "newton"]}),
    "svr": (
        Scaled(SVR()),
        {"c": [*C[:2], 9], "kernel": [None, Gaussian()], "epsilon": [0.3, 0, 5]},
    ),
    "empty": (SVR(), {}),
}


def refits(model, search, splits):
    scores = np.empty(search.fold_scores.shape)
    for *index, fold in np.ndindex(scores.shape):
        params = {
            name: values[i]
            for (key, values), i in zip(search.grid.items(), index, strict=True)
            for name in (key if isinstance(key, tuple) else [key])
        }
        train, test = splits[fold]
        predicted = configure(model, params).fit(X[train], y[train]).predict(X[test])
        scores[(*index, fold)] = np.sqrt(np.mean((predicted - y[test]) ** 2))
    return scores


@pytest.mark.parametrize("model, grid", SEARCHES.values(), ids=SEARCHES)
def test_scores_equal_those_of_plain_refits(model, grid):
    before, search = repr(model), grid_search(model, grid, X, y, folds=3)
    expected = refits(model, search, make_folds(len(y), 3))
    np.testing.assert_allclose(search.fold_scores, expected, rtol=1e-7)
    np.testing.assert_allclose(search.scores, expected.mean(axis=-1), rtol=1e-7)
    assert search.best_score == pytest.approx(search.scores.min())
    best = configure(model, search.best_params).fit(X, y)
    assert np.array_equal(search.best_model.predict(X), best.predict(X))
    assert grid_search(best, {}, X, y, folds=3).best_score == pytest.approx(search.best_score)
    assert repr(model) == before
    assert not hasattr(model, "n_features_in_")


@given(c1=st.lists(any_c, min_size=1, max_size=3), c2=st.lists(any_c, min_size=1, max_size=3))
def test_any_values_of_c(c1, c2):
    model, splits = NovelTSVR(kernel=Gaussian(2)), make_folds(len(y))[:1]
    search = grid_search(model, {"c1": c1, "c2": c2}, X, y, splits)
    np.testing.assert_allclose(search.fold_scores, refits(model, search, splits), rtol=1e-7)


def test_one_factorisation_per_kernel_and_fold_and_no_solve_for_epsilon(monkeypatch):
    calls = []
    for owner, name in [(Design, "__init__"), (Newton, "require")]:
        original = getattr(owner, name)
        spy = lambda *args, name=name, original=original: calls.append(name) or original(*args)  # noqa: E731
        monkeypatch.setattr(owner, name, spy)
    grid_search(*SEARCHES["novel"], X, y, folds=3)
    assert calls.count("__init__") == 2 * 3 + 1
    assert calls.count("require") <= 2 * 3 * (4 + 4 * 4) + 2


def test_the_first_of_tied_candidates_wins():
    search = grid_search(NovelTSVR(), {("epsilon1", "epsilon2"): [0.7, 0.1, 0.3]}, X, y)
    assert search.best_params == {"epsilon1": 0.7, "epsilon2": 0.7}


def test_progress_counts_every_task():
    seen = []
    grid_search(*SEARCHES["novel"], X, y, folds=2, progress=lambda *step: seen.append(step))
    assert seen == [(1, 4), (2, 4), (3, 4), (4, 4)]


def check_executor(executor):
    for name in ("novel", "svr"):
        spread = grid_search(*SEARCHES[name], X, y, executor=executor)
        np.testing.assert_allclose(spread.scores, grid_search(*SEARCHES[name], X, y).scores, 1e-9)


def test_threads_and_processes():
    with ThreadPoolExecutor(2) as threads:
        check_executor(threads)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        check_executor(processes)


def test_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(dashboard_address=None, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        check_executor(client.get_executor())


@pytest.mark.parametrize(
    "change, message",
    [
        ({"grid": {"c1": [1, -1]}}, r"'c1': -1.*c1 must be a positive"),
        ({"grid": {"epsilon1": [np.nan]}}, "epsilon1 must be"),
        ({"grid": {"gamma": [1]}}, "no parameter 'gamma'"),
        ({"grid": {"kernel": ["rbf"]}}, "Gaussian"),
        ({"grid": {"kernel": [lambda A, B: A]}}, "candidate .* failed.* returned shape"),
        ({"grid": {"c1": 1}}, "a list of values"),
        ({"grid": {"c1": []}}, "a list of values"),
        ({"grid": {"solver": "sor"}}, "a list of values"),
        ({"grid": {"c1": [1], ("c1", "c2"): [2]}}, "each parameter once"),
        ({"grid": [{"c1": [1]}]}, "must be a dict"),
        ({"grid": {"c1": range(1, 9000), "c2": range(1, 9000)}}, "past the limit"),
        ({"model": NovelTSVR}, "The model must be"),
        ({"folds": 31}, "31 folds from 30 row"),
        ({"folds": 1}, "at least 2"),
        ({"folds": [([0, 1], [1, 2])]}, "tests on rows that it trains on"),
        ({"folds": [([0, 1], [30])]}, "from 0 to 29"),
        ({"folds": [([0, 1], [])]}, "one or more"),
        ({"folds": [(y > 0, y <= 0)]}, "flatnonzero"),
        ({"folds": object()}, "pairs of row numbers"),
    ],
)
def test_a_bad_search_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        grid_search(**{"model": NovelTSVR(), "grid": {}, "X": X, "y": y} | change)


def test_a_candidate_that_does_not_converge_is_named():
    with pytest.raises(ConvergenceError, match=r"max_iter=1\).* failed.*c = 2"):
        grid_search(NovelTSVR(), {"solver": [Newton(max_iter=1)], "c1": [2]}, X, y)


def test_folds_split_the_rows_and_follow_the_seed():
    splits = make_folds(23, 5, seed=3)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(23))
    assert all(sorted([*train, *test]) == list(range(23)) for train, test in splits)
    assert np.array_equal(splits[0][1], make_folds(23, 5, seed=3)[0][1])
    assert not np.array_equal(splits[0][1], make_folds(23, 5, seed=4)[0][1])


def test_the_criteria_of_section_4_1():
    expected = {"MAE": 1, "RMSE": (5 / 3) ** 0.5, "SSE/SST": 5 / 14, "SSR/SST": 3 / 14}
    assert criteria([1, 2, 6], [2, 2, 4]) == pytest.approx(expected)
    assert np.isnan(criteria([1, 1], [1, 2])["SSE/SST"])

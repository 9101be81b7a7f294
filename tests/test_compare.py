"""`compare` and its two protocols, against plain refits and on awkward data."""

import pickle
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from tsvr_ref import NovelTSVR, Scaled, compare
from tsvr_ref.kernels import Gaussian
from tsvr_ref.selection import make_folds
from tsvr_ref.selection.compare import contest
from tsvr_ref.selection.contenders import TUNED_RIDGE, data_grids, describe, paper_grids
from tsvr_ref.selection.validation import plus_minus, validate

NAMES = ["SVR", "TSVR", "Novel TSVR", TUNED_RIDGE]
rng = np.random.RandomState(0)
X = rng.rand(30, 2)
Y = np.sin(4 * X[:, 0]) + X[:, 1] + 0.1 * rng.normal(size=30)


def quick(X, y, **options):
    return compare(X, y, folds=2, nested=False, **options)


def rmse(comparison):
    return np.array([outcome.scores["RMSE"] for outcome in comparison.outcomes.values()])


def one_model(X, y):
    """A small recipe, whose c follows the rows that it is given."""
    grid = {"kernel__width": [0.1, 0.3, 0.6, 1, 3], "c1": [0.1 * y.std(), y.std()]}
    return {"novel": (Scaled(NovelTSVR(kernel=Gaussian())), grid)}


@pytest.fixture(scope="module")
def flat():
    return quick(X, Y)


def test_by_default_it_is_nested_and_every_model_learns():
    calls = []
    result = compare(X, Y, progress=lambda *call: calls.append(call))
    assert list(result.models) == NAMES and "Nested" in repr(result)
    assert rmse(result).shape == (4, 5) and (rmse(result).mean(axis=1) < Y.std() / 2).all()
    assert all(model.score(X, Y) > 0.9 for model in result.models.values())
    done, totals = np.transpose(calls)
    assert (np.diff(done) >= 0).all() and done[0] < done[-1] and set(totals) == {done[-1]}


def test_the_papers_protocol_reports_the_searchs_own_best_score(flat):
    best = [search.best_score for search in flat.searches.values()]
    np.testing.assert_allclose(rmse(flat).mean(axis=1), best, rtol=1e-6)


def test_nested_scores_equal_those_of_two_plain_loops():
    def error(model, X, y, train, test):
        return np.sqrt(np.mean((model.fit(X[train], y[train]).predict(X[test]) - y[test]) ** 2))

    splits, expected = make_folds(30, 3, seed=4), []
    for train, test in splits:
        model, grid = one_model(X[train], Y[train])["novel"]
        candidates = [
            model.clone(model__kernel__width=width, model__c1=c1)
            for width in grid["kernel__width"]
            for c1 in grid["c1"]
        ]
        inner = make_folds(len(train), 5, seed=4)
        best = min(candidates, key=lambda m: sum(error(m, X[train], Y[train], *s) for s in inner))
        expected.append(error(best, X, Y, train, test))
    _, outcomes = contest(one_model, X, Y, splits, nested=True, seed=4)
    np.testing.assert_allclose(outcomes["novel"].scores["RMSE"], expected)


@pytest.mark.parametrize("nested", [True, False])
def test_only_nesting_keeps_test_rows_from_the_model_that_they_test(nested):
    splits = make_folds(30, 3)
    test = splits[0][1]
    spoilt = Y.copy()
    spoilt[test] = 50 * np.random.RandomState(1).normal(size=len(test))
    before, after = (contest(one_model, X, y, splits, nested)[1]["novel"] for y in (Y, spoilt))
    assert np.array_equal(before.predicted[test], after.predicted[test]) == nested


@pytest.mark.parametrize(("rows", "folds"), [(392, 5), (1000, 3), (3000, 1)])
def test_a_nested_search_needs_fewer_folds_on_many_rows(rows, folds):
    seen = []

    class Tuned:
        best_model = NovelTSVR()

        def __init__(self, X, y, splits):
            seen.append(len(splits))

    x = np.linspace(0, 1, rows)
    _, outcome = validate(Tuned, x[:, None], x, make_folds(rows), nested=True, seed=0)
    assert seen[:5] == [folds] * 5 and not np.isnan(outcome.predicted).any()


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e12, 0), (1e-80, 0), (1, 1e6)])
def test_units_change_nothing(flat, scale, offset):
    moved = quick(X * [1e7, 1e-7] + [1.7e9, 0], Y * scale + offset)
    np.testing.assert_allclose(rmse(moved) / scale, rmse(flat), rtol=1e-5)
    assert "nan" not in repr(moved) and "0.000 ±" not in repr(moved)


@pytest.mark.parametrize("level", [0.0, 7.0, 1e-30])
def test_a_constant_target_is_predicted(level):
    result = quick(X[:8], np.full(8, level))
    for model in result.models.values():
        np.testing.assert_allclose(model.predict(X), level, atol=1e-30 * level)
    assert "n/a" in repr(result)


def test_three_rows_of_a_constant_input_in_lists():
    result = compare([[5], [5], [5]], [0, 1, 5], folds=3)
    assert np.isfinite(rmse(result)).all()


def test_a_frame_gives_the_same_errors_and_models_that_know_its_columns(flat):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(X, columns=["a", "b"], index=range(100, 130))
    result = quick(frame, pd.Series(Y, index=frame.index))
    np.testing.assert_array_equal(rmse(result), rmse(flat))
    for model in result.models.values():
        assert list(model.feature_names_in_) == ["a", "b"]
        with pytest.raises(ValueError, match="columns"):
            model.predict(frame[["b", "a"]])
    with pytest.raises(ValueError, match="column 'c'"):
        quick(frame.assign(c="red"), Y)


def test_an_executor_gives_the_same_errors(flat):
    with ProcessPoolExecutor(2) as pool:
        np.testing.assert_allclose(rmse(quick(X, Y, executor=pool)), rmse(flat))


def test_one_split_of_your_own_predicts_only_its_test_rows():
    result = compare(X, Y, folds=iter([(range(20), range(20, 30))]), nested=False)
    assert np.isnan(result.outcomes["SVR"].predicted).tolist() == [True] * 20 + [False] * 10
    assert "±" not in "".join(result.table.rows[0])


def test_n_centers_reduces_the_twins_and_leaves_out_svr():
    result = quick(X, Y, n_centers=6)
    assert list(result.models) == NAMES[1:] and "6 centres" in repr(result)
    assert all(len(model.model_.down_.w) == 6 for model in result.models.values())


@pytest.mark.parametrize(
    ("rows", "n_centers", "remedy"),
    [(1001, None, "n_centers=100"), (12_500, 100, "n_centers=80"), (10**6, None, "a sample")],
)
def test_many_rows_are_refused_at_once(rows, n_centers, remedy):
    start = time.perf_counter()
    with pytest.raises(ValueError, match=remedy):
        compare(np.zeros((rows, 1)), np.zeros(rows), n_centers=n_centers)
    assert time.perf_counter() - start < 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": X[:4], "y": Y[:4]}, "fewer folds"),
        ({"X": X[:2], "y": Y[:2], "folds": 2}, "nested=False"),
        ({"X": X[:, 0]}, "must be 2-D"),
        ({"y": Y[1:]}, "one target per row"),
        ({"y": np.append(Y[1:], np.nan)}, "missing value"),
        ({"y": Y * 1e-200}, "Rescale y"),
        ({"y": Y * 1e99}, "Rescale y"),
        ({"n_centers": 0}, "n_centers"),
        ({"nested": "no"}, "True or False"),
    ],
)
def test_bad_input_names_its_remedy(arguments, message):
    with pytest.raises(ValueError, match=message):
        compare(**{"X": X, "y": Y} | arguments)


def test_the_result_shows_as_a_table_and_pickles(flat):
    assert flat._repr_html_().count("<tr>") == 5
    assert repr(pickle.loads(pickle.dumps(flat))) == repr(flat)


def test_the_grids_have_the_stated_sizes():
    def sizes(recipe):
        return [np.prod([len(v) for v in grid.values()]) for _, grid in recipe(X, Y).values()]

    assert sizes(paper_grids) == [12 * 14 * 10, 12 * 14, 12 * 12 * 14 * 10 * 10, 12 * 14 * 8]
    assert sizes(data_grids) == [144, 32, 1152, 128]


def test_cells():
    assert plus_minus(np.array([2000.0, 3000.0])) == "2500 ± 707"
    assert plus_minus(np.array([0.1, 0.3])) == "0.200 ± 0.141"
    assert plus_minus(np.array([1e-9, 3e-9])) == "2e-09 ± 1.41e-09"
    model = NovelTSVR(1, 2, 0.3, 0.4, Gaussian(5), ridge=0.01)
    assert describe(Scaled(model)) == "(1, 2, 5, 0.3, 0.4) ridge 0.01"

"""`compare` and its two protocols, against plain refits and on awkward data."""

import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from tsvr_ref import SVR, NovelTSVR, Scaled, compare
from tsvr_ref.kernels import Gaussian, Sigmoid
from tsvr_ref.selection import make_folds, rank_models
from tsvr_ref.selection.default_models import default_models

BASELINES = ["Mean", "Linear ridge"]
NAMES = ["SVR", "TSVR", "Novel TSVR", "TSVR, ridge tuned", "Novel, ridge tuned"]
rng = np.random.RandomState(0)
X = rng.rand(30, 2)
Y = np.sin(4 * X[:, 0]) + X[:, 1] + 0.1 * rng.normal(size=30)


def quick(X, y, **options):
    """One fold, and two default models that have every kind of axis between them."""
    fold = [(range(len(y) // 2), range(len(y) // 2, len(y)))]
    return compare(X, y, fold, **{"models": NAMES[::4], "nested": False} | options)


def rmse(comparison):
    return np.array([outcome.scores["RMSE"] for outcome in comparison.outcomes.values()])


def small_grid(X, y):
    """Its c follows the rows that it is given."""
    return {"kernel__width": [0.3, 0.6, 1], "c1": [0.1 * y.std(), y.std()]}


MODEL = Scaled(NovelTSVR(kernel=Gaussian()))


def one_model(X, y, folds, grid=small_grid, **options):
    result = compare(X, y, folds, models={"mine": (MODEL, grid)}, baselines=False, **options)
    return result.outcomes["mine"]


@pytest.fixture(scope="module")
def flat():
    return quick(X, Y)


def test_by_default_it_is_nested_and_every_model_learns():
    calls = []
    result = compare(X, Y, progress=lambda *call: calls.append(call))
    assert list(result.models) == BASELINES + NAMES and "Nested" in repr(result)
    mean, linear, *others = rmse(result).mean(axis=1)
    assert max(others) < linear < mean and rmse(result).shape == (7, 5)
    assert all(result.models[name].score(X, Y) > 0.9 for name in NAMES)
    assert calls == [(done + 1, len(calls)) for done in range(len(calls))]


def test_the_papers_protocol_reports_the_searchs_own_best_score(flat):
    best = [search.best_score for search in flat.searches.values()]
    np.testing.assert_allclose(rmse(flat)[2:].mean(axis=1), best, rtol=1e-6)


@pytest.mark.parametrize("inner_folds", [4, None])
def test_nested_scores_equal_those_of_two_plain_loops(inner_folds):
    def error(model, train, test):
        return np.sqrt(np.mean((model.fit(X[train], Y[train]).predict(X[test]) - Y[test]) ** 2))

    def candidates(rows):
        widths, cs = small_grid(X[rows], Y[rows]).values()
        return [MODEL.clone(model__kernel__width=w, model__c1=c) for w in widths for c in cs]

    splits, expected = make_folds(30, 5, seed=4), []
    for train, test in splits:
        if inner_folds:
            inner = [(train[a], train[b]) for a, b in make_folds(len(train), inner_folds, seed=4)]
        else:
            inner = [(np.setdiff1d(train, b), b) for _, b in splits if b is not test]
        scores = [
            [error(m, a, b) for m in candidates(train if inner_folds else a)] for a, b in inner
        ]
        expected.append(error(candidates(train)[np.sum(scores, axis=0).argmin()], train, test))
    outcome = one_model(X, Y, 5, inner_folds=inner_folds, seed=4)
    np.testing.assert_allclose(outcome.scores["RMSE"], expected)


@pytest.mark.parametrize("nested", [True, False])
def test_only_nesting_keeps_test_rows_from_the_model_that_they_test(nested):
    for _, test in make_folds(30)[:2]:
        spoilt = Y.copy()
        spoilt[test] = 50 * np.random.RandomState(1).normal(size=len(test))
        before, after = (one_model(X, y, 5, nested=nested) for y in (Y, spoilt))
        assert np.array_equal(before.predicted[test], after.predicted[test]) == nested


def test_a_grid_is_made_from_the_rows_that_its_fit_trains_on():
    class Checked(NovelTSVR):
        def fit(self, X, y):
            assert len(y) == 24 or self.ridge == len(y)  # the search on all 30 rows has folds of 24
            return super().fit(X, y)

    compare(X, Y, models={"mine": (Checked(), lambda X, y: {"ridge": [len(y)]})})


@pytest.mark.parametrize(("rows", "fits"), [(300, 10), (1000, 6), (2000, 3)])
def test_random_inner_folds_share_their_fits_and_are_fewer_on_many_rows(rows, fits):
    sizes = []

    class Counted(NovelTSVR):
        def fit(self, X, y):
            sizes.append(round(len(y) / rows, 1))
            return super().fit(X, y)

    x = np.linspace(0, 1, rows)
    compare(x[:, None], x, models={"mine": (Counted(), {"ridge": [1]})})
    assert sorted(sizes) == [0.6] * fits + [0.8] * 10 + [1]


def test_groups_do_not_leak_through_the_inner_folds():
    random, subject = np.random.RandomState(0), np.arange(80) // 4
    X = random.rand(20, 2)[subject] + 1e-3 * random.normal(size=(80, 2))
    y = 3 * X[:, 0] + 0.5 * random.normal(size=20)[subject]
    pairs = make_folds(80, 4, groups=subject)
    grid = {"kernel__width": [0.1, 0.5, 2], "ridge": [1e-6, 1e-2]}
    honest, leaky = (one_model(X, y, pairs, grid, inner_folds=inner) for inner in (None, 5))
    assert honest.overall["RMSE"] < 0.6 < 0.8 < leaky.overall["RMSE"]


def test_the_model_is_chosen_on_all_the_users_folds():
    random = np.random.RandomState(0)
    x = np.append(random.uniform(0, 0.1, 800), random.rand(1600))[:, None]
    y = np.sin(20 * x[:, 0]) + 0.1 * random.normal(size=2400)
    folds = [(range(cut), range(cut, cut + 400)) for cut in range(400, 2400, 400)]
    model = MODEL.clone(model__n_centers=30, model__ridge=1e-4)
    result = compare(x, y, folds, models={"mine": (model, {"kernel__width": [0.1, 1]})})
    new = random.rand(500, 1)
    assert np.std(result.models["mine"].predict(new) - np.sin(20 * new[:, 0])) < 0.03
    assert result.searches["mine"].fold_scores[:, 0].argmin() == 1  # the first fold would mislead


def test_leave_one_out_reports_the_criteria_of_all_the_rows():
    result = compare(X, Y, 30, models={"mine": NovelTSVR()})
    row, errors = list(result)[-1], result.outcomes["mine"].predicted - Y
    assert row["RMSE"] == pytest.approx(np.sqrt(np.mean(errors**2))) and row["RMSE"] > row["MAE"]
    assert row["SSE/SST"] == pytest.approx(np.mean(errors**2) / Y.var())
    assert "±" not in repr(result) and result.table.rows[-1][3] == f"{row['RMSE']:.3f}"


def test_any_regressors_beside_a_default_one():
    pd, _ = pytest.importorskip("pandas"), pytest.importorskip("sklearn")
    from sklearn.dummy import DummyRegressor
    from sklearn.linear_model import Ridge, RidgeCV
    from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score

    grid, groups = {"alpha": [0.01, 1, 3]}, np.arange(30) // 3
    models = {"ridge": (Ridge(), grid), "plain": Ridge(), "paper": "TSVR"}
    result = compare(X, Y, GroupKFold(3), groups=groups, models=models, inner_folds=GroupKFold(2))
    assert list(result.searches) == ["ridge", "paper"]

    score, splits = "neg_root_mean_squared_error", make_folds(30, GroupKFold(3), groups=groups)
    peers = {
        "Mean": DummyRegressor(),
        "Linear ridge": Scaled(RidgeCV(np.logspace(-4, 4, 17))),
        "plain": Ridge(),
        "ridge": GridSearchCV(Ridge(), grid, cv=GroupKFold(2), scoring=score),
    }
    frame = pd.DataFrame(result).set_index("Model")
    for name, peer in peers.items():
        params = {"groups": groups} if name == "ridge" else {}
        errors = -cross_val_score(peer, X, Y, cv=splits, scoring=score, params=params)
        expected = [errors.mean(), errors.std(ddof=1)]
        assert frame.loc[name, ["RMSE", "RMSE s.d."]].tolist() == pytest.approx(expected)
    assert pd.DataFrame(result.table)["Model"].tolist() == list(frame.index)


def test_text_that_a_model_can_read_costs_only_the_linear_baseline():
    class Reader:
        def fit(self, X, y):
            pass

        def predict(self, X):
            return list(map(float, X))

    result = compare([str(value) for value in Y], Y, models={"reader": Reader()})
    assert list(result.models) == ["Mean", "reader"] and "no linear baseline" in repr(result)
    assert not rmse(result)[1].any()


def test_the_table_shows_edges_and_failures():
    grid = {"kernel": [Sigmoid(1, -1), Gaussian(1)], "c": [1e-3, 1e-2]}
    shown = repr(compare(X, Y, models={"mine": (SVR(), grid)}))
    assert "c=0.01*" in shown and "mine: 2 candidates failed" in shown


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
    result = compare([[5], [5], [5]], [0, 1, 5], folds=3, models=NAMES[:2], inner_folds=2)
    assert np.isfinite(rmse(result)).all()


def test_a_frame_gives_the_same_errors_and_models_that_know_its_columns(flat):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(X, columns=["a", "b"], index=range(100, 130))
    result = quick(frame, pd.Series(Y, index=frame.index))
    np.testing.assert_array_equal(rmse(result), rmse(flat))
    for model in list(result.models.values())[1:]:
        assert list(model.feature_names_in_) == ["a", "b"]
        with pytest.raises(ValueError, match="columns"):
            model.predict(frame[["b", "a"]])
    with pytest.raises(ValueError, match="column 'c'"):
        quick(frame.assign(c="red"), Y)


def test_an_executor_gives_the_same_errors(flat):
    with ProcessPoolExecutor(2) as pool:
        np.testing.assert_allclose(rmse(quick(X, Y, executor=pool)), rmse(flat))


def test_one_split_of_your_own_predicts_only_its_test_rows():
    result = compare(X, Y, iter([(range(20), range(20, 30))]), models={"SVR": SVR()})
    assert np.isnan(result.outcomes["SVR"].predicted).tolist() == [True] * 20 + [False] * 10
    assert "±" not in "".join(result.table.rows[0])


def test_n_centers_reduces_the_twins_and_leaves_out_svr():
    result = quick(X, Y, models=None, n_centers=6, baselines=False)
    assert list(result.models) == NAMES[1:] and "6 centres" in repr(result)
    assert all(len(model.model_.down_.w) == 6 for model in result.models.values())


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
        ({"folds": 2, "groups": np.arange(30) % 2}, "2 training groups"),
        ({"nested": "no"}, "True or False"),
        ({"models": ["svr"]}, "no default model.*'SVR'"),
        ({"models": [NovelTSVR()]}, "must be a dict"),
        ({"models": {"mine": NovelTSVR}}, "must be a regressor"),
        ({"models": {"mine": SVR(kernel=Sigmoid(1, -1))}}, "mine: .*semi-definite"),
        ({"models": {"mine": (SVR(), lambda X, y: {"c": y[::9] ** 2})}}, "same keys and lengths"),
        ({"inner_folds": [([0], [1])]}, "a number or a splitter"),
        ({"X": np.zeros((10_001, 1)), "y": np.zeros(10_001)}, "n_centers"),
    ],
)
def test_bad_input_names_its_remedy(arguments, message):
    with pytest.raises(ValueError, match=message):
        compare(**{"X": X, "y": Y} | arguments)


def test_the_result_shows_as_a_table_and_pickles(flat):
    assert flat._repr_html_().count("<tr>") == 5
    assert repr(pickle.loads(pickle.dumps(flat))) == repr(flat)


def test_the_grids_have_the_stated_sizes():
    grids = [grid(X, Y) for _, grid in default_models().values()]
    assert [np.prod(list(map(len, grid.values()))) for grid in grids] == [144, 32, 1152, 128, 128]


def test_ranks_of_comparisons_leave_out_the_baselines(flat):
    ranking = rank_models({"one": flat, "two": flat}, "MAE")
    assert list(ranking.ranks) == NAMES[::4] and sum(ranking.average_ranks.values()) == 3
    assert ranking.scores["SVR"][0] == flat.outcomes["SVR"].scores["MAE"].mean()
    named = rank_models({"one": flat, "two": flat}, models=["Mean", "SVR"])
    assert named.average_ranks == {"Mean": 2, "SVR": 1}


def test_friedmans_test_against_a_count_by_hand_and_scipy():
    stats = pytest.importorskip("scipy.stats")
    always = rank_models({name: {"a": 1, "b": 2, "c": 3} for name in "xyz"})
    assert always.p_value == pytest.approx(1 / 36, abs=2e-3)  # two sets must repeat the first

    errors = np.random.RandomState(0).rand(40, 3).round(1) + np.array([0, 0, 0.1])
    ranking = rank_models({i: dict(zip("abc", row, strict=True)) for i, row in enumerate(errors)})
    assert ranking.ranks["b"].tolist() == stats.rankdata(errors.round(9), axis=1)[:, 1].tolist()
    expected = stats.friedmanchisquare(*errors.round(9).T).pvalue
    assert ranking.p_value == pytest.approx(expected, abs=0.02) and len(list(ranking)) == 120


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ([{"a": 1, "b": 2}] * 2, "a dict by data set"),
        ({"x": {"a": 1, "b": 2}}, "at least 2 data sets"),
        ({"x": {"a": 1, "b": 2}, "z": {"a": 1}}, "'z' has no RMSE for 'b'"),
    ],
)
def test_ranks_need_every_model_on_several_sets(results, message):
    with pytest.raises(ValueError, match=message):
        rank_models(results)

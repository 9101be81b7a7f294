"""`grid_search` takes short cuts. Its scores must be those of plain refits, for any model."""

import copy
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import any_c, ordinary

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled, grid_search
from tsvr_ref.experiments import noisy_sinc
from tsvr_ref.kernels import Gaussian, Polynomial, Sigmoid
from tsvr_ref.qp import ConvergenceError, Newton, solve_box_qp
from tsvr_ref.selection import criteria, make_folds


class Halved(NovelTSVR):
    def predict(self, X):
        return super().predict(X) / 2


class Zeroed(NovelTSVR):
    def fit(self, X, y):
        return super().fit(X, 0 * y)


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
        {"c": [*C[:2], 9], "kernel": [None, Gaussian(1)], "epsilon": [0.3, 0, 5]},
    ),
    "a value that is no number": (SVR(), {"c": [None, 1], "epsilon": [0.1, 0.5]}),
    "a subclass": (Halved(), {"c1": C[:2], "epsilon2": [0, 1]}),
    "a scaled subclass": (Scaled(Halved()), {"c1": C[:2]}),
    "a swapped model": (Scaled(TSVR()), {"model": [TSVR(), Halved()], "c1": C[:2]}),
    "empty": (SVR(), {}),
}


def configured(model, params):
    model = copy.deepcopy(model)
    for name, value in params.items():
        name = name if name in model.get_params() else f"model__{name}"
        model.set_params(**{name: copy.deepcopy(value)})
    return model


def refits(model, search, splits, X=X, y=y):
    rows = getattr(X, "iloc", X)
    scores = np.empty(search.fold_scores.shape)
    for *index, fold in np.ndindex(scores.shape):
        params = {
            name: values[i]
            for (key, values), i in zip(search.grid.items(), index, strict=True)
            for name in (key if isinstance(key, tuple) else [key])
        }
        train, test = splits[fold]
        predicted = configured(model, params).fit(rows[train], y[train]).predict(rows[test])
        scores[(*index, fold)] = np.sqrt(np.mean((predicted - y[test]) ** 2))
    return scores


@pytest.mark.parametrize("model, grid", SEARCHES.values(), ids=SEARCHES)
def test_scores_equal_those_of_plain_refits(model, grid):
    before, search = repr((model, grid)), grid_search(model, grid, X, y, folds=2)
    expected = refits(model, search, make_folds(len(y), 2))
    np.testing.assert_allclose(search.fold_scores, expected, rtol=1e-7)
    np.testing.assert_allclose(search.scores, expected.mean(axis=-1), rtol=1e-7)
    assert search.best_score == pytest.approx(search.scores.min())
    best = configured(model, search.best_params).fit(X, y)
    assert np.array_equal(search.best_model.predict(X), best.predict(X))
    assert repr((model, grid)) == before
    assert not hasattr(model, "n_features_in_")


def every_kind():
    """By name: a model, and two of its parameters that take any positive number."""
    pytest.importorskip("sklearn")
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return {
        "novel": (NovelTSVR(kernel=Gaussian(2)), "c1", "c2"),
        "scaled TSVR": (Scaled(TSVR(kernel=Gaussian(), ridge=0.1)), "c2", "epsilon1"),
        "SVR": (SVR(kernel=Gaussian(1)), "c", "epsilon"),
        "a subclass that fits": (Zeroed(), "c1", "epsilon2"),
        "a subclass that predicts": (Scaled(Halved()), "c1", "c2"),
        "scikit-learn": (Scaled(Ridge()), "alpha", "tol"),
        "a pipeline": (make_pipeline(StandardScaler(), TSVR()), "tsvr__c1", "tsvr__c2"),
    }


values = st.lists(any_c, min_size=1, max_size=3)


@given(data=st.data(), first=values, second=values, seed=st.integers(0, 99))
def test_for_every_kind_of_model_and_any_values(data, first, second, seed):
    kinds = every_kind()
    model, *names = kinds[data.draw(st.sampled_from(list(kinds)))]
    splits = make_folds(len(y), 5, seed)[:1]
    search = grid_search(model, dict(zip(names, [first, second], strict=True)), X, y, splits)
    np.testing.assert_allclose(search.fold_scores, refits(model, search, splits), rtol=1e-7)


def test_a_subclass_is_not_scored_as_its_parent():
    scores = [
        grid_search(kind(kernel=Gaussian(3)), {"c1": [1]}, *noisy_sinc()).best_score
        for kind in (NovelTSVR, Zeroed)
    ]
    assert scores == pytest.approx([0.1223, 0.389], abs=5e-4)


def test_a_pipeline_gets_the_rows_of_a_frame_as_a_frame():
    pd, _ = pytest.importorskip("pandas"), pytest.importorskip("sklearn")
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    frame = pd.DataFrame({"take": X[:, 0], "sign": np.where(X[:, 2] > 0, "+", "-")})
    frame.index = frame.index[::-1]
    encode = make_column_transformer((OneHotEncoder(), ["sign"]), ("passthrough", ["take"]))
    model, grid = make_pipeline(encode, Ridge()), {"ridge": [Ridge()], "ridge__alpha": [1e3, 0.1]}
    search = grid_search(model, grid, frame, pd.Series(y, frame.index), folds=3)
    expected = refits(model, search, make_folds(len(y), 3), frame)
    np.testing.assert_allclose(search.fold_scores, expected)
    assert search.best_params["ridge__alpha"] == 0.1 and grid["ridge"][0].alpha == 1
    assert pd.DataFrame(search)[["ridge__alpha", "RMSE"]].to_numpy().tolist() == [
        [1e3, search.scores[0, 0]],
        [0.1, search.best_score],
    ]


@pytest.mark.parametrize("library", ["polars", "pyarrow", "scipy.sparse", "builtins"])
def test_rows_keep_the_form_in_which_they_were_given(library):
    module, columns = pytest.importorskip(library), {"a": y, "b": -y}
    forms = {
        "polars": lambda: (module.DataFrame(columns), lambda X: X["a"].to_numpy()),
        "pyarrow": lambda: (module.table(columns), lambda X: X["a"].to_numpy()),
        "scipy.sparse": lambda: (module.coo_matrix(y[:, None]), lambda X: X.toarray()),
        "builtins": lambda: ([str(value) for value in y], lambda X: list(map(float, X))),
    }
    given, read = forms[library]()

    class Reader:
        def fit(self, X, y):
            pass

        def predict(self, X):
            return read(X)

    assert grid_search(Reader(), {}, given, y).best_score == 0


def test_a_fitted_model_does_not_bring_what_it_learnt():
    linear = pytest.importorskip("sklearn.linear_model")
    model = linear.SGDRegressor(warm_start=True, max_iter=2, tol=None, random_state=0)
    fresh = grid_search(model, {}, X, y).best_score
    assert grid_search(model.fit(X, y), {}, X, y).best_score == fresh


def test_a_path_is_asked_once_for_each_setting_and_fold(monkeypatch):
    calls, seen, path = [], [], NovelTSVR.predict_path
    monkeypatch.setattr(NovelTSVR, "predict_path", lambda *args: calls.append(1) or path(*args))
    grid_search(*SEARCHES["novel"], X, y, folds=2, progress=lambda *step: seen.append(step))
    assert len(calls) == 4 and seen == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_the_first_of_tied_candidates_wins_and_is_on_no_edge():
    search = grid_search(NovelTSVR(), {("epsilon1", "epsilon2"): [0.7, 0.1, 0.3]}, X, y)
    assert search.best_params == {"epsilon1": 0.7, "epsilon2": 0.7} and not search.edges


@pytest.mark.parametrize(
    ("widths", "edges"),
    [([0.1, 0.3, 0.2], ["highest"]), ([90, 30, 60], ["lowest"]), ([3, 0.1, 90], []), ([3], [])],
)
def test_a_winner_on_the_grids_edge_is_shown(widths, edges):
    search = grid_search(NovelTSVR(kernel=Gaussian()), {"kernel__width": widths}, *noisy_sinc())
    assert list(search.edges.values()) == edges and ("edge" in repr(search)) == bool(edges)


def test_leave_one_out_gives_a_root_mean_square():
    search = grid_search(NovelTSVR(), {"c1": [0.1, 1]}, X, y, folds=len(y))
    errors = refits(NovelTSVR(), search, make_folds(len(y), len(y)))
    np.testing.assert_allclose(search.scores, np.sqrt(np.mean(errors**2, axis=1)))


@pytest.mark.parametrize(
    ("model", "key", "bad", "good", "reason"),
    [
        (SVR(), "kernel", Sigmoid(1, -1), Gaussian(1), "semi-definite"),
        (NovelTSVR(), "kernel", Polynomial(900), None, "Error"),
        (NovelTSVR(), "kernel", Polynomial(25), None, "PrecisionError"),
        (NovelTSVR(), "solver", Newton(max_iter=1), "newton", "ConvergenceError"),
        (Halved(), "solver", Newton(max_iter=1), "newton", "ConvergenceError"),
    ],
)
def test_a_search_goes_on_past_a_refused_candidate(model, key, bad, good, reason):
    c = "c" if isinstance(model, SVR) else "c1"
    search = grid_search(model, {c: [2, 3], key: [bad, good]}, X, y)
    assert [failure.params for failure in search.failures] == [{c: 2, key: bad}, {c: 3, key: bad}]
    assert reason in search.failures[0].reason and "2 failures" in repr(search)
    assert search.best_params[key] == good and np.isinf(search.scores[:, 0]).all()
    alone = grid_search(model, {c: [2, 3], key: [good]}, X, y)
    np.testing.assert_array_equal(search.scores[:, 1:], alone.scores)


def test_a_failure_at_one_point_of_a_path_spares_the_rest():
    def small_boxes_only(Q, q, c):
        if np.max(c) == 3:
            raise ConvergenceError("Too large.")
        return solve_box_qp(Q, q, c).x

    grid = {"epsilon1": [0, 1], "c1": [1e-3, 3, 1e-2]}
    search = grid_search(NovelTSVR(solver=small_boxes_only), grid, X, y, folds=2)
    assert [f.params for f in search.failures] == [{"epsilon1": e, "c1": 3} for e in (0, 1)]
    assert np.isinf(search.scores).tolist() == [[False, True, False]] * 2


def test_a_winner_that_fails_on_all_the_rows_gives_way():
    class Fragile(NovelTSVR):
        def fit(self, X, y):
            if self.ridge == 1 and len(y) == 30:
                raise ValueError("Not on these rows.")
            return super().fit(X, y)

    search = grid_search(Fragile(), {"ridge": [1e6, 1, 100]}, X, y)
    assert search.best_params == {"ridge": 100} and search.failures[0].params == {"ridge": 1}


def test_predictions_that_are_not_numbers_never_win():
    class Gap(NovelTSVR):
        def predict(self, X):
            return super().predict(X) * (np.nan if self.c1 == 1 else 1)

    assert grid_search(Gap(), {"c1": [1, 2]}, X, y).best_params == {"c1": 2}
    with pytest.raises(ValueError, match=r"Every candidate failed.*NaN"):
        grid_search(Gap(), {"c1": [1]}, X, y)


def test_if_no_candidate_converges_that_is_the_error():
    with pytest.raises(ConvergenceError):
        grid_search(NovelTSVR(), {"solver": [Newton(max_iter=1)], "c1": [2]}, X, y)


def test_invalid_parameters_raise_for_other_libraries_models_too():
    kinds = every_kind()
    with pytest.raises(ValueError, match="c1 must be a positive"):
        grid_search(kinds["a pipeline"][0], {"tsvr__c1": [1, -1]}, X, y)
    with pytest.raises(ValueError, match="'alpha' parameter"):
        grid_search(kinds["scikit-learn"][0], {"alpha": [1, -1]}, X, y)


def test_too_many_rows_for_the_last_fit_are_refused_before_the_first(monkeypatch):
    monkeypatch.setattr(NovelTSVR, "predict_path", None)
    model, rows = Scaled(NovelTSVR(kernel=Gaussian())), np.zeros((10_001, 1))
    with pytest.raises(ValueError, match="n_centers"):
        grid_search(model, {"c1": [1]}, rows, rows[:, 0])


def check_executor(executor):
    for name in ("novel", "svr"):
        spread = grid_search(*SEARCHES[name], X, y, 2, executor=executor)
        np.testing.assert_allclose(
            spread.scores, grid_search(*SEARCHES[name], X, y, 2).scores, 1e-9
        )


def test_threads_and_processes():
    with ThreadPoolExecutor(2) as threads:
        check_executor(threads)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        check_executor(processes)


def test_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(dashboard_address=None, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        check_executor(client)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"grid": {"c1": [1, -1]}}, r"'c1': -1.*c1 must be a positive"),
        ({"grid": {"epsilon1": [np.nan]}}, "epsilon1 must be"),
        ({"grid": {"gamma": [1]}}, "no parameter 'gamma'"),
        ({"grid": {"kernel": ["rbf"]}}, "Gaussian"),
        ({"grid": {"kernel": [lambda A, B: A]}}, "returned shape"),
        ({"grid": {"c1": 1}}, "a list of values"),
        ({"grid": {"c1": []}}, "a list of values"),
        ({"grid": {"solver": "sor"}}, "a list of values"),
        ({"grid": {"c1": [1], ("c1", "c2"): [2]}}, "each parameter once"),
        ({"grid": [{"c1": [1]}]}, "must be a dict"),
        ({"grid": {"c1": range(1, 9000), "c2": range(1, 9000)}}, "past the limit"),
        ({"model": NovelTSVR}, "The model must be"),
        ({"model": Scaled(TSVR()), "grid": {"c1": [1], "model__c1": [2]}}, "each parameter once"),
        ({"X": np.where(X[17, 1] == X, np.nan, X)}, "missing value.* row 17"),
        ({"X": np.where(X[17, 1] == X, np.nan, X), "grid": {"c1": C}}, "missing value.* row 17"),
        ({"executor": 4}, "executor must be"),
        ({"progress": "yes"}, "progress must be"),
    ],
)
def test_a_bad_search_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        grid_search(**{"model": NovelTSVR(), "grid": {}, "X": X, "y": y} | change)


def test_the_criteria_of_section_4_1():
    expected = {"MAE": 1, "RMSE": (5 / 3) ** 0.5, "SSE/SST": 5 / 14, "SSR/SST": 3 / 14}
    assert criteria([1, 2, 6], [2, 2, 4]) == pytest.approx(expected)
    assert np.isnan(criteria([1, 1], [1, 2])["SSE/SST"])

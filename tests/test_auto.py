"""AutoTSVR: what it finds, what it must not depend on, and the inputs that could break it."""

import pickle
import tracemalloc

import numpy as np
import pytest

from tsvr_ref import SVR, AutoTSVR, NovelTSVR
from tsvr_ref.kernels.matern import similarity
from tsvr_ref.selection import auto, evidence

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def truth(X):
    return np.sin(6 * X[:, 0]) + X[:, 1]


def sample(n=150, d=4, noise=0.1, seed=0):
    random = np.random.RandomState(seed)
    X = random.rand(n, d)
    return X, truth(X) + noise * random.normal(size=n)


def rmse(model, X, y):
    return np.sqrt(np.mean((model.predict(X) - y) ** 2))


X, Y = sample()
NEW, TRUE = sample(300, noise=0, seed=1)


@pytest.fixture(scope="module")
def model():
    return AutoTSVR().fit(X, Y)


def test_it_ends_with_an_ordinary_certified_model(model):
    assert type(model.model_) is NovelTSVR
    assert model.certificate().ok
    assert rmse(model, NEW, TRUE) < 0.05
    assert model.noise_ == pytest.approx(0.1, rel=0.2)
    again = NovelTSVR(**model.model_.get_params(deep=False)).fit(X, Y)
    np.testing.assert_array_equal(again.predict(NEW), model.predict(NEW))
    np.testing.assert_allclose(np.mean(model.predict_bounds(NEW), axis=0), model.predict(NEW))


def test_its_kernel_serves_other_rows_and_other_models(model):
    other, kernel = sample(80, seed=2), model.model_.kernel
    assert rmse(model.model_.clone().fit(*other), NEW, TRUE) < 0.08
    assert rmse(SVR(c=10, kernel=kernel).fit(*other), NEW, TRUE) < 0.1
    with pytest.raises(ValueError, match="learnt on 4 columns, not 3"):
        kernel(X[:, :3], X[:, :3])


def test_it_is_near_the_gaussian_process_of_scikit_learn_s_matern_kernel(model):
    processes = pytest.importorskip("sklearn.gaussian_process")
    kernel, ridge = model.model_.kernel, model.model_.ridge
    Z, T = kernel.shape.place(*kernel.columns.read(np.vstack([X, NEW])))
    K = processes.kernels.Matern(np.sqrt(3), nu=1.5)(Z, Z[:150]) + T @ T[:150].T + 1e4
    predicted = K[150:] @ np.linalg.solve(K[:150] + ridge / auto.COUPLING * np.eye(150), Y)
    assert rmse(model, NEW, predicted) < 0.015


def test_it_is_deterministic_and_pickles(model):
    for twin in AutoTSVR().fit(X, Y), pickle.loads(pickle.dumps(model)):
        np.testing.assert_array_equal(twin.predict(NEW), model.predict(NEW))
        assert twin.certificate().ok


def test_check_estimator():
    checks = pytest.importorskip("sklearn.utils.estimator_checks")
    with pytest.warns(UserWarning, match="does not inherit"):
        checks.check_estimator(AutoTSVR(), on_skip=None)


@pytest.mark.parametrize("n", [30, 700])
@pytest.mark.parametrize("levels", [None, 6])
def test_no_unit_or_offset_matters(n, levels):
    inputs, y = sample(n)
    if levels:  # a grid is full of ties, which rounding must not get to break
        inputs = np.floor(inputs * levels) / levels
    unit, offset = np.array([1e-9, -3.7, 1e12, 60]), np.array([0, 273.15, -1e13, 1.7e6])
    plain = AutoTSVR().fit(inputs, y)
    other = AutoTSVR().fit(inputs * unit + offset, 1e-7 * y - 1e-3)
    back = (other.predict(NEW * unit + offset) + 1e-3) / 1e-7
    np.testing.assert_allclose(back, plain.predict(NEW), atol=1e-6)
    np.testing.assert_allclose(other.widths_, plain.widths_ * np.abs(unit), rtol=1e-5)


def test_it_shows_what_it_learnt_by_name():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(X, columns=["wave", "slope", "junk", "still"]).assign(still=5.0)
    model = AutoTSVR().fit(frame[["junk", "slope", "still", "wave"]], Y)
    found = model.importances()
    assert list(found) == [row[0] for row in model.summary().rows]
    assert list(found) == ["wave", "slope", "junk", "still"]
    # Shuffling an additive term moves it by sqrt(2) times its standard deviation.
    assert list(found.values()) == pytest.approx([1, 6**-0.5, 0, 0], abs=0.07)
    assert model.widths_[3] < model.widths_[0] / 10
    assert model.widths_[2] == np.inf
    with pytest.raises(ValueError, match="columns"):
        model.predict_bounds(frame)


@pytest.mark.parametrize("method", ["summary", "importances", "certificate"])
def test_nothing_is_shown_before_fit(method):
    with pytest.raises(ValueError, match="not fitted"):
        getattr(AutoTSVR(), method)()


def test_a_skewed_column_is_read_by_rank():
    skewed = np.column_stack([10 ** (6 * X[:, 0]), X[:, 1:]])
    model = AutoTSVR().fit(skewed, Y)
    assert model.warps_[0] > 0.7
    assert rmse(model, np.column_stack([10 ** (6 * NEW[:, 0]), NEW[:, 1:]]), TRUE) < 0.1


def test_a_trend_is_followed_past_the_data_but_not_for_ever():
    model = AutoTSVR().fit(X[:, :1], 10 * X[:, 0] + Y - truth(X))
    assert model.predict([[-1], [2]]) == pytest.approx([-10, 20], rel=0.1)
    assert model.predict([[1e99]]) == model.predict([[4]])


def test_a_fast_wave_is_not_taken_for_noise():
    inputs, y = sample(500, 2)
    model = AutoTSVR().fit(inputs[:, :1], np.sin(200 * inputs[:, 0]) + y - truth(inputs))
    assert rmse(model, NEW[:, :1], np.sin(200 * NEW[:, 0])) < 0.1


def test_noise_is_not_taken_for_a_signal():
    model = AutoTSVR().fit(X, np.random.RandomState(5).normal(size=len(X)))
    assert model.predict(NEW).std() < 0.15


def test_two_columns_are_found_among_hundreds():
    model = AutoTSVR().fit(*sample(250, 200))
    assert list(np.argsort(model.widths_)[:2]) == [0, 1]
    assert rmse(model, *sample(300, 200, noise=0, seed=1)) < 0.1


@pytest.mark.parametrize("n", [5, 40, 400])
@pytest.mark.parametrize("function", [truth, lambda X: X @ [2, -3], lambda X: X[:, 0] > 0.6])
def test_targets_without_noise_are_fitted_and_certified(n, function):
    inputs = sample(n, 2)[0]
    model = AutoTSVR().fit(inputs, function(inputs))
    assert model.certificate().ok
    assert n == 5 or model.score(inputs, function(inputs)) > 0.95


@pytest.mark.parametrize("value", [0, 7, -1e-60, 1e99])
@pytest.mark.parametrize("n", [1, 20])
def test_a_constant_target_is_predicted(value, n):
    model = AutoTSVR().fit(X[:n], np.full(n, value))
    assert model.predict(NEW) == pytest.approx(value, rel=1e-12, abs=1e-90)
    assert model.certificate().ok


def test_constant_columns_change_nothing(model):
    rounding = (X[:, 0] + 0.3) - X[:, 0]
    wider = AutoTSVR().fit(np.column_stack([rounding, X, np.zeros(len(X))]), Y)
    np.testing.assert_allclose(wider.predict(np.pad(NEW, [(0, 0), (1, 1)])), model.predict(NEW))
    only = AutoTSVR().fit(np.ones((len(Y), 2)), Y)
    assert only.predict(NEW[:, :2]) == pytest.approx(Y.mean(), abs=0.02)


def test_copies_of_rows_do_not_pass_for_an_absence_of_noise():
    inputs, y = sample(noise=0.5)
    once, thrice = AutoTSVR().fit(inputs, y), AutoTSVR().fit(np.tile(inputs, (3, 1)), [*y] * 3)
    assert rmse(thrice, NEW, TRUE) < 1.3 * rmse(once, NEW, TRUE)


@pytest.mark.parametrize("seed", [1, 28])
def test_rows_that_all_but_coincide_are_fitted_without_noise(seed):
    random = np.random.RandomState(seed)
    x = np.round(random.rand(60, 1), 1) + 1e-12 * random.randn(60, 1)
    assert rmse(AutoTSVR().fit(x, x[:, 0] ** 2), x, x[:, 0] ** 2) < 1e-4


def test_rare_rows_among_copies_get_centres():
    x = np.append(np.zeros(930), np.repeat(np.arange(1.0, 8), 10))[:, None]
    assert rmse(AutoTSVR().fit(x, np.sin(x[:, 0])), x[930:], np.sin(x[930:, 0])) < 0.02


def test_centres_stop_when_they_explain_the_kernel(model):
    kernel = model.model_.kernel
    placed = kernel.shape.place(*kernel.columns.read(X))
    missed = np.linalg.eigvalsh(similarity(placed, placed)[0] - kernel(X, X))
    assert kernel.size < len(X)
    assert missed.min() > -1e-10
    assert missed.mean() < 0.1 * model.model_.ridge


def test_the_prior_is_the_one_described():
    covariance = np.linalg.inv(evidence.prior(3)[1])
    np.testing.assert_allclose(covariance[:3, :3], 0.8**2 * np.eye(3) + 1.5**2)


def test_many_rows_take_linear_memory_and_report_progress(monkeypatch):
    monkeypatch.setattr(auto, "SAMPLE", 500)
    monkeypatch.setattr(auto, "WORK", 30_000 * 40**2)
    reports, (inputs, y) = [], sample(30_000)
    tracemalloc.start()
    model = AutoTSVR(progress=lambda done, total: reports.append(done / total)).fit(inputs, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.model_.kernel.size == 40
    assert peak < 6 * 8 * 30_000 * 40
    assert rmse(model, NEW, TRUE) < 0.02
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == (0, 1)
    assert len(set(reports)) > 5


@pytest.mark.parametrize("shape", [(auto.MOST_ROWS + 1, 1), (5, auto.MOST_COLUMNS + 1)])
def test_data_past_the_limits_is_refused(shape):
    with pytest.raises(ValueError, match="at most 2,000,000 rows and 2,000 columns"):
        AutoTSVR().fit(np.zeros(shape), np.zeros(shape[0]))

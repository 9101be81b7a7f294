"""Inside scikit-learn, and in pickles, without depending on either."""

import base64
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from strategies import ordinary

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled
from tsvr_ref.kernels import Gaussian
from tsvr_ref.qp import SOR

X, y = ordinary().X, ordinary().y
MODELS = [
    NovelTSVR(),
    TSVR(),
    SVR(),
    NovelTSVR(kernel=Gaussian()),
    TSVR(kernel=Gaussian(), n_centers=40),
    SVR(kernel=Gaussian()),
    Scaled(NovelTSVR()),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def test_check_estimator_with_no_exemptions(monkeypatch):
    pytest.importorskip("sklearn")
    pytest.importorskip("pandas")
    # One check runs only if this is set before SciPy loads, hence a new process.
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    code = f"""
from sklearn.utils.estimator_checks import check_estimator
from tsvr_ref import *
from tsvr_ref.kernels import Gaussian
for model in {MODELS!r}:
    results = check_estimator(model, on_fail=None, on_skip=None)
    assert len(results) > 40
    for result in results:
        if result["status"] != "passed":
            print(model, result["check_name"], result["exception"])
"""
    run = python(code)
    assert (run.returncode, run.stdout) == (0, ""), run.stdout + run.stderr


@pytest.mark.parametrize("model", [NovelTSVR, TSVR, SVR])
def test_in_a_pipeline_in_a_search(model, thorough):
    pytest.importorskip("sklearn")
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.model_selection import GridSearchCV, cross_val_score
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    pipeline = Pipeline([("scale", StandardScaler()), ("fit", model(kernel=Gaussian()))])
    search = GridSearchCV(
        pipeline, {"fit__kernel__width": [0.01, 4.0]}, n_jobs=2 if thorough else 1
    )
    search.fit(X, y)
    assert search.best_estimator_["fit"].kernel == Gaussian(4.0)
    assert search.best_estimator_["fit"].certificate().ok

    standardised = TransformedTargetRegressor(model(), transformer=StandardScaler())
    scores = [cross_val_score(standardised, X, unit * y, cv=3) for unit in (1, 1e6)]
    assert scores[0].mean() > 0.5
    assert scores[1] == pytest.approx(scores[0])


def test_importing_and_fitting_load_only_numpy():
    code = """
import sys, numpy.random
before = set(sys.modules)
import tsvr_ref
tsvr_ref.NovelTSVR().fit([[0], [1]], [0, 1]).certificate()
print(sorted({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names))
"""
    assert python(code, check=True).stdout.strip() in ("['tsvr_ref']", "['numpy', 'tsvr_ref']")


def test_repr_shows_what_differs_from_the_defaults():
    text = "Scaled(model=TSVR(c1=2, kernel=Gaussian(width=3.0)), clip=True)"
    assert repr(Scaled(TSVR(c1=2, kernel=Gaussian(3)), clip=True)) == text


def test_setting_a_field_leaves_a_shared_kernel_or_solver_alone():
    kernel, solver = Gaussian(1), SOR()
    model = NovelTSVR(solver=solver).set_params(kernel__width=2, kernel=kernel, solver__omega=1.5)
    assert (model.kernel, model.solver) == (Gaussian(2), SOR(1.5))
    assert (kernel.width, solver.omega) == (1, 1)


@pytest.mark.parametrize("model", MODELS[:3], ids=repr)
def test_linear_models_have_coef_and_intercept(model):
    fitted = model.clone().fit(X, y)
    assert fitted.predict(X) == pytest.approx(X @ fitted.coef_ + fitted.intercept_)
    assert not hasattr(model.clone(kernel=Gaussian()).fit(X, y), "coef_")


@every_model
def test_a_pickle_holds_one_copy_of_the_data_and_no_matrix(model):
    big = ordinary(n=300, d=40)
    fitted = model.clone().fit(big.X, big.y)
    stored = pickle.dumps(fitted)
    assert big.X.nbytes < len(stored) < 1.4 * big.X.nbytes
    assert np.array_equal(pickle.loads(stored).predict(big.X), fitted.predict(big.X))


def stored(name):
    # Never regenerate these files. A new format adds one, and a migration for the old.
    return pickle.loads(base64.b64decode((Path(__file__).parent / "pickles" / name).read_text()))


def assert_unchanged(inputs, models):
    for model, predicted in models:
        for opened in (model, pickle.loads(pickle.dumps(model))):
            assert opened.predict(inputs) == pytest.approx(predicted, rel=1e-12), model
        assert model.certificate().ok, model
        assert repr(model.clone()) == repr(model)


def test_models_pickled_by_the_first_release_predict_the_same_and_refit_the_same():
    models = stored("format-1.b64")
    assert_unchanged(X, models)
    for model, predicted in models:
        assert model.clone().fit(X, y).predict(X) == pytest.approx(predicted), model


def test_every_kernel_and_solver_pickled_by_the_first_release_predicts_the_same():
    pytest.importorskip("numpy._core", reason="these were pickled with NumPy 2")
    new, more = stored("format-1-more.b64")
    assert_unchanged(new, more)
    assert more[-1][0].feature_names_in_.tolist() == ["a", "b", "c"]


def test_metadata_routing_changes_no_score():
    sklearn = pytest.importorskip("sklearn")
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    pipeline = make_pipeline(StandardScaler(), NovelTSVR())
    search = GridSearchCV(pipeline, {"noveltsvr__ridge": [1e6, 1e-3]}, cv=2, error_score="raise")
    expected = pipeline.fit(X, y).score(X, y), search.fit(X, y).best_score_
    with sklearn.config_context(enable_metadata_routing=True):
        assert (pipeline.fit(X, y).score(X, y), search.fit(X, y).best_score_) == expected
        with pytest.raises(ValueError, match="sample_weight"):
            pipeline.score(X, y, sample_weight=np.ones(len(y)))


def test_the_page_translates_gamma_scale_rightly_for_a_frame():
    svm, pd = pytest.importorskip("sklearn.svm"), pytest.importorskip("pandas")
    page = (Path(__file__).parents[1] / "docs" / "your-own-data.md").read_text(encoding="utf-8")
    (ours,) = re.findall(r'`gamma="scale"` \| `(.*?)`', page)
    frame = pd.DataFrame(X)
    kernel = eval(ours, {"Gaussian": Gaussian, "np": np, "X": frame})
    theirs = svm.SVR(C=2, epsilon=0.1, gamma="scale", tol=1e-9).fit(frame, y).predict(frame)
    assert SVR(2, 0.1, kernel).fit(frame, y).predict(frame) == pytest.approx(theirs, abs=1e-5)


def test_r2_of_one_row_is_nan_with_a_warning():
    pytest.importorskip("sklearn")
    from sklearn.exceptions import UndefinedMetricWarning
    from sklearn.model_selection import LeaveOneOut, cross_val_score

    x = np.arange(10.0)[:, None]
    with pytest.warns(UndefinedMetricWarning, match="one row"):
        assert np.isnan(cross_val_score(NovelTSVR(), x, 2 * x[:, 0], cv=LeaveOneOut())).all()


@pytest.mark.parametrize("bad", [{"kernel__width": -1}, {"solver__omega": 7}, {"no_such": 1}])
def test_a_failed_set_params_changes_nothing(bad):
    model = NovelTSVR(kernel=Gaussian(2), solver=SOR())
    before = repr(model)
    with pytest.raises(ValueError):
        model.set_params(c1=5, **bad)
    scaled = Scaled(model)
    with pytest.raises(ValueError):
        scaled.set_params(clip=True, model__c1=5, **{f"model__{k}": v for k, v in bad.items()})
    assert (repr(model), scaled.clip) == (before, False)


def test_a_subclass_inherits_parameters_through_keywords_but_no_path():
    class Variant(NovelTSVR):
        def __init__(self, delta=1.0, **rest):
            super().__init__(**rest)
            self.delta = delta

    class WithPath(Variant):
        path_parameters = ("delta",)

    assert repr(Variant(2, c1=3).clone(ridge=4)) == "Variant(delta=2, c1=3, ridge=4)"
    assert Variant().path_parameters == Scaled(Variant()).path_parameters == ()
    assert Scaled(WithPath()).path_parameters == ("model__delta",)
    assert type("Child", (WithPath,), {})().path_parameters == ()
    assert type("Child", (Scaled,), {})(WithPath()).path_parameters == ()


def test_scaled_wraps_another_library_s_regressor_and_leaves_it_unfitted():
    pytest.importorskip("sklearn")
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler

    ridge = Ridge()
    ours = Scaled(ridge).clone(model__alpha=3).fit(X, y)
    theirs = make_pipeline(MinMaxScaler(), Ridge(alpha=3)).fit(X, y)
    assert ours.predict(2 * X) == pytest.approx(theirs.predict(2 * X))
    assert ridge.alpha == 1 and not hasattr(Scaled(ridge).fit(X, y).model, "coef_")

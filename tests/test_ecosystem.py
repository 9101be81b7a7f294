"""Inside scikit-learn, and in pickles, without depending on either."""

import base64
import pickle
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
    NovelTSVR(kernel=Gaussian(4)),
    TSVR(kernel=Gaussian(8), n_centers=40),
    SVR(kernel=Gaussian(4)),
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
def test_in_a_pipeline_in_a_parallel_search(model):
    pytest.importorskip("sklearn")
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.model_selection import GridSearchCV, cross_val_score
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    pipeline = Pipeline([("scale", StandardScaler()), ("fit", model(kernel=Gaussian()))])
    search = GridSearchCV(pipeline, {"fit__kernel__width": [0.01, 4.0]}, n_jobs=2).fit(X, y)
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


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("pickles/*.b64")))
def test_pickles_of_every_released_format_still_open(path):
    # Never regenerate these files. A new format adds one, and a migration for the old.
    for model, predicted in pickle.loads(base64.b64decode(path.read_text())):
        assert model.predict(X) == pytest.approx(predicted)
        assert model.certificate().ok
        assert model.clone().fit(X, y).predict(X) == pytest.approx(predicted)

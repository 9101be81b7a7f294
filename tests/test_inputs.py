"""Awkward data through every public entry: a right answer, or an error that names the cause."""

import datetime
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled, compare, grid_search
from tsvr_ref.kernels import Gaussian
from tsvr_ref.qp import solve_box_qp

X, y = np.random.RandomState(0).randint(0, 120, (14, 3)), np.arange(14) % 5 * 25
MODELS = [NovelTSVR(kernel=Gaussian(50)), TSVR(), SVR(kernel=Gaussian(50)), Scaled(NovelTSVR())]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)


def best_of_compare(X, y):
    return next(iter(compare(X, y, nested=False, folds=2).models.values())).predict(X)


ENTRIES = {repr(m): lambda X, y, m=m: m.clone().fit(X, y).predict(X) for m in MODELS} | {
    "score": lambda X, y: TSVR().fit(X, y).score(X, y),
    "grid_search": lambda X, y: grid_search(Scaled(TSVR()), {"c1": [1, 9]}, X, y).scores,
    "compare": best_of_compare,
}
every_entry = pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)


def pandas(a, dtype=None):
    pd = pytest.importorskip("pandas")
    index = np.arange(len(a))[::-1] * 7
    return (pd.DataFrame if a.ndim == 2 else pd.Series)(a, index=index, dtype=dtype)


def read_only(a):
    a = a.astype(float)
    a.flags.writeable = False
    return a


DTYPES = ["int8", "uint8", "uint64", "float16", "float32", "longdouble", ">f8", "object"]
FORMS = {dtype: lambda a, dtype=dtype: a.astype(dtype) for dtype in DTYPES} | {
    "list": np.ndarray.tolist,
    "fortran": lambda a: np.asfortranarray(a, float),
    "strided": lambda a: a.astype(float)[::-1].repeat(2, axis=0)[::-2],
    "read-only": read_only,
    "masked": np.ma.masked_array,
    "fractions": np.vectorize(lambda v: Fraction(int(v)), otypes=[object]),
    "decimals": np.vectorize(lambda v: Decimal(int(v)), otypes=[object]),
    "pandas": pandas,
    "pandas, nullable": lambda a: pandas(a, "Int64"),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_real_array_like_gives_the_result_of_its_float64_values(form):
    Q = X @ X.T % 2 + 14 * np.eye(14, dtype=int)
    entries = ENTRIES | {
        "kernel": lambda X, y: Gaussian(50)(X, X),
        "qp": lambda X, y: solve_box_qp(form(Q), y, 1, x0=y).x,
    }
    for name, entry in entries.items():
        assert np.array_equal(entry(form(X), form(y)), entry(X * 1.0, y * 1.0)), name


@every_entry
def test_booleans_are_zeros_and_ones(entry):
    assert np.array_equal(entry(X > 60, y > 30), entry((X > 60) * 1.0, (y > 30) * 1.0))


def test_parameters_may_be_any_real_type():
    odd = NovelTSVR(np.int8(100), np.float32(0.5), Fraction(1, 4), np.uint8(1), ridge=np.int64(2))
    plain = NovelTSVR(100.0, 0.5, 0.25, 1.0, ridge=2.0)
    assert np.array_equal(odd.fit(X, y).predict(X), plain.fit(X, y).predict(X))
    assert odd.certificate().ok


def spoiled(value, dtype=object):
    a = X.astype(dtype)
    a[3, 1] = value
    return a


@every_entry
@pytest.mark.parametrize(
    "bad_X, bad_y, message",
    [
        (spoiled(np.nan, float), y, r"missing value \(NaN\) in row 3, column 1. Drop or fill"),
        (spoiled(None), y, "missing value"),
        (np.ma.masked_equal(spoiled(-1, int), -1), y, "missing value"),
        (spoiled(np.inf, float), y, "inf in row 3"),
        (spoiled(1e200, float), y, r"1e\+200"),
        (spoiled("red").tolist(), y, "text.*'red' in row 3, column 1. Convert"),
        (X.astype(str), y, "text"),
        (spoiled(datetime.date(2020, 1, 1)), y, "date"),
        (X.astype("datetime64[s]"), y, "date"),
        (X * 1j, y, "Complex"),
        (X[:, 0], y, "must be 2-D.*reshape"),
        (X[:0], y[:0], "0 sample"),
        ([[1, 2], [3]], [1, 2], "different lengths"),
        (X, y[1:], "14 rows but y has 13"),
        (X, X, "y must be 1-D"),
        (X, np.where(y > 0, y, np.nan), "y has a missing value"),
        (X, y.astype(str), "y has text"),
    ],
)
def test_bad_data_is_named(entry, bad_X, bad_y, message):
    with pytest.raises(ValueError, match=message):
        entry(bad_X, bad_y)


@every_entry
def test_a_frames_bad_column_is_named(entry):
    frame = pandas(X, "Int64").set_axis(["a", "b", "c"], axis=1)
    with pytest.raises(ValueError, match=r"text.*column 'colour'.*get_dummies"):
        entry(frame.assign(colour="red"), y)
    frame.iloc[2, 1] = None
    with pytest.raises(ValueError, match=r"missing value.*row 2, column 'b'"):
        entry(frame, y)


@every_model
def test_reordered_columns_are_named(model):
    frame = pandas(X).set_axis(["a", "b", "c"], axis=1)
    for fitted in (model.clone().fit(frame, y), grid_search(model, {}, frame, y).best_model):
        assert fitted.feature_names_in_.tolist() == ["a", "b", "c"]
        with pytest.raises(ValueError, match=r"\['b', 'a', 'c'\].*\['a', 'b', 'c'\]"):
            fitted.predict(frame[["b", "a", "c"]])
        assert not hasattr(fitted.fit(X, y), "feature_names_in_")


@pytest.mark.parametrize("model", [NovelTSVR, TSVR, SVR])
@pytest.mark.parametrize(
    "kernel, message",
    [
        ("rbf", r"Gaussian\(width=gamma \*\* -0.5\)"),
        (Gaussian, "kernel must be"),
        (lambda A, B: A, r"returned shape \(14, 3\), not \(14, 14\)"),
        (lambda A, B: A @ B.T * np.nan, r"finite numbers.*NaN.*Mend the kernel"),
    ],
)
def test_a_bad_kernel_is_named(model, kernel, message):
    with pytest.raises(ValueError, match=message):
        model(kernel=kernel).fit(X, y)


@pytest.mark.parametrize(
    "model, name",
    [
        (NovelTSVR(c1=0), "c1"),
        (NovelTSVR(c2=np.inf), "c2"),
        (NovelTSVR(c1="1"), "c1"),
        (NovelTSVR(epsilon1=-1), "epsilon1"),
        (TSVR(epsilon2=np.nan), "epsilon2"),
        (NovelTSVR(ridge=None), "ridge"),
        (TSVR(ridge=0, kernel=Gaussian()), "ridge"),
        (TSVR(solver="qp"), "solver"),
        (TSVR(n_centers=2.5, kernel=Gaussian()), "n_centers"),
        (TSVR(n_centers=2), "n_centers"),
        (SVR(c=-1), "c must"),
        (SVR(epsilon=-1), "epsilon"),
        (Scaled(SVR(), range=(1, 0)), "range"),
        (Scaled(SVR(), clip="yes"), "clip"),
        (Scaled(SVR), "model"),
    ],
)
def test_a_bad_parameter_is_named(model, name):
    with pytest.raises(ValueError, match=name):
        model.fit(X, y)


@every_model
def test_a_model_shares_nothing_with_its_caller(model):
    inputs, targets = X * 1.0, y * 1.0
    fitted = model.clone().fit(inputs, targets)
    predicted = fitted.predict(inputs)
    assert np.array_equal(inputs, X)
    assert np.array_equal(targets, y)
    expected = predicted.copy()
    inputs[:], targets[:], predicted[:] = 0, 0, 0
    assert np.array_equal(fitted.predict(X), expected)
    assert fitted.certificate().ok


def test_a_callable_kernel_cannot_spoil_the_data():
    def in_place(A, B):
        A /= 50
        B /= 50
        return Gaussian(1)(A, B)

    inputs = X * 1.0
    ours = NovelTSVR(kernel=in_place).fit(inputs, y).predict(inputs)
    assert np.array_equal(inputs, X)
    assert ours == pytest.approx(MODELS[0].clone().fit(X, y).predict(X))


@every_model
def test_only_a_successful_fit_changes_a_fitted_model(model):
    fitted = model.clone().fit(X, y)
    expected, prefix = fitted.predict(X), "model__" if isinstance(model, Scaled) else ""
    fitted.set_params(**{f"{prefix}kernel": lambda A, B: A})
    with pytest.raises(ValueError, match="returned shape"):
        fitted.fit(X[:, :2], y)
    assert np.array_equal(fitted.predict(X), expected)
    assert fitted.certificate().ok


@every_model
def test_an_unfitted_model_says_so(model):
    for use in (lambda: model.predict(X), model.certificate):
        with pytest.raises(ValueError, match="not fitted"):
            use()


def test_scaled_learns_its_range_from_the_training_rows():
    train, new = [[0, 5, 0.3], [10, 5, 0.1 + 0.2]], [[5, 9, 0.3], [20, 5, 1]]
    model = Scaled(TSVR(), range=(-1, 1)).fit(train, [0, 1])
    assert model.scale(new).tolist() == [[0, 0, 0], [3, 0, 0]]
    assert np.array(model.predict_bounds(new)).mean(axis=0) == pytest.approx([0.5, 2])
    assert model.clone(clip=True).fit(train, [0, 1]).predict(new) == pytest.approx([0.5, 1])

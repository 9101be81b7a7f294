"""Awkward data through every public entry: a right answer, or an error that names the cause."""

import datetime
import functools
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled, adapt_chebyshev, compare, grid_search
from tsvr_ref.estimators import Scaling
from tsvr_ref.kernels import Gaussian
from tsvr_ref.qp import solve_box_qp
from tsvr_ref.selection.auto import AutoTSVR

X, y = np.random.RandomState(0).randint(0, 120, (14, 3)), np.arange(14) % 5 * 25
MODELS = [NovelTSVR(kernel=Gaussian(50)), TSVR(), SVR(kernel=Gaussian(50)), Scaled(NovelTSVR())]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)


ENTRIES = {repr(m): lambda X, y, m=m: m.clone().fit(X, y).predict(X) for m in MODELS} | {
    "score": lambda X, y: TSVR().fit(X, y).score(X, y),
    "grid_search": lambda X, y: grid_search(Scaled(TSVR()), {"c1": [1, 9]}, X, y).scores,
    "compare": lambda X, y: (
        compare(X, y, folds=2, models={"m": TSVR()}, baselines=False).models["m"].predict(X)
    ),
    "auto": lambda X, y: AutoTSVR().fit(X, y).predict(X),
    "adapt": lambda X, y: adapt_chebyshev(X, y, orders=[1], coefficients=[1]).scores,
}
every_entry = pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)


@functools.cache
def expected(name):
    return ENTRIES[name](X * 1.0, y * 1.0)


def pandas(a, dtype=None):
    pd = pytest.importorskip("pandas")
    index = np.arange(len(a))[::-1] * 7
    return (pd.DataFrame if a.ndim == 2 else pd.Series)(a, index=index, dtype=dtype)


def polars(a):
    pl = pytest.importorskip("polars")
    return (
        pl.DataFrame(a, schema=[f"x{j}" for j in range(a.shape[1])], orient="row")
        if a.ndim == 2
        else pl.Series(a)
    )


def arrow(a):
    pa = pytest.importorskip("pyarrow")
    return (
        pa.table({f"x{j}": c for j, c in enumerate(a.T)}) if a.ndim == 2 else pa.chunked_array([a])
    )


def labelled(*labels):
    """pandas objects with these labels for a frame's first columns, or a series' first rows."""
    return lambda a: pandas(a).set_axis(
        [*labels, *range(a.shape[-1] - len(labels))], axis=a.ndim - 1
    )


def two_header_rows(a):
    pd = pytest.importorskip("pandas")
    return pd.concat({"top": pandas(a)}, axis=a.ndim - 1)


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
    "pandas, categories of numbers": lambda a: pandas(a, "category"),
    "labels like attributes": labelled("filled", "nnz", "columns"),
    "more labels like attributes": labelled("isna", "column_names", "null_count"),
    "repeated and missing labels": labelled("lag", np.nan, "lag"),
    "two header rows": two_header_rows,
    "polars": polars,
    "arrow": arrow,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_real_array_like_gives_the_result_of_its_float64_values(form):
    for name, entry in ENTRIES.items():
        assert np.array_equal(entry(form(X), form(y)), expected(name)), name
    assert np.array_equal(Gaussian()(form(X), form(X)), Gaussian()(X, X))
    Q = X @ X.T % 2 + 14 * np.eye(14, dtype=int)
    assert np.array_equal(
        solve_box_qp(form(Q), -y, 9, x0=form(y)).x, solve_box_qp(Q, -y, 9, x0=y).x
    )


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


@pytest.mark.parametrize(
    "bad_X, bad_y, message",
    [
        (spoiled(np.nan, float), y, r"missing value \(NaN\) in row 3, column 1. Drop or fill"),
        (spoiled(None), y, "missing value"),
        (np.ma.masked_equal(spoiled(-1, int), -1), y, "missing value"),
        (spoiled(np.inf, float), y, "inf in row 3"),
        (spoiled(1e200, float), y, r"1e\+200"),
        (spoiled("red").tolist(), y, "'red' in row 3, column 1: text.*Convert"),
        (X.astype(str), y, "text"),
        (spoiled(datetime.date(2020, 1, 1)), y, "date"),
        (X.astype("datetime64[s]"), y, "date"),
        (spoiled(np.timedelta64(1, "D")), y, "date or a time"),
        (spoiled({}), y, "{} in row 3, column 1"),
        (spoiled(10**400), y, "inf in row 3"),
        (spoiled(np.complex128(1j)), y, "complex"),
        ({"a": y}, y, "X must be an array or a frame"),
        (X * 1j, y, "Complex"),
        (X[:, 0], y, "must be 2-D.*reshape"),
        (X[:0], y[:0], "0 sample"),
        ([*X.tolist()[1:], [3]], y, "different lengths"),
        (X, y[1:], "14 rows but y has 13"),
        (X, X, "y must be 1-D"),
        (X, np.where(y > 0, y, np.nan), "y has a missing value"),
        (X, y.astype(str), "y has '0' in row 0: text"),
    ],
)
def test_bad_data_is_named(bad_X, bad_y, message):
    assert_refused(bad_X, bad_y, message)


def assert_refused(bad_X, bad_y, message):
    for entry in ENTRIES.values():
        with pytest.raises(ValueError, match=message):
            entry(bad_X, bad_y)


LIBRARIES = {"pandas": "DataFrame", "polars": "DataFrame", "pyarrow": "table"}
every_library = pytest.mark.parametrize("library", LIBRARIES)


def frame(library, **columns):
    return getattr(pytest.importorskip(library), LIBRARIES[library])(columns)


@every_library
@pytest.mark.parametrize(
    "entry, message",
    [
        ("1", "row 0, column 'b': text.*get_dummies"),
        (datetime.datetime(2020, 1, 1), "row 0, column 'b': a date"),
        (datetime.datetime(2020, 1, 1, tzinfo=datetime.timezone.utc), "column 'b': a date"),
        (datetime.date(2020, 1, 1), "row 0, column 'b': a date"),
        (datetime.timedelta(1), "row 0, column 'b': a date"),
        (datetime.time(1), "row 0, column 'b': a date"),
        ([1, 2], "column 'b'"),
        ({"u": 1, "v": 2}, "column 'b'"),
        (None, "missing value.*row 0, column 'b'"),
    ],
    ids=repr,
)
def test_a_frames_bad_column_is_named(library, entry, message):
    bad = frame(library, a=y * 1.0, b=[entry] * 14)
    assert_refused(bad, y, message)
    with pytest.raises(ValueError, match=message):
        TSVR().fit(X[:, :2], y).predict(bad)
    with pytest.raises(ValueError, match="y "):
        TSVR().fit(X, bad["b"])


def test_the_types_that_only_pandas_has_are_named():
    pd = pytest.importorskip("pandas")
    for column in (pd.period_range("2020-01", periods=14, freq="M"), pd.cut(y, 3)):
        assert_refused(pd.DataFrame({"a": y, "b": column}), y, "row 0, column 'b'.*Convert")
    for dtype in ("Int64", "boolean", "category", object):
        column = pd.Series([1, 0, pd.NA, *[1] * 11], dtype=dtype)
        assert_refused(pd.DataFrame({"a": y, "b": column}), y, "missing value.*row 2, column 'b'")
    assert_refused(spoiled(pd.NA), y, "missing value.*row 3, column 1. Drop or fill")


def test_another_library_s_frame_and_series_are_read_in_the_same_way():
    dask = pytest.importorskip("dask.dataframe")
    data = dask.from_pandas(frame("pandas", a=X[:, 0], b=y), npartitions=2)
    fitted = TSVR().fit(data[["a"]], data["b"])
    assert fitted.feature_names_in_.tolist() == ["a"]
    assert np.array_equal(fitted.u_, TSVR().fit(X[:, :1], y).u_)


def test_a_null_in_an_arrow_dictionary_is_not_read_as_a_number():
    column = pytest.importorskip("pyarrow").array([3, None] * 7).dictionary_encode()
    assert_refused(frame("pyarrow", a=column), y, "missing value.*row 1, column 'a'")


@every_library
@every_model
def test_reordered_columns_are_named(library, model):
    a, b, c = X.T
    data = frame(library, a=a, b=b, c=c)
    for fitted in (model.clone().fit(data, y), grid_search(model, {}, data, y, folds=2).best_model):
        assert fitted.feature_names_in_.tolist() == ["a", "b", "c"]
        assert np.array_equal(fitted.predict(frame("pandas", a=a, b=b, c=c)), fitted.predict(X))
        with pytest.raises(ValueError, match=r"\['b', 'a', 'c'\].*\['a', 'b', 'c'\]"):
            fitted.predict(frame(library, b=b, a=a, c=c))
        assert not hasattr(fitted.fit(X, y), "feature_names_in_")


@pytest.mark.parametrize("form", [two_header_rows, labelled(np.nan)])
def test_unusual_names_survive_a_pickle_and_are_still_checked(form):
    fitted = pickle.loads(pickle.dumps(TSVR().fit(form(X), y)))
    assert np.array_equal(fitted.predict(form(X)), fitted.predict(X))
    with pytest.raises(ValueError, match="was fitted on"):
        fitted.predict(form(X).iloc[:, ::-1])


@pytest.mark.parametrize("model", [NovelTSVR, TSVR, SVR])
@pytest.mark.parametrize(
    "kernel, message",
    [
        ("rbf", r"Gaussian\("),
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


def test_a_scaling_checks_its_columns():
    with pytest.raises(ValueError, match="1 columns, but this scaling is for 3"):
        Scaling.of(X)(X[:, :1])


def test_scaled_learns_its_range_from_the_training_rows():
    train, new = [[0, 5, 0.3], [10, 5, 0.1 + 0.2]], [[5, 9, 0.3], [20, 5, 1]]
    model = Scaled(TSVR(), range=(-1, 1)).fit(train, [0, 1])
    assert model.scale(new).tolist() == [[0, 0, 0], [3, 0, 0]]
    assert np.array(model.predict_bounds(new)).mean(axis=0) == pytest.approx([0.5, 2])
    assert model.clone(clip=True).fit(train, [0, 1]).predict(new) == pytest.approx([0.5, 1])

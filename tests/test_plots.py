"""The plots draw the model's own numbers, are labelled, and read without colour."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

from tsvr_ref import SVR, TSVR, AutoTSVR, NovelTSVR, Scaled, grid_search, plots
from tsvr_ref.experiments import noisy_sinc, sinc
from tsvr_ref.kernels import Gaussian, Polynomial
from tsvr_ref.qp import solve_box_qp

X, Y = noisy_sinc()
GRID = {"kernel__width": [0.5, 2.0, 8.0], ("c1", "c2"): [0.1, 1.0], "ridge": [1.0, 0.1]}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def model():
    return NovelTSVR(c1=0.25, c2=0.4, epsilon2=0.25, kernel=Gaussian(2.0)).fit(X, Y)


@pytest.fixture(scope="module")
def search():
    return grid_search(NovelTSVR(kernel=Gaussian()), GRID, X, Y, folds=3)


@pytest.fixture(params=["bounds", "fits", "convergence", "search", "predictions"])
def draw(request, model, search):
    """One of the plots, as a function of its axes."""
    arguments = {
        "bounds": (model, X, Y),
        "fits": (dict.fromkeys("abcdef", model), X, Y, sinc),
        "convergence": (dict.fromkeys("abcdef", model.down_),),
        "search": (search, "kernel__width", ("c1", "c2")),
        "predictions": (Y, model.predict(X)),
    }[request.param]
    return lambda ax=None: getattr(plots, f"plot_{request.param}")(*arguments, ax=ax)


def by_label(ax):
    handles, labels = ax.get_legend_handles_labels()
    return dict(zip(labels, handles, strict=True))


def test_draws_on_the_given_axes_and_returns_them(draw):
    figure, (other, ax) = plt.subplots(1, 2)
    plt.sca(other)
    assert draw(ax) is ax
    assert ax.has_data() and not other.has_data()
    assert plt.get_fignums() == [figure.number]


def test_makes_labelled_axes_whose_legend_is_in_view(draw):
    ax = draw()
    ax.figure.canvas.draw()
    assert ax.get_xlabel() and ax.get_ylabel()
    assert len(ax.get_legend().get_texts()) == len(ax.lines) + len(ax.collections)
    corners = ax.get_legend().get_window_extent().corners()
    assert all(ax.figure.bbox.contains(*corner) for corner in corners)


def test_reads_without_colour(draw):
    ax = draw()
    looks = [(repr(line._unscaled_dash_pattern), line.get_marker()) for line in ax.lines]
    for points in ax.collections:
        looks.append((points.get_paths()[0].vertices.tobytes(), len(points.get_facecolor())))
    assert len(set(looks)) == len(looks)


@pytest.mark.parametrize("height", [2.5, 8])
def test_legend_hides_neither_the_data_nor_the_axis_label(model, height):
    figure, ax = plt.subplots(figsize=(4, height), layout="constrained")
    plots.plot_bounds(model, X, Y, ax)
    figure.canvas.draw()
    assert ax.get_legend().get_window_extent().y1 <= ax.xaxis.label.get_window_extent().y0


@pytest.mark.parametrize(
    "unfitted",
    [TSVR(), NovelTSVR(kernel=Gaussian(2.0)), Scaled(NovelTSVR(kernel=Gaussian(0.1)))],
    ids=["linear", "kernel", "scaled"],
)
def test_bounds_are_the_models_curves_over_the_raw_inputs(unfitted):
    fitted = unfitted.fit(X, Y)
    drawn = by_label(plots.plot_bounds(fitted, X, Y))
    grid, f = drawn["regressor $f$"].get_data()
    assert (grid[0], grid[-1]) == (-10, 10)
    f1, f2 = fitted.predict_bounds(grid[:, None])
    np.testing.assert_array_equal(f, fitted.predict(grid[:, None]))
    np.testing.assert_array_equal(drawn["down-bound $f_1$"].get_ydata(), f1)
    np.testing.assert_array_equal(drawn["up-bound $f_2$"].get_ydata(), f2)
    np.testing.assert_array_equal(drawn["data"].get_xydata(), np.column_stack([X, Y]))


def test_support_vectors_are_the_shifted_targets_on_or_past_their_bound(model):
    drawn = by_label(plots.plot_bounds(model, X, Y))
    f1, f2 = model.predict_bounds(X)
    g1, g2 = Y - 0.1, Y + 0.25
    bars = drawn[r"$y - \varepsilon_1$ to $y + \varepsilon_2$"].get_segments()
    np.testing.assert_array_equal(
        bars, [[(x, a), (x, b)] for (x,), a, b in zip(X, g1, g2, strict=True)]
    )
    for symbol, k, g, room in [(r"\alpha", 1, g1, g1 - f1), (r"\gamma", 2, g2, f2 - g2)]:
        for label, rows, filled in [
            (f"$0 < {symbol} < c_{k}$", np.abs(room) <= 1e-8, False),
            (f"${symbol} = c_{k}$", room < -1e-8, True),
        ]:
            np.testing.assert_array_equal(drawn[label].get_offsets(), np.column_stack([X, g])[rows])
            assert bool(len(drawn[label].get_facecolor())) == filled


def test_legend_lists_no_kind_of_support_vector_that_is_absent():
    drawn = by_label(plots.plot_bounds(TSVR(c1=1e3, c2=1e3).fit(X, Y), X, Y))
    assert r"$0 < \alpha < c_1$" in drawn and r"$\alpha = c_1$" not in drawn


def test_fits_are_each_models_curve_and_the_truth(model):
    models = {"twin": model, "SVR": SVR().fit(X, Y)}
    drawn = by_label(plots.plot_fits(models, X, Y, truth=sinc))
    for name, fitted in models.items():
        grid, curve = drawn[name].get_data()
        np.testing.assert_array_equal(curve, fitted.predict(grid[:, None]))
    np.testing.assert_array_equal(drawn["true function"].get_ydata(), sinc(grid))
    assert list(by_label(plots.plot_fits(models, X, Y))) == ["data", "twin", "SVR"]


def test_convergence_is_the_residual_and_keeps_an_exact_zero_in_view():
    result = solve_box_qp([[1.0]], [-2.0], 1.0, "sor")
    assert list(result.history["residual"]) == [pytest.approx(2), 0]
    ax = plots.plot_convergence({"SOR": result})
    assert ax.get_yscale() == "log"
    assert ax.lines[0].get_xydata().tolist() == [[0, pytest.approx(2)], [1, 1e-16]]


def test_search_shows_the_best_over_the_other_keys_and_marks_the_winner(search):
    ax = plots.plot_search(search, "kernel__width", ("c1", "c2"))
    np.testing.assert_array_equal(ax.images[0].get_array(), search.scores.min(axis=2).T)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("kernel__width", "c1 = c2")
    ((column, row),) = ax.lines[0].get_xydata().astype(int)
    assert float(ax.get_xticklabels()[column].get_text()) == search.best_params["kernel__width"]
    assert float(ax.get_yticklabels()[row].get_text()) == search.best_params["c1"]


def test_search_crosses_out_failed_cells_and_keeps_them_off_the_colour_scale():
    grid = {"kernel__degree": [1, 2, 300], "ridge": [1.0, 10.0]}
    search = grid_search(NovelTSVR(kernel=Polynomial()), grid, X, Y, folds=3)
    ax = plots.plot_search(search, "kernel__degree", "ridge")
    assert by_label(ax)["failed"].get_xydata().tolist() == [[2, 0], [2, 1]]
    assert ax.images[0].get_clim() == (search.scores[:2].min(), search.scores[:2].max())
    assert by_label(ax)["best"].get_xdata() < 2


def test_search_caps_its_colours_at_three_times_the_best_score():
    grid = {"epsilon1": [0.1, 50.0], "ridge": [1.0, 10.0]}
    search = grid_search(NovelTSVR(), grid, X, Y, folds=3)
    (image,) = plots.plot_search(search, "epsilon1", "ridge").images
    assert image.get_clim() == pytest.approx((search.best_score, 3 * search.best_score))
    assert image.colorbar.extend == "max"


def test_predictions_are_drawn_against_the_truth():
    ax = plots.plot_predictions([1, 2], [3, 5])
    assert by_label(ax)["rows"].get_xydata().tolist() == [[1, 3], [2, 5]]


def test_importances_are_drawn_by_name_with_the_largest_on_top():
    pd = pytest.importorskip("pandas")
    inputs = np.random.RandomState(0).rand(60, 3)
    frame = pd.DataFrame(inputs, columns=["junk", r"$\weak$", "strong"])
    model = AutoTSVR().fit(frame, inputs @ [0, 1, 3])
    ax = plots.plot_importances(model, most=2)
    ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["strong", r"$\weak$"]
    assert [bar.get_width() for bar in ax.patches] == list(model.importances().values())[:2]
    assert ax.yaxis_inverted()
    assert ax.get_ylabel() == "the top 2 of 3 columns"


def test_bad_arguments_are_explained_and_leave_no_empty_figure(model, search):
    wide = np.column_stack([X, X**2])
    for message, function, arguments in [
        ("one input column", plots.plot_bounds, (TSVR().fit(wide, Y), wide, Y)),
        ("one input column", plots.plot_fits, ({}, wide, Y)),
        ("given to fit", plots.plot_bounds, (model, X[1:], Y[1:])),
        ("given to fit", plots.plot_bounds, (model, X + 1, Y)),
        ("given to fit", plots.plot_bounds, (model, X, Y + 1)),
        ("SVR has no bounds", plots.plot_bounds, (Scaled(SVR()).fit(X, Y), X, Y)),
        ("fit", plots.plot_bounds, (TSVR(), X, Y)),
        ("two different keys", plots.plot_search, (search, "ridge", "ridge")),
        ("two different keys", plots.plot_search, (search, "ridge", "width")),
        ("equally long", plots.plot_predictions, (Y, Y[1:])),
    ]:
        with pytest.raises(ValueError, match=message):
            function(*arguments)
    assert plt.get_fignums() == []


def test_readme_figure_is_small():
    figure = Path(__file__).resolve().parent.parent / "docs" / "figures" / "bounds.png"
    assert figure.stat().st_size < 150_000

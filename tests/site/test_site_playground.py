"""The playground, in the browser. Python takes seconds to start, so the tests share one tab."""

import numpy as np
import pytest
from site_actions import centre, click, drag, numbers, points, shown, slide
from site_builder.browser import settle

from tsvr_ref import SVR, TSVR, NovelTSVR
from tsvr_ref.experiments import noisy_sinc
from tsvr_ref.kernels import Gaussian

pytestmark = pytest.mark.xdist_group("site")

ENDLESS = "def weights(m, g1, alpha):\n    while True:\n        pass"

# Counts the requests that reach the worker, and can lengthen or shorten the page's long timers.
SPY = """
window.sent = 0;
const { postMessage } = Worker.prototype, later = setTimeout;
Worker.prototype.postMessage = function (data) { sent += 1; postMessage.call(this, data); };
window.patience = 1e6;
window.setTimeout = (work, ms) => later(work, ms >= 5000 ? patience : ms);
"""


@pytest.fixture(scope="module")
def tab(tabs):
    page = tabs.new(has_touch=True)
    page.add_init_script(SPY)
    page.goto("playground.html")
    page.click("#every-point summary")
    return page


@pytest.fixture
def page(tab):
    go(tab, "preset=four")
    return tab


def go(page, fragment):
    """Follow a link to another state."""
    page.evaluate(
        """(hash) => new Promise((done) => {
          addEventListener("hashchange", () => done(), { once: true });
          history.replaceState(null, "", "#content");
          location.hash = hash;
          scrollTo(0, 0);
        })""",
        fragment,
    )
    settle(page)


def columns(page):
    header = page.locator("#points th").all_inner_texts()
    cells = numbers(page.inner_text("#points tbody")).reshape(-1, len(header))
    return dict(zip(header, cells.T, strict=True))


def passes(page):
    return page.inner_text("#verdict").startswith("The certificate passes")


def failing(page):
    return set(page.locator("#certificate tr:has(.fails) td:first-child").all_inner_texts()) - {""}


def run(page, code):
    page.fill("#code", code)
    page.click("#run")


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("novel", NovelTSVR(0.5, 0.5, 0.2, 0.2, Gaussian(2), ridge=0.1)),
        ("tsvr", TSVR(0.5, 0.5, 0.2, 0.2, Gaussian(2), ridge=0.1)),
        ("svr", SVR(0.5, 0.2, Gaussian(2))),
    ],
)
def test_the_page_shows_what_native_python_computes(page, name, model):
    click(page, "[data-preset=sinc]")
    click(page, f"[value={name}]")
    assert shown(points(page)[:, 1], noisy_sinc()[1])
    for slider, position in {"c": -0.3, "epsilon": 0.2, "width": 0.3, "ridge": -1}.items():
        if page.is_enabled(f"[name={slider}]"):
            slide(page, slider, position)
    before, curve = columns(page)["f(x)"], page.get_attribute(".curve.mean", "d")
    drag(page, 10, 0, -90)
    table, (X, y) = columns(page), np.hsplit(points(page), 2)
    assert table["f(x)"][10] > before[10] + 0.01
    assert page.get_attribute(".curve.mean", "d") != curve

    model.fit(X, y[:, 0])
    assert shown(table["f(x)"], model.predict(X))
    if name == "svr":
        assert shown(table["a"], model.multipliers_)
        assert shown(table["slack"], np.maximum(np.abs(y[:, 0] - model.predict(X)) - 0.2, 0))
    else:
        assert shown(table["α"], model.down_.multipliers) and shown(table["ξ"], model.down_.slack)
        assert shown(table["γ"], model.up_.multipliers) and shown(table["η"], model.up_.slack)
    primal = numbers(page.inner_text("#certificate tr:has-text('primal value')"))
    assert primal == pytest.approx([report.primal for report in vars(model.certificate()).values()])
    assert passes(page)


def test_the_figure_draws_the_solution_by_hand(page):
    def path(selector):
        return numbers(page.get_attribute(f"#figure {selector}", "d"))

    # The points (0, 0) and (3, 2) give the scale from pixels to data.
    xs, ys = (
        [float(page.locator(".point").nth(i).get_attribute(a)) for i in (0, 3)]
        for a in ("cx", "cy")
    )
    to_x, to_y = np.poly1d(np.polyfit(xs, [0, 3], 1)), np.poly1d(np.polyfit(ys, [0, 2], 1))
    for name, line in {
        "down": (1 / 3, -1 / 10),
        "up": (5 / 9, 13 / 30),
        "mean": (4 / 9, 1 / 6),
    }.items():
        x, y = path(f".curve.{name}").reshape(-1, 2).T
        assert np.polyfit(to_x(x), to_y(y), 1) == pytest.approx(line)
    x, *ends = path(".slack.down")
    assert [to_x(x), *to_y(ends)] == pytest.approx([2, -1 / 10, 2 / 3 - 1 / 10])
    assert path(".bar.up:not(.full)")[2] / path(".bar.up.full")[2] == pytest.approx(2 / 3)


def test_the_fit_is_redrawn_during_a_drag_and_stale_requests_are_dropped(page):
    x, y = centre(page, 2)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 60)
    settle(page)
    assert columns(page)["ξ"][2] < 0.6
    page.mouse.up()
    page.evaluate("""() => {
      sent = 0;
      for (let i = 0; i < 30; i++) {
        const press = new KeyboardEvent("keydown", { key: "ArrowUp", bubbles: true });
        document.activeElement.dispatchEvent(press);
      }
    }""")
    settle(page)
    assert page.evaluate("sent") == 2  # the first and the last
    assert shown(columns(page)["y"], points(page)[:, 1])


def test_points_are_added_and_deleted_by_mouse_and_by_keyboard(page):
    (x, _), (_, y) = centre(page, 0), centre(page, 3)
    page.mouse.click(x, y)
    assert points(page)[-1] == pytest.approx([0, 2], abs=0.02)
    page.press("#add", "Enter")
    settle(page)
    assert len(columns(page)["y"]) == 6
    for _ in range(5):
        page.keyboard.press("Delete")
    settle(page)
    assert list(columns(page)["x"]) == [0, 1]
    assert "at least 2 points" in page.inner_text("#notice")


def test_the_way_to_the_delete_button_does_not_change_the_choice(page):
    page.mouse.click(*centre(page, 1))
    page.mouse.move(*centre(page, 0))
    assert page.inner_text("#reading").startswith("Point 1,")
    click(page, "#remove")
    assert list(columns(page)["x"]) == [0, 2, 3]


def test_a_finger_drags_a_point_at_a_phone_s_width(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("document.querySelector('#figure svg svg').getAttribute('width') < 360")
    x, y = centre(page, 1)
    screen = page.context.new_cdp_session(page)
    for kind, lift in [("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchEnd", None)]:
        fingers = [] if lift is None else [{"x": x + 12, "y": y - lift}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    settle(page)
    assert centre(page, 1) == pytest.approx((x, y - 40), abs=1)
    assert columns(page)["y"][1] > 1.4 and page.evaluate("scrollY") == 0
    page.set_viewport_size({"width": 1366, "height": 800})


def test_the_misprint_fails_the_certificate(page):
    assert passes(page) and not failing(page)
    click(page, "[name=printed]")
    assert not passes(page) and failing(page) == {"(18)", "(19)"}
    assert shown(columns(page)["α"], [0, 1, 0, 0.8])
    click(page, "[name=printed]")
    assert passes(page)


@pytest.mark.parametrize("solver", ["sor", "newton"])
def test_stepping_closes_the_gap(page, solver):
    def values():
        return numbers(page.inner_text("#step-note"))[2:4]

    go(page, "preset=sinc")
    click(page, f"[value={solver}]")
    first = values()
    click(page, "#forward")
    assert first[1] < values()[1] < values()[0] and not passes(page)
    page.click("#play")
    page.wait_for_selector("#play:text-is('Play')")
    settle(page)
    X, y = np.hsplit(points(page), 2)
    optimum = NovelTSVR(kernel=Gaussian(3)).fit(X, y[:, 0]).certificate().down.primal
    assert shown(values(), [optimum, optimum]) and passes(page)


def test_a_refused_fit_is_explained_and_the_page_goes_on(page):
    go(page, "points=0,1e-12;1,2e-12;2,0")
    assert page.inner_text("#verdict").startswith("No fit. ")
    assert page.locator("#figure .curve").count() == 0
    drag(page, 1, 0, -50)
    assert passes(page)


def test_the_address_holds_the_state(page, tabs):
    drag(page, 1, 20, 20)
    slide(page, "c", -0.5)
    click(page, "[name=printed]")
    page.wait_for_function("location.hash.includes('printed=true')")
    other = tabs.new(python=False)
    other.goto(page.url)
    assert np.array_equal(points(other), points(page))
    assert other.is_checked("[name=printed]") and other.input_value("[name=c]") == "-0.5"
    other.context.close()
    link, table = page.url.partition("#")[2], page.inner_text("#points")
    go(page, "preset=outlier")
    go(page, link)
    assert page.inner_text("#points") == table


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ("c=-1", "c must be a number from 0.01 to 100"),
        ("c=", "c must be a number"),
        ("c=1&c=2", "gives c twice"),
        ("model=forest", "model must be one of novel, tsvr, svr"),
        ("points=0,0;1,NaN", "point 2 must be a number"),
        ("points=0,0;1,1e999", "point 2 must be a number"),
        ("points=0,0;1", "point 2 is not a pair"),
        ("points=0,0", "2 to 100 points, and has 1"),
        ("points=" + ";".join(["0,0"] * 101), "2 to 100 points, and has 101"),
        ("points=" + "0,0;" * 5000, "the limit is 5000"),
        ("edit=print(1)", "no setting called “edit”"),
        ("constructor=1", "no setting called “constructor”"),
        ("<b>bold</b>=1", "no setting called “<b>bold</b>”"),
        ("%E0%A4%A", "no setting called"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_address_gets_a_message_and_changes_nothing(page, fragment, cause):
    go(page, fragment)
    assert cause in page.inner_text("#notice")
    assert len(points(page)) == 4 and passes(page)


def test_a_bad_address_in_a_new_tab_opens_the_first_preset(tabs):
    page = tabs.new(python=False)
    page.goto("playground.html#points=0,0;1")
    assert "not a pair" in page.inner_text("#notice") and len(points(page)) == 51
    page.context.close()


def test_an_edit_breaks_conditions_and_one_click_ends_an_endless_loop(page):
    original = page.input_value("#code")
    run(page, original.replace("(g1 - alpha)", "(g1 + alpha)"))
    drag(page, 0, 0, 10)
    assert {"(15)", "(16)"} <= failing(page)
    page.wait_for_function("location.hash.includes('points=')")
    assert "alpha" not in page.url and "edit" not in page.url

    run(page, "def weights(m, g1, alpha):\n    return oops")
    settle(page)
    assert "Line 2: NameError" in page.inner_text("#edit-note") and passes(page)

    run(page, ENDLESS)
    page.click("#add")
    assert len(points(page)) == 5
    click(page, "#reset")
    assert passes(page) and len(columns(page)["y"]) == 5
    assert page.input_value("#code") == original


def test_an_endless_loop_is_stopped_with_no_click_and_the_code_is_kept(page):
    page.evaluate("patience = 300")
    run(page, ENDLESS)
    page.wait_for_selector("#edit-note:has-text('it was stopped')")
    settle(page)
    assert passes(page) and page.input_value("#code") == ENDLESS

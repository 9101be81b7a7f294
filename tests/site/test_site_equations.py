"""Equation by equation, in the browser."""

import numpy as np
import pytest
from site_actions import centre, click, drag, numbers, points, shown, slide
from site_builder.browser import settle

from tsvr_ref import NovelTSVR
from tsvr_ref.errata import ERRATA
from tsvr_ref.explain import places
from tsvr_ref.kernels import Gaussian

pytestmark = pytest.mark.xdist_group("site")


@pytest.fixture(scope="module")
def tab(tabs):
    page = tabs.new()
    page.goto("index.html")
    return page


@pytest.fixture
def page(tab):
    click(tab, "#restart")
    return tab


def vector(page, key, label):
    """One row of the table beside an equation."""
    rows = page.locator(f"#eq-{key} .values tbody tr:has(th)").all_inner_texts()
    return numbers(dict(row.split("\t", 1) for row in rows)[label])


def scalars(page, key):
    return numbers(" ".join(page.locator(f"#eq-{key} .values b").all_inner_texts()))


def matrix(page, row, i):
    return numbers(page.locator(f"#{row} .matrix table").nth(i).inner_text())


def test_every_row_reads_with_no_script_at_all(tabs):
    page = tabs.new(java_script_enabled=False)
    page.goto("index.html#eq-24")
    assert 0 <= page.locator("#eq-24").bounding_box()["y"] < 100
    rows = {place.key: place for place in places()}
    for key in map(str, range(12, 38)):
        row = page.locator(f"#eq-{key}")
        assert row.locator(".katex-display").is_visible()
        assert len(row.locator(".meaning > p").first.inner_text()) > 40
        code = row.locator("pre").inner_text().split()
        assert code and " ".join(code) in " ".join(rows[key].source.split())
        assert row.locator(".erratum").count() == len(ERRATA.get(key, []))
        assert {"Derivation", "Test"} <= set(
            row.locator(".links").inner_text().replace(",", "").split()
        )
        assert row.locator(".values td").count() >= 4
    assert "corrected form" in page.inner_text("#eq-24 h3")
    assert "corrected form" not in page.inner_text("#eq-23 h3")
    assert "identity matrix" in page.inner_text("#eq-24 .erratum")
    assert shown(vector(page, 26, "γ"), [0, 1, 0, 2 / 3])  # section 7 of derivations.md
    page.context.close()


def test_the_page_says_what_is_loading_and_what_has_failed(tabs):
    page = tabs.new()
    held = []
    page.context.route("**/python/*", lambda route: held.append(route))
    page.goto("index.html")
    page.wait_for_selector("#status:has-text('Loading Python and NumPy')")
    assert page.locator(".curve.mean").count() == 1
    page.context.unroute_all()
    page.context.route("**/python/*", lambda route: route.fulfill(status=404))
    page.reload()
    page.wait_for_selector("#status:has-text('Python is not running')")
    assert shown(scalars(page, 12), [5 / 3])
    page.context.close()
    tabs.complaints[:] = [
        line for line in tabs.complaints if "/python/" not in line and "404" not in line
    ]


def test_after_a_drag_the_values_are_those_of_native_python(page):
    before = vector(page, 28, "f(x)")
    drag(page, 2, 15, 30)
    slide(page, "c", 0.3)
    X, y = points(page)[:, :1], points(page)[:, 1]
    assert X[2, 0] > 2 and y[2] < 0
    assert not shown(vector(page, 28, "f(x)"), before)

    G = np.column_stack([X, np.ones(4)])
    assert shown(matrix(page, "matrices", 0), G)
    assert shown(matrix(page, "matrices", 1), np.diag([1, 0]))
    for kernel, (down, up, u1, u2, f) in [
        (None, (24, 26, 23, 27, 28)),
        (Gaussian(1), (33, 34, 35, 36, 37)),
    ]:
        model = NovelTSVR(2, 2, kernel=kernel).fit(X, y)
        proof = model.certificate()
        assert shown(vector(page, down, "α"), model.down_.multipliers)
        assert shown(vector(page, up, "γ"), model.up_.multipliers)
        assert shown(scalars(page, down)[:2], [proof.down.primal, proof.down.dual])
        assert shown(scalars(page, up), [proof.up.primal, proof.up.dual])
        assert shown(matrix(page, f"eq-{u1}", 0), model.down_.u)
        assert shown(matrix(page, f"eq-{u2}", 0), model.up_.u)
        assert shown(vector(page, f, "f(x)"), model.predict(X))
    assert [scalars(page, key)[-1] for key in (15, 16, 19, 20)] == [0, 0, 0, 0]


def test_epsilon_moves_the_bounds_and_not_the_prediction(page):
    f1, f = vector(page, 28, "f1(x)"), vector(page, 28, "f(x)")
    slide(page, "epsilon", 0.4)
    assert shown(vector(page, 28, "f1(x)"), f1 - 0.3)
    assert shown(vector(page, 28, "f(x)"), f)


def test_pointing_at_a_point_lights_its_entries(page):
    page.mouse.move(*centre(page, 3))
    assert page.locator("#matrices .matrix").first.locator(".lit").all_inner_texts() == ["3", "1"]
    assert page.locator("#eq-26 .lit").all_inner_texts() == ["4", "0.667"]
    page.hover("#eq-19 td[data-points='1']")
    assert page.inner_text("#reading").startswith("Point 2,")


def test_the_keyboard_chooses_and_moves_a_point(page):
    page.mouse.move(*centre(page, 0))
    page.focus(".masthead input")
    for key in ("Tab", "Tab", "n", "Shift+ArrowUp"):  # the first Tab is the title's own link
        page.keyboard.press(key)
    settle(page)
    assert points(page)[1, 1] > 1
    assert shown(matrix(page, "matrices", 0)[::2], [0, 1, 2, 3])
    assert f"(1, {points(page)[1, 1]:g})" in page.inner_text("#reading")


def test_the_figure_follows_the_reader_to_the_kernel(page):
    page.click(".numbers a[href='#eq-33']")
    page.wait_for_selector("#kind:has-text('Gaussian')")
    page.mouse.move(*centre(page, 0))
    assert "Prediction: 0.29" in page.inner_text("#reading")

"""Every page: it is there, its links lead somewhere, its formulas are set, and it fits a phone."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from site_builder import ROOT

pytestmark = pytest.mark.xdist_group("site")

WRITTEN = ["derivations.md", "README.md", "docs/*.md", "notebooks/*.ipynb"]
PAGES = [
    path.relative_to(ROOT).with_suffix(".html").as_posix()
    for pattern in WRITTEN
    for path in sorted(ROOT.glob(pattern))
]

# The text that a reader sees, without code and without what KaTeX has set.
PROSE = """() => {
  const main = document.querySelector("main").cloneNode(true);
  main.querySelectorAll(".katex, pre, code, script, textarea").forEach((part) => part.remove());
  return main.textContent;
}"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.addresses = [], set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.ids += [value for name, value in attributes if name == "id"]
        self.addresses |= {(tag, v) for name, v in attributes if name in ("href", "src", "action")}


@pytest.fixture(scope="module")
def parsed(site):
    return {path.resolve(): Page(path) for path in site.rglob("*.html")}


def test_no_link_is_dead_and_nothing_is_loaded_from_another_host(site, parsed):
    dead = []
    for path, page in parsed.items():
        for tag, address in page.addresses:
            url = urlsplit(address)
            if url.scheme and tag == "a":
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            anchor = "" if "=" in url.fragment else unquote(url.fragment)  # not a playground state
            found = target.is_file() and target.is_relative_to(site.resolve()) and not url.netloc
            if not found or (anchor and anchor not in parsed[target].ids):
                dead.append(f"{path.name}: {address}")
    assert not dead, "\n".join(dead)


def test_every_page_can_be_reached_from_the_front_door(site, parsed):
    reached, waiting = set(), {(site / "index.html").resolve()}
    while waiting:
        reached.add(path := waiting.pop())
        paths = (unquote(urlsplit(address).path) for _, address in parsed[path].addresses)
        waiting |= {(path.parent / name).resolve() for name in paths} & (set(parsed) - reached)
    assert reached == set(parsed) >= {(site / name).resolve() for name in PAGES}


def test_no_anchor_is_given_twice(parsed):
    twice = {path.name for path, page in parsed.items() if len(set(page.ids)) < len(page.ids)}
    assert twice == set()


@pytest.fixture(scope="module")
def phone(tabs):
    return tabs.new(phone=True, python=False)


@pytest.mark.parametrize("name", ["index.html", "playground.html", *PAGES])
def test_a_page_has_no_raw_formula_and_fits_a_phone(phone, name):
    phone.goto(name)
    assert re.findall(r".{0,30}(?:\$|\\[A-Za-z(\[]{2}).{0,30}", phone.evaluate(PROSE)) == []
    assert phone.locator("[data-latex], .katex-error").count() == 0
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_a_notebook_shows_its_stored_outputs(phone):
    phone.goto("notebooks/02_down_bound.html")
    widths = phone.eval_on_selector_all(".cell_output img", "all => all.map((i) => i.naturalWidth)")
    assert widths and min(widths) > 100
    assert phone.locator(".katex").count() > 20


def test_search_finds_the_equations_and_the_derivations(phone):
    phone.goto("docs/api.html")
    phone.fill("[type=search]", "complementary slackness")
    phone.press("[type=search]", "Enter")
    for title in ("Equation by equation", "Derivations"):
        summary = phone.locator(f"ul.search li:has(> a:text-is('{title}')) .context")
        assert "\\" not in summary.inner_text()
    phone.click("ul.search a:text-is('Derivations')")
    phone.wait_for_function("location.pathname.endsWith('derivations.html') && scrollY > 500")

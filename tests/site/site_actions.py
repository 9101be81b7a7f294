"""What a reader does to a live page, and how the tests read it."""

import re

import numpy as np
from site_builder.browser import settle


def numbers(text):
    found = re.findall(r"-?\d+\.?\d*(?:e[+-]?\d+)?", text.replace("−", "-"))
    return np.array(found, float)


def points(page):
    """The points in the figure, as their labels give them."""
    labels = page.eval_on_selector_all(".point", "all => all.map((point) => point.ariaLabel)")
    return np.array([numbers(label)[2:] for label in labels])


def centre(page, i):
    point = page.locator(".point").nth(i)
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, i, dx, dy):
    x, y = centre(page, i)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=4)
    page.mouse.up()
    settle(page)


def slide(page, name, position):
    page.fill(f"[name={name}]", str(position))
    settle(page)


def click(page, selector):
    page.click(selector)
    settle(page)


def shown(got, expected):
    """Whether numbers on the page are these, rounded to three decimals."""
    expected = np.ravel(expected)
    return np.shape(got) == expected.shape and np.abs(got - expected).max() < 0.00051

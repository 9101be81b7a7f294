r"""Evaluate the small part of LaTeX in which derivations.md writes its formulas.

A block is a list of statements, set apart by commas or by \text{...}. A statement
is a chain such as `a = b \le c`, and each link of it is tested. If it starts with
a symbol that has no value yet, it defines that symbol instead.

A symbol's name is its LaTeX without the punctuation: `\hat u_1` is `hatu1`, and
`\lambda` is `ridge`. Vectors are columns, and shapes must fit, as on paper.
"""

import operator
import re
from fractions import Fraction
from functools import reduce

import numpy as np

GREEK = (
    "alpha|beta|gamma|delta|varepsilon|eta|theta|kappa|lambda|mu|xi|rho|sigma|tau|phi|omega|ell"
    "|zeta|Delta|Pi|Sigma"
)
SYMBOL = (
    rf"(?:\\(?:bar|hat|tilde|nabla) ?)?(?:\\(?:{GREEK})(?![a-z])|[A-Za-z])"
    r"(?:_(?:\\mathrm\{\w+\}|\{\w+\}|\w))?(?:\^\\ast)?"
    r"|\\mathrm\{\w+\}|\\(?:max|min|sin|exp)|\\d\{\w+\}"
)
TOKEN = re.compile(rf"{SYMBOL}|\d+(?:\.\d+)?|\\rVert_(?:1|\\infty)|\\[a-zA-Z]+|\S")
LABEL = re.compile(r"\\qquad \((?:\d+|\\mathrm\{\w+\})\)(?:, \(\d+\))*")
RELATIONS = ("=", r"\le", r"\ge", r"\lt", r"\gt")
END = "<end>"
CLOSERS = {"(": ")", "[": "]", "{": "}"}
OPENERS = {*CLOSERS, r"\frac", r"\sqrt", r"\lVert", r"\lvert", r"\matrix"}
FUNCTIONS = {
    "max": lambda *xs: reduce(np.maximum, xs) if len(xs) > 1 else np.max(xs),
    "min": lambda *xs: reduce(np.minimum, xs) if len(xs) > 1 else np.min(xs),
    "colmax": lambda S: S.max(axis=0),
    "diag": np.diag,
    "exp": np.exp,
    "sin": np.sin,
}


class FormulaError(AssertionError):
    """A formula is false, or its shapes do not fit."""


class Identity:
    """A multiple of I, which takes its order from what it meets."""

    def __init__(self, factor):
        self.factor = factor


def statements(latex):
    """A block's statements, each a list of tokens, without the layout."""
    latex = LABEL.sub("", latex)
    latex = re.sub(
        r"\\begin\{bmatrix\}(.*?)\\end\{bmatrix\}",
        lambda m: r" \matrix " + m[1].replace(r"\cr", r" \row ").replace("&", r" \col ") + r"\end ",
        latex,
        flags=re.DOTALL,
    )
    latex = re.sub(r"\\text\{[^}]*\}", ",", latex)
    latex = re.sub(r"\\(begin|end)\{(aligned|gathered)\}|\\cr|&|\.(?!\d)", " ", latex)
    latex = re.sub(r"\\(left|right|big[lr]|q?quad|thinspace)(?![a-z])|\{\}", " ", latex)
    latex = re.sub(r"\\tfrac(\d)(\d)", r"\\frac{\1}{\2}", latex).replace(r"\tfrac", r"\frac")
    latex = re.sub(
        r"\\frac\{\\partial (.+?)\}\{\\partial (.+?)\}",
        lambda m: rf"\d{{{name_of(m[1])}d{name_of(m[2])}}}",
        latex,
    )
    found, depth = [[]], 0
    for token in TOKEN.findall(latex):
        depth += (token in CLOSERS) - (token in CLOSERS.values())
        if token == "," and depth == 0:
            found.append([])
        else:
            found[-1].append(token)
    return [tokens for tokens in found if tokens]


def name_of(symbol):
    return re.sub(r"\\mathrm|[\\{}_^ ]", "", symbol).replace("lambda", "ridge")


def verify(chains, values, exact=False):
    """Raise FormulaError unless each statement holds. `exact` computes in fractions."""
    values = {"I": Identity(1)} | FUNCTIONS | values
    for tokens in chains:
        try:
            Reader(tokens, values, exact).statement()
        except (FormulaError, ValueError) as error:
            raise FormulaError(f"{' '.join(tokens)}\n{error}") from None


class Reader:
    """A recursive-descent parser that computes as it reads."""

    def __init__(self, tokens, values, exact):
        self.rest, self.values, self.exact = [END, *reversed(tokens)], values, exact

    def take(self, *wanted):
        return self.rest.pop() if self.rest[-1] in wanted else None

    def expect(self, token):
        if not self.take(token):
            raise SyntaxError(f"expected {token!r} at {' '.join(reversed(self.rest))!r}")

    def statement(self):
        first = self.rest[-1]
        if (
            self.rest[-2] == "="
            and re.fullmatch(SYMBOL, first)
            and name_of(first) not in self.values
        ):
            del self.rest[-2:]
            left = self.values[name_of(first)] = self.sum()
        else:
            left = self.sum()
            if self.rest[-1] not in RELATIONS:
                raise SyntaxError(f"a statement that starts with {first} claims nothing")
        while relation := self.take(*RELATIONS):
            right = self.sum()
            compare(left, relation, right, self.exact)
            left = right
        self.expect(END)

    def sum(self):
        total = multiply(-1, self.product()) if self.take("-") else self.product()
        while sign := self.take("+", "-"):
            total = add(total, multiply(int(sign + "1"), self.product()))
        return total

    def product(self):
        value = self.power()
        while True:
            if self.take("/"):
                value = value / self.power()
            elif self.take(r"\circ"):
                value = value * self.power()
            elif self.rest[-1] in OPENERS or re.fullmatch(rf"{SYMBOL}|[\d.]+", self.rest[-1]):
                value = multiply(value, self.power())
            else:
                return value

    def power(self):
        value = self.atom()
        while self.take("^"):
            if self.take(r"\top"):
                value = np.transpose(value) if np.ndim(value) else value
            elif np.ndim(value) == 0:
                value = value ** int(self.atom())
            elif (exponent := int(self.atom())) == -1 and self.exact:
                (a, b), (c, d) = value
                value = np.array([[d, -b], [-c, a]]) / (a * d - b * c)
            else:
                value = np.linalg.matrix_power(value, exponent)
        return value

    def atom(self):
        token = self.rest.pop()
        if token in CLOSERS:
            value = self.sum()
            self.expect(CLOSERS[token])
            return value
        if token[:1].isdigit():
            return Fraction(token) if self.exact else float(token)
        if token == r"\frac":
            return self.atom() / self.atom()
        if token == r"\sqrt":
            return np.sqrt(self.atom())
        if token == r"\lvert":
            value = self.sum()
            self.expect(r"\rvert")
            return abs(value)
        if token == r"\lVert":
            return self.norm()
        if token == r"\matrix":
            return self.matrix()
        if name_of(token) not in self.values:
            raise NameError(f"{token} has no value: give the test one called {name_of(token)!r}")
        value = self.values[name_of(token)]
        if callable(value):
            self.expect("(")
            arguments = self.several(",")
            self.expect(")")
            value = value(*(x[:, 0] if np.shape(x)[1:] == (1,) else x for x in arguments))
        return value[:, None] if np.ndim(value) == 1 else value

    def several(self, separator):
        items = [self.sum()]
        while self.take(separator):
            items.append(self.sum())
        return items

    def norm(self):
        value = np.atleast_2d(self.sum())
        if self.take(r"\rVert_1"):
            return np.abs(value).sum()
        if self.take(r"\rVert_\infty"):
            return np.abs(value).max()
        self.expect(r"\rVert")
        if self.exact:  # only a square is rational
            self.expect("^")
            self.expect("2")
            return (value * value).sum()
        return np.linalg.norm(value, 2)

    def matrix(self):
        rows = [self.several(r"\col")]
        while self.take(r"\row"):
            rows.append(self.several(r"\col"))
        self.expect(r"\end")
        # A zero is as tall as its row, and as wide as its column.
        rows = [[np.atleast_2d(x) for x in row] for row in rows]
        heights = [max(x.shape[0] for x in row) for row in rows]
        widths = [max(x.shape[1] for x in column) for column in zip(*rows, strict=True)]
        return np.block(
            [
                [
                    x if x.any() else np.full((h, w), x[0, 0])
                    for x, w in zip(row, widths, strict=True)
                ]
                for row, h in zip(rows, heights, strict=True)
            ]
        )


def multiply(a, b):
    if isinstance(a, Identity) or isinstance(b, Identity):
        value = getattr(a, "factor", a) * getattr(b, "factor", b)
        return value if np.ndim(value) else Identity(value)
    value = a @ b if np.ndim(a) and np.ndim(b) else a * b
    return value[0, 0] if np.shape(value) == (1, 1) else value


def add(a, b):
    a, b = written_out(a, b), written_out(b, a)
    if np.shape(a) != np.shape(b):
        raise FormulaError(f"cannot add shapes {np.shape(a)} and {np.shape(b)}")
    return a + b


def written_out(a, like):
    return a.factor * np.eye(len(like), dtype=int) if isinstance(a, Identity) else a


def compare(left, relation, right, exact):
    left, right = written_out(left, right), written_out(right, left)
    zero = any(np.ndim(side) == 0 and side == 0 for side in (left, right))
    excess = left - right if zero else add(left, -right)
    slack = 0 if exact else 1e-9 * max(np.abs(left).max(), np.abs(right).max(), 1)
    test, amount, limit = {
        "=": (operator.le, abs(excess), slack),
        r"\le": (operator.le, excess, slack),
        r"\ge": (operator.le, -excess, slack),
        r"\lt": (operator.lt, excess, -slack),
        r"\gt": (operator.lt, -excess, -slack),
    }[relation]
    if not np.all(test(amount, limit)):
        raise FormulaError(f"{relation} fails by {np.max(amount)}")

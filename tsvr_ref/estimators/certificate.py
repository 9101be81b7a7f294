"""A fitted model's proof of optimality, as an object and as a table."""

from __future__ import annotations

from typing import NamedTuple

from tsvr_ref.table import Table

TOLERANCE = 1e-8  # of each relative residual

# The label and the meaning of each residual. The twin models' come first, then SVR's.
ROWS = {
    "15": ("(15)", "stationary in w"),
    "16": ("(16)", "stationary in b"),
    "17": ("(17)", "alpha + beta = c"),
    "18": ("(18)", "constraints hold"),
    "19": ("(19)", "alpha'(r + xi) = 0"),
    "20": ("(20)", "beta'xi = 0, beta >= 0"),
    "sign": ("", "alpha >= 0"),
    "weights": ("", "w is the sum of a phi(x)"),
    "box": ("", "-c <= a <= c"),
    "balance": ("", "e'a = 0"),
    "tube": ("", "residuals match a"),
    "gap": ("", "relative duality gap"),
}
HEADINGS = {"down": "down-bound", "up": "up-bound", "svr": "SVR"}


class Report(NamedTuple):
    """The evidence on one optimisation problem.

    The residuals measure *backward error*: small ones show that the solution is exact for
    nearly the same data. `error` estimates the *forward error*: how far the fitted values
    may be from those of the exact solution for these data.
    """

    residuals: dict[str, float]  # by name: "15" to "20", "sign" and "gap" for a twin's bound
    primal: float
    dual: float
    error: float  # in y's units
    allowed_error: float  # 1e-4 of y's standard deviation, plus y's own last digits

    @property
    def failed(self) -> list[str]:
        """The conditions that do not hold, and "error" if the estimated error is too large."""
        names = [name for name, value in self.residuals.items() if not value <= TOLERANCE]
        return names if self.error <= self.allowed_error else [*names, "error"]


class Certificate:
    """The optimality conditions of each problem that a model solved.

    Attributes
    ----------
    ok : bool
        Whether every relative residual is within 1e-8, and `error` is within 1e-4 of y's
        standard deviation.
    error : float
        An estimate, in y's units, of the largest error in a fitted value, at the training
        points and at new points among them. It is the optimiser's error, not the model's.
    down, up : Report
        For the twin models: `residuals`, `primal`, `dual`, `error` and `failed`.
    svr : Report
        The same, for SVR.
    """

    down: Report
    up: Report
    svr: Report

    def __init__(self, **reports: Report) -> None:
        vars(self).update(reports)

    @property
    def ok(self) -> bool:
        """Whether every condition holds."""
        return not any(report.failed for report in vars(self).values())

    @property
    def error(self) -> float:
        """The largest of the problems' estimated errors."""
        return max(report.error for report in vars(self).values())

    def __bool__(self) -> bool:
        return self.ok  # so that `assert model.certificate()` can fail

    def table(self) -> Table:
        """A row per condition and a column per problem."""
        reports: list[Report] = list(vars(self).values())
        rows = [
            [*ROWS[name], *(_cell(report, name) for report in reports)]
            for name in reports[0].residuals
        ]
        rows.append(["", "primal value", *(f"{report.primal:.10g}" for report in reports)])
        rows.append(["", "dual value", *(f"{report.dual:.10g}" for report in reports)])
        rows.append(["", "error in y's units", *(_cell(report, "error") for report in reports)])
        title = f"Certificate {'passed' if self.ok else 'FAILED'}"
        header = ["Eq.", "condition", *(HEADINGS[name] for name in vars(self))]
        note = (
            f"Each residual may be {TOLERANCE:.0e}. The last row estimates how far the fitted "
            f"values are\nfrom the exact solution's, and may be {reports[0].allowed_error:.1e}."
        )
        return Table(title, header, rows, note, labels=2)

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def _cell(report: Report, name: str) -> str:
    value = report.error if name == "error" else report.residuals[name]
    return ("FAILS " if name in report.failed else "") + f"{value:.1e}"

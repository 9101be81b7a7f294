"""A fitted model's proof of optimality, as an object and as a table."""

from __future__ import annotations

from tsvr_ref.equations.kkt import TOLERANCE, Report
from tsvr_ref.table import Table

# The label and the meaning of each residual. The twin models' come first, then SVR's.
ROWS = {
    "15": ("(15)", "stationary in w"),
    "16": ("(16)", "stationary in b"),
    "17": ("(17)", "alpha + beta = c"),
    "18": ("(18)", "constraints hold"),
    "19": ("(19)", "alpha'(r + xi) = 0"),
    "20": ("(20)", "beta'xi = 0, beta >= 0"),
    "sign": ("", "alpha >= 0"),
    "weights": ("", "w is the sum of beta phi(x)"),
    "box": ("", "-c <= beta <= c"),
    "balance": ("", "e'beta = 0"),
    "tube": ("", "residuals match beta"),
    "gap": ("", "relative duality gap"),
}
HEADINGS = {"down": "down-bound", "up": "up-bound", "svr": "SVR"}


class Certificate:
    """The optimality conditions of each problem that a model solved.

    Attributes
    ----------
    ok : bool
        Whether every relative residual is within 1e-8.
    down, up : Report
        For the twin models: `residuals`, `primal`, `dual` and `failed`.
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
        verdict = "passed: every residual is" if self.ok else "FAILED: not every residual is"
        header = ["Eq.", "condition", *(HEADINGS[name] for name in vars(self))]
        return Table(f"Certificate {verdict} within {TOLERANCE:.0e}", header, rows, labels=2)

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def _cell(report: Report, name: str) -> str:
    return ("FAILS " if name in report.failed else "") + f"{report.residuals[name]:.1e}"

"""The misprints in the numbered equations. The table in derivations.md is made from these."""

from __future__ import annotations

from typing import NamedTuple


class Erratum(NamedTuple):
    """One misprint. Formulas are in backticks, in the paper's own symbols, with ' to transpose."""

    equations: tuple[str, ...]
    printed: str
    corrected: str
    test: str | None  # in tests/derivations/; None for a reading that cannot be proved


MISPRINTS = (
    Erratum(
        ("24", "33"),
        "The second term is `-g1'(G N^-1 G' - I3) alpha`.",
        "It is `+g1'(G N^-1 G' - I3) alpha`, as in (4). The printed dual can exceed the primal's "
        "minimum, which no true dual can.",
        "test_printed_sign_of_24_breaks_weak_duality",
    ),
    Erratum(
        ("26", "34"),
        "The second term is `-g2'M N^-1 G'gamma`.",
        "It is `-g2'G N^-1 G'gamma`. The printed shapes do not fit: g2 has n entries, and M has a "
        "row for each entry of u2.",
        "test_printed_26_does_not_multiply",
    ),
    Erratum(
        ("18", "19", "20"),
        "The KKT conditions leave out `alpha >= 0e`.",
        "It is one of them. Without it, points that are not optimal pass.",
        "test_kkt_needs_the_sign_of_alpha",
    ),
    Erratum(
        ("10", "11"),
        "The matrix `H'H` is inverted, where `H = [K(A, A') e]`.",
        "That inverse never exists: the order is n + 1 and the rank at most n. It needs a ridge, "
        "which is then the model's real regulariser.",
        "test_kernel_inverse_never_exists",
    ),
    Erratum(
        ("4", "5", "10", "11"),
        "The dual has no constant term.",
        "Add `1/2 g1'(I3 - G (G'G)^-1 G') g1` to (4), and the same with g2 to (5). In (10) and "
        "(11) the paper writes H for G. The constant does not move the solution, but without it "
        "the dual's optimum is not the primal's.",
        "test_tsvr_duals_need_their_constants",
    ),
    Erratum(
        ("29",),
        "The product is `K(A, x') w1`, of two columns.",
        "It is `w1'K(A, x')`, as in (37).",
        "test_printed_29_does_not_multiply",
    ),
    Erratum(
        ("33",),
        "M holds I2, which was last defined as of order d.",
        "With a kernel, its order is n.",
        "test_identity_in_33_has_order_n",
    ),
    Erratum(
        ("39",),
        "In our copy, the noise's variance is `0.12`.",
        "We read `0.1^2`, with a lost superscript.",
        None,
    ),
    Erratum(
        ("cheb5", "cheb6"),
        "The series holds for `|t| <= 1`.",
        "It needs `|t| < 1`. At `|t| = 1` its terms do not shrink, so it diverges.",
        "test_chebyshev_series_diverge_at_one",
    ),
    Erratum(
        ("cheb8",),
        "The integral for `m = n = 0` is 0.",
        "It is `pi/2`, as for every `m = n`.",
        "test_chebyshev_integral_at_order_zero",
    ),
)

# The same, by equation.
ERRATA = {
    key: [erratum for erratum in MISPRINTS if key in erratum.equations]
    for misprint in MISPRINTS
    for key in misprint.equations
}

"""The misprints in the numbered equations. derivations.md proves each correction."""

_CONSTANT = (
    "The constant 1/2 g'(I - H) g is left out. It does not move the solution, but without it "
    "the dual's optimum is not the primal's."
)
_INVERSE = (
    "The printed inverse never exists: the matrix has order n + 1 and rank at most n. It needs "
    "a ridge, which is then the model's real regulariser. "
)
_ALPHA = "The conditions (18)-(20) leave out alpha >= 0, which is one of them."
_SIGN = (
    "The linear term is printed as -g1'(H - I) alpha. It is +g1'(H - I) alpha, as in (4). "
    "The printed dual can exceed the primal's minimum, which no true dual can."
)
_SHAPES = (
    "The second term is printed as -g2'M N^-1 G'gamma. It is -g2'G N^-1 G'gamma: g2 has n "
    "entries, and M has one row for each entry of u."
)
_RADIUS = "The series needs |t| < 1. The printed |t| <= 1 includes points where it diverges."

ERRATA = {
    "4": _CONSTANT,
    "5": _CONSTANT,
    "10": _INVERSE + _CONSTANT,
    "11": _INVERSE + _CONSTANT,
    "18": _ALPHA,
    "19": _ALPHA,
    "20": _ALPHA,
    "24": _SIGN,
    "26": _SHAPES,
    "29": "K(A, x') w1 multiplies two columns. It is w1'K(A, x'), as in (37).",
    "33": _SIGN + " Also, the identity I2 in M now has order n, not d.",
    "34": _SHAPES,
    "39": "Our copy prints the noise's variance as 0.12. We read 0.1^2, with a lost superscript.",
    "cheb5": _RADIUS,
    "cheb6": _RADIUS,
    "cheb8": "The integral for m = n = 0 is printed as 0. It is pi/2, as for every m = n.",
}

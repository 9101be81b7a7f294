"""Solutions to notebook 8. Paste a section over its stub."""

import numpy as np


# %% Exercise 1
def chebyshev(x, n, a):
    """P_n(x): an array like x."""
    before, current = np.ones_like(x), a * x
    for _ in range(n - 1):
        before, current = current, 2 * x * current - before
    return current


# %% Exercise 2
def first_kind(x, z):
    """k1(x, z) with the orders 0 to 3: one number."""
    xx, zz, xz = x @ x, z @ z, x @ z
    even = 1 + (2 * xx - 1) * (2 * zz - 1)  # T_0 and T_2 are numbers
    odd = (1 + (4 * xx - 3) * (4 * zz - 3)) * xz  # T_1 and T_3 are multiples of x
    return (even + odd) / np.sqrt(len(x) - xz)


# %% Exercise 3
def leave_one_out(H, Y):
    """The error Y_i - yhat_i of every point: an array like Y."""
    # Subtracted from Y_i, the equation reads  error = (Y - H Y)_i + H_ii error.
    return (Y - H @ Y) / (1 - H.diagonal())


# %% For the checks: likely mistakes, each as (text above, text in its place, hint)
MISTAKES = {
    1: [
        ("range(n - 1)", "range(n)", "That is one step too many."),
        ("return current", "return before", "That is one step too few."),
        ("a * x", "x", "That is right only if a = 1. Where does a enter?"),
        ("2 * x", "a * x", "Only the start depends on a, not the rule for the next polynomial."),
    ],
    2: [
        (" / np.sqrt(len(x) - xz)", "", "Your sum is right, but k1 also has a denominator."),
        (") / np.sqrt", ") * np.sqrt", "Your sum is right, but that weight is the second kind's."),
        ("len(x)", "1", "Your sum is right, but your denominator is for one input, not for d."),
        ("len(x)", "4", "Your sum is right, but your denominator is for four inputs, not for d."),
        ("len(x)", "3", "Your sum is right. In the denominator, d is the number of inputs."),
        ("len(x) - xz", "len(x) + xz", "Your sum is right. Check the sign in the denominator."),
        ("len(x) - xz", "len(x)", "Your sum is right, but your denominator lacks a term."),
        ("np.sqrt(", "(", "Your sum is right, but your denominator lacks its root."),
        ("even = 1 + ", "even = ", "Your sum starts at order 1, not 0."),
        ("(1 + (4", "((4", "Your sum has no term of order 1."),
    ],
    3: [
        (" / (1 - H.diagonal())", "", "That is the training error. A left-out point's is larger."),
        (
            "return (Y - H @ Y)",
            "return (H @ Y - Y)",
            "The error is the target less the prediction.",
        ),
        ("return (Y", "return Y - (Y", "Those are the predictions. Return their errors."),
        ("1 - H.d", "1 + H.d", "Your errors are smaller than the training errors. Check a sign."),
    ],
}

# Single changes to a solution that leave it right, each with the reason.
STILL_RIGHT = {
    1: {f"np.ones_like(x) -> np.ones_like({v})": "A single 1 broadcasts." for v in "1an"},
    2: {"len(x) -> len(z)": "Each is d."},
}

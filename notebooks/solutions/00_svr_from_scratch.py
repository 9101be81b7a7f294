"""Solutions to notebook 0. Paste a section over its stub."""

import numpy as np


# %% Exercise 1
def primal_cost(A, Y, c, epsilon, w, b):
    """SVR's primal objective: one number."""
    r = Y - (A @ w + b)
    outside = np.maximum(np.abs(r) - epsilon, 0)  # xi + eta, of which one at most is not zero
    return w @ w / 2 + c * outside.sum()


# %% Exercise 2
def dual_value(K, Y, epsilon, a):
    """SVR's dual objective: one number."""
    return -a @ K @ a / 2 + Y @ a - epsilon * np.abs(a).sum()


# %% Exercise 3
def three_features(x, offset):
    """An array with a row of three features for each entry of the vector x."""
    # (x z + offset)^2 = x^2 z^2 + 2 offset x z + offset^2. Each term is one feature of x
    # times the same feature of z, so each feature takes the square root of its term's factor.
    return np.column_stack([x**2, np.sqrt(2 * offset) * x, np.full(len(x), offset)])


# %% For the checks: likely mistakes, each as (text above, text in its place, hint)
MISTAKES = {
    1: [
        ("np.abs(r) - epsilon", "r - epsilon", "You charge for only one side of the tube."),
        ("np.maximum(np.abs(r) - epsilon, 0)", "np.abs(r) - epsilon", "Some slack is negative."),
        ("w @ w / 2 + c", "c", "That is the loss alone. What makes SVR prefer a flat line?"),
        ("w @ w / 2", "w @ w", "Compare the weight of your first term with that in P."),
        ("w @ w / 2", "(w @ w + b * b) / 2", "Is the intercept part of the penalty?"),
        ("outside.sum()", "outside.mean()", "What does multiplying by the vector of ones do?"),
    ],
    2: [
        ("np.abs(a).sum()", "a.sum()", "Your last term is always zero, as the a add up to zero."),
        ("-a @ K @ a / 2", "a @ K @ a / 2", "Your D curves upward, so it has no peak."),
        ("a / 2", "a", "Compare the weight of your quadratic term with that in D."),
        ("- epsilon", "+ epsilon", "In your D, a wider tube raises the cost. Should it?"),
    ],
    3: [
        ("np.sqrt(2 * offset)", "2 * offset", "A feature's factor appears twice in a product."),
        ("2 * offset", "offset", "Expand the square again, and look at the cross term."),
        ("len(x), offset)", "len(x), offset**2)", "Multiply your constant feature by itself."),
    ],
}

"""What `tsvr-ref explain` says around an equation's code: its subject, and what its names mean."""

from __future__ import annotations

# The sections of derivations.md, each with the equations that it derives.
SECTIONS = {
    "4. The down-bound": {
        "12": "the down-bound's primal problem",
        "14": "the down-bound's Lagrangian",
        "15": "stationarity in the weights",
        "16": "stationarity in the intercept",
        "17": "stationarity in the slack",
        "18": "primal feasibility",
        "19": "complementary slackness of alpha",
        "20": "complementary slackness of beta",
        "21": "(15) stacked on (16)",
        "22": "the normal equations",
        "23": "the down-bound's weights",
        "24": "the down-bound's dual problem",
    },
    "5. The up-bound": {
        "13": "the up-bound's primal problem",
        "25": "the up-bound's Lagrangian",
        "26": "the up-bound's dual problem",
        "27": "the up-bound's weights",
    },
    "6. The regressor": {"1": "TSVR's prediction", "28": "the prediction"},
    "8. Kernels": {
        "29": "the two bounds, with a kernel",
        "30": "(12) with a kernel",
        "31": "(13) with a kernel",
        "32": "(14) with a kernel",
        "33": "(24) with a kernel",
        "34": "(26) with a kernel",
        "35": "(23) with a kernel",
        "36": "(27) with a kernel",
        "37": "the prediction, with a kernel",
        "38": "the sinc function",
        "39": "noisy samples of the sinc",
    },
    "9. TSVR as the limiting case": {
        "2": "TSVR's down-bound: (12) with ridge = 0",
        "3": "TSVR's up-bound: (13) with ridge = 0",
        "4": "the dual of (2): (24) with M = 0",
        "5": "the dual of (3): (26) with M = 0",
        "6": "the weights of (2): (23) with M = 0",
        "7": "the weights of (3): (27) with M = 0",
        "8": "(2) with a kernel: (12) with ridge = 0",
        "9": "(3) with a kernel: (13) with ridge = 0",
        "10": "the dual of (8): (24) with M = 0",
        "11": "the dual of (9): (26) with M = 0",
    },
    "15. Chebyshev kernels": {
        "cheb1": "the first kind's differential equation",
        "cheb2": "the second kind's differential equation",
        "cheb3": "the first kind as a cosine",
        "cheb4": "the second kind as a ratio of sines",
        "cheb5": "the first kind's generating function",
        "cheb6": "the second kind's generating function",
        "cheb7": "the first kind's orthogonality",
        "cheb8": "the second kind's orthogonality",
    },
}

# Each table below maps some names to their meaning. A meaning may use the table's other names.
TYPES = {"Array, np": "a NumPy array of floats, and NumPy"}

TWIN = {
    "A": "the training inputs, a row for each point. With a kernel, the matrix of the kernel's "
    "values takes its place, except as the kernel's own argument",
    "Y": "the training targets",
    "n, d": "the numbers of training points and of inputs",
    "e": "a vector of ones",
    "x": "a new input; in the code, an array with one in each row",
    "K": "the kernel: K(A, x') lists how similar x is to each training point",
    "similarities": "K(A, x') for each new input, as rows",
    "f": "the prediction",
    "f1, w1, b1": "the down-bound, its weights and its intercept",
    "f2, w2, b2": "the up-bound, its weights and its intercept",
    "u1": "[w1; b1], the weights stacked on the intercept",
    "u2": "[w2; b2], the weights stacked on the intercept",
    "g1, epsilon1": "g1 = Y - e epsilon1: the targets, lowered by the margin epsilon1",
    "g2, epsilon2": "g2 = Y + e epsilon2: the targets, raised by the margin epsilon2",
    "r": "g1 - (A w1 + e b1), the residuals: positive where f1 is under its target",
    "s": "(A w2 + e b2) - g2, the residuals: positive where f2 is over its target",
    "xi, c1": "the slack by which f1 is too high at each point, and the cost of a unit of it",
    "eta, c2": "the slack by which f2 is too low at each point, and the cost of a unit of it",
    "alpha": "the Lagrange multipliers of the constraints r + xi >= 0",
    "beta": "the Lagrange multipliers of xi >= 0; but in (5), (7) and (11) the paper's name for "
    "the up-bound's multipliers",
    "gamma": "the Lagrange multipliers of the constraints s + eta >= 0",
    "delta": "the Lagrange multipliers of eta >= 0",
    "KKT": "Karush-Kuhn-Tucker: the conditions that hold at a minimum, and only there",
    "L1": "the down-bound's Lagrangian, (14)",
    "L2": "the up-bound's Lagrangian, (25)",
    "ridge": "the weight of the penalty on the weights: 1 in the paper, 0 in the older TSVR",
    "G": "[A e], the inputs with a column of ones",
    "M, I2": "M = [I2 0; 0 0] times ridge, where I2 is an identity with a row for each weight",
    "N": "G'G + M",
    "N_inv_Gt": "N^-1 G', which turns targets into the weights and intercept of their ridge fit",
    "N_inv_M": "N^-1 M",
    "H": "G N^-1 G', the hat matrix. The paper's own H, in (10) and (11), is our G",
    "I, I3": "the identity matrix with a row for each point; the paper calls it I3",
    "i": "the number of one training point",
    "left, right": "the two sides of the equation",
    "m, AnyMatrices": "the object that holds the matrices, and its type",
    "KernelFunction": "the type of a kernel",
    "Dual": "the problem of maximising a function of the multipliers, given by its coefficients",
    "quadratic, linear": "the matrix of that function's quadratic term, and the vector of its "
    "linear term",
    "constant, lambda": "its constant term, which Python's lambda puts off until it is wanted",
    "at_most": "the upper limit of each multiplier; the lower one is 0",
} | TYPES

SINC = {
    "x, x_i, X": "the inputs, one of them, and all of them as a column",
    "y, y_i": "the targets, and one of them",
    "xi, xi_i": "the noise, and that of one target",
    "N": "the normal distribution, given its mean and variance",
    "sinc": "sin(x) / x, the function of (38)",
    "rows, noise, seed": "the number of points, the noise's standard deviation, and its seed",
} | TYPES

CHEBYSHEV = {
    "x, theta": "a number from -1 to 1, and the angle whose cosine it is",
    "n, m": "the orders of polynomials",
    "T_n, T_m, T": "Chebyshev polynomials of the first kind; T has a row of values for each order",
    "U_n, U_m, U": "Chebyshev polynomials of the second kind; U has a row of values for each order",
    "y, dy, d2y": "a function of x and its first two derivatives, also written y' and y''",
    "t": "the variable of the power series",
    "d, dx": "the differential in an integral",
    "order": "the highest order wanted",
    "polynomials": "evaluates every order by the recurrence; its last argument chooses the kind",
    "_midpoints, step": "gives the nodes of the midpoint rule from 0 to pi, and their spacing",
} | TYPES


def names_for(key: str) -> dict[str, str]:
    """The table that suits an equation, such as "24" or "cheb8"."""
    return CHEBYSHEV if key.startswith("cheb") else SINC if key in ("38", "39") else TWIN

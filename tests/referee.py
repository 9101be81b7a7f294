"""Each model's exact solution on a small problem, in 150-digit decimal arithmetic.

It reads a fitted model's parameters and data, and shares no arithmetic with the package: it
has its own kernels, its own elimination, and an active-set method for the duals. The model's
multipliers serve only as a start. The method ends when its own optimality test passes.
"""

from decimal import Decimal, localcontext

import numpy as np

from tsvr_ref import SVR, NovelTSVR, kernels

exact = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])
TINY = Decimal("1e-60")  # added to a singular matrix's diagonal, relative to its size


def error(model, X_new, rounding=0):
    """The largest difference at X_new between the model's values and the exact ones.

    For a linear twin model, `rounding` is how many units in a column's last place to treat as
    noise. A combination of columns that is smaller than that then counts as zero.
    """
    with localcontext() as context:
        context.prec = 150
        centres = model.X_[model.center_rows_]
        A, A_new = (features(model.kernel_, X, centres) for X in (model.X_, X_new))
        if isinstance(model, SVR):
            return float(svr_error(model, A, A_new, exact(model.predict(X_new))))
        f1, f2 = twin_bounds(model, A, A_new, rounding)
        ours = exact([*model.predict_bounds(X_new), model.predict(X_new)])
        return float(np.abs(ours - [f1, f2, (f1 + f2) / 2]).max())


def twin_bounds(model, A, A_new, rounding):
    c1, c2, epsilon1, epsilon2 = exact([model.c1, model.c2, model.epsilon1, model.epsilon2])
    n, Y, mean = len(A), exact(model.y_), A.sum(axis=0) / len(A)
    G, G_new = (np.column_stack([B - mean, [Decimal(1)] * len(B)]) for B in (A, A_new))
    M = np.diag(exact([model.ridge_] * A.shape[1] + [0]))
    # With no ridge, dependent columns get the limit of a vanishing one.
    spread = np.abs(G).max(axis=0)
    noise = np.append(np.abs(A).max(axis=0), 0) * Decimal(rounding * 2.0**-52)
    N = G.T @ G + M + np.diag(TINY * spread**2 + n * noise**2 + (spread == 0) * TINY)
    N_inv = solve(N, exact(np.eye(len(N))))
    H = G @ N_inv @ G.T

    g1, g2 = Y - epsilon1, Y + epsilon2
    alpha = minimise(H, g1 - H @ g1, c1, model.down_.multipliers)
    u1 = N_inv @ (G.T @ (g1 - alpha))
    coupling = M @ u1 * int(isinstance(model, NovelTSVR))
    gamma = minimise(H, H @ g2 - g2 + G @ (N_inv @ coupling), c2, model.up_.multipliers)
    return G_new @ u1, G_new @ (N_inv @ (G.T @ (g2 + gamma) + coupling))


def svr_error(model, A, A_new, predicted):
    K, K_new = (A, A_new) if model.kernel_ else (A @ A.T, A_new @ A.T)
    Y, (c, epsilon), n = exact(model.y_), exact([model.c_, model.epsilon_]), len(A)
    # Split beta into two parts in [0, c], and enforce e'beta = 0 by a vast penalty.
    size = np.abs(K).max() + np.abs(Y).max() / c or Decimal(1)
    Q = K + size * Decimal("1e50")
    start = np.maximum(np.append(model.multipliers_, -model.multipliers_), 0)
    parts = minimise(np.block([[Q, -Q], [-Q, Q]]), np.append(-Y, Y) + epsilon, c, start, size)
    beta = parts[:n] - parts[n:]

    # Every b in an interval may be optimal. Take the one that is nearest to the model's.
    r, small = Y - K @ beta, np.abs(beta).max() * Decimal("1e-30") + c * Decimal("1e-45")
    least = max((r - np.where(beta < -small, -epsilon, epsilon))[beta < c - small])
    most = min((r - np.where(beta > small, epsilon, -epsilon))[beta > small - c])
    differences = predicted - K_new @ beta
    b = min(max((differences.max() + differences.min()) / 2, least), most)
    return np.abs(differences - b).max()


def minimise(Q, q, c, start, size=1):
    """The x in [0, c] that minimises x'Qx / 2 + q'x, by the primal active-set method."""
    Q, x = Q + np.diag([TINY * size] * len(q)), exact(start)
    free, negligible = (x > 0) & (x < c), Decimal("1e-45") * np.abs(q).max()
    for _ in range(50 * len(q)):
        (rows,) = free.nonzero()
        step = solve(Q[np.ix_(rows, rows)], -(Q @ x + q)[rows])
        walls = [c if d > 0 else 0 * c for d in step]
        room = [(wall - x[i]) / d if d else 2 for i, d, wall in zip(rows, step, walls, strict=True)]
        x[rows] += min([1, *room]) * step
        if min([1, *room]) < 1:  # a variable has met a wall: hold it there
            k = np.argmin(room)
            x[rows[k]], free[rows[k]] = walls[k], False
            continue
        slope = np.where(free, 0, np.where(x == 0, -1, 1) * (Q @ x + q))
        if slope.max() <= negligible:
            return x
        free[slope.argmax()] = True
    raise AssertionError("The referee's own method did not finish.")


def solve(matrix, right):
    """Gauss-Jordan elimination, for a positive definite matrix."""
    table = np.column_stack([matrix, right])
    for i in range(len(table)):
        row = table[i, i:] / table[i, i]
        table[:, i:] -= np.outer(table[:, i], row)
        table[i, i:] = row
    return table[:, len(table) :].reshape(right.shape)


def features(kernel, X, centres):
    if kernel is None:
        return exact(X)
    with localcontext() as context:
        context.prec = 70  # exponentials are slow, and no accepted fit needs half of this
        return np.array([[value(kernel, x, z) for z in exact(centres)] for x in exact(X)])


def value(kernel, x, z):
    """k(x, z), from the formulas in docs/kernels.md."""
    if isinstance(kernel, kernels.Gaussian):
        return bell(x - z, kernel.width)
    if isinstance(kernel, kernels.Wavelet):
        waves = [cos(Decimal("1.75") * u) for u in (x - z) / exact(kernel.a)]
        return bell(x - z, kernel.a).sqrt() * np.prod(waves)
    if isinstance(kernel, kernels.Polynomial):
        return ((x @ z + 1) / Decimal(kernel.beta)) ** kernel.degree
    if isinstance(kernel, kernels.Sigmoid):
        t = Decimal(kernel.a) * (x @ z) + Decimal(kernel.r)
        return 1 - 2 / (min(2 * t, Decimal(999)).exp() + 1)
    a = Decimal(getattr(kernel, "a", getattr(kernel, "kind", 1)))
    pairs = zip(chebyshev(x, a, kernel.order), chebyshev(z, a, kernel.order), strict=True)
    series = sum(np.sum(p * q) for p, q in pairs)
    if isinstance(kernel, kernels.ModifiedChebyshev):
        return series * bell(x - z, kernel.width)
    root = (len(x) + Decimal(kernel.margin) - x @ z).sqrt()
    return series * root if getattr(kernel, "kind", 1) == 2 else series / root


def bell(difference, width):
    return (-min(sum((difference / exact(width)) ** 2), Decimal(999))).exp()


def chebyshev(x, a, order):
    """P_0 to P_order. The even ones are numbers, and the odd ones vectors."""
    P = [Decimal(1), a * x]
    for n in range(1, order):
        P.append(2 * (x @ P[n] if n % 2 else x * P[n]) - P[n - 1])
    return P[: order + 1]


def cos(angle):
    """By the series for a small angle, doubled back up."""
    doublings = int(abs(angle) * 1000).bit_length()
    square, term, total = (angle / 2**doublings) ** 2, Decimal(1), Decimal(1)
    for k in range(2, 22, 2):
        term *= -square / (k * (k - 1))
        total += term
    for _ in range(doublings):
        total = 2 * total * total - 1
    return total

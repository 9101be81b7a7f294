"""Learning a kernel by the evidence. It is our extension: see section 16 of derivations.md.

At small c a twin model is nearly a ridge regression, and a ridge regression is the mean of a
Gaussian process. That gives each kernel and ridge a probability of having produced the targets:
the evidence, or marginal likelihood. Unlike a cross-validated error it has a cheap gradient,
so Newton's method can tune hundreds of numbers at once, where a grid could tune three.

The unknowns are one vector, theta: the logarithms of the d widths, the log-odds of the d warps,
and the logarithms of the linear weight and of the ridge.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tsvr_ref.kernels.matern import Shape, similarity
from tsvr_ref.linalg import Array, inverse_cholesky

STEPS = 20  # the most evaluations of the evidence from one start
LONGEST_STEP = 2  # in any one entry of theta
LEAST_RIDGE = 1e-8  # keeps the matrices invertible when the targets have no noise
EXACT = 1e-14  # a mean squared error this small, for targets of range 1, needs no improving
BLOCK = 200  # rows; up to this many, the evidence is exact


class Rows(NamedTuple):
    """Distinct training rows. One that occurs `repeats` times has the mean of its targets."""

    S: Array  # the standardised values
    R: Array  # the standardised ranks
    y: Array
    repeats: Array


class Evidence(NamedTuple):
    """Minus the log evidence at one theta, but for a constant."""

    value: float
    gradient: Array
    curvature: Array  # the average information matrix, which stands in for the Hessian
    error: float  # the ridge regression's mean squared leave-one-out error


def unpack(theta: Array) -> tuple[Shape, float]:
    """The kernel's shape and the ridge that theta stands for."""
    widths, odds = np.exp(theta[:-2]).reshape(2, -1)
    linear, ridge = np.exp(theta[-2:])
    return Shape(widths, odds / (1 + odds), float(linear)), float(ridge) + LEAST_RIDGE


def evidence(theta: Array, blocks: list[Rows]) -> Evidence:
    """The evidence of blocks of rows that are taken to be independent, and its derivatives."""
    terms = zip(*(_block_terms(*unpack(theta), rows) for rows in blocks), strict=True)
    tau, log_det, traces, fits, information, squares = (np.sum(term, axis=0) for term in terms)
    tau += 1e-20  # in case the targets are constant within every block
    freedom = sum(len(rows.y) - 1 for rows in blocks)  # each block's intercept takes one
    return Evidence(
        value=(freedom * np.log(tau) + log_det) / 2,
        gradient=(traces - freedom * fits / tau) / 2,
        curvature=freedom * (information - np.outer(fits, fits) / tau) / (2 * tau),
        error=squares / sum(rows.repeats.sum() for rows in blocks),
    )


def _block_terms(shape: Shape, ridge: float, rows: Rows) -> tuple[Array, ...]:
    """One block's share of each sum in `evidence`, in the symbols of derivations.md."""
    S, R, y, repeats = rows
    Z, T = placed = shape.place(S, R)
    Sigma, decay = similarity(placed, placed)
    Sigma.flat[:: len(y) + 1] += ridge / repeats  # the covariance of the targets: signal plus noise

    # Pi is the inverse of Sigma, with the part that a free intercept explains taken out.
    W = inverse_cholesky(Sigma)
    Pi = W @ W.T
    row_sums = Pi.sum(axis=1)
    log_det = np.log(row_sums.sum()) - 2 * np.log(W.diagonal()).sum()
    Pi -= np.outer(row_sums, row_sums / row_sums.sum(), out=W)  # W's memory is free for reuse
    a = Pi @ y

    # Write Delta for the derivative of Sigma in one entry of theta. We need only the trace of
    # Pi Delta and the vector Delta a. Matrix products give these for all the columns at once.
    Pi_decay = np.multiply(Pi, decay, out=W)
    weighted_gaps = Pi_decay.sum(axis=1)[:, None] * Z - Pi_decay @ Z
    decay_a, decay_Za = (decay @ a)[:, None], decay @ (Z * a[:, None])

    def matern(V: Array) -> tuple[Array, Array]:
        """Both, for each column of Z, if that column moves at the rates in V's."""
        Va = V * a[:, None]
        Delta_a = V * (decay_Za - Z * decay_a) + Z * (decay @ Va) - decay @ (Z * Va)
        return -2 * (weighted_gaps * V).sum(axis=0), Delta_a

    width_trace, width_Delta_a = matern(-Z)
    warp_trace, warp_Delta_a = matern((R - S) * (shape.warps * (1 - shape.warps) / shape.widths))
    # Column t of T adds t t' to Sigma, in proportion to the linear weight and to 1 / width^2.
    linear_trace, linear_Delta_a = (Pi @ T * T).sum(axis=0), T * (a @ T)
    noise = (ridge - LEAST_RIDGE) / repeats
    traces = np.hstack(
        [width_trace - 2 * linear_trace, warp_trace, linear_trace.sum(), Pi.diagonal() @ noise]
    )
    Delta_a = np.column_stack(
        [width_Delta_a - 2 * linear_Delta_a, warp_Delta_a, linear_Delta_a.sum(axis=1), noise * a]
    )
    left_out = a / Pi.diagonal()  # each row's residual in a fit to all the others
    return y @ a, log_det, traces, a @ Delta_a, Delta_a.T @ Pi @ Delta_a, left_out @ left_out


def prior(d: int) -> tuple[Array, Array]:
    """The mean and the inverse covariance of a normal prior on theta, for d columns.

    The widths share a common part, and each may stray from it by a factor of about 2. So a
    column gets a width of its own only as far as the data insist. The warps are tied likewise.
    The rest is vague. It expects widths near e sqrt(d), where two random rows are about half a
    width apart, warps near 1/2, a linear weight near 1/e and a ridge near 1/e^2 (e = 2.718...).
    """
    mean = np.repeat([np.log(max(d, 1)) / 2 + 1, 0, -1, -2], [d, d, 1, 1])
    precision = np.diag(np.repeat([0.8, 1.5, 2, 4], [d, d, 1, 1]) ** -2.0)
    for tied, own, common in (slice(d), 0.8, 1.5), (slice(d, 2 * d), 1.5, 1.0):
        # The inverse of own^2 I plus a matrix full of common^2, by the Sherman-Morrison formula.
        precision[tied, tied] -= (common / own) ** 2 / (own**2 + d * common**2)
    return mean, precision


def neighbourhoods(rows: Rows, parts: int) -> list[Rows]:
    """Split the rows into blocks of near neighbours, by cutting across their longest axis."""
    if parts == 1:
        return [rows]
    centred = rows.R - rows.R.mean(axis=0)
    position = np.random.RandomState(0).standard_normal(len(centred))
    for _ in range(4):  # the power method turns it toward the first principal component
        position = centred @ (position @ centred) / len(centred)
    order = np.argsort(position)
    half = parts // 2
    first, second = (
        Rows(*(field[side] for field in rows))
        for side in np.split(order, [len(order) * half // parts])
    )
    return neighbourhoods(first, half) + neighbourhoods(second, parts - half)


def learn(rows: Rows, report: Callable[[], object]) -> tuple[Shape, float, float]:
    """The kernel's shape, the ridge, and the mean squared leave-one-out error that they give."""
    n, d = rows.S.shape
    mean, precision = prior(d)
    if n == 1 or not np.ptp(rows.y):
        return *unpack(mean), 0.0
    # The evidence of n rows costs n^3. Rows far apart say little about each other, so we add
    # up that of blocks. A block needs several rows per column to tell the columns apart.
    blocks = neighbourhoods(rows, -(-n // max(BLOCK, n // 8, 6 * d)))

    def posterior(theta: Array) -> Evidence:
        report()
        value, gradient, curvature, error = evidence(theta, blocks)
        slope = precision @ (theta - mean)
        return Evidence(
            value + float((theta - mean) @ slope) / 2,
            gradient + slope,
            curvature + precision,
            error,
        )

    # Seen through a wide kernel, a fast wave looks like noise, and no small step reveals it.
    # So where the rows lie close together, we also start from the spacing between them.
    usual, spacing = np.sqrt(d), 3.5 * n ** (-1 / d)  # a column spans about 3.5 deviations
    starts = [usual, spacing] if spacing < usual / 6 else [usual]
    thetas = [np.append(np.full(d, np.log(width)), mean[d:]) for width in starts]
    runs = [descend(posterior, theta, negligible=min(n / 200, 1)) for theta in thetas]
    theta, best = min(runs, key=lambda run: run[1].value)
    return *unpack(theta), best.error


def descend(
    objective: Callable[[Array], Evidence], theta: Array, negligible: float
) -> tuple[Array, Evidence]:
    """Take Newton steps from theta, and return the point with the least leave-one-out error.

    The evidence assumes normal noise of one size throughout. Real noise is seldom so, and the
    last steps then fit its quirks. Watching the leave-one-out error is early stopping.
    """
    here = objective(theta)
    best, length = (theta, here), 1.0
    for _ in range(STEPS - 1):
        step = -np.linalg.solve(here.curvature, here.gradient)
        promised_gain = -length * here.gradient @ step / 2
        if promised_gain < negligible or here.error < EXACT:
            break
        taken = min(length, LONGEST_STEP / np.abs(step).max())
        try:
            with np.errstate(invalid="raise", divide="raise"):
                there = objective(theta + taken * step)
        except (np.linalg.LinAlgError, FloatingPointError):  # rounding now exceeds the noise
            break
        if there.value >= here.value:  # the step was too long
            length = taken / 3
            continue
        theta, here, length = theta + taken * step, there, min(2 * length, 1.0)
        if here.error < best[1].error:
            best = theta, here
    return best

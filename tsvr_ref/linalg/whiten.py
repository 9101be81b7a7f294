"""Factor a ridge regression once, so that every later fit is two products.

For a matrix A and a ridge, `whiten` finds W and Z with

    (A'A + ridge I)^-1 A' = W Z',        Z = A W.

The ridge fit to any targets t then has weights W (Z't) and values Z (Z't).
There are two routes to W. Cholesky's is fast but squares the condition
number, so it checks itself and hands the hard cases to an SVD.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg.operators import Array
from tsvr_ref.linalg.row_space import row_space

EPS = float(np.finfo(float).eps)
ONE_PASS = 1e8  # the most growth of rounding errors that one Cholesky factorisation may leave


def centre(A: Array) -> tuple[Array, Array]:
    """Return A less its column means, and those means.

    Subtracting the first row first removes a large offset without rounding,
    and leaves a constant column exactly zero.
    """
    centred = A - A[0]
    mean = np.full(len(A), 1 / len(A)) @ centred
    centred -= mean
    return centred, A[0] + mean


def whiten(A: Array, ridge: float, offset: Array) -> tuple[Array, Array, Array | None]:
    """Return Z and W for a centred (n, p) matrix whose columns had the means `offset`.

    The third value is the narrow basis of A's rows in which the work was done, or None.
    """
    basis = row_space(A, ridge)
    if basis is not None:
        # The weights lie in A's row space. Fit in that basis, which is narrow.
        A, offset = A @ basis, np.abs(offset) @ np.abs(basis)
    Z, W = (
        _preconditioned(A, ridge, offset)
        or _by_cholesky(A, ridge, offset)
        or _by_svd(A, ridge, offset)
    )
    return Z, W if basis is None else basis @ W, basis


def _by_cholesky(A: Array, ridge: float, offset: Array) -> tuple[Array, Array] | None:
    """With N = A'A + ridge I = R'R, take W = R^-1. None if N is too near singular."""
    n, p = A.shape
    if ridge == 0 and p >= n:
        return None
    N = A.T @ A
    N.flat[:: p + 1] += ridge
    W, growth = _invert(N, offset * n**0.5)
    if not growth < (1e14 if ridge else ONE_PASS):
        return None
    Z = _times_triangle(A, W, out=np.empty((n, p), order="F"))
    if growth > ONE_PASS:
        # W'NW should be I, and is only near it. So it is well conditioned,
        # and factoring it in turn removes the error (Cholesky QR, twice).
        again = W.T @ W
        again *= ridge
        again += Z.T @ Z
        if not _invert(again, 0 * offset)[1] < ONE_PASS:
            return None
        Z, W = _times_triangle(Z, again, out=Z), _times_triangle(W, again, out=W)
    return Z, W


def _preconditioned(A: Array, ridge: float, offset: Array) -> tuple[Array, Array] | None:
    """The same in one pass, for a large kernel matrix that would need two. Else None.

    A few large singular values cause nearly all of the rounding error in A'A. Random mixtures
    of A's rows find their directions B, and T = I - (1 - s) B B' shrinks those by a factor s.
    Factor T N T, which is far better conditioned than N, and multiply its W by T.
    """
    (n, p), s = A.shape, 0.03
    if p < 256 or not ridge * ONE_PASS < np.einsum("ij,ij->", A, A) < ridge * 1e12:
        return None
    B = np.linalg.qr((np.random.default_rng(0).standard_normal((p // 16, n)) @ A).T)[0]
    AT = (s - 1) * (A @ B) @ B.T
    AT += A
    if np.einsum("ij,ij->", AT, AT) > 2 * ridge * ONE_PASS:  # too many large singular values
        return None
    N = AT.T @ AT
    N += ridge * (s * s - 1) * B @ B.T
    N.flat[:: p + 1] += ridge
    W, growth = _invert(N, np.abs(offset).max() * n**0.5 * np.ones(p))
    if not growth < ONE_PASS:
        return None
    Z = _times_triangle(AT, W, out=np.empty((n, p), order="F"))
    del AT
    W += (s - 1) * B @ (B.T @ W)
    return Z, W


def _invert(N: Array, offset: Array) -> tuple[Array, float]:
    """Overwrite N with W, and say by how much rounding errors may grow in it."""
    diagonal = N.diagonal().copy()
    try:
        with np.errstate(all="ignore"):
            W = inverse_cholesky(N)
            # The trace of N^-1, in units where N has a unit diagonal, bounds the growth.
            # Like the errors themselves, it ignores the columns' units.
            inverse_diagonal = np.einsum("ij,ij->i", W, W)
            # A column far from zero was stored with errors of EPS times its offset. If W
            # magnifies those into view, only the SVD can tell them from the data.
            visible = (EPS * offset) ** 2 @ inverse_diagonal > 1e-4
            return W, np.inf if visible else diagonal @ inverse_diagonal
    except np.linalg.LinAlgError:
        return N, np.inf


def _by_svd(A: Array, ridge: float, offset: Array) -> tuple[Array, Array]:
    """With [A; sqrt(ridge) I] = U S V', take W = V S^-1. Then Z is U's first n rows."""
    n, p = A.shape
    stacked = np.vstack([A, np.sqrt(ridge) * np.eye(p)]) if ridge else A
    unit = np.abs(stacked).max(axis=0)  # so that no column's unit matters
    varies = unit > 0
    # But a column that hardly varies about its mean is partly rounding error. Keep it small.
    unit = np.where(varies, np.maximum(unit, 1e-6 * np.abs(offset)), 1.0)
    U, s, Vt = np.linalg.svd(stacked / unit, full_matrices=False)
    Vt *= varies
    # Drop the directions that are no larger than the rounding error in the data:
    # this is the pseudo-inverse. A column far from zero has fewer good digits.
    noise = EPS * (10 * s[0] + 2 * np.sqrt(n) * (np.abs(Vt) @ (1 + np.abs(offset) / unit)))
    keep = s > noise
    return U[:n, keep], Vt[keep].T / s[keep] / unit[:, None]


def inverse_cholesky(N: Array) -> Array:
    """Overwrite N with the upper triangle W for which W'NW = I.

    NumPy cannot invert a triangle as such. Halving N until the pieces are small
    leaves nearly all the work to matrix products, which are several times faster.
    """
    if len(N) <= 32:
        N[:] = np.linalg.inv(np.linalg.cholesky(N).T)
        return N
    h = len(N) // 2
    first = inverse_cholesky(N[:h, :h])
    coupling = first.T @ N[:h, h:]
    N[h:, h:] -= coupling.T @ coupling  # what eliminating the first half leaves
    second = inverse_cholesky(N[h:, h:])
    N[:h, h:], N[h:, :h] = -(first @ (coupling @ second)), 0.0
    return N


def _times_triangle(A: Array, W: Array, out: Array) -> Array:
    """A W for an upper triangle W, skipping most of its zeros. `out` may be A itself."""
    for start in reversed(range(0, len(W), 256)):  # a block needs only the columns up to it
        stop = start + 256
        np.matmul(W[:stop, start:stop].T, A[:, :stop].T, out=out.T[start:stop])
    return out

"""Leave-one-out errors of ridge regression, for many ridges from one decomposition."""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg.operators import Array
from tsvr_ref.linalg.whiten import centre


def leave_one_out_errors(A: Array, y: Array, ridges: Array) -> Array:
    """Each row's error in the ridge regression on the other rows, with a column for each ridge.

    A is (n, p) with n >= 2. The intercept has no penalty. A ridge under about 1e-13 of the
    sum of A's squared entries is lost in rounding.
    """
    # No fit need be repeated. Had row i been left out, its error would be its residual
    # divided by one less its leverage H[i, i]. With the centred Ac'Ac = V diag(mu) V',
    #     H = Z diag(1 / (mu + ridge)) Z' + e e'/n,   where Z = Ac V.
    # Only the diagonal matrix depends on the ridge, so one decomposition serves them all.
    Z, centred_y = centre(A)[0], centre(y[:, None])[0]
    mu, V = np.linalg.eigh(Z.T @ Z)
    Z, inverse = Z @ V, 1 / (np.maximum(mu, 0)[:, None] + ridges)
    residuals = centred_y - Z @ (inverse * (Z.T @ centred_y))
    leverages = np.square(Z, out=Z) @ inverse + 1 / len(y)
    return residuals / (1 - leverages)

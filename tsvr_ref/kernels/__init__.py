"""Kernels: small frozen objects, called as k(A, B) on two arrays of rows.

A field that you give is used exactly. One that you leave out follows the training data.

The Gaussian is the twin SVR paper's. The others are from Zhao, Yan, Feng, Mao and Bai,
"An adaptive support vector regression based on a new sequence of unified orthogonal
polynomials", whose equations are tagged "Cheb." in `identities.py`. We have only its
first two pages, so `ModifiedChebyshev` and `UnifiedChebyshev` are our reconstructions.
"""

from tsvr_ref.kernels.base import Kernel
from tsvr_ref.kernels.chebyshev import Chebyshev, ModifiedChebyshev, UnifiedChebyshev
from tsvr_ref.kernels.classic import Polynomial, Sigmoid, Wavelet
from tsvr_ref.kernels.gaussian import Gaussian

__all__ = [
    "Chebyshev",
    "Gaussian",
    "Kernel",
    "ModifiedChebyshev",
    "Polynomial",
    "Sigmoid",
    "UnifiedChebyshev",
    "Wavelet",
]

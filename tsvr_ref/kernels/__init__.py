"""Kernels: small frozen objects, called as k(A, B) on two arrays of rows."""

from tsvr_ref.kernels.base import Kernel
from tsvr_ref.kernels.gaussian import Gaussian

__all__ = ["Gaussian", "Kernel"]

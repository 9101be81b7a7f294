"""What every kernel shares: it is a frozen record of its parameters, and a function."""

from __future__ import annotations

from dataclasses import dataclass

from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.linalg import Array


@dataclass(frozen=True)
class Kernel:
    """A similarity k(x, z). Subclasses check their fields and supply `matrix`."""

    def for_data(self, X: ArrayLike) -> Kernel:
        """This kernel, with every field that was left out chosen from the training inputs X.

        A model calls this in `fit`, and keeps the result as `kernel_`.
        """
        return self

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Array:
        """The (n, m) matrix of k(x, z), for the n rows x of A and the m rows z of B."""
        left, right = checks.matrix("A", A), checks.matrix("B", B)
        if left.shape[1] != right.shape[1]:
            raise ValueError(
                f"A kernel compares rows of equal length, but A has {left.shape[1]} columns "
                f"and B has {right.shape[1]}."
            )
        return self.matrix(left, right)

    def matrix(self, A: Array, B: Array) -> Array:
        """The same, for arrays already checked."""
        raise NotImplementedError

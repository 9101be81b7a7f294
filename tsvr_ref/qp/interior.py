"""Mehrotra's interior-point method: the restart for a jammed Newton solve.

Give the bounds x >= 0 and c - x >= 0 the multipliers z0, zc >= 0. The optimum has

    Qx + q = z0 - zc,        x z0 = 0,        (c - x) zc = 0.

Ask instead that each product equal tau > 0, take a Newton step on those smooth
equations, and lower tau. The points stay strictly inside the box, and the number
of steps hardly depends on the data. Each is dear, as every variable takes part.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from tsvr_ref.linalg import Array, Indices

SIDES = np.array([[1.0], [-1.0]])  # how x changes the room below it and above it


class Hessian(Protocol):
    """What this method needs of Q."""

    def __matmul__(self, x: Array) -> Array: ...
    def solve(self, rows: Indices, shift: Array, rhs: Array) -> Array: ...


def interior_points(Q: Hessian, q: Array, c: float, h: float) -> Iterator[Array]:
    """Yield points that approach the optimum from inside. h is Q's largest entry."""
    everything = np.arange(len(q))
    pull = float(np.abs(q).max()) or h * c
    x = np.full(len(q), min(c / 2, 1e12 * pull / h))  # the middle, unless c is vast
    room = np.array([x, c - x])  # shape (2, n): the distance to each bound
    z = x[0] * (pull + np.abs(Q @ x).max()) / room  # (z0, zc), with equal products

    def step(wanted: Array) -> tuple[Array, Array, float]:
        """Newton's step toward room * z = wanted, and the share t of it that keeps both > 0."""
        # Linearising gives dz = (wanted - z * d_room) / room - z. Put that in the
        # first equation, and only a system "Q plus a diagonal" for dx is left.
        push = wanted / room
        dx = Q.solve(everything, shift, push[0] - push[1] - g)
        d_room = SIDES * dx
        dz = push - z * (1 + d_room / room)
        worst = max(np.max(-d_room / room), np.max(-dz / z))
        return d_room, dz, 1 / max(worst / 0.995, 1.0)  # at most 99.5% of the way to 0

    for _ in range(55):
        g = Q @ room[0] + q
        shift = (z / room).sum(axis=0) + 1e-13 * h  # the floor keeps Q + shift invertible

        # Predict: aim at tau = 0, and see how far the products would fall.
        d_room, dz, t = step(np.zeros_like(z))
        tau = np.mean(room * z)  # the mean product now
        fall = np.mean((room + t * d_room) * (z + t * dz)) / tau

        # Correct: aim at tau * fall^3, so lower the better that went. Subtract the term
        # d_room * dz that linearising neglects, scaled by the share t that could be taken.
        d_room, dz, t = step(tau * fall**3 - t * d_room * dz)
        room, z = room + t * d_room, z + t * dz
        yield np.minimum(room[0], c)

        # Stop once every bound is plainly touched (no room) or not (no multiplier).
        if np.minimum(h * room, z).max() < 1e-11 * min(pull, h * c):
            return

"""The box QP, and the one test by which every solver stops.

    minimise  1/2 x'Qx + q'x   over  0 <= x <= c

Its gradient is g = Qx + q. Because the objective is convex, x is optimal exactly
when no variable can move downhill: g = 0 inside the box, g >= 0 where x = 0,
and g <= 0 where x = c. These are the problem's KKT conditions.

In this package a[a.argmax()] stands for a.max(), which is several times slower
on the short arrays that a grid search solves by the thousand.
"""

from __future__ import annotations

import math

import numpy as np

from tsvr_ref.linalg.operators import Array, Dense, Indices, Operator


class BoxQP:
    """The problem's data, and the sizes against which progress is measured.

    Q is a symmetric positive semi-definite array, or `LowRank(Z)` for Z Z'. The upper
    bound c is one number or one for each variable, and may be infinite. Nothing is
    checked here; `solve_box_qp` does that.
    """

    def __init__(self, Q: Array | Operator, q: Array, c: float | Array) -> None:
        Q = getattr(Q, "stored", Q)  # `Factored`'s H is a wrapper; this is the matrix inside
        self.Q = Q if isinstance(Q, Operator) else Dense(np.asarray(Q, float))
        self.q = q = np.asarray(q, float)
        self.c = float(c) if isinstance(c, (float, int)) else np.asarray(c, float)
        self.largest_c = float(self.c.max() if isinstance(self.c, np.ndarray) else self.c)
        self.largest_q = abs(q.item(np.abs(q).argmax())) or 1.0
        width = self.largest_c if 0 < self.largest_c < math.inf else 1.0
        # The largest entry of Q converts a distance into a change of the gradient.
        # If Q = 0, any number with the same units will do.
        self.curvature = self.Q.largest or self.largest_q / width
        # A gradient counts as large if it is like q, or like the change that one variable
        # can make to it by crossing the box. Measured against this, a slope has no units.
        self.scale = min(self.largest_q, self.curvature * (self.largest_c or 1.0))
        # See `residual`. In a long sum, rounding errors pile up like the root of its length.
        self.allowance = 1e-5 * max(1.0, math.sqrt(len(q) / 1000))

    def gradient(self, x: Array) -> Array:
        """g = Qx + q, computed afresh so that no error builds up."""
        return self.Q @ x + self.q

    def objective(self, x: Array, g: Array) -> float:
        """1/2 x'Qx + q'x, using Qx = g - q."""
        return 0.5 * float(x.dot(g + self.q))

    def clip(self, x: Array) -> Array:
        """The projection of x: the nearest point of the box."""
        return np.minimum(np.maximum(x, 0.0), self.c)

    def residual(self, x: Array, g: Array) -> float:
        """The steepest slope that a variable has room to go down, in units of `scale`.

        A solver stops when this is at most its tolerance, that is when

            slope <= tol * (scale + allowance * terms).

        `terms` bounds the sizes of the numbers that are added up in an entry of Qx. Their
        rounding errors keep the slope from ever being exactly zero. With tol = 1e-10 and
        an allowance of 1e-5, the test accepts about ten such errors, 1e-15 * terms.
        """
        falling, rising = g * (x > 0.0), g * (x < self.c)
        slope = max(falling.item(falling.argmax()), -rising.item(rising.argmin()), 0.0)
        terms = self.curvature * float(x.sum())
        if self.largest_c == math.inf:
            # Allow nothing for rounding, or an unbounded problem would pass by growing x.
            # Once x is so large that g is mostly rounding error, give up.
            return slope / self.scale if terms < 1e14 * self.scale else math.inf
        # The cap keeps a huge x from passing on its size alone.
        return slope / (self.scale + min(self.allowance * terms, 1e7 * self.scale))

    def reach(self, x: Array) -> float:
        """How far a variable may plausibly travel: across the box, unless c is huge."""
        return min(self.largest_c, 10 * max(self.largest_q / self.curvature, x.item(x.argmax())))

    # Skip these two methods until you read restart.py. SVR's dual overrides them, with
    # `clip` and `residual`, and so is solved by the same code.

    def proximal(self, z: Array, mu: float) -> Array:
        """The x in the box that minimises mu/2 |x - z|^2."""
        return self.clip(z)

    def reduced_step(self, x: Array, g: Array, free: Indices, mu: float) -> tuple[Array, float]:
        """Newton's step for the free variables, and the change in an equality's multiplier."""
        return self.Q.solve(free, mu, -g[free]), 0.0

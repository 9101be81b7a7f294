"""The paper's formulas typed in as printed (errata corrected), with dense inverses.

It imports nothing from the package, so the two can disagree.
"""

import numpy as np


class Paper:
    """Every matrix and vector of section 3, for a problem and a variant."""

    def __init__(self, problem, variant):
        X, Y = problem.X, problem.y
        self.novel = variant.model.__name__ == "NovelTSVR"
        self.ridge = variant.ridge
        self.A = X
        if variant.kernel:
            self.A = np.exp(-np.sum((X[:, None] - X[None]) ** 2, axis=2) / problem.width**2)
        n, p = self.A.shape
        self.e, self.I = np.ones(n), np.eye(n)
        self.G = np.column_stack([self.A, self.e])
        self.M = np.diag([self.ridge] * p + [0.0])
        self.N = self.G.T @ self.G + self.M
        self.g1, self.g2 = Y - self.e * problem.epsilon1, Y + self.e * problem.epsilon2
        self.c1, self.c2 = problem.c1, problem.c2

        rank = p + 1 if self.ridge else np.linalg.matrix_rank(self.G, tol=1e-12)
        eigenvalues, V = np.linalg.eigh(self.N)
        eigenvalues, V = eigenvalues[-rank:], V[:, -rank:]
        self.inverse = V / eigenvalues @ V.T  # of N, or its pseudo-inverse
        self.H = self.G @ self.inverse @ self.G.T
        # Inverting N loses digits in proportion to its condition number.
        self.accuracy = 1e-9 + 1e-14 * eigenvalues[-1] / eigenvalues[0]

    def anchor(self, u1):
        return u1 if self.novel else 0 * u1

    def primal_12(self, u1, xi):
        r = self.g1 - self.G @ u1
        return u1 @ self.M @ u1 / 2 + r @ r / 2 + self.c1 * self.e @ xi

    def primal_13(self, u1, u2, eta):
        r = self.g2 - self.G @ u2
        return (u1 - u2) @ self.M @ (u1 - u2) / 2 + r @ r / 2 + self.c2 * self.e @ eta

    def lagrangian_14(self, u1, xi, alpha, beta):
        return self.primal_12(u1, xi) - alpha @ (self.g1 - self.G @ u1 + xi) - beta @ xi

    def lagrangian_25(self, u1, u2, eta, gamma, delta):
        return self.primal_13(u1, u2, eta) - gamma @ (self.G @ u2 - self.g2 + eta) - delta @ eta

    def weights_23(self, alpha):
        return self.inverse @ self.G.T @ (self.g1 - alpha)

    def weights_27(self, u1, gamma):
        return self.inverse @ (self.G.T @ (self.g2 + gamma) + self.M @ u1)

    def dual_24(self, alpha):
        H, I, g1 = self.H, self.I, self.g1
        return -alpha @ H @ alpha / 2 + g1 @ (H - I) @ alpha - g1 @ (H - I) @ g1 / 2

    def dual_26(self, u1, gamma):
        G, M, inverse, H, g2 = self.G, self.M, self.inverse, self.H, self.g2
        return (
            -gamma @ H @ gamma / 2
            - g2 @ G @ inverse @ G.T @ gamma
            - u1 @ M @ inverse @ G.T @ gamma
            + g2 @ gamma
            - u1 @ M @ inverse @ G.T @ g2
            + u1 @ M @ u1 / 2
            + g2 @ g2 / 2
            - u1 @ M @ inverse @ M @ u1 / 2
            - g2 @ H @ g2 / 2
        )

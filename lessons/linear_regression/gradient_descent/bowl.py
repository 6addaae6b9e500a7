"""The squared-error loss as a landscape over the weights."""

import numpy as np

from algorithms.arrays import Array, Matrix, Vector


class Bowl:
    """The mean of ½(wᵀφ − t)² plus the penalty, as a quadratic, so that its cost does not grow with N."""

    def __init__(self, Phi: Matrix, t: Vector, penalty: Vector) -> None:
        self.hessian = Phi.T @ Phi / len(t) + np.diag(penalty)
        size = np.sqrt(np.diag(self.hessian)) + 1e-300
        balanced = self.hessian / size / size[:, None]
        self.best = np.linalg.lstsq(balanced, Phi.T @ t / len(t) / size, rcond=1e-14)[0] / size
        self.least = float(np.mean((Phi @ self.best - t) ** 2) + penalty @ self.best**2) / 2
        if self.least < 1e-26 * np.mean(t**2):  # an exact fit, but for rounding
            self.least = 0.0
        self.curvature = float(np.linalg.eigvalsh(self.hessian)[-1])

    def loss(self, w: Vector) -> float:
        return self.least + float(self.height(w - self.best))

    def height(self, offsets: Array) -> Array:
        """How far the loss is above its least, at these offsets of the first weights from their best."""
        size = offsets.shape[-1]
        return np.asarray(np.maximum((offsets @ self.hessian[:size, :size] * offsets).sum(axis=-1) / 2, 0))

    def slope(self, w: Vector) -> Vector:
        """The gradient over every row."""
        return self.hessian @ (w - self.best)

    def same_as(self, other: "Bowl") -> bool:
        return np.array_equal(self.hessian, other.hessian) and np.array_equal(self.best, other.best)

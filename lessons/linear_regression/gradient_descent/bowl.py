"""The squared-error loss as a landscape over the weights."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Curve, Plot, Points, Shade


class Bowl:
    """The mean of ½(wᵀφ − t)² plus the penalty, as a quadratic, so that its cost does not grow with N."""

    def __init__(self, Phi: Matrix, t: Vector, penalty: Vector, start: Vector) -> None:
        self.hessian = Phi.T @ Phi / len(t) + np.diag(penalty)
        size = np.sqrt(np.diag(self.hessian)) + 1e-300
        balanced = self.hessian / size / size[:, None]
        self.best = np.linalg.lstsq(balanced, Phi.T @ t / len(t) / size, rcond=1e-14)[0] / size
        self.least = float(np.mean((Phi @ self.best - t) ** 2) + penalty @ self.best**2) / 2
        if self.least < 1e-26 * np.mean(t**2):  # an exact fit, but for rounding
            self.least = 0.0
        self.curvature = float(np.linalg.eigvalsh(self.hessian)[-1])
        self._centre = (start + 2 * self.best)[:2] / 3
        self._reach = 0.75 * (float(np.abs(start - self.best)[:2].max()) or 1)
        self._shades: dict[float, Shade] = {}

    def loss(self, w: Vector) -> float:
        offset = w - self.best
        return self.least + max(float(offset @ self.hessian @ offset) / 2, 0)

    def _shade(self, reach: float) -> Shade:
        """Bands that brighten towards the minimum, in the slice through it along the first two weights."""
        slice_ = self.hessian[:2, :2]
        rim = 1.15 * reach * np.sqrt(np.linalg.eigvalsh(slice_).mean())

        def depth(points: Matrix) -> Vector:
            offset = points - self.best[:2]
            return np.asarray(1 - np.sqrt(np.abs((offset @ slice_ * offset).sum(axis=1))) / (1.25 * rim))

        return self._shades.setdefault(reach, Shade(depth, bands=6))

    def plot_one(self, path: Vector, name: str) -> Plot:
        """The loss of a model with a single weight is a parabola."""
        x = Axis.around(name, path, 2 * self.best - path[:1], margin=0.15)
        across, heights = x.across(), [self.loss(w) for w in path[:, None]]
        losses = [self.loss(w) for w in across[:, None]]
        marks = (
            Curve(across, losses, "", 0),
            Curve(path, heights, "path", 1),
            Points(path[-1], heights[-1], "now", "warning", "●"),
        )
        return Plot("Loss over the weight", x, Axis.around("loss", losses), marks)

    def plot(self, w0: Vector, w1: Vector, names: tuple[str, str]) -> Plot:
        """The path so far. The view widens, threefold at a time, if the path leaves it."""
        strayed = max(np.abs(w0 - self._centre[0]).max(), np.abs(w1 - self._centre[1]).max()) / self._reach
        reach = float(self._reach * 3 ** np.ceil(np.log(max(strayed, 1)) / np.log(3)))
        marks = (
            self._shade(reach),
            Curve(w0, w1, "path", 1),
            Points(self.best[0], self.best[1], "minimum", "text", "✚"),
            Points(w0[-1], w1[-1], "now", "warning", "●"),
        )
        x, y = (Axis(name, centre - reach, centre + reach) for name, centre in zip(names, self._centre))
        return Plot("Loss over the weights", x, y, marks, equal=True)

"""A Gaussian hill over the weights, and the noise that sets its width."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.least_squares import fit, least_squares
from algorithms.regression.projection import independent_columns
from lessons.kit import Axis, Curve, Mark, Plot, Shade
from lessons.views.linear import Linear


def noise_level(Phi: Matrix, t: Vector) -> float:
    """σ from the residuals, to two digits; or, when none is left, a tenth of the targets' spread."""
    rss, dfe = fit(Phi, t).rss, len(t) - len(independent_columns(Phi))
    return float(f"{np.sqrt(rss / dfe) if rss and dfe else t.std() / 10 or 1:.2g}")


def weight_axes(centre: Vector, reach: Vector | float, model: Linear) -> list[Axis]:
    low, high = centre[:2] - reach, centre[:2] + reach
    return [Axis(model.name(j), low[j], high[j]) for j in range(len(low))]


def hill(title: str, axes: list[Axis], top: Vector, R: Matrix, marks: Sequence[Mark]) -> Plot:
    """exp(−½‖R(w − top)‖²) over the first two weights, with any others at their best."""
    if len(top) == 1:
        w = axes[0].across()
        bell = Curve(w, np.exp(-((w - top[0]) ** 2) * (R**2).sum() / 2))
        return Plot(title, axes[0], Axis("relative height", 0, 1.05), [bell])
    pair, others = R[:, :2], R[:, 2:]
    if others.size:
        pair = pair - others @ least_squares(others, pair)
    pair = np.linalg.qr(pair).R

    def height(points: Matrix) -> Vector:
        # The root of the height, so that the foot of a sharp hill still fills a few cells.
        return np.asarray(np.exp(-(((points - top[:2]) @ pair.T) ** 2).sum(axis=1) / 4))

    return Plot(title, axes[0], axes[1], [Shade(height, bands=6), *marks])

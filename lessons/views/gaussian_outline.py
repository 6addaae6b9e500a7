"""A Gaussian in the plane, drawn as an ellipse."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Colour, Curve


def outline(mean: Vector, Sigma: Matrix, label: str = "", colour: Colour = 0) -> Curve:
    """The points two standard deviations from the mean, in the first two coordinates."""
    variances, axes = np.linalg.eigh(Sigma[:2, :2])
    angle = np.linspace(0, 2 * np.pi, 41)
    x, y = 2 * axes * np.sqrt(np.maximum(variances, 0)) @ [np.cos(angle), np.sin(angle)]
    return Curve(mean[0] + x, mean[1] + y, label, colour)

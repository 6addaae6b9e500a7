"""What the gradient-descent lab asks on its picture."""

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Panels, Pick, Points
from lessons.linear_regression.gradient_descent.picture import Fit, Landscape

COMPASS = ("left", "down and left", "down", "down and right", "right", "up and right", "up", "up and left")


def which_way(fit: Fit, landscape: Landscape, w: Vector, gradient: Vector) -> Pick:
    """Offers downhill, uphill, and both ways along the contour through w."""
    downhill = np.arctan2(-gradient[1], -gradient[0])
    angles = np.sort((downhill + np.arange(4) * np.pi / 2) % (2 * np.pi) - np.pi)
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    tips = w + 0.36 * landscape.reach * ways
    marks = landscape.level(w, "same loss"), Points(tips[:, 0], tips[:, 1], "", "text", "○")
    bowl = landscape.plot("The loss", tips, *marks, landscape.point(w, "w", 1))
    return Pick(
        "Which way does the next step move w?",
        [COMPASS[(round(angle / (np.pi / 4)) + 4) % 8] for angle in angles],
        [int(np.argmin(ways @ gradient))],
        tips.tolist(),
        panel=1,
        why="It goes against the gradient: downhill, at right angles to the curve of equal loss.",
        picture=Panels([fit.plot(w), bowl]),
    )

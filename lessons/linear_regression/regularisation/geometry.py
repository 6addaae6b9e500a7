"""Why a penalty shrinks two weights as it does."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Curve, Mark, Plot, Points, Rule


def touching_contours(X: Matrix, free: Vector, w: Vector, excess: float, norm: int) -> Plot:
    """The weights with the same penalty as w, and those with the same RSS. They touch at w.

    `free` is the least-squares solution, and the RSS of w is higher than its RSS by `excess`.
    """
    angle = np.linspace(0, 2 * np.pi, 81)
    circle = np.array([np.cos(angle), np.sin(angle)])
    budget = circle / np.linalg.norm(circle, norm, axis=0) * np.linalg.norm(w, norm)
    curvature, directions = np.linalg.eigh(X.T @ X)
    radii = np.sqrt(max(excess, 0) / np.maximum(curvature, 1e-4 * curvature[-1]))
    ellipse = free[:, None] + directions * radii @ circle
    size = float(np.abs(free).max()) or 1
    x, y = (
        Axis(name, best / 3 - 0.95 * size, best / 3 + 0.95 * size) for name, best in zip(("w₁", "w₂"), free)
    )
    marks: list[Mark] = [
        Rule(x=0, colour="faint"),
        Rule(y=0, colour="faint"),
        Curve(ellipse[0], ellipse[1], "RSS", 0),
        Curve(budget[0], budget[1], "penalty", 1),
        Points(free[0], free[1], "λ = 0", "text", "✚"),
        Points(w[0], w[1], "", "warning", "●"),
    ]
    return Plot("The diamond" if norm == 1 else "The disc", x, y, marks, equal=True)

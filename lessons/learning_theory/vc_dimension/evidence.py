"""The picture of why a labelling can, or cannot, be had."""

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.theory.shattering import Labelling
from lessons.kit import Axis, Contour, Curve, Mark, Points, Regions, segments


def clearance(X: Matrix) -> Vector:
    """How far a box can be grown along each axis without reaching another point."""
    spaces = [np.diff(np.unique(column)) for column in X.T]
    return np.array([space.min() / 2.2 if len(space) else 0.2 for space in spaces])


def boxes(corners: Matrix, colour: str | int) -> list[Mark]:
    """Each row is a box: left, bottom, right, top."""

    def inside(plane: Matrix) -> Vector:
        within = (corners[:, None, :2] <= plane) & (plane <= corners[:, None, 2:])
        return np.where(within.all(axis=2).any(axis=0), 0.0, -1.0)

    edges: list[Mark] = [Curve(box[[0, 2, 2, 0, 0]], box[[1, 1, 3, 3, 1]], "", colour) for box in corners]
    return edges if colour == "bad" else [Regions(inside), *edges]


def labelled(X: Matrix, positive: Mask) -> list[Mark]:
    return [
        Points(X[positive, 0], X[positive, 1], "positive", 0, "✚"),
        Points(X[~positive, 0], X[~positive, 1], "negative", 1, "●"),
    ]


def evidence(family: str, X: Matrix, step: Labelling, y: Axis) -> list[Mark]:
    """The hypothesis that realises a labelling or, in red, the reason that none does."""
    found, positive, room = step.hypothesis, step.positive, clearance(X)
    if family == "line" and found is None:
        a, b = np.nonzero(np.triu(positive[:, None] == positive, 1))
        return [Curve(*segments(X[a, 0], X[a, 1], X[b, 0], X[b, 1]), "", "bad")]
    if family == "line" and found is not None:
        w0, w = found[0], found[1:]
        return [Regions(lambda plane: (plane @ w + w0 > 0) - 1), Contour(lambda plane: plane @ w + w0)]
    if not positive.any():
        return []
    colour, low, high = "bad" if found is None else 0, X[positive].min(axis=0), X[positive].max(axis=0)
    if family == "rectangle":
        return boxes(np.append(low - room, high + room)[None], colour)
    spans = [(low[0], high[0])] if found is None else found
    return boxes(np.array([(a - room[0], y.low, b + room[0], y.high) for a, b in spans]), colour)

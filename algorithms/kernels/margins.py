"""Functional and geometric margins, and a search for the widest one in the plane."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from algorithms.arrays import Array, Matrix, Vector


class Line(NamedTuple):
    w: Vector
    b: float
    move: Literal["start", "rescale", "shift", "turn"] = "start"
    by: float = 0  # the factor, the change in b, or the angle in degrees


def functional(w: Vector, b: float, X: Matrix, t: Vector) -> Vector:
    """t(wᵀx + b) for each point: positive on its own side of the line."""
    return t * (X @ w + b)


def geometric(w: Vector, b: float, X: Matrix, t: Vector) -> Vector:
    """Each point's signed distance from the line."""
    return functional(w, b, X, t) / np.linalg.norm(w)


def widen(X: Matrix, t: Vector, w: Vector, b: float, factor: float) -> Iterator[Line]:
    """Rescale once, centre the line, then turn it until the margin is widest."""
    w, b = factor * w, factor * b
    yield Line(w, b, "rescale", factor)
    centred = midway(w, X, t)
    yield Line(w, centred, "shift", centred - b)
    b, goal = centred, best_angle(X, t)
    while True:
        angle = np.degrees(np.arctan2(w[1], w[0]))
        turn = np.clip((goal - angle + 180) % 360 - 180, -20, 20)
        if abs(turn) < 1e-9:
            break
        w = np.linalg.norm(w) * direction(angle + turn)
        b = midway(w, X, t)
        yield Line(w, b, "turn", turn)
    least = functional(w, b, X, t).min()
    if least > 1e-9 * np.abs(X @ w + b).max():  # the scale is free: make it 1
        yield Line(w / least, b / least, "rescale", 1 / least)


def midway(w: Vector, X: Matrix, t: Vector) -> float:
    """The b that gives the worst point of each class the same margin."""
    return -float((X[t > 0] @ w).min() + (X[t < 0] @ w).max()) / 2


def best_angle(X: Matrix, t: Vector) -> float:
    """The direction with the widest gap between the classes."""
    best = 0.0
    for reach in 180 / 50.0 ** np.arange(6):  # ever finer grids
        angles = best + np.linspace(-reach, reach, 201)
        units = direction(angles)
        gaps = (X[t > 0] @ units).min(0) - (X[t < 0] @ units).max(0)
        best = angles[gaps.argmax()]
    return best


def direction(degrees: float | Array) -> Array:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

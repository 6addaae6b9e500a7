"""Linear discriminant functions: their geometry, and least squares on the labels."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Mask, Matrix, Vector
from algorithms.problems.scaling import with_intercept
from algorithms.regression.least_squares import least_squares


class Refit(NamedTuple):
    shift: float
    X: Matrix
    W: Matrix  # one column a class


def signed_distance(w: Vector, x: Vector) -> float:
    """From the boundary w₀ + w₁x₁ + … = 0, positive on the side that it calls positive."""
    return float((w[0] + w[1:] @ x) / np.linalg.norm(w[1:]))


def degrees_between(v: Vector, w: Vector) -> float:
    """The angle between two boundaries, which is that between their normals."""
    cosine = v[1:] @ w[1:] / (np.linalg.norm(v[1:]) * np.linalg.norm(w[1:]))
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def least_squares_classifier(Phi: Matrix, T: Matrix) -> Matrix:
    """W = (ΦᵀΦ)⁻¹ΦᵀT: regress each column of the one-of-K targets."""
    return least_squares(Phi, T)


def predict(Phi: Matrix, W: Matrix) -> Indices:
    """For each row φ, the class k with the largest score wₖᵀφ."""
    scores = Phi @ W
    return np.asarray(scores.argmax(axis=1))


def refit_as_rows_drift(
    X: Matrix,
    T: Matrix,
    drifting: Mask,
    direction: Vector,
    shifts: Iterable[float],
    intercept: bool = True,
) -> Iterator[Refit]:
    """Move some rows along a direction, and fit again each time."""
    for shift in shifts:
        moved = X + shift * np.outer(drifting, direction)
        Phi = with_intercept(moved) if intercept else moved
        yield Refit(shift, moved, least_squares_classifier(Phi, T))

"""Linear discriminant functions: least squares on the labels, and Fisher's projection."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.problems.scaling import with_intercept
from algorithms.regression.least_squares import least_squares


class Refit(NamedTuple):
    shift: float
    X: Matrix
    W: Matrix  # one column a class


class Projection(NamedTuple):
    w: Vector  # of length 1
    means: Vector  # of the two projected classes
    scatters: Vector  # their sums of squared deviations
    J: float


def signed_distance(w: Vector, x: Vector) -> float:
    """From the boundary w₀ + w₁x₁ + … = 0, positive on the side that it calls positive."""
    return float((w[0] + w[1:] @ x) / np.linalg.norm(w[1:]))


def degrees_between(v: Vector, w: Vector) -> float:
    """The angle between two boundaries, which is that between their normals."""
    cosine = v[1:] @ w[1:] / (np.linalg.norm(v[1:]) * np.linalg.norm(w[1:]))
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def one_of_k(t: Vector, K: int) -> Matrix:
    return np.asarray(t[:, None] == np.arange(K), dtype=float)


def least_squares_classifier(X: Matrix, T: Matrix, intercept: bool = True) -> Matrix:
    """Regress each column of the one-of-K targets. The largest score wins."""
    return least_squares(with_intercept(X) if intercept else X, T)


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
        W = least_squares_classifier(moved, T, intercept)
        yield Refit(shift, moved, W)


def turn_to_fisher(
    X: Matrix,
    t: Vector,
    start: Vector,
    steps: int,
) -> Iterator[Projection]:
    """Turn w, in equal angles, from `start` to Fisher's direction."""
    best = fisher_direction(X, t)
    aside = start - (start @ best) * best
    angle = np.arctan2(np.linalg.norm(aside), start @ best)
    aside = aside / (np.linalg.norm(aside) or 1)
    for left in np.linspace(angle, 0, steps + 1)[1:]:
        yield project(X, t, np.cos(left) * best + np.sin(left) * aside)


def project(X: Matrix, t: Vector, w: Vector) -> Projection:
    """Fisher's criterion J for the direction w."""
    y = [X[t == k] @ w for k in (0, 1)]
    m = np.array([each.mean() for each in y])
    s2 = np.array([len(each) * each.var() for each in y])
    return Projection(w, m, s2, float((m[1] - m[0]) ** 2 / s2.sum()))


def fisher_direction(X: Matrix, t: Vector) -> Vector:
    """w ∝ S_W⁻¹(m₁ − m₀), which maximises J."""
    m = np.array([X[t == k].mean(axis=0) for k in (0, 1)])
    deviations = X - m[t.astype(int)]
    S_W = deviations.T @ deviations
    size = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    w = solve_scatter(S_W / size / size[:, None], (m[1] - m[0]) / size) / size
    return np.asarray(w / np.linalg.norm(w))


def solve_scatter(S_W: Matrix, gap: Vector) -> Vector:
    """S_W⁻¹ gap. Redundant features are harmless; a direction with a gap but no scatter is not."""
    if np.linalg.norm(gap) < 1e-12:
        raise Unsolvable("The two classes have the same mean, so no projection pulls their means apart.")
    w = np.linalg.lstsq(S_W, gap, rcond=1e-13)[0]
    if np.linalg.norm(S_W @ w - gap) > 1e-5 * np.linalg.norm(gap) or w @ gap > 1e15:
        raise Unsolvable(
            "Along some direction each class shrinks to one point, so J has no maximum; add more varied rows."
        )
    return w

"""Fisher's discriminant: the projection on which two classes overlap least."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable


class Projection(NamedTuple):
    w: Vector  # of length 1
    means: Vector  # of the two projected classes
    scatters: Vector  # their sums of squared deviations
    J: float


def criterion(m0: float, m1: float, s2_0: float, s2_1: float) -> float:
    """J, from the projected classes' means m and scatters s²."""
    return (m1 - m0) ** 2 / (s2_0 + s2_1)


def best_direction(S_W: Matrix, mu0: Vector, mu1: Vector) -> Vector:
    """w ∝ S_W⁻¹(μ₁ − μ₀), which maximises J."""
    w = np.linalg.solve(S_W, mu1 - mu0)
    return np.asarray(w / np.linalg.norm(w))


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
    return Projection(w, m, s2, float(criterion(m[0], m[1], s2[0], s2[1])))


def fisher_direction(X: Matrix, t: Vector) -> Vector:
    """The best direction for these rows: by the plain rule, unless S_W is close to singular."""
    mu = np.array([X[t == k].mean(axis=0) for k in (0, 1)])
    deviations = X - mu[t.astype(int)]
    S_W = deviations.T @ deviations
    size = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    w = solve_scatter(S_W / size / size[:, None], (mu[1] - mu[0]) / size) / size  # or refuses the rows
    if np.linalg.cond(S_W) < 1e6:
        return best_direction(S_W, mu[0], mu[1])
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

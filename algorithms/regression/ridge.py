"""Ridge regression: least squares with a price on large weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.least_squares import least_squares, well_conditioned


def ridge_solution(Phi: Matrix, t: Vector, lam: float | Vector) -> Vector:
    """w = (λI + ΦᵀΦ)⁻¹Φᵀt, with one λ for all weights or one for each."""
    identity = np.eye(Phi.shape[1])
    return np.linalg.solve(lam * identity + Phi.T @ Phi, Phi.T @ t)


def ridge(Phi: Matrix, t: Vector, penalty: Vector | float) -> Vector:
    """The same weights as a least-squares fit, which stays accurate on nearly dependent columns."""
    # A made-up sample for each weight asks for √λ·wⱼ = 0.
    M = Phi.shape[1]
    extra = np.sqrt(penalty) * np.eye(M)
    return least_squares(np.vstack([Phi, extra]), np.append(t, np.zeros(M)))


def sparing_intercept(lam: float, M: int) -> Vector:
    """The penalty of each of M weights, when the first goes free."""
    return np.where(np.arange(M) > 0, lam, 0.0)


class Shrunk(NamedTuple):
    lam: float
    w: Vector


def ridge_path(X: Matrix, t: Vector, lambdas: Vector) -> Iterator[Shrunk]:
    """Minimise ½RSS + (λ/2)‖w‖² for each λ. X and t are centred."""
    solve = ridge_solution if well_conditioned(X) else ridge
    for lam in lambdas:
        w = solve(X, t, lam)
        yield Shrunk(lam, w)

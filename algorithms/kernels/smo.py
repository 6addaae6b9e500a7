"""Sequential minimal optimisation, which solves the SVM's dual two multipliers at a time.

β is αt, and the residual r = t − wᵀφ is the b that would put a point on its margin line.
"""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Vector
from algorithms.kernels.dual_problem import Dual, DualProblem, Pair


def step_size(r_i: float, r_j: float, eta: float, room: float) -> float:
    """The δ that makes two residuals agree, unless a bound comes first."""
    return min((r_i - r_j) / eta, room)


def curvature(K_ii: float, K_jj: Vector, K_ij: Vector) -> Vector:
    """η of the point i with each partner j."""
    return K_jj - 2 * K_ij + K_ii


def best_partner(gap: Vector, eta: Vector) -> int:
    """The j with gap = rᵢ − rⱼ > 0 whose gain, gap²/2η, is greatest."""
    return int((gap / np.sqrt(eta)).argmax())


def smo(problem: DualProblem, now: Dual, tolerance: float) -> Iterator[Dual]:
    """Moves a pair at a time, until the residuals agree about b."""
    K, diagonal = problem.K, problem.diagonal
    low, high = problem.low, problem.high
    while True:
        beta, r = now.beta, now.r
        i = int(np.where(beta < high, r, -np.inf).argmax())
        gap = np.where(beta > low, r[i] - r, 0)
        if gap.max() < tolerance:  # the KKT conditions hold
            return
        eta = curvature(diagonal[i], diagonal, K(i))
        eta = np.maximum(eta, problem.flat)
        j = best_partner(gap, eta)
        room = min(high[i] - beta[i], beta[j] - low[j])
        delta = step_size(r[i], r[j], eta[j], room)
        beta = problem.moved(beta, i, j, delta)
        r = r - delta * (K(i) - K(j))
        now = problem.point(beta, r, Pair(i, j, eta[j], room, delta))
        yield now

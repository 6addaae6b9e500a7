"""SMO with a shortcut: now and then, Newton's method settles all the points on the margin at once."""

from collections.abc import Iterator
from itertools import count
from math import inf

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.kernels.dual_problem import SNAP, Dual, DualProblem, origin
from algorithms.kernels.functions import Kernel
from algorithms.kernels.smo import smo

PATIENCE = 25  # every so many steps, the points on the margin are settled together
MOST_SETTLED = 150


def accelerated_smo(
    kernel: Kernel, X: Matrix, t: Vector, C: float = inf, tolerance: float = 1e-5
) -> Iterator[Dual]:
    """The steps of SMO, with every 25th replaced by the shortcut."""
    problem, now = DualProblem(kernel, X, t, C), origin(t)
    pairs = smo(problem, now, tolerance)
    for step in count(1):
        after = settle_margin(problem, now, tolerance) if step % PATIENCE == 0 else None
        if after:
            pairs = smo(problem, after, tolerance)
        elif not (after := next(pairs, None)):
            return
        now = after
        yield now


def settle_margin(problem: DualProblem, now: Dual, tolerance: float) -> Dual | None:
    """Solves for every α strictly between its bounds, unless they are too few, too many, or optimal."""
    low, high, beta = problem.low, problem.high, now.beta.copy()
    free = np.flatnonzero((low < beta) & (beta < high))
    if not 2 < len(free) <= MOST_SETTLED:
        return None
    if now.r[beta < high].max() - now.r[beta > low].min() < tolerance:
        return None
    rows = np.array([problem.K(n) for n in free.tolist()])
    beta[free] = settle(rows[:, free], now.r[free], beta[free], low[free], high[free])
    return problem.point(beta, now.r - (beta - now.beta)[free] @ rows)


def settle(K: Matrix, r: Vector, beta: Vector, low: Vector, high: Vector) -> Vector:
    """Newton steps on several β at once. Each that meets a bound stays there.

    Pairs alone zigzag for millions of steps when the features' scales differ.
    """
    new = beta.copy()
    free: Indices = np.arange(len(beta))
    # The last row and column hold the constraint Σβ = 0, and the ridge tames flat directions.
    system = np.full((len(K) + 1, len(K) + 1), K.trace() / len(K))
    system[:-1, :-1], system[-1, -1] = K + 1e-14 * K.trace() * np.eye(len(K)), 0
    while len(free) > 1:
        kept, slope = np.append(free, -1), r - K @ (new - beta)
        move = np.linalg.solve(system[kept][:, kept], np.append(slope[free], 0))[:-1]
        move -= move.mean()  # keeps Σβ = 0 in spite of rounding
        bound = np.where(move > 0, high[free], low[free])
        reach = np.divide(bound - new[free], move, out=np.full(len(free), inf), where=move != 0)
        first = reach.argmin()
        new[free] += min(reach[first], 1) * move
        if reach[first] > 1:
            break
        new[free[first]] = bound[first]
        free = np.delete(free, first)
    near = (1 - SNAP) * np.abs(beta)
    return np.where(new - low < near, low, np.where(high - new < near, high, new))

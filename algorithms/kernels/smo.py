"""Sequential minimal optimisation, which solves the dual of the support vector machine.

It works with β = αt. The dual is then to maximise βᵀt − ½βᵀKβ, with Σβ = 0 and each β between 0 and Ct.
Its gradient is the residual r = t − Kβ. At the optimum, r = b for every point on the margin.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from math import inf, isinf
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Mask, Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.kernels.functions import Kernel, diagonal

PATIENCE = 25  # every so many steps, the points on the margin are settled together
MOST_SETTLED = 150
CACHED_ENTRIES = 10_000_000
SNAP = 1 - 1e-12  # a move that all but reaches a bound ends on it
NO_MARGIN = (
    "No hard margin can be found: with this kernel the classes overlap, or come within a millionth of their "
    "spread, so the α blow up. Use a soft margin, or a richer kernel."
)


class Pair(NamedTuple):
    i: int  # βᵢ rises by delta
    j: int  # and βⱼ falls by it
    eta: float  # Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, the curvature along that move
    room: float  # how far it can go before an α reaches 0 or C
    delta: float


class Dual(NamedTuple):
    beta: Vector
    r: Vector
    b: float
    pair: Pair | None = None  # None at the start, and when the margin was settled together

    @property
    def alpha(self) -> Vector:
        return np.abs(self.beta)


def smo(kernel: Kernel, X: Matrix, t: Vector, C: float = inf, tolerance: float = 1e-5) -> Iterator[Dual]:
    """Targets are ±1, and C = ∞ is the hard margin."""
    K, diag = gram_rows(kernel, X), diagonal(kernel, X)
    low, high = np.where(t > 0, 0, -C), np.where(t > 0, C, 0)
    flat = 1e-15 * diag.max() or 1e-15  # stands in for no curvature
    beta, r = np.zeros(len(t)), t
    can_rise, can_fall = beta < high, beta > low
    for step in count(1):
        i = int(np.where(can_rise, r, -inf).argmax())
        slope = (r[i] - r) * can_fall
        if slope.max() < tolerance:  # the KKT conditions hold
            return
        free = (can_rise & can_fall).nonzero()[0]
        beta, pair = beta.copy(), None
        if step % PATIENCE == 0 and 2 < len(free) <= MOST_SETTLED:
            rows = np.array([K(n) for n in free.tolist()])
            new = settle(rows[:, free], r[free], beta[free], low[free], high[free])
            r = r - (new - beta[free]) @ rows
            beta[free] = new
        else:
            # Second-order choice: the partner that promises the most.
            eta = np.maximum(diag - 2 * K(i) + diag[i], flat)
            j = int((slope / np.sqrt(eta)).argmax())
            up, down = high[i] - beta[i], beta[j] - low[j]
            delta = min(slope[j] / eta[j], up, down)
            beta[i] = high[i] if delta >= up * SNAP else beta[i] + delta
            beta[j] = low[j] if delta >= down * SNAP else beta[j] - delta
            r = r - delta * (K(i) - K(j))
            pair = Pair(i, j, eta[j], min(up, down), delta)
        # 2‖w‖/Σα is a distance between the classes' convex hulls.
        if isinf(C) and 4 * beta @ (t - r) < 1e3 * flat * (beta @ t) ** 2:
            raise Unsolvable(NO_MARGIN)
        can_rise, can_fall = beta < high, beta > low
        yield Dual(beta, r, intercept(r, can_rise, can_fall), pair)


def intercept(r: Vector, can_rise: Mask, can_fall: Mask) -> float:
    """The mean residual on the margin, or else the middle of b's range."""
    on_margin = r[can_rise & can_fall]
    if len(on_margin):
        return float(on_margin.sum() / len(on_margin))
    return float(r[can_rise].max() + r[can_fall].min()) / 2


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


def gram_rows(kernel: Kernel, X: Matrix) -> Callable[[int], Vector]:
    """Rows of the Gram matrix, each computed when it is first needed."""
    X = np.asfortranarray(X)
    return lru_cache(CACHED_ENTRIES // len(X))(lambda n: kernel(X, X[n : n + 1])[:, 0])

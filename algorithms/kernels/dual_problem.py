"""The dual of the support vector machine, and the bookkeeping that its solvers share.

It is written in β = αt. The dual is then to maximise βᵀt − ½βᵀKβ, with Σβ = 0 and each β between 0 and Ct.
Its gradient is the residual r = t − Kβ. At the optimum, r = b for every point on the margin.
"""

from collections.abc import Callable
from functools import lru_cache
from math import inf, isinf
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.kernels.functions import Kernel, diagonal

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


def origin(t: Vector) -> Dual:
    """Every α is 0, so each residual is its target."""
    return Dual(np.zeros(len(t)), t, 0)


class DualProblem:
    """Targets are ±1, and C = ∞ is the hard margin."""

    def __init__(self, kernel: Kernel, X: Matrix, t: Vector, C: float = inf) -> None:
        self.t, self.C = t, C
        self.K, self.diagonal = gram_rows(kernel, X), diagonal(kernel, X)
        self.low, self.high = np.where(t > 0, 0, -C), np.where(t > 0, C, 0)
        self.flat = 1e-15 * self.diagonal.max() or 1e-15  # stands in for no curvature

    def moved(self, beta: Vector, i: int, j: int, delta: float) -> Vector:
        """β after βᵢ rises and βⱼ falls by δ."""
        new, top, bottom = beta.copy(), self.high[i], self.low[j]
        new[i] = top if delta >= (top - beta[i]) * SNAP else beta[i] + delta
        new[j] = bottom if delta >= (beta[j] - bottom) * SNAP else beta[j] - delta
        return new

    def point(self, beta: Vector, r: Vector, pair: Pair | None = None) -> Dual:
        """The step that reaches β. Raises Unsolvable once it shows that there is no hard margin."""
        # 2‖w‖/Σα is a distance between the classes' convex hulls.
        if isinf(self.C) and 4 * beta @ (self.t - r) < 1e3 * self.flat * (beta @ self.t) ** 2:
            raise Unsolvable(NO_MARGIN)
        return Dual(beta, r, intercept(r, beta < self.high, beta > self.low), pair)


def intercept(r: Vector, can_rise: Mask, can_fall: Mask) -> float:
    """The mean residual on the margin, or else the middle of b's range."""
    on_margin = r[can_rise & can_fall]
    if len(on_margin):
        return float(on_margin.sum() / len(on_margin))
    return float(r[can_rise].max() + r[can_fall].min()) / 2


def gram_rows(kernel: Kernel, X: Matrix) -> Callable[[int], Vector]:
    """Rows of the Gram matrix, each computed when it is first needed."""
    X = np.asfortranarray(X)
    return lru_cache(CACHED_ENTRIES // len(X))(lambda n: kernel(X, X[n : n + 1])[:, 0])

"""Thompson sampling: draw a mean for every arm from its posterior, and pull the highest."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import lgamma
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Array, Indices, Matrix, Vector
from algorithms.bandits.runs import rounds
from algorithms.problems.bandit import Bandit, tally


def update(
    alpha: float, beta: float, r: Array, n: Array | int = 1
) -> tuple[Array, Array]:  # fmt: skip
    """After n pulls that paid r: successes add to α, and failures to β."""
    return alpha + r, beta + n - r


@dataclass(frozen=True)
class BetaBelief:
    """For rewards of 0 or 1, from the prior Beta(α, β)."""

    alpha: float = 1
    beta: float = 1

    def posterior(self, N: Array, total: Array) -> tuple[Array, Array]:
        return update(self.alpha, self.beta, total, N)

    def mean(self, N: Array, total: Array) -> Array:
        alpha, beta = self.posterior(N, total)
        return alpha / (alpha + beta)

    def draw(self, N: Matrix, total: Matrix, rng: Generator) -> Matrix:
        return rng.beta(*self.posterior(N, total))

    def density(self, x: Vector, N: Array, total: Array) -> Vector:
        """Of one arm's mean, for x strictly between 0 and 1."""
        a, b = map(float, self.posterior(N, total))
        scale = lgamma(a + b) - lgamma(a) - lgamma(b)
        return np.exp(scale + (a - 1) * np.log(x) + (b - 1) * np.log1p(-x))


class GaussianBelief:
    """For rewards of variance 1, from the prior N(0, 1)."""

    def posterior(self, N: Array, total: Array) -> tuple[Array, Array]:
        """The mean and the standard deviation."""
        variance = 1 / (N + 1)
        return total * variance, np.sqrt(variance)

    def mean(self, N: Array, total: Array) -> Array:
        return self.posterior(N, total)[0]

    def draw(self, N: Matrix, total: Matrix, rng: Generator) -> Matrix:
        mean, deviation = self.posterior(N, total)
        return mean + deviation * rng.standard_normal(mean.shape)

    def density(self, x: Vector, N: Array, total: Array) -> Vector:
        mean, deviation = self.posterior(N, total)
        bell = np.exp(-(((x - mean) / deviation) ** 2) / 2)
        return np.asarray(bell / (deviation * np.sqrt(2 * np.pi)))


Belief = BetaBelief | GaussianBelief


class Pull(NamedTuple):
    t: int
    draws: Matrix  # runs × arms, from the posteriors before the pull
    arm: Indices
    reward: Vector
    counts: Matrix  # after it
    totals: Matrix


def thompson(
    bandit: Bandit,
    counts: Matrix,
    totals: Matrix,
    belief: Belief,
    rng: Generator,
) -> Iterator[Pull]:
    for t in rounds(counts):
        draws = belief.draw(counts, totals, rng)
        arm = draws.argmax(axis=1)
        reward = bandit(arm)
        counts, totals = tally(counts, totals, arm, reward)
        yield Pull(t, draws, arm, reward, counts, totals)

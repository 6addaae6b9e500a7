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


def beta_density(x: Vector, alpha: float, beta: float) -> Vector:
    """For x strictly between 0 and 1."""
    scale = lgamma(alpha + beta) - lgamma(alpha) - lgamma(beta)
    return np.exp(scale + (alpha - 1) * np.log(x) + (beta - 1) * np.log1p(-x))


@dataclass(frozen=True)
class BetaBelief:
    """For rewards of 0 or 1, from the prior Beta(α, β)."""

    alpha: float = 1
    beta: float = 1

    @staticmethod
    def update(alpha: Array, beta: Array, r: Array) -> tuple[Array, Array]:
        """A success adds 1 to α, and a failure adds 1 to β."""
        return alpha + r, beta + 1 - r

    def posterior(self, N: Array, total: Array) -> tuple[Array, Array]:
        """α and β after N updates whose rewards add up to `total`."""
        return self.alpha + total, self.beta + N - total

    def mean(self, N: Array, total: Array) -> Array:
        alpha, beta = self.posterior(N, total)
        return alpha / (alpha + beta)

    def draw(self, alpha: Matrix, beta: Matrix, rng: Generator) -> Matrix:
        return rng.beta(alpha, beta)

    def density(self, x: Vector, N: Array, total: Array) -> Vector:
        return beta_density(x, *map(float, self.posterior(N, total)))


class GaussianBelief:
    """For rewards of variance 1, from the prior N(0, 1)."""

    @staticmethod
    def update(m: Array, sigma: Array, r: Array) -> tuple[Array, Array]:
        """The old mean weighs as much as 1/σ² rewards."""
        n = 1 / sigma**2
        return (n * m + r) / (n + 1), 1 / np.sqrt(n + 1)

    def posterior(self, N: Array, total: Array) -> tuple[Array, Array]:
        """The mean and the standard deviation."""
        variance = 1 / (N + 1)
        return total * variance, np.sqrt(variance)

    def mean(self, N: Array, total: Array) -> Array:
        return self.posterior(N, total)[0]

    def draw(self, m: Matrix, sigma: Matrix, rng: Generator) -> Matrix:
        return m + sigma * rng.standard_normal(m.shape)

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


def choose(theta: Matrix) -> Indices:
    """In each run, the arm with the highest draw."""
    return np.asarray(theta.argmax(axis=1))


def thompson(
    bandit: Bandit,
    counts: Matrix,
    totals: Matrix,
    belief: Belief,
    rng: Generator,
) -> Iterator[Pull]:
    a, b = belief.posterior(counts, totals)  # α and β, or m and σ
    runs = np.arange(len(counts))
    for t in rounds(counts):
        theta = belief.draw(a, b, rng)
        arm = choose(theta)
        r = bandit(arm)
        a[runs, arm], b[runs, arm] = belief.update(a[runs, arm], b[runs, arm], r)
        counts, totals = tally(counts, totals, arm, r)
        yield Pull(t, theta, arm, r, counts, totals)

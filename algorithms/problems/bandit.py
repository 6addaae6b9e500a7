"""Bandits. Each is a function from the arm that every run pulls to the reward that every run gets."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector

Bandit = Callable[[Indices], Vector]


def bernoulli(means: Vector, rng: Generator) -> Bandit:
    """Arm i pays 1 with probability means[i], and otherwise 0."""
    return lambda arm: (rng.random(len(arm)) < means[arm]).astype(float)


def recorded(rewards: Sequence[Vector], rng: Generator) -> Bandit:
    """Each arm pays one of the rewards that it has paid before."""
    sizes = np.array([len(paid) for paid in rewards])
    starts, pool = np.cumsum(sizes) - sizes, np.concatenate(rewards)
    return lambda arm: pool[starts[arm] + rng.integers(sizes[arm])]


def tally(counts: Matrix, totals: Matrix, arm: Indices, reward: Vector) -> tuple[Matrix, Matrix]:
    """The pulls and the summed rewards, runs × arms, after one more round."""
    counts, totals = counts.copy(), totals.copy()
    pulled = np.arange(len(arm)) * counts.shape[1] + arm
    counts.ravel()[pulled] += 1
    totals.ravel()[pulled] += reward
    return counts, totals

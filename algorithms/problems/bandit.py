"""Bandits. Each is a function from the arm that every run pulls to the reward that every run gets."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Mask, Matrix, Vector

Bandit = Callable[[Indices], Vector]


class Round(NamedTuple):
    t: int
    arm: Indices
    reward: Vector
    counts: Matrix  # runs × arms, after the pull
    totals: Matrix


def bernoulli(means: Vector, rng: Generator) -> Bandit:
    """Arm i pays 1 with probability means[i], and otherwise 0."""
    return lambda arm: (rng.random(len(arm)) < means[arm]).astype(float)


def gaussian(means: Matrix, rng: Generator) -> Bandit:
    """In each run, arm i pays means[run, i] plus noise of variance 1."""
    runs = np.arange(len(means))
    return lambda arm: means[runs, arm] + rng.standard_normal(len(arm))


def recorded(rewards: Sequence[Vector], rng: Generator) -> Bandit:
    """Each arm pays one of the rewards that it has paid before."""
    sizes = np.array([len(paid) for paid in rewards])
    starts, pool = np.cumsum(sizes) - sizes, np.concatenate(rewards)
    return lambda arm: pool[starts[arm] + rng.integers(sizes[arm])]


def scripted(wins: Mask) -> Bandit:
    """Pays from a table, rounds × arms, that was written before the game."""
    rows = iter(wins)
    return lambda arm: next(rows)[arm].astype(float)


def against_ucb1(means: Vector, T: int, rng: Generator) -> Mask:
    """A table of Bernoulli rewards, with a 0 wherever UCB1 is going to pull.

    While it is never paid, UCB1 ranks the arms by their bonus alone, and so takes them in turn.
    """
    wins, t = rng.random((T, len(means))) < means, np.arange(T)
    wins[t, t % len(means)] = False
    return wins


def tally(counts: Matrix, totals: Matrix, arm: Indices, reward: Vector) -> tuple[Matrix, Matrix]:
    """The pulls and the summed rewards, runs × arms, after one more round."""
    counts, totals = counts.copy(), totals.copy()
    pulled = np.arange(len(arm)) * counts.shape[1] + arm
    counts.ravel()[pulled] += 1
    totals.ravel()[pulled] += reward
    return counts, totals

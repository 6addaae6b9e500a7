"""Exploring at random: ε-greedy and softmax."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Array, Indices, Matrix, Vector
from algorithms.problems.bandit import Bandit, tally

Schedule = Callable[[int], float]  # from the round t to ε or τ


class Pull(NamedTuple):
    t: int
    Q: Matrix  # runs × arms: the estimates before the pull
    arm: Indices
    reward: Vector
    counts: Matrix  # after it
    totals: Matrix


def estimates(counts: Matrix, totals: Matrix, Q0: float = 0) -> Matrix:
    """Each arm's mean reward, or Q0 until it is tried."""
    return np.where(counts > 0, totals / np.maximum(counts, 1), Q0)


def greedy(Q: Matrix, rng: Generator) -> Indices:
    """The arm with the best estimate. Ties break at random."""
    arm: Indices = Q.argmax(axis=1)
    last = Q.shape[1] - 1 - Q[:, ::-1].argmax(axis=1)
    tied = Q[arm != last]
    best = tied == tied.max(axis=1, keepdims=True)
    arm[arm != last] = (best * (1 + rng.random(best.shape))).argmax(axis=1)
    return arm


def epsilon_greedy(
    bandit: Bandit,
    counts: Matrix,
    totals: Matrix,
    epsilon: Schedule,
    rng: Generator,
    Q0: float = 0,
    others_only: bool = False,
) -> Iterator[Pull]:
    """With chance ε, pull any arm, or any but the greedy one."""
    runs, N = counts.shape
    for t in count(int(counts[0].sum()) + 1):
        Q = estimates(counts, totals, Q0)
        best = greedy(Q, rng)
        anyone = (best + rng.integers(int(others_only), N, runs)) % N
        arm = np.where(rng.random(runs) < epsilon(t), anyone, best)
        reward = bandit(arm)
        counts, totals = tally(counts, totals, arm, reward)
        yield Pull(t, Q, arm, reward, counts, totals)


def epsilon_odds(Q: Vector, epsilon: float, others_only: bool = False) -> Vector:
    """The chance that ε-greedy pulls each arm."""
    best = Q.max() == Q
    share = best / best.sum()
    explored = (1 - share) / (len(Q) - 1) if others_only else 1 / len(Q)
    return np.asarray((1 - epsilon) * share + epsilon * explored)


def softmax(scores: Array) -> Array:
    """Shares in proportion to exp(score); the shift prevents overflow."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def draw(odds: Matrix, rng: Generator) -> Indices:
    """One arm for each run, with these probabilities."""
    passed = odds[:, :-1].cumsum(axis=1) <= rng.random((len(odds), 1))
    return np.asarray(passed.sum(axis=1))


def boltzmann(
    bandit: Bandit,
    counts: Matrix,
    totals: Matrix,
    tau: Schedule,
    rng: Generator,
    Q0: float = 0,
) -> Iterator[Pull]:
    """Pull each arm with a chance in proportion to exp(Q / τ)."""
    for t in count(int(counts[0].sum()) + 1):
        Q = estimates(counts, totals, Q0)
        arm = draw(softmax(Q / tau(t)), rng)
        reward = bandit(arm)
        counts, totals = tally(counts, totals, arm, reward)
        yield Pull(t, Q, arm, reward, counts, totals)

"""Exploring at random: ε-greedy and softmax."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.bandits.runs import draw, estimates, in_each_run, rounds, shifted
from algorithms.problems.bandit import Bandit, tally
from algorithms.reinforcement.epsilon_greedy import action_chances

Schedule = Callable[[int], float]  # from the round t to ε or τ


class Pull(NamedTuple):
    t: int
    Q: Matrix  # runs × arms: the estimates before the pull
    arm: Indices
    reward: Vector
    counts: Matrix  # after it
    totals: Matrix
    coin: Vector | None = None  # ε-greedy's random number, from 0 to 1


def choose(best: int, random_arm: int, coin: float, epsilon: float) -> int:
    """The coin is a random number from 0 to 1, so it is below ε with chance ε."""
    return random_arm if coin < epsilon else best


def epsilon_greedy(
    bandit: Bandit,
    counts: Matrix,
    totals: Matrix,
    epsilon: Schedule,
    rng: Generator,
    Q0: float = 0,
    others_only: bool = False,
) -> Iterator[Pull]:
    """Explores among all the arms, or all but the greedy one."""
    runs, N = len(counts), counts.shape[1]
    for t in rounds(counts):
        Q = estimates(counts, totals, Q0)
        best = greedy(Q, rng)
        random_arm = (best + rng.integers(1 if others_only else 0, N, runs)) % N
        coin = rng.random(runs)
        arm = choose_in_each_run(best, random_arm, coin, epsilon(t))
        reward = bandit(arm)
        counts, totals = tally(counts, totals, arm, reward)
        yield Pull(t, Q, arm, reward, counts, totals, coin)


def greedy(Q: Matrix, rng: Generator) -> Indices:
    """The arm with the best estimate. Ties break at random."""
    arm: Indices = Q.argmax(axis=1)
    last = Q.shape[1] - 1 - Q[:, ::-1].argmax(axis=1)
    tied = Q[arm != last]
    top = tied == tied.max(axis=1, keepdims=True)
    arm[arm != last] = (top * (1 + rng.random(top.shape))).argmax(axis=1)
    return arm


def choose_in_each_run(best: Indices, random_arm: Indices, coin: Vector, epsilon: float) -> Indices:
    """`choose` for one run, and its equal on arrays for many."""
    if len(best) == 1:
        return np.array([choose(int(best[0]), int(random_arm[0]), coin[0], epsilon)])
    return np.where(coin < epsilon, random_arm, best)


def epsilon_odds(Q: Vector, epsilon: float, others_only: bool = False) -> Vector:
    """The chance that ε-greedy pulls each arm."""
    if others_only:  # each of the others then gets ε/(N − 1), as it would from this larger ε
        epsilon *= len(Q) / (len(Q) - 1)
    return np.maximum(action_chances(Q.tolist(), epsilon), 0.0)


def softmax(Q: Vector, tau: float) -> Vector:
    """Each arm's chance is in proportion to exp(Q / τ)."""
    weights = np.exp(Q / tau)
    pi: Vector = weights / sum(weights)
    return pi


def boltzmann(
    bandit: Bandit,
    counts: Matrix,
    totals: Matrix,
    tau: Schedule,
    rng: Generator,
    Q0: float = 0,
) -> Iterator[Pull]:
    """Draws each arm with its softmax chance."""
    for t in rounds(counts):
        Q = estimates(counts, totals, Q0)
        pi = in_each_run(softmax, shifted(Q, tau(t)), tau(t))
        arm = draw(pi, rng)
        reward = bandit(arm)
        counts, totals = tally(counts, totals, arm, reward)
        yield Pull(t, Q, arm, reward, counts, totals)

"""UCB1: pull the arm whose mean could plausibly be the highest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.bandits.runs import rounds
from algorithms.problems.bandit import Bandit, tally


class Pull(NamedTuple):
    t: int
    mean: Matrix  # runs × arms, before the pull
    bonus: Matrix
    arm: Indices
    reward: Vector
    counts: Matrix  # after it
    totals: Matrix


def choose(means: Vector, counts: Vector, t: int, c: float = 2) -> int:
    """The arm whose mean, plus its bonus, is the highest."""
    bonus = np.sqrt(c * np.log(t) / counts)
    return int(np.argmax(means + bonus))


def ucb1(
    bandit: Bandit, counts: Matrix, totals: Matrix, c: float = 2
) -> Iterator[Pull]:  # fmt: skip
    """t is the round being played. Ties go to the first arm."""
    for t in rounds(counts):
        mean, bonus = confidence(counts, totals, t, c)
        if len(counts) == 1 and counts.all():
            arm = np.array([choose(mean[0], counts[0], t, c)])
        else:  # many runs at once, or an untried arm, which goes first
            arm = (mean + bonus).argmax(axis=1)
        reward = bandit(arm)
        counts, totals = tally(counts, totals, arm, reward)
        yield Pull(t, mean, bonus, arm, reward, counts, totals)


def confidence(counts: Matrix, totals: Matrix, t: int, c: float = 2) -> tuple[Matrix, Matrix]:
    """In every run, each arm's sample mean and its bonus, which is infinite until it is tried."""
    N = np.maximum(counts, 1)
    bonus = np.sqrt(c * np.log(t) / N)
    bonus[counts == 0] = np.inf
    return totals / N, bonus

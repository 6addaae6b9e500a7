"""UCB1: pull the arm whose mean could plausibly be the highest."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.problems.bandit import Bandit, tally


class Pull(NamedTuple):
    t: int
    mean: Matrix  # runs × arms, before the pull
    bonus: Matrix
    arm: Indices
    reward: Vector
    counts: Matrix  # after it
    totals: Matrix


def confidence(counts: Matrix, totals: Matrix, t: int, c: float = 2) -> tuple[Matrix, Matrix]:
    """Each arm's sample mean, and its bonus √(c ln t / N): infinite until it is tried."""
    N = np.maximum(counts, 1)
    bonus = np.sqrt(c * np.log(t) / N)
    bonus[counts == 0] = np.inf
    return totals / N, bonus


def ucb1(bandit: Bandit, counts: Matrix, totals: Matrix, c: float = 2) -> Iterator[Pull]:
    """t is the number of the round being played. Ties go to the first arm."""
    for t in count(int(counts[0].sum()) + 1):
        mean, bonus = confidence(counts, totals, t, c)
        arm = (mean + bonus).argmax(axis=1)
        reward = bandit(arm)
        counts, totals = tally(counts, totals, arm, reward)
        yield Pull(t, mean, bonus, arm, reward, counts, totals)

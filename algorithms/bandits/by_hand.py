"""A bandit played by a person."""

from collections.abc import Iterable, Iterator

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.bandit import Bandit, Round, tally


def follow(bandit: Bandit, N: int, moves: Iterable[int]) -> Iterator[Round]:
    """Pull these arms in order. Only the pulled arm's reward is seen."""
    counts: Matrix = np.zeros((1, N))
    totals: Matrix = np.zeros((1, N))
    for t, move in enumerate(moves, 1):
        arm = np.array([move])
        reward = bandit(arm)
        counts, totals = tally(counts, totals, arm, reward)
        yield Round(t, arm, reward, counts, totals)

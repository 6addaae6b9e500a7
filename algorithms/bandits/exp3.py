"""EXP3: exponential weights, for rewards from 0 to 1 that an adversary may have chosen."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.bandits.exploration import draw, softmax
from algorithms.problems.bandit import Bandit, tally


class Pull(NamedTuple):
    t: int
    pi: Matrix  # runs × arms: the chances in this round
    arm: Indices
    reward: Vector
    log_w: Matrix  # after it; the weights themselves would overflow
    counts: Matrix
    totals: Matrix


def chances(log_w: Matrix, beta: float) -> Matrix:
    """π = (1 − β) w / Σw + β / N."""
    N: int = log_w.shape[1]
    return (1 - beta) * softmax(log_w) + beta / N


def reweigh(
    log_w: Matrix,
    pi: Matrix,
    arm: Indices,
    reward: Vector,
    eta: float,
) -> Matrix:
    """Multiply the pulled arm's weight by exp(η r / π)."""
    pulled, log_w = (np.arange(len(arm)), arm), log_w.copy()
    log_w[pulled] += eta * reward / pi[pulled]
    return log_w


def exp3(
    bandit: Bandit,
    counts: Matrix,
    totals: Matrix,
    log_w: Matrix,
    beta: float,
    eta: float,
    rng: Generator,
) -> Iterator[Pull]:
    for t in count(int(counts[0].sum()) + 1):
        pi = chances(log_w, beta)
        arm = draw(pi, rng)
        reward = bandit(arm)
        log_w = reweigh(log_w, pi, arm, reward, eta)
        counts, totals = tally(counts, totals, arm, reward)
        yield Pull(t, pi, arm, reward, log_w, counts, totals)

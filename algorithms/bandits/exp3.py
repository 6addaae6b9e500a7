"""EXP3: exponential weights, for rewards from 0 to 1 that an adversary may have chosen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Array, Indices, Matrix, Vector
from algorithms.bandits.runs import SAFE_EXPONENT, draw, in_each_run, rounds, shifted
from algorithms.problems.bandit import Bandit, tally


class Pull(NamedTuple):
    t: int
    pi: Matrix  # runs × arms: the chances in this round
    arm: Indices
    reward: Vector
    log_w: Matrix  # after it; the weights themselves would overflow
    counts: Matrix
    totals: Matrix


def chances(w: Vector, beta: float) -> Vector:
    """Mix each arm's share of the weight with a uniform choice."""
    N = len(w)
    pi: Vector = (1 - beta) * w / sum(w) + beta / N
    return pi


def update(w: Array | float, r: Array, pi: Array, eta: float) -> Array:
    """The new weight of the arm that was drawn with chance π and paid r."""
    return w * np.exp(eta * r / pi)


def exp3(
    bandit: Bandit,
    counts: Matrix,
    totals: Matrix,
    log_w: Matrix,
    beta: float,
    eta: float,
    rng: Generator,
) -> Iterator[Pull]:
    for t in rounds(counts):
        pi = chances_from_logs(log_w, beta)
        arm = draw(pi, rng)
        reward = bandit(arm)
        log_w = update_logs(log_w, pi, arm, reward, eta)
        counts, totals = tally(counts, totals, arm, reward)
        yield Pull(t, pi, arm, reward, log_w, counts, totals)


def chances_from_logs(log_w: Matrix, beta: float) -> Matrix:
    return in_each_run(chances, np.exp(shifted(log_w)), beta)


def update_logs(log_w: Matrix, pi: Matrix, arm: Indices, reward: Vector, eta: float) -> Matrix:
    """The pulled arm's weight grows. One that might overflow grows by the factor of a smaller one."""
    pulled, log_w = (np.arange(len(arm)), arm), log_w.copy()
    w = np.exp(np.minimum(log_w[pulled], SAFE_EXPONENT))
    log_w[pulled] += np.log(update(w, reward, pi[pulled], eta) / w)
    return log_w

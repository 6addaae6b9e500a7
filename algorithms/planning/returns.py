"""Three ways to add up a stream of rewards."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector


class Earned(NamedTuple):
    """Each vector has one entry for each path."""

    reward: Vector
    weight: float
    total: Vector
    average: Vector
    discounted: Vector


def running_returns(rewards: Iterable[Vector], gamma: float) -> Iterator[Earned]:
    """The first reward counts in full, and each later one γ times less."""
    total = discounted = np.zeros(1)
    for k, reward in enumerate(rewards):
        weight = gamma**k
        total = total + reward
        discounted = discounted + weight * reward
        yield Earned(reward, weight, total, total / (k + 1), discounted)


def discounted_return(rewards: Iterable[float], gamma: float, then: float = 0) -> float:
    """Backwards, by v ← r + γv. After these rewards, `then` is paid at every step for ever."""
    v = then / (1 - gamma) if then else 0.0
    for reward in reversed(list(rewards)):
        v = reward + gamma * v
    return v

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


def add_reward(v: Vector, r: Vector, k: int, gamma: float) -> Vector:
    """The return v of the first k rewards, with the next one added."""
    return v + gamma**k * r


def running_returns(rewards: Iterable[Vector], gamma: float) -> Iterator[Earned]:
    """The first reward counts in full, and each later one γ times less."""
    total: Vector = np.zeros(1)
    v = total
    for k, r in enumerate(rewards):
        total = total + r
        v = add_reward(v, r, k, gamma)
        yield Earned(r, gamma**k, total, total / (k + 1), v)


def return_before(r: float, v_next: float, gamma: float) -> float:
    """The return one step earlier, from the reward of that step."""
    return r + gamma * v_next


def discounted_return(rewards: Iterable[float], gamma: float, then: float = 0) -> float:
    """r₁ + γr₂ + … + γⁿ·then, where `then` is the return that follows."""
    v = float(then)
    for r in reversed(list(rewards)):
        v = return_before(r, v, gamma)
    return v


def endless_return(r: float, gamma: float) -> float:
    """The return of the reward r at every step for ever, with γ < 1."""
    return r / (1 - gamma)

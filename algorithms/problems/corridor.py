"""A corridor whose state is a real number: the position x, from 0 to 1."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector

STRIDE = 0.1
PRIZES = np.array([2.0, 5.0])  # for leaving by the left end and by the right, which ends the episode


class Batch(NamedTuple):
    x: Vector
    action: Indices  # 0 left, 1 right
    reward: Vector
    x_next: Vector
    ended: Vector  # 1 or 0


def random_moves(count: int, rng: Generator) -> Batch:
    """Single moves from random positions, left and right in turn."""
    x, action = rng.random(count), np.arange(count) % 2
    x_next = x + STRIDE * (2 * action - 1)
    ended = 1.0 * ((x_next < 0) | (x_next > 1))
    return Batch(x, action, ended * PRIZES[action], x_next, ended)


def true_q(x: Vector, gamma: float) -> Matrix:
    """Q*, n×2: make the move, then walk straight to the better end."""
    after = x[:, None] + STRIDE * np.array([-1, 1])
    moves_left = np.maximum(np.floor(np.stack([after, 1 - after], axis=-1) / STRIDE), 0)
    V = (PRIZES * gamma**moves_left).max(axis=-1)
    return np.where((after < 0) | (after > 1), PRIZES, gamma * V)

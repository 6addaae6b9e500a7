"""Tracking a hidden state: the belief of a partially observable MDP."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector


class Belief(NamedTuple):
    state: int  # hidden from the agent
    seen: int
    predicted: Vector  # after the move, before the observation
    evidence: float  # the chance that the agent gave this observation
    b: Vector


def update_belief(b: Vector, P: Matrix, likelihood: Vector) -> tuple[Vector, float, Vector]:
    """Predict with the transitions, then correct by Bayes' rule."""
    predicted = b @ P
    evidence = float(likelihood @ predicted)
    return predicted, evidence, likelihood * predicted / evidence


def track_belief(state: int, b: Vector, P: Matrix, O: Matrix, rng: Generator) -> Iterator[Belief]:
    """P[s, s′] is the chance of a move, and O[s′, o] of an observation."""
    while True:
        state = int(rng.choice(len(b), p=P[state]))
        seen = int(rng.choice(O.shape[1], p=O[state]))
        predicted, evidence, b = update_belief(b, P, O[:, seen])
        yield Belief(state, seen, predicted, evidence, b)


def ring(doors: Vector, slip: float, accuracy: float) -> tuple[Matrix, Matrix]:
    """P and O of a robot that steps round a ring, unless it slips, and senses a wall (0) or a door (1)."""
    stay = np.eye(len(doors))
    door = np.where(doors, accuracy, 1 - accuracy)
    return slip * stay + (1 - slip) * np.roll(stay, 1, axis=1), np.column_stack([1 - door, door])

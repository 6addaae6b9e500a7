"""Iterative policy evaluation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.planning.bellman import action_values, require_values
from algorithms.problems.mdp import MDP


class Sweep(NamedTuple):
    policy: Matrix  # S×A: the chance of each action
    Q: Matrix  # looked ahead from the values before the sweep
    V: Vector  # after it
    change: float


def policy_evaluation(mdp: MDP, policy: Matrix, V: Vector, gamma: float, theta: float) -> Iterator[Sweep]:
    """Two-array sweeps of V ← TᵖV, until none moves a value by more than θ."""
    require_values(mdp, policy, gamma)
    change = np.inf
    while change > theta:
        Q = action_values(mdp, V, gamma)
        V_new = (policy * Q).sum(axis=1)
        change, V = np.abs(V_new - V).max(), V_new
        yield Sweep(policy, Q, V, change)

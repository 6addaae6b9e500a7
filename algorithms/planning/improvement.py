"""Greedy policy improvement."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.planning.bellman import action_values, best_actions, evenly
from algorithms.planning.endings import idle_actions
from algorithms.problems.mdp import MDP

ROUNDING = 1e-12


class Improvement(NamedTuple):
    policy: Matrix  # greedy, with its chance shared among tied actions
    Q: Matrix
    V: Vector
    beaten: Mask  # the states where the old policy used an action that is not among the best
    idled: bool = False  # they gained by earning 0 for ever, which no look-ahead can show


def improve(mdp: MDP, policy: Matrix, V: Vector, gamma: float) -> Improvement:
    """Changes only the states where an action in use is clearly beaten."""
    Q = action_values(mdp, V, gamma)
    good = best_actions(Q, mdp.allowed, ROUNDING)
    beaten = np.any((policy > 0) & ~good, axis=1)
    if gamma == 1 and not beaten.any():
        return prefer_idling(mdp, policy, Q, V)
    greedy = evenly(best_actions(Q, mdp.allowed, ROUNDING / 100))
    policy = np.where(beaten[:, None], greedy, policy)
    return Improvement(policy, Q, V, beaten)


def prefer_idling(mdp: MDP, policy: Matrix, Q: Matrix, V: Vector) -> Improvement:
    """With γ = 1 a free loop is worth 0, yet its Q only ties with V. It beats a negative value."""
    idle = idle_actions(mdp)
    beaten = idle.any(axis=1) & (V < -1e-9)
    policy = np.where(beaten[:, None], evenly(idle), policy)
    return Improvement(policy, Q, V, beaten, idled=bool(beaten.any()))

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
    best = best_actions(Q, mdp.allowed, ROUNDING / 100)
    idled = gamma == 1 and not beaten.any()
    if idled:  # a free loop is worth 0, yet its Q only ties with V
        best = idle_actions(mdp)
        beaten = best.any(axis=1) & (V < -1e-9)
    policy = np.where(beaten[:, None], evenly(best), policy)
    return Improvement(policy, Q, V, beaten, idled and bool(beaten.any()))

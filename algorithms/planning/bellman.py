"""The one-step look-ahead that every planner is built from."""

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.problems.mdp import MDP


def action_values(mdp: MDP, V: Vector, gamma: float) -> Matrix:
    """Q(s,a) = R(s,a) + γ Σ P(s′|s,a) V(s′)."""
    return mdp.R + gamma * mdp.expected(V)


def best_actions(Q: Matrix, allowed: Mask, slack: float = 1e-9) -> Mask:
    """Every action that ties for the highest value, to within rounding."""
    best = Q.max(axis=1, where=allowed, initial=Q.min(), keepdims=True)
    return np.asarray(allowed & (best - Q <= slack * (1 + np.abs(best))))


def evenly(actions: Mask) -> Matrix:
    """The policy that picks at random among these actions."""
    return np.asarray(actions / np.maximum(actions.sum(axis=1, keepdims=True), 1))

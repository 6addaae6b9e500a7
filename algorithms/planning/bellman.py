"""The one-step look-ahead that every planner is built from."""

import numpy as np
from scipy.sparse import csr_array

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.problems.mdp import MDP

Rows = Matrix | csr_array  # of probabilities, dense or sparse


def look_ahead(R: Vector, P: Rows, V: Vector, gamma: float) -> Vector:
    """Q(s,a) = R(s,a) + γ Σ P(s′|s,a) V(s′), with a row of P for each."""
    return np.asarray(R + gamma * (P @ V))


def policy_value(pi: Matrix, Q: Matrix) -> Vector:
    """V(s) = Σ π(a|s) Q(s,a). The last axis holds the actions."""
    return np.asarray((pi * Q).sum(axis=-1))


def best_value(Q: Matrix) -> Vector:
    """V(s) = max Q(s,a). The last axis holds the actions."""
    return np.asarray(Q.max(axis=-1))


def greedy_actions(Q: Matrix, tie: Matrix | float) -> Mask:
    """π′(s) = argmax Q(s,a), and any action within `tie` of it."""
    return np.asarray(Q.max(axis=-1, keepdims=True) - Q <= tie)


def action_values(mdp: MDP, V: Vector, gamma: float) -> Matrix:
    """S×A: the look-ahead of every state and action."""
    return by_state(look_ahead(mdp.R.T.ravel(), mdp.P, V, gamma), len(V))


def by_state(values: Vector, S: int) -> Matrix:
    """S×A, from one value for each row of an MDP's P."""
    return values.reshape(-1, S).T


def best_actions(Q: Matrix, allowed: Mask, slack: float = 1e-9) -> Mask:
    """Every allowed action that ties for the highest value, to within rounding."""
    terminal = ~allowed.any(axis=1, keepdims=True)
    Q = np.where(allowed, Q, np.where(terminal, 0, -np.inf))
    tie = slack * (1 + np.abs(Q.max(axis=1, keepdims=True)))
    return allowed & greedy_actions(Q, tie)


def evenly(actions: Mask) -> Matrix:
    """The policy that picks at random among these actions."""
    return np.asarray(actions / np.maximum(actions.sum(axis=1, keepdims=True), 1))

"""The one-step look-ahead that every planner is built from."""

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.problems.mdp import MDP


def action_values(mdp: MDP, V: Vector, gamma: float) -> Matrix:
    """Q(s,a) = R(s,a) + γ Σ P(s′|s,a) V(s′)."""
    return mdp.R + gamma * mdp.expected(V)


def best_actions(Q: Matrix, allowed: Mask) -> Mask:
    """Every action that ties for the highest value, to within rounding."""
    best = Q.max(axis=1, where=allowed, initial=-np.inf, keepdims=True)
    return np.asarray(allowed & np.isclose(Q, best, rtol=1e-9, atol=1e-9))


def evenly(actions: Mask) -> Matrix:
    """The policy that picks at random among these actions."""
    return np.asarray(actions / np.maximum(actions.sum(axis=1, keepdims=True), 1))


def can_reach(mdp: MDP, policy: Matrix, targets: Mask) -> Mask:
    """The states from which the policy has some chance of getting to a target."""
    while True:
        grown = targets | ((policy * mdp.expected(targets.astype(float))).sum(axis=1) > 0)
        if (grown == targets).all():
            return targets
        targets = grown


def require_values(mdp: MDP, policy: Matrix, gamma: float) -> None:
    """Without a discount, returns are finite only if the rewards are sure to stop."""
    if gamma < 1:
        return
    quiet = ~can_reach(mdp, policy, (policy * mdp.R).sum(axis=1) != 0)
    endless = np.flatnonzero(~can_reach(mdp, policy, quiet))
    if len(endless):
        raise Unsolvable(
            f"From state {mdp.states[endless[0]]} this policy never ends, so with γ = 1 its rewards "
            "add up for ever and it has no value; use γ below 1."
        )

"""Policy iteration: evaluate the policy, act greedily on its values, and repeat."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector
from algorithms.planning.bellman import action_values, best_actions, evenly
from algorithms.planning.policy_evaluation import Sweep, policy_evaluation
from algorithms.problems.mdp import MDP


class Improvement(NamedTuple):
    policy: Matrix  # greedy, with its chance shared among tied actions
    Q: Matrix
    V: Vector
    beaten: Mask  # the states where the old policy used an action that is not among the best


def policy_iteration(mdp: MDP, policy: Matrix, gamma: float, theta: float) -> Iterator[Sweep | Improvement]:
    """Stops when no action in use can be beaten, so it never flips between equal policies."""
    V: Vector = np.zeros(len(mdp.states))
    while True:
        for sweep in policy_evaluation(mdp, policy, V, gamma, theta):
            V = sweep.V
            yield sweep
        Q = action_values(mdp, V, gamma)
        best = best_actions(Q, mdp.allowed)
        beaten = np.any((policy > 0) & ~best, axis=1)
        policy = evenly(best)
        yield Improvement(policy, Q, V, beaten)
        if not beaten.any():
            # Rough values can hide a better action: confirm with exact ones.
            exact = 1e-12 * max(np.abs(V).max(), 1)
            if min(sweep.change, theta / 2) <= exact:
                return
            theta = exact

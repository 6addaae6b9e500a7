"""Value iteration, and the exact optimal values that it approaches."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.planning.bellman import action_values, best_actions, best_value, by_state, evenly, look_ahead
from algorithms.planning.policy_iteration import policy_iteration
from algorithms.problems.mdp import MDP


class Backup(NamedTuple):
    Q: Matrix  # looked ahead from the values before the sweep
    V: Vector  # after it
    change: float
    exact: bool = False  # V is V*, and Q looks ahead from it


def optimal_sweeps(mdp: MDP, gamma: float) -> Iterator[Backup]:
    """Two-array sweeps from 0. The k-th is optimal with k steps to go."""
    V: Vector = np.zeros(len(mdp.states))
    R = (mdp.R + mdp.barred).T.ravel()  # −∞ for an action that is barred
    while True:
        Q = by_state(look_ahead(R, mdp.P, V, gamma), len(V))
        V_new = best_value(Q)
        change, V = np.abs(V_new - V).max(), V_new
        yield Backup(Q, V, change)


def value_iteration(mdp: MDP, gamma: float, epsilon: float) -> Iterator[Backup]:
    """Sweeps until every value is sure to be within ε of V*."""
    if gamma == 1:
        yield from undiscounted(mdp, epsilon)
        return
    rounding = 4e-16 * np.abs(mdp.R).max() / (1 - gamma)
    for backup in optimal_sweeps(mdp, gamma):
        bound = backup.change * gamma / (1 - gamma)
        yield backup
        if bound <= epsilon or backup.change <= rounding:
            return


def undiscounted(mdp: MDP, epsilon: float, most: int = 5000) -> Iterator[Backup]:
    """At γ = 1 a small change proves nothing, so the last step solves."""
    V = optimal_values(mdp, 1)
    for backup in islice(optimal_sweeps(mdp, 1), most):
        yield backup
        if backup.change <= epsilon:
            break
    gap = np.abs(V - backup.V).max()
    if gap > 1e-12:
        yield Backup(action_values(mdp, V, 1), V, gap, exact=True)


def optimal_values(mdp: MDP, gamma: float) -> Vector:
    """V*, exactly. Raises Unsolvable if γ = 1 and the rewards never stop."""
    policy = mdp.uniform_policy()
    if gamma < 1:  # cheap sweeps save most of the costly solves
        (rough,) = deque(islice(value_iteration(mdp, gamma, 1e-12), 300), 1)
        policy = evenly(best_actions(rough.Q, mdp.allowed, 1e-15))
    (last,) = deque(policy_iteration(mdp, policy, gamma, theta=0, most=0), 1)
    return last.V

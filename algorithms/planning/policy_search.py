"""Policy search: evaluate every deterministic policy, and keep the best."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.planning.endings import finished
from algorithms.planning.policy_evaluation import exact_values
from algorithms.planning.value_iteration import optimal_values
from algorithms.problems.mdp import MDP


class Trial(NamedTuple):
    policy: Matrix
    V: Vector | None  # None if γ = 1 and the policy never ends
    best: Vector | None  # the best values so far, these included
    record: bool


def count_policies(mdp: MDP) -> int:
    """The product of the numbers of actions in the live states."""
    return math.prod(mdp.allowed.sum(axis=1)[~mdp.terminal].tolist())


def policy_search(mdp: MDP, gamma: float) -> Iterator[Trial]:
    """One policy is best in every state, so it has the highest sum too."""
    if gamma == 1:
        optimal_values(mdp, gamma)  # refuses rewards that grow without end
    choices = [np.flatnonzero(row).tolist() or [0] for row in mdp.allowed]
    best = None
    for actions in product(*choices):
        policy = mdp.always(np.array(actions))
        try:
            finished(mdp, policy, gamma)
        except Unsolvable:  # it never ends
            yield Trial(policy, None, best, record=False)
            continue
        V = exact_values(mdp, policy, gamma)
        record = best is None or (V - best).sum() > 1e-11
        best = V if record else best
        yield Trial(policy, V, best, bool(record))

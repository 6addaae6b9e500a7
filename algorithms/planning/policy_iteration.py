"""Policy iteration: evaluate the policy, act greedily on its values, and repeat."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.planning.improvement import Improvement, improve
from algorithms.planning.policy_evaluation import Sweep, policy_evaluation
from algorithms.problems.mdp import MDP


def policy_iteration(
    mdp: MDP, policy: Matrix, gamma: float, theta: float, most: int = 30, rough: bool = False
) -> Iterator[Sweep | Improvement]:
    """Stops when no action in use can be beaten, so ties never flip."""
    V: Vector = np.zeros(len(mdp.states))
    rough = rough and gamma < 1  # or it may pick a policy that never ends
    while True:
        for sweep in policy_evaluation(mdp, policy, V, gamma, theta, most, rough=rough):
            V = sweep.V
            yield sweep
        improvement = improve(mdp, policy, V, gamma)
        yield improvement
        if not improvement.beaten.any():
            if not rough:
                return
            rough = False  # rough values can hide a better action
        policy = improvement.policy

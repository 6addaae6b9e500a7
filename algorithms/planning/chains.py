"""Where a policy takes the agent, and how a model is estimated from what was seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.planning.bellman import Rows
from algorithms.problems.mdp import MDP, from_outcomes


class Spread(NamedTuple):
    d: Vector  # the chance of being in each state
    change: float


def next_distribution(d: Vector, P: Rows) -> Vector:
    """d′(s′) = Σ d(s) P(s′|s), where P is the chain of the policy."""
    return np.asarray(d @ P)


def state_distributions(mdp: MDP, policy: Matrix, d: Vector) -> Iterator[Spread]:
    """d ← dP until it settles. An agent that has ended stays where it is."""
    P, _ = mdp.under(policy)
    change = np.inf
    while change > 1e-9:
        d_new = next_distribution(d, P) + d * mdp.terminal
        change, d = np.abs(d_new - d).max(), d_new
        yield Spread(d, change)


def trajectory_probability(mdp: MDP, policy: Matrix, states: Sequence[int], actions: Sequence[int]) -> float:
    """The product of π(a|s) P(s′|s,a) along it, given its first state."""
    chance = 1.0
    for (s, s_next), a in zip(pairwise(states), actions):
        chance *= policy[s, a] * mdp.probability[s, a][mdp.successor[s, a] == s_next].sum()
    return float(chance)


def estimate_model(seen: Sequence[tuple[str, str, float, str]], states: Sequence[str] = ()) -> MDP:
    """From transitions (s, a, r, s′): each of the n tries of a in s gets probability 1/n."""
    tries = Counter((s, a) for s, a, _, _ in seen)
    return from_outcomes([(s, a, s_next, 1 / tries[s, a], r) for s, a, r, s_next in seen], states)

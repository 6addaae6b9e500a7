"""A finite Markov decision process, stored as a short list of outcomes for each state and action."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from algorithms.arrays import Array, Indices, Mask, Matrix, Vector

Outcome = tuple[str, str, str, float, float]  # state, action, next state, probability, reward


@dataclass(frozen=True, eq=False)
class MDP:
    """The three arrays are S×A×K, for up to K outcomes; unused places have probability 0."""

    states: Sequence[str]
    actions: Sequence[str]
    successor: Indices
    probability: Array
    reward: Array

    @cached_property
    def allowed(self) -> Mask:
        """S×A: the actions that each state has."""
        return np.asfortranarray(self.probability.sum(axis=2) > 0)

    @cached_property
    def terminal(self) -> Mask:
        return np.asarray(~self.allowed.any(axis=1))

    @cached_property
    def R(self) -> Matrix:
        """S×A: the expected reward."""
        return np.asfortranarray((self.probability * self.reward).sum(axis=2))

    @cached_property
    def barred(self) -> Matrix:
        """S×A: −∞ for the actions that a live state lacks, and 0 elsewhere. Add it before a max."""
        return np.asfortranarray(np.where(self.allowed | self.terminal[:, None], 0, -np.inf))

    @cached_property
    def P(self) -> csr_array:
        """AS×S. Row aS + s is P(·|s,a): with each action's rows together, a max over actions is quick."""
        S, A, K = self.probability.shape
        columns = self.successor.swapaxes(0, 1).astype(np.int32).ravel()
        starts = np.arange(0, A * S * K + 1, K, dtype=np.int32)
        P = csr_array((self.probability.swapaxes(0, 1).flatten(), columns, starts), shape=(A * S, S))
        P.sum_duplicates()
        P.eliminate_zeros()
        return P

    def expected(self, V: Array) -> Matrix:
        """S×A: the sum over s′ of P(s′|s,a) V(s′)."""
        return np.asarray(self.P @ V).reshape(-1, len(V)).T

    def under(self, policy: Matrix) -> tuple[csr_array, Vector]:
        """The Markov chain that a policy makes of it, S×S, and each state's expected reward."""
        s, a = np.nonzero(policy)
        S, A = policy.shape
        choice = csr_array((policy[s, a], (s, a * S + s)), shape=(S, A * S))
        return csr_array(choice @ self.P), (policy * self.R).sum(axis=1)

    def always(self, actions: Indices) -> Matrix:
        """The deterministic policy that takes one given action in each state."""
        return np.asarray(self.allowed & (np.arange(len(self.actions)) == actions[:, None]), dtype=float)

    def uniform_policy(self) -> Matrix:
        return np.asarray(self.allowed / np.maximum(self.allowed.sum(axis=1, keepdims=True), 1))


def from_outcomes(outcomes: Iterable[Outcome], states: Sequence[str] = ()) -> MDP:
    """States and actions are numbered as they first appear. A state with no outcome is terminal."""
    rows = list(outcomes)
    named = [*states, *(row[0] for row in rows), *(row[2] for row in rows)]
    state = {name: index for index, name in enumerate(dict.fromkeys(named))}
    action = {name: index for index, name in enumerate(dict.fromkeys(row[1] for row in rows))}
    grouped: dict[tuple[int, int], list[tuple[int, float, float]]] = {}
    for s, a, s_next, p, r in rows:
        if p > 0:
            grouped.setdefault((state[s], action[a]), []).append((state[s_next], p, r))
    table = np.zeros((3, len(state), max(len(action), 1), max(map(len, grouped.values()), default=1)))
    for (i, j), group in grouped.items():
        table[:, i, j, : len(group)] = np.transpose(group)
    return MDP(list(state), list(action) or ["stay"], table[0].astype(np.intp), table[1], table[2])

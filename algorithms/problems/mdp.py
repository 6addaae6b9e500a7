"""A finite Markov decision process, stored as a short list of outcomes for each state and action."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Array, Indices, Mask, Matrix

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
        return np.asarray(self.probability.sum(axis=2) > 0)

    @cached_property
    def terminal(self) -> Mask:
        return np.asarray(~self.allowed.any(axis=1))

    @cached_property
    def R(self) -> Matrix:
        """S×A: the expected reward."""
        return np.asarray((self.probability * self.reward).sum(axis=2))

    def expected(self, V: Array) -> Matrix:
        """S×A: the sum over s′ of P(s′|s,a) V(s′)."""
        return np.asarray(np.einsum("sak,sak->sa", self.probability, V[self.successor]))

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

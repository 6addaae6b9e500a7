"""Off-policy Monte Carlo: evaluate one policy from another's episodes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.errors import Unsolvable
from algorithms.problems.experience import TERMINAL, Episode
from algorithms.reinforcement.monte_carlo import returns, visits


class Reweighted(NamedTuple):
    episode: Episode
    rho: float  # the weight and the return of the whole episode
    G: float
    N: Vector  # by state: the number of returns, Σρ and ΣρG
    weight: Vector
    total: Vector

    @property
    def ordinary(self) -> Vector:
        return self.total / np.maximum(self.N, 1)

    @property
    def weighted(self) -> Vector:
        return self.total / np.where(self.weight > 0, self.weight, 1)


def importance_sampling(
    episodes: Iterable[Episode],
    pi: Matrix,
    behaviour: Matrix,
    gamma: float,
) -> Iterator[Reweighted]:
    """First-visit. Ordinary is ΣρG/N, and weighted is ΣρG/Σρ."""
    if (pi[behaviour == 0] > 0).any():
        raise Unsolvable(UNCOVERED)
    sums = np.zeros((3, len(pi)))  # by state: N, Σρ and ΣρG
    for episode in episodes:
        ratios = [pi[m.s, m.a] / behaviour[m.s, m.a] for m in episode]
        rho = np.cumprod(ratios[::-1])[::-1]  # from each step to the end
        G, states = returns(episode, gamma), [m.s for m in episode]
        sums = sums.copy()
        if episode[-1].s_next == TERMINAL:  # else its returns are unknown
            for t in visits(states, first=True):
                sums[:, states[t]] += 1, rho[t], rho[t] * G[t]
        if not np.isfinite(sums).all():
            raise Unsolvable(OVERFLOW)
        yield Reweighted(episode, rho[0], G[0], *sums)


UNCOVERED = (
    "The target policy takes an action that the behaviour never does, so no weight can make up for it."
)
OVERFLOW = "The next episode is so long that its weight is too large to hold; bring the policies closer."

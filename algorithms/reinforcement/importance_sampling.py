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
    v: float
    N: Vector  # by state: the number of returns, Σρ and Σρv
    weight: Vector
    total: Vector

    @property
    def ordinary(self) -> Vector:
        return self.total / np.maximum(self.N, 1)

    @property
    def weighted(self) -> Vector:
        return self.total / np.where(self.weight > 0, self.weight, 1)


def importance_weights(pi: Vector, pi_bar: Vector) -> Vector:
    """ρ from each step to the end, given each action's two chances."""
    ratios = pi / pi_bar
    return np.cumprod(ratios[::-1])[::-1]


def importance_sampling(
    episodes: Iterable[Episode],
    pi: Matrix,
    pi_bar: Matrix,
    gamma: float,
) -> Iterator[Reweighted]:
    """First-visit. Ordinary is Σρv/N, and weighted is Σρv/Σρ."""
    require_coverage(pi, pi_bar)
    sums = np.zeros((3, len(pi)))  # by state: N, Σρ and Σρv
    for episode in episodes:
        s, a = [m.s for m in episode], [m.a for m in episode]
        rho = importance_weights(pi[s, a], pi_bar[s, a])
        v = returns(episode, gamma)
        sums = sums.copy()
        if episode[-1].s_next == TERMINAL:  # else its returns are unknown
            for t in visits(s, first=True):
                sums[:, s[t]] += 1, rho[t], rho[t] * v[t]
        if not np.isfinite(sums).all():
            raise Unsolvable(OVERFLOW)
        yield Reweighted(episode, rho[0], v[0], *sums)


def require_coverage(pi: Matrix, pi_bar: Matrix) -> None:
    if pi[pi_bar == 0].any():
        raise Unsolvable(UNCOVERED)


UNCOVERED = (
    "The target policy takes an action that the behaviour never does, so no weight can make up for it."
)
OVERFLOW = "The next episode is so long that its weight is too large to hold; bring the policies closer."

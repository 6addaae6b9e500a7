"""Monte Carlo prediction and control: learn from the returns of complete episodes."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from algorithms.planning.returns import return_before
from algorithms.problems.experience import TERMINAL, Ending, Environment, Episode, play
from algorithms.reinforcement.epsilon_greedy import Behaviour
from algorithms.reinforcement.tables import Row, Table, changed


class Sample(NamedTuple):
    t: int
    v: float  # the return
    N: int  # returns so far for this state or pair, with this one
    old: float
    new: float


class Evaluated(NamedTuple):
    episode: Episode
    samples: Sequence[Sample]
    V: Row

    @property
    def end(self) -> Ending | None:
        return self.episode[-1].end


class Improved(NamedTuple):
    k: int
    episode: Episode
    samples: Sequence[Sample]
    Q: Table

    @property
    def end(self) -> Ending | None:
        return self.episode[-1].end


def update(estimate: float, v: float, alpha: float) -> float:
    """Moves an estimate towards the return v. α = 1/N gives the mean."""
    return estimate + alpha * (v - estimate)


def returns(episode: Episode, gamma: float) -> list[float]:
    """The return from each time step, summed from the end."""
    v, backwards = 0.0, []
    for move in reversed(episode):
        v = return_before(move.r, v, gamma)
        backwards.append(v)
    return backwards[::-1]


def visits(keys: Sequence[Hashable], first: bool) -> Iterator[int]:
    """The time steps that count."""
    seen = set()
    for t, key in enumerate(keys):
        if not (first and key in seen):
            yield t
        seen.add(key)


def mc_prediction(
    episodes: Iterable[Episode],
    V: Row,
    gamma: float,
    first: bool,
    alpha: float | None = None,
) -> Iterator[Evaluated]:
    """With no α the step is 1/N, so V is the mean of the returns."""
    N, values = [0] * len(V), list(V)
    for episode in episodes:
        samples = []
        if episode[-1].s_next == TERMINAL:  # else its returns are unknown
            v, states = returns(episode, gamma), [m.s for m in episode]
            for t in visits(states, first):
                s = states[t]
                N[s] += 1
                old = values[s]
                values[s] = update(old, v[t], alpha or 1 / N[s])
                samples.append(Sample(t, v[t], N[s], old, values[s]))
        yield Evaluated(episode, samples, tuple(values))


def mc_control(
    env: Environment,
    behave: Behaviour,
    Q: Table,
    gamma: float,
    first: bool,
    alpha: float | None = None,
) -> Iterator[Improved]:
    """The behaviour follows Q, so updating Q improves the policy too."""
    N: Counter[tuple[int, int]] = Counter()
    Q = list(Q)

    def policy(s: int) -> int:
        return behave(Q[s], k)

    for k, start in enumerate(env.starts(), 1):
        episode, samples = tuple(play(env, start, policy)), []
        if episode[-1].s_next == TERMINAL:  # else its returns are unknown
            v, pairs = returns(episode, gamma), [(m.s, m.a) for m in episode]
            for t in visits(pairs, first):
                s, a = pairs[t]
                N[s, a] += 1
                old = Q[s][a]
                new = update(old, v[t], alpha or 1 / N[s, a])
                Q[s] = changed(Q[s], a, new)
                samples.append(Sample(t, v[t], N[s, a], old, new))
        yield Improved(k, episode, samples, tuple(Q))

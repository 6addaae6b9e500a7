"""Where a model-free learner's experience comes from: a simulated MDP, or a recording."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple, Protocol

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.problems.mdp import MDP

TERMINAL = -1  # stands for any terminal state
LONGEST = 1000  # a simulated episode is cut short after this many steps
Policy = Callable[[int], int]  # from a state to an action


class Ending(NamedTuple):
    total: float  # the episode's rewards, undiscounted
    length: int
    state: int  # where a simulated episode stopped


class Transition(NamedTuple):
    s: int
    a: int
    r: float
    s_next: int
    end: Ending | None  # set on an episode's last transition, even if it was only cut short


Episode = Sequence[Transition]


class Environment(Protocol):
    def starts(self) -> Iterator[int]:
        """Begins each episode in turn, and gives its first state."""

    def step(self, s: int, a: int) -> tuple[float, int, Ending | None]:
        """The reward, the next state and, if the episode stops there, how it went."""


def scalar_random(rng: Generator) -> Random:
    """Python's generator draws one number at a time many times faster than NumPy's."""
    return Random(int(rng.integers(2**63)))


def _thresholds(chances: Matrix) -> Matrix:
    """Bisecting a row with a uniform number draws an index, never one whose chance is 0."""
    running = np.cumsum(chances, axis=-1)
    return np.asarray(running / np.maximum(running[..., -1:], 1e-300))


class Dynamics:
    """An MDP and its chances of starting in each state, as plain lists that runs can share."""

    def __init__(self, mdp: MDP, start: Vector) -> None:
        self.start: list[float] = _thresholds(start).tolist()
        self.thresholds: list[list[list[float]]] = _thresholds(mdp.probability).tolist()
        self.successor: list[list[list[int]]] = mdp.successor.tolist()
        self.reward: list[list[list[float]]] = mdp.reward.tolist()
        self.terminal: list[bool] = mdp.terminal.tolist()


class Simulator:
    def __init__(self, dynamics: Dynamics, episodes: int, random: Random) -> None:
        self._dynamics, self._episodes, self._uniform = dynamics, episodes, random.random
        self._total, self._length = 0.0, 0

    def starts(self) -> Iterator[int]:
        for _ in range(self._episodes):
            self._total, self._length = 0.0, 0
            yield bisect(self._dynamics.start, self._uniform())

    def step(self, s: int, a: int) -> tuple[float, int, Ending | None]:
        dynamics = self._dynamics
        outcome = bisect(dynamics.thresholds[s][a], self._uniform())
        r, s_next = dynamics.reward[s][a][outcome], dynamics.successor[s][a][outcome]
        self._total += r
        self._length += 1
        if dynamics.terminal[s_next]:
            return r, TERMINAL, Ending(self._total, self._length, s_next)
        if self._length == LONGEST:
            return r, s_next, Ending(self._total, self._length, s_next)
        return r, s_next, None


class Recording(NamedTuple):
    """One episode. If it was cut short, it has one more state and action than it has rewards."""

    states: Sequence[int]
    actions: Sequence[int]
    rewards: Sequence[float]


class Replay:
    """Recordings as an environment. Its `action` takes the place of the learner's policy."""

    def __init__(self, recordings: Sequence[Recording]) -> None:
        self._recordings, self._playing, self._t = recordings, Recording((), (), ()), 0

    def starts(self) -> Iterator[int]:
        for recording in self._recordings:
            self._playing, self._t = recording, 0
            yield recording.states[0]

    def action(self, *ignored: object) -> int:
        return self._playing.actions[self._t]

    def step(self, s: int, a: int) -> tuple[float, int, Ending | None]:
        states, _, rewards = self._playing
        self._t = t = self._t + 1
        s_next = states[t] if t < len(states) else TERMINAL
        return rewards[t - 1], s_next, Ending(sum(rewards), t, s_next) if t == len(rewards) else None


def sampling(policy: Matrix, random: Random) -> Policy:
    """Draws actions from an S×A table of chances."""
    thresholds, uniform = _thresholds(policy).tolist(), random.random
    return lambda s: bisect(thresholds[s], uniform())


def play(env: Environment, s: int, policy: Policy) -> Iterator[Transition]:
    """The episode that has just begun in state s."""
    end = None
    while end is None:
        a = policy(s)
        r, s_next, end = env.step(s, a)
        yield Transition(s, a, r, s_next, end)
        s = s_next


def transitions(env: Environment, policy: Policy) -> Iterator[Transition]:
    for s in env.starts():
        yield from play(env, s, policy)


def episodes(env: Environment, policy: Policy) -> Iterator[Episode]:
    for s in env.starts():
        yield tuple(play(env, s, policy))

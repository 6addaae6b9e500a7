"""Temporal-difference prediction: one step, in a batch, n steps, and with eligibility traces.

With no α, the step is 1/N(s).
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.experience import TERMINAL, Ending, Transition
from algorithms.reinforcement.step_sizes import one_over_n
from algorithms.reinforcement.tables import Row, changed


class Backup(NamedTuple):
    moves: Sequence[Transition]  # those in the target; the first one's state is updated
    ahead: float  # the value of the state that they led to
    target: float
    old: float
    step: float  # the step size used
    V: Row
    end: Ending | None  # set on an episode's last update


class Sweep(NamedTuple):
    targets: Vector  # the mean TD target of each state
    old: Vector
    V: Vector


class Credit(NamedTuple):
    move: Transition
    here: float  # the two values in δ
    ahead: float
    delta: float
    e: Vector
    steps: Vector  # the step size of each state
    V: Vector


def td0(
    moves: Iterable[Transition],
    V: Row,
    alpha: float | None,
    gamma: float,
) -> Iterator[Backup]:
    shrinking = one_over_n()
    for move in moves:
        s, _, r, s_next, end = move
        ahead = 0.0 if s_next == TERMINAL else V[s_next]
        target, old = r + gamma * ahead, V[s]
        step = shrinking(s) if alpha is None else alpha
        V = changed(V, s, old + step * (target - old))
        yield Backup((move,), ahead, target, old, step, V, end)


def batch_td(
    moves: Iterable[Transition],
    V: Vector,
    alpha: float,
    gamma: float,
) -> Iterator[Sweep]:
    """Moves each state towards its mean TD target, until they all agree."""
    seen = Counter((move.s, move.r, move.s_next) for move in moves)
    s, r, s_next = map(np.array, zip(*seen))
    times = np.array(list(seen.values()))
    N = np.bincount(s, times, len(V))
    while True:
        each = r + gamma * np.where(s_next == TERMINAL, 0, V[s_next])
        targets = np.bincount(s, times * each, len(V)) / np.maximum(N, 1)
        delta = np.where(N > 0, targets - V, 0)
        old, V = V, V + alpha * delta
        yield Sweep(targets, old, V)
        if np.abs(delta).max() <= 1e-8 * np.abs(V).max():
            return


def n_step_return(rewards: Sequence[float], ahead: float, gamma: float) -> float:
    G = ahead
    for r in reversed(rewards):
        G = r + gamma * G
    return G


def n_step_td(
    moves: Iterable[Transition],
    V: Row,
    n: int,
    alpha: float | None,
    gamma: float,
) -> Iterator[Backup]:
    """A state waits for n rewards, or for the episode to stop."""
    waiting: deque[Transition] = deque()
    shrinking = one_over_n()
    for move in moves:
        waiting.append(move)
        while len(waiting) == n or (move.end and waiting):
            used = tuple(waiting)
            ahead = 0.0 if move.s_next == TERMINAL else V[move.s_next]
            target = n_step_return([m.r for m in used], ahead, gamma)
            s = waiting.popleft().s
            step = shrinking(s) if alpha is None else alpha
            old = V[s]
            V = changed(V, s, old + step * (target - old))
            end = None if waiting else move.end
            yield Backup(used, ahead, target, old, step, V, end)


def td_lambda(
    moves: Iterable[Transition],
    V: Vector,
    lam: float,
    alpha: float | None,
    gamma: float,
    replacing: bool = False,
    online: bool = True,
) -> Iterator[Credit]:
    """Offline, δ uses the values from the start of the episode."""
    e, used = np.zeros(len(V)), V
    steps, shrinking = np.full(len(V), alpha or 0.0), one_over_n()
    for move in moves:
        s, _, r, s_next, end = move
        here, ahead = used[s], 0.0 if s_next == TERMINAL else used[s_next]
        delta = r + gamma * ahead - here
        e = gamma * lam * e
        e[s] = 1 if replacing else e[s] + 1
        if alpha is None:
            steps = steps.copy()
            steps[s] = shrinking(s)
        V = V + steps * delta * e
        yield Credit(move, here, ahead, delta, e, steps, V)
        if online or end:
            used = V
        if end:
            e = np.zeros(len(V))

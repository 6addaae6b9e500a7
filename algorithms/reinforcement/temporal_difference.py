"""TD(0) prediction, online and in a batch."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector
from algorithms.planning.returns import return_before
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


def update(v: float, r: float, v_next: float, alpha: float, gamma: float) -> float:
    """The new V(s). v_next is V(s′), which is 0 at the end."""
    return v + alpha * (r + gamma * v_next - v)


def td0(
    moves: Iterable[Transition],
    V: Row,
    alpha: float | None,
    gamma: float,
) -> Iterator[Backup]:
    """With no α, the step size is 1/N(s)."""
    shrinking = one_over_n()
    for move in moves:
        s, _, r, s_next, end = move
        v, v_next = V[s], 0.0 if s_next == TERMINAL else V[s_next]
        step = shrinking(s) if alpha is None else alpha
        V = changed(V, s, update(v, r, v_next, step, gamma))
        target = return_before(r, v_next, gamma)
        yield Backup((move,), v_next, target, v, step, V, end)


def batch_update(V: Vector, targets: Vector, alpha: float) -> Vector:
    """Moves each value towards the mean of its targets r + γV(s′)."""
    return V + alpha * (targets - V)


def batch_td(
    moves: Iterable[Transition],
    V: Vector,
    alpha: float,
    gamma: float,
) -> Iterator[Sweep]:
    """Sweeps the same transitions until the values agree with them."""
    targets_of = mean_targets(moves, len(V), gamma)
    while True:
        old, targets = V, targets_of(V)
        V = batch_update(V, targets, alpha)
        yield Sweep(targets, old, V)
        if np.abs(targets - old).max() <= 1e-8 * np.abs(V).max():
            return


def mean_targets(moves: Iterable[Transition], states: int, gamma: float) -> Callable[[Vector], Vector]:
    """From V to each state's mean TD target. A state that was never left keeps its value."""
    # Equal transitions are counted once, so that a sweep of a long batch is quick.
    seen = Counter((move.s, move.r, move.s_next) for move in moves)
    s, r, s_next = map(np.array, zip(*seen))
    times = np.array(list(seen.values()))
    N = np.bincount(s, times, states)

    def targets_of(V: Vector) -> Vector:
        each = r + gamma * np.where(s_next == TERMINAL, 0, V[s_next])
        return np.where(N > 0, np.bincount(s, times * each, states) / np.maximum(N, 1), V)

    return targets_of

"""TD(λ): temporal-difference prediction with eligibility traces."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.experience import TERMINAL, Ending, Transition
from algorithms.reinforcement.step_sizes import one_over_n
from algorithms.reinforcement.traces import Trace, accumulating_trace, share_error, td_error


class Credit(NamedTuple):
    move: Transition
    here: float  # the two values in δ
    ahead: float
    delta: float
    e: Vector
    steps: Vector  # the step size of each state
    V: Vector

    @property
    def end(self) -> Ending | None:
        return self.move.end


def td_lambda(
    moves: Iterable[Transition],
    V: Vector,
    lam: float,
    alpha: float | None,
    gamma: float,
    trace: Trace = accumulating_trace,
    online: bool = True,
) -> Iterator[Credit]:
    """Offline, δ uses the values from the start of the episode."""
    e, used = np.zeros_like(V, dtype=float), V
    steps, shrinking = np.full(len(V), alpha or 0.0), one_over_n()
    for move in moves:
        s, _, r, s_next, end = move
        if alpha is None:  # the step size is 1/N(s)
            steps = steps.copy()
            steps[s] = shrinking(s)
        v, v_next = used[s], 0.0 if s_next == TERMINAL else used[s_next]
        delta = td_error(v, r, v_next, gamma)
        e = trace(e, s, gamma, lam)
        V = share_error(V, delta, e, steps)
        yield Credit(move, v, v_next, delta, e, steps, V)
        if online or end:
            used = V
        if end:
            e = np.zeros_like(e)

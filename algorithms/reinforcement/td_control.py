"""Temporal-difference control: SARSA, SARSA(λ) and Q-learning. With no α, the step is 1/N(s,a)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.experience import TERMINAL, Ending, Environment
from algorithms.reinforcement.epsilon_greedy import Behaviour
from algorithms.reinforcement.step_sizes import one_over_n
from algorithms.reinforcement.tables import Table, changed

NO_ACTION = -1


class Update(NamedTuple):
    k: int  # the episode's number
    s: int
    a: int
    r: float
    s_next: int
    end: Ending | None
    ahead: float  # the action value in the target
    old: float
    step: float  # the step size used
    Q: Table | Matrix
    a_next: int = NO_ACTION
    e: Matrix | None = None


def q_learning(
    env: Environment,
    behave: Behaviour,
    Q: Table,
    alpha: float | None,
    gamma: float,
) -> Iterator[Update]:
    Q, shrinking = list(Q), one_over_n()
    for k, s in enumerate(env.starts(), 1):
        end = None
        while end is None:
            a = behave(Q[s], k)
            r, s_next, end = env.step(s, a)
            ahead = 0.0 if s_next == TERMINAL else max(Q[s_next])
            step = shrinking((s, a)) if alpha is None else alpha
            old = Q[s][a]
            Q[s] = changed(Q[s], a, old + step * (r + gamma * ahead - old))
            yield Update(k, s, a, r, s_next, end, ahead, old, step, tuple(Q))
            s = s_next


def sarsa(
    env: Environment,
    behave: Behaviour,
    Q: Table,
    alpha: float | None,
    gamma: float,
) -> Iterator[Update]:
    Q, shrinking = list(Q), one_over_n()
    for k, s in enumerate(env.starts(), 1):
        a, end = behave(Q[s], k), None
        while end is None:
            r, s_next, end = env.step(s, a)
            a_next, ahead = NO_ACTION, 0.0
            if s_next != TERMINAL:
                a_next = behave(Q[s_next], k)
                ahead = Q[s_next][a_next]
            step = shrinking((s, a)) if alpha is None else alpha
            old = Q[s][a]
            Q[s] = changed(Q[s], a, old + step * (r + gamma * ahead - old))
            yield Update(k, s, a, r, s_next, end, ahead, old, step, tuple(Q), a_next)
            s, a = s_next, a_next


def sarsa_lambda(
    env: Environment,
    behave: Behaviour,
    Q: Matrix,
    alpha: float | None,
    gamma: float,
    lam: float,
    replacing: bool = False,
) -> Iterator[Update]:
    steps, shrinking = np.zeros(Q.shape), one_over_n()
    for k, s in enumerate(env.starts(), 1):
        a, end = behave(tuple(Q[s].tolist()), k), None
        e = np.zeros(Q.shape)
        while end is None:
            r, s_next, end = env.step(s, a)
            a_next, ahead = NO_ACTION, 0.0
            if s_next != TERMINAL:
                a_next = behave(tuple(Q[s_next].tolist()), k)
                ahead = Q[s_next, a_next]
            e = gamma * lam * e
            e[s, a] = 1 if replacing else e[s, a] + 1
            steps[s, a] = step = shrinking((s, a)) if alpha is None else alpha
            old = Q[s, a]
            Q = Q + steps * (r + gamma * ahead - old) * e
            yield Update(k, s, a, r, s_next, end, ahead, old, step, Q, a_next, e)
            s, a = s_next, a_next

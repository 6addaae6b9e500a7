"""Temporal-difference control: SARSA, SARSA(λ) and Q-learning."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.experience import TERMINAL, Ending, Environment
from algorithms.reinforcement.epsilon_greedy import Behaviour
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
    Q: Table | Matrix
    a_next: int = NO_ACTION
    e: Matrix | None = None


def q_learning(
    env: Environment,
    behave: Behaviour,
    Q: Table,
    alpha: float,
    gamma: float,
) -> Iterator[Update]:
    Q = list(Q)
    for k, s in enumerate(env.starts(), 1):
        end = None
        while end is None:
            a = behave(Q[s], k)
            r, s_next, end = env.step(s, a)
            ahead = 0.0 if s_next == TERMINAL else max(Q[s_next])
            old = Q[s][a]
            Q[s] = changed(Q[s], a, old + alpha * (r + gamma * ahead - old))
            yield Update(k, s, a, r, s_next, end, ahead, old, tuple(Q))
            s = s_next


def sarsa(
    env: Environment,
    behave: Behaviour,
    Q: Table,
    alpha: float,
    gamma: float,
) -> Iterator[Update]:
    Q = list(Q)
    for k, s in enumerate(env.starts(), 1):
        a, end = behave(Q[s], k), None
        while end is None:
            r, s_next, end = env.step(s, a)
            a_next, ahead = NO_ACTION, 0.0
            if s_next != TERMINAL:
                a_next = behave(Q[s_next], k)
                ahead = Q[s_next][a_next]
            old = Q[s][a]
            Q[s] = changed(Q[s], a, old + alpha * (r + gamma * ahead - old))
            yield Update(k, s, a, r, s_next, end, ahead, old, tuple(Q), a_next)
            s, a = s_next, a_next


def sarsa_lambda(
    env: Environment,
    behave: Behaviour,
    Q: Matrix,
    alpha: float,
    gamma: float,
    lam: float,
    replacing: bool = False,
) -> Iterator[Update]:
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
            old = Q[s, a]
            Q = Q + alpha * (r + gamma * ahead - old) * e
            yield Update(k, s, a, r, s_next, end, ahead, old, Q, a_next, e)
            s, a = s_next, a_next

"""SARSA and SARSA(λ): on-policy temporal-difference control. With no α, the step size is 1/N(s,a)."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.experience import TERMINAL, Environment
from algorithms.reinforcement.action_update import NO_ACTION, Update
from algorithms.reinforcement.epsilon_greedy import Behaviour
from algorithms.reinforcement.step_sizes import one_over_n
from algorithms.reinforcement.tables import Table, changed
from algorithms.reinforcement.traces import Trace, accumulating_trace, share_error, td_error


def update(q: float, r: float, q_next: float, alpha: float, gamma: float) -> float:
    """The new Q(s,a). q_next is Q(s′,a′), which is 0 at the end."""
    target = r + gamma * q_next
    return q + alpha * (target - q)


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
            row = () if s_next == TERMINAL else Q[s_next]
            a_next = behave(row, k) if row else NO_ACTION
            q, q_next = Q[s][a], row[a_next] if row else 0.0
            step = shrinking((s, a)) if alpha is None else alpha
            Q[s] = changed(Q[s], a, update(q, r, q_next, step, gamma))
            yield Update(k, s, a, r, s_next, end, row, q, step, tuple(Q), a_next, q_next)
            s, a = s_next, a_next


def sarsa_lambda(
    env: Environment,
    behave: Behaviour,
    Q: Matrix,
    alpha: float | None,
    gamma: float,
    lam: float,
    trace: Trace = accumulating_trace,
) -> Iterator[Update]:
    steps, shrinking = np.zeros(Q.shape), one_over_n()
    for k, s in enumerate(env.starts(), 1):
        a, end = behave(Q[s].tolist(), k), None
        e: Matrix = np.zeros(Q.shape)
        while end is None:
            r, s_next, end = env.step(s, a)
            row = () if s_next == TERMINAL else tuple(Q[s_next].tolist())
            a_next = behave(row, k) if row else NO_ACTION
            q, q_next = Q[s, a], row[a_next] if row else 0.0
            steps[s, a] = step = shrinking((s, a)) if alpha is None else alpha
            e = trace(e, (s, a), gamma, lam)
            Q = share_error(Q, td_error(q, r, q_next, gamma), e, steps)
            yield Update(k, s, a, r, s_next, end, row, q, step, Q, a_next, q_next, e)
            s, a = s_next, a_next

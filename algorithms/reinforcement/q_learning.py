"""Q-learning: off-policy temporal-difference control."""

from collections.abc import Iterator

from algorithms.problems.experience import TERMINAL, Environment
from algorithms.reinforcement.action_update import NO_ACTION, Update
from algorithms.reinforcement.epsilon_greedy import Behaviour
from algorithms.reinforcement.step_sizes import one_over_n
from algorithms.reinforcement.tables import Row, Table, changed


def update(q: float, r: float, q_next: Row, alpha: float, gamma: float) -> float:
    """The new Q(s,a). q_next holds Q(s′,·), and is empty at the end."""
    target = r + gamma * max(q_next) if q_next else r
    return q + alpha * (target - q)


def q_learning(
    env: Environment,
    behave: Behaviour,
    Q: Table,
    alpha: float | None,
    gamma: float,
) -> Iterator[Update]:
    """With no α, the step size is 1/N(s,a)."""
    Q, shrinking = list(Q), one_over_n()
    for k, s in enumerate(env.starts(), 1):
        a, end = behave(Q[s], k), None
        while end is None:
            r, s_next, end = env.step(s, a)
            q, q_next = Q[s][a], () if s_next == TERMINAL else Q[s_next]
            step = shrinking((s, a)) if alpha is None else alpha
            Q[s] = changed(Q[s], a, update(q, r, q_next, step, gamma))
            # The next action is chosen after the update, and has no part in it.
            a_next = NO_ACTION if end else behave(Q[s_next], k)
            best = max(q_next) if q_next else 0
            yield Update(k, s, a, r, s_next, end, q_next, q, step, tuple(Q), a_next, best)
            s, a = s_next, a_next

"""n-step TD: Monte Carlo's update, towards n rewards and then an estimate."""

from collections import deque
from collections.abc import Iterable, Iterator

from algorithms.planning.returns import discounted_return
from algorithms.problems.experience import TERMINAL, Transition
from algorithms.reinforcement.monte_carlo import update
from algorithms.reinforcement.step_sizes import one_over_n
from algorithms.reinforcement.tables import Row, changed
from algorithms.reinforcement.temporal_difference import Backup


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
            used, s = tuple(waiting), waiting.popleft().s
            ahead = 0.0 if move.s_next == TERMINAL else V[move.s_next]
            v_n = discounted_return([m.r for m in used], gamma, ahead)
            step = shrinking(s) if alpha is None else alpha
            old = V[s]
            V = changed(V, s, update(old, v_n, step))
            end = None if waiting else move.end
            yield Backup(used, ahead, v_n, old, step, V, end)

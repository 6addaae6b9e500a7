"""An agent and its environment, taking turns."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from algorithms.problems.experience import Environment, Transition

Agent = Callable[[int], int | None]  # from a state to an action, or None to stop
REMEMBERED = 8


class Turn(NamedTuple):
    recent: tuple[Transition, ...]  # the episode's latest transitions
    t: int  # how many came before the last of them
    before: float  # the return, without the last reward and with it
    G: float


def add_reward(v: float, r: float, t: int, gamma: float) -> float:
    """The return v, with one more reward r that came after t others."""
    return v + gamma**t * r


def agent_loop(env: Environment, agent: Agent, gamma: float) -> Iterator[Turn]:
    for s in env.starts():
        recent: tuple[Transition, ...] = ()
        t, G, end = 0, 0.0, None
        while end is None:
            a = agent(s)
            if a is None:
                return
            r, s_next, end = env.step(s, a)
            move = Transition(s, a, r, s_next, end)
            recent = (*recent, move)[-REMEMBERED:]
            before, G = G, add_reward(G, r, t, gamma)
            yield Turn(recent, t, before, G)
            t, s = t + 1, s_next

"""The record of one step of SARSA or Q-learning."""

from typing import NamedTuple

from algorithms.arrays import Matrix
from algorithms.problems.experience import Ending
from algorithms.reinforcement.tables import Row, Table

NO_ACTION = -1


class Update(NamedTuple):
    k: int  # the episode's number
    s: int
    a: int
    r: float
    s_next: int
    end: Ending | None
    q_next: Row  # Q(s′,·) before the update; empty if s′ is terminal
    old: float
    step: float  # the step size used
    Q: Table | Matrix
    a_next: int  # the action taken next, or NO_ACTION
    ahead: float  # the action value in the target
    e: Matrix | None = None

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
    a_next: int = NO_ACTION
    e: Matrix | None = None

    @property
    def ahead(self) -> float:
        """The action value in the target."""
        return max(self.q_next, default=0.0) if self.a_next == NO_ACTION else self.q_next[self.a_next]

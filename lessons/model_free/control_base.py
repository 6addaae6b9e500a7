"""What the labs that learn a policy have in common."""

from typing import Protocol, TypeVar

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.experience import Ending
from algorithms.reinforcement.tables import Table
from lessons.kit import Lab, Moment, Result, Setup, Tracked
from lessons.model_free.control import Control
from lessons.model_free.recorded import REPLAYED, Needs
from lessons.model_free.settings import GAMMA, LIMIT


class ControlStep(Protocol):
    @property
    def Q(self) -> Table | Matrix: ...

    @property
    def end(self) -> Ending | None: ...


S = TypeVar("S", bound=ControlStep)


class ControlLab(Lab[S]):
    file = "episodes"
    limit = LIMIT
    milestone = ("episode", "return")

    def __init__(self, setup: Setup, needs: Needs = "transitions") -> None:
        self.task = task = Control(setup, needs)
        self.gamma, self.subject = task.setting(GAMMA), task.name
        self.adjusted = {**task.defaults, "episodes": task.length}
        self.spoken = {"s": task.place, "s_next": task.place, "a": task.action, "a_next": task.action}
        if task.record:
            self.notes, self.unused = [*task.record.notes, *task.action_notes()], REPLAYED
        if task.world:
            self.adjusted = {**self.adjusted, **task.world.adjusted}
            self.unused, self.editable = {"actions": "it is for a file of episodes"}, task.world.editable

    def track(self, step: S | None) -> Tracked:
        return {"return": step.end.total} if step and step.end else {}

    def table(self, moment: Moment[S]) -> Matrix:
        return np.asarray(moment.now.Q if moment.now else self.task.Q)

    def recent_reward(self, moment: Moment[S]) -> float | None:
        """The mean reward of the last 100 episodes, once one has ended."""
        totals = moment.values("return")
        return float(totals[-100:].mean()) if len(totals) else None

    def result(self, end: Moment[S]) -> Result:
        Q, totals = self.table(end), end.values("return")
        learnt = {**self.task.result(Q), "episodes": len(totals)}
        if len(totals):
            learnt["mean_of_last_100"] = self.recent_reward(end)
        if path := self.task.greedy_path(Q):
            learnt["greedy_steps"] = len(path)
        return learnt

    def shortfall(self, end: Moment[S]) -> str:
        return self.task.record.shortfall if self.task.record else ""

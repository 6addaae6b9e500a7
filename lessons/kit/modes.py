"""A lab whose settings choose between runs with different kinds of step."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from numpy.random import Generator

from lessons.kit.charts import Chart
from lessons.kit.lab import Lab, Questions, Rival, Tracked, Working
from lessons.kit.moment import Moment
from lessons.kit.presets import Result
from lessons.kit.setup import Setup


class LabWithModes(Lab[Any]):
    """Each mode is written as a lab of its own. A subclass picks one, and it answers for everything."""

    def __init__(self, setup: Setup) -> None:
        self.mode = mode = self.choose_mode(setup)
        self.rules, self.loops, self.formulas = mode.rules, mode.loops, mode.formulas
        self.limit, self.milestone, self.batched = mode.limit, mode.milestone, mode.batched
        self.subject, self.notes = mode.subject, mode.notes
        self.adjusted, self.unused = mode.adjusted, mode.unused
        self.colours, self.spoken, self.editable = mode.colours, mode.spoken, mode.editable

    @abstractmethod
    def choose_mode(self, setup: Setup) -> Lab[Any]: ...

    def steps(self, rng: Generator) -> Iterable[Any]:
        return self.mode.steps(rng)

    def picture(self, moment: Moment[Any]) -> Sequence[Chart]:
        return self.mode.picture(moment)

    def opening(self) -> str:
        return self.mode.opening()

    def narration(self, moment: Moment[Any]) -> str:
        return self.mode.narration(moment)

    def working(self, moment: Moment[Any]) -> Working:
        return self.mode.working(moment)

    def question(self, moment: Moment[Any]) -> Questions:
        return self.mode.question(moment)

    def track(self, step: Any) -> Tracked:
        return self.mode.track(step)

    def changes(self, step: Any) -> bool:
        return self.mode.changes(step)

    def joint_picture(self, moment: Moment[Any], rival: Rival) -> Chart | None:
        return self.mode.joint_picture(moment, rival)

    def difference(self, moment: Moment[Any], rival: Rival) -> str:
        return self.mode.difference(moment, rival)

    def diverged(self, step: Any) -> bool:
        return self.mode.diverged(step)

    def result(self, end: Moment[Any]) -> Result:
        return self.mode.result(end)

    def shortfall(self, end: Moment[Any]) -> str:
        return self.mode.shortfall(end)

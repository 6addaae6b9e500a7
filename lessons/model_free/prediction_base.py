"""What the labs that evaluate a policy have in common."""

from typing import Protocol, TypeVar

from algorithms.arrays import Vector
from algorithms.problems.experience import Ending
from algorithms.reinforcement.tables import Row
from lessons.kit import Lab, Moment, Result, Tracked
from lessons.model_free.prediction import Evaluation
from lessons.model_free.recorded import REPLAYED
from lessons.model_free.settings import LIMIT


class PredictionStep(Protocol):
    @property
    def V(self) -> Row | Vector: ...

    @property
    def end(self) -> Ending | None: ...


S = TypeVar("S")
P = TypeVar("P", bound=PredictionStep)


class EvaluationLab(Lab[S]):
    """A lab on one policy's experience."""

    limit = LIMIT

    def __init__(self, task: Evaluation) -> None:
        self.task, self.subject, self.adjusted = task, task.name, {"episodes": task.length}
        if task.record:
            self.notes, self.unused = task.record.notes, REPLAYED

    def shortfall(self, end: Moment[S]) -> str:
        return self.task.record.shortfall if self.task.record else ""


class PredictionLab(EvaluationLab[P]):
    """One learner, whose error is measured after each episode."""

    milestone = ("episode", "length")

    def __init__(self, task: Evaluation) -> None:
        super().__init__(task)
        self.spoken = {"s": task.place, "s_next": task.place}

    def estimates(self, moment: Moment[P]) -> Row | Vector:
        return moment.now.V if moment.now else self.task.V

    def track(self, step: P | None) -> Tracked:
        tracked: dict[str, float] = {"length": step.end.length} if step and step.end else {}
        if self.task.truth is not None and (step is None or step.end):
            tracked["error"] = self.task.error(step.V if step else self.task.V)
        return tracked

    def result(self, end: Moment[P]) -> Result:
        errors = {} if self.task.truth is None else {"error": end.values("error")[-1]}
        return {**self.task.result(self.estimates(end)), "episodes": len(end.values("length")), **errors}

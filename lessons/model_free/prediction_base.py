"""What the labs that evaluate a policy have in common."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Protocol, TypeVar

from algorithms.arrays import Vector
from algorithms.problems.experience import Ending
from algorithms.reinforcement.tables import Row
from lessons.kit import (
    RUNS,
    Chart,
    Lab,
    LabWithModes,
    Moment,
    Plot,
    Result,
    Rival,
    Setup,
    Tracked,
    count,
    num,
)
from lessons.model_free.prediction import LARGE_STEPS, Evaluation, short_walk_defaults
from lessons.model_free.prediction_charts import error_charts
from lessons.model_free.recorded import REPLAYED
from lessons.model_free.settings import GAMMA, LIMIT
from lessons.model_free.walk_picture import WalkPicture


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

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task)
        self.spoken = {"s": task.place, "s_next": task.place}
        self.gamma = setup[GAMMA]
        self.walk = WalkPicture(task) if task.is_walk else None
        self.many_runs = self.walk is not None and setup[RUNS] > 1

    @abstractmethod
    def on_the_walk(self, walk: WalkPicture, moment: Moment[P]) -> Chart:
        """The picture of a step on a random walk."""

    @abstractmethod
    def elsewhere(self, moment: Moment[P]) -> list[Chart]:
        """The charts of any step on another problem."""

    def picture(self, moment: Moment[P]) -> list[Chart]:
        walk, V = self.walk, self.estimates(moment)
        if walk is None:
            return self.elsewhere(moment)
        if moment.now is None:
            values: Chart = walk.start(V, self.gamma)
        elif self.concluded(moment):
            values = walk.against_truth(self.verdict(moment), V)
        else:
            values = self.on_the_walk(walk, moment)
        gauge = moment.gauge("error", "error by episode", "episode", optional=True)
        return [values, *error_charts(self.task, moment, V), gauge]

    def concluded(self, moment: Moment[P]) -> bool:
        """Whether the picture is the end of a run on a walk, with the true values."""
        return self.walk is not None and moment.stopped == "finished" and self.task.length > 1

    def verdict(self, moment: Moment[P]) -> str:
        first, last = self.task.error(self.task.V), self.task.error(self.estimates(moment))
        place = "Near the truth" if last < 0.15 else "Still far off"
        episodes = count(self.task.length, "episode")
        return f"{place} after {episodes}: RMS error {first:.2f} at the start, {last:.2f} now"

    def other_learner(self, rival: Rival) -> "PredictionLab[Any] | None":
        other = rival.lab.mode if isinstance(rival.lab, LabWithModes) else rival.lab
        return other if isinstance(other, PredictionLab) and other.task.name == self.task.name else None

    def joint_picture(self, moment: Moment[P], rival: Rival) -> Chart | None:
        """Both sets of values or, where steps differ in kind or runs are averaged, both errors."""
        other = self.other_learner(rival)
        if self.walk is None or other is None:
            return None
        if type(other) is type(self) and not self.many_runs:
            return self.walk.both(self.estimates(moment), other.estimates(rival.moment), rival.names)
        mine = error_charts(self.task, moment, self.task.V)[0]
        theirs = error_charts(other.task, rival.moment, other.task.V)[0]
        assert isinstance(mine, Plot) and isinstance(theirs, Plot)
        curves = [
            moment.curve("error", rival.names[0], 1),
            replace(rival.moment.curve("error", rival.names[1], "rival"), dotted=True),
        ]
        x = max(mine.x, theirs.x, key=lambda axis: axis.high)
        y = max(mine.y, theirs.y, key=lambda axis: axis.high)
        return Plot("Distance from the true values", x, y, curves)

    def difference(self, moment: Moment[P], rival: Rival) -> str:
        other = self.other_learner(rival)
        if self.walk is None or other is None or moment.n == 0:
            return ""
        return " ".join(
            f"With {name}, the values have diverged."
            if each.stopped == "diverged"
            else f"With {name}, the RMS error is {num(each.values('error')[-1], 2)} "
            f"after {count(len(each.values('error')) - 1, 'episode')}."
            for name, each in zip(rival.names, (moment, rival.moment))
        )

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


class PredictionModes(LabWithModes):
    """A prediction lab with modes, whose defaults on the short walk are its own."""

    on_short_walk: ClassVar[Mapping[str, float]] = LARGE_STEPS

    def __init__(self, setup: Setup) -> None:
        defaults = short_walk_defaults(setup, self.on_short_walk)
        super().__init__(setup.with_defaults(defaults))
        self.adjusted = {**defaults, **self.adjusted}

"""Labs that are not classes yet. This file goes with the last of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar, cast

from numpy.random import Generator
from numpy.typing import ArrayLike

from lessons.kit.asking import Pick, Predict
from lessons.kit.charts import Chart
from lessons.kit.editing import Editable
from lessons.kit.lab import FileKind, Lab, Moves, Questions, Tracked
from lessons.kit.moment import Moment
from lessons.kit.params import Param
from lessons.kit.presets import Preset, Result
from lessons.kit.setup import Setup
from lessons.kit.working import Calc

S = TypeVar("S")


@dataclass(frozen=True, eq=False)
class View:
    """What a step shows. The first chart is the main one, and is always in view."""

    charts: Sequence[Chart]
    working: Sequence[Calc | str]  # a string is a formula in LaTeX with no numbers
    narration: str  # literal text: a sentence or two on what just happened
    predict: Predict | Pick | None = None  # about this step; it is asked while the one before is shown


@dataclass(frozen=True, eq=False)
class Run(Generic[S]):
    """An algorithm set up on a problem. `steps` is called again to replay, so it must hold no state."""

    first: S  # stands for step 0
    steps: Callable[[Generator], Iterable[S]]
    limit: int
    show: Callable[[Moment[S]], View]
    result: Callable[[Moment[S]], Result]
    # Called on `first` and on every step. A name that is left out adds no point: report a return only
    # when its episode ends, and its curve is by episode.
    track: Callable[[S], Mapping[str, ArrayLike]] = lambda step: {}
    diverged: Callable[[S], bool] = lambda step: False  # such a step is dropped, and the run stops
    subject: str = ""  # the name of the problem, for the header
    notes: Sequence[str] = ()  # what was done with the learner's file
    # Given the last step, a sentence on why the result means little, or "". Such a run ends "incomplete".
    shortfall: Callable[[Moment[S]], str] = lambda end: ""
    adjusted: Mapping[str, Any] = field(default_factory=dict)  # defaults that this problem replaced
    unused: Mapping[str, str] = field(default_factory=dict)  # settings that cannot matter here, each with why
    milestone: tuple[str, str] | None = None  # a noun ('episode'), and a value tracked only when one ends
    editable: Editable | None = None
    source: Sequence[Callable[..., object]] = ()  # the functions to show, if not the lab's usual ones
    batched: bool = False  # the steps already hold every run, and tracked values have a run axis


def old_lab(
    id: str,
    title: str,
    params: Sequence[Param[Any]],
    start: Callable[[Setup], Run[Any]],
    source: Sequence[Callable[..., object]],
    presets: Sequence[Preset],
    file: FileKind | None = None,
    rivals: Sequence[str] = (),
    moves: Moves | None = None,
    also_tables: bool = False,
) -> type[Lab[Any]]:
    class Old(Lab[Any]):
        def __init__(self, setup: Setup) -> None:
            self.run = start(setup)
            self.rules = self.run.source or source
            for name in "limit subject notes adjusted unused milestone editable batched".split():  # noqa: SIM905
                setattr(self, name, getattr(self.run, name))

        def _old(self, moment: Moment[Any]) -> Moment[Any]:
            first = self.run.first
            return replace(
                moment,
                now=first if moment.now is None else moment.now,
                before=first if moment.before is None else moment.before,
            )

        def steps(self, rng: Generator) -> Iterable[Any]:
            return self.run.steps(rng)

        def picture(self, moment: Moment[Any]) -> Sequence[Chart]:
            self.view = self.run.show(self._old(moment))
            self.formulas = cast(Any, self.view.working)
            return self.view.charts

        def opening(self) -> str:
            return self.view.narration

        def narration(self, moment: Moment[Any]) -> str:
            return self.view.narration

        def question(self, moment: Moment[Any]) -> Questions:
            asked = self.run.show(self._old(moment)).predict
            return [asked] if asked else []

        def result(self, end: Moment[Any]) -> Result:
            return self.run.result(self._old(end))

        def track(self, step: Any) -> Tracked:
            return self.run.track(self.run.first if step is None else step)

        def diverged(self, step: Any) -> bool:
            return self.run.diverged(step)

        def shortfall(self, end: Moment[Any]) -> str:
            return self.run.shortfall(self._old(end))

    Old.id, Old.title, Old.params, Old.rules, Old.presets = id, title, params, source, presets
    Old.file, Old.rivals, Old.moves, Old.also_tables = file, rivals, moves, also_tables
    return Old

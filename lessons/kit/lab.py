"""A lab: an algorithm, the problem it runs on, and what each step shows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal, Protocol, TypeVar, cast

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.arrays import Array
from lessons.kit.charts import Chart, Colour, Curve
from lessons.kit.editing import Editable
from lessons.kit.params import Param
from lessons.kit.usage import Usage
from lessons.kit.working import Calc, Pick, Predict

S = TypeVar("S")
T = TypeVar("T")
Stopped = Literal["finished", "limit", "diverged"]
Ending = Stopped | Literal["incomplete"]
FileKind = Literal["table", "corpus", "mdp", "episodes", "pulls"]
Result = Mapping[str, Any]


@dataclass(frozen=True)
class Setup:
    """Everything that the learner chose. `setup[ALPHA]` is the value of that parameter."""

    values: Mapping[str, Any]
    seed: int = 0
    data: Path | None = None
    target: str | None = None
    features: tuple[str, ...] | None = None
    given: frozenset[str] = frozenset()  # the names that the learner set; the others are at their defaults
    without: tuple[str, ...] = ()
    positive: str | None = None
    report: Callable[[Usage], None] = lambda usage: (
        None
    )  # takes what was used of the file; the last call counts

    def __getitem__(self, param: Param[T]) -> T:
        return cast(T, self.values[param.name])

    def rng(self, stream: int = 0) -> Generator:
        """Randomness for making the problem, apart from the randomness that its runs are given."""
        return np.random.default_rng([self.seed, 1, stream])


class History(Protocol):
    def series(self, name: str, upto: int) -> tuple[Array, Array, Array | None]:
        """A tracked value up to a step: its count, its mean over runs and, for many runs, its spread."""


@dataclass(frozen=True, eq=False)
class Moment(Generic[S]):
    """A run after `n` steps. At step 0, `now` and `before` are both the run's `first`."""

    n: int
    now: S
    before: S
    stopped: Stopped | None  # set on the last step only
    history: History

    def values(self, name: str) -> Array:
        """Every value tracked under this name so far."""
        return self.history.series(name, self.n)[1]

    def curve(self, name: str, label: str = "", colour: Colour = 0, against: str = "") -> Curve:
        """A tracked value against its count (the step, if every step reports it) or another tracked value."""
        x, y, spread = self.history.series(name, self.n)
        low, high = (None, None) if spread is None else (y - spread, y + spread)
        return Curve(self.values(against) if against else x, y, label, colour, low=low, high=high, trace=name)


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


@dataclass(frozen=True, eq=False)
class Outcome:
    """The end of a run, against which a preset's claim is checked."""

    end: Moment[Any]
    result: Result
    rival: "Outcome | None" = None

    @property
    def other(self) -> "Outcome":
        """The end of the run that this one was compared with."""
        if self.rival is None:
            raise ValueError("this preset compares nothing")
        return self.rival


@dataclass(frozen=True)
class Versus:
    """A second run on the same problem and seed, with other settings or another lab's algorithm."""

    settings: Mapping[str, object] = field(default_factory=dict)
    lab: str = ""


@dataclass(frozen=True, eq=False)
class Preset:
    title: str  # at most 20 characters
    text: str  # literal: what to watch for
    settings: Mapping[str, object]
    claim: Callable[[Outcome], object]  # true when the run does what the text says
    versus: Versus | None = None
    seed: int = 0


@dataclass(frozen=True)
class Moves:
    """Keys with which the learner acts. Each is appended to a text setting, and the run follows it."""

    param: str
    keys: str
    help: str


@dataclass(frozen=True, eq=False)
class Lab:
    id: str
    title: str
    params: Sequence[Param[Any]]
    start: Callable[[Setup], Run[Any]]  # may raise InputError or Unsolvable
    source: Sequence[Callable[..., object]]  # the functions to show, the generator first
    presets: Sequence[Preset]
    file: FileKind | None = None
    rivals: Sequence[str] = ()  # labs that take the same problems, to compare with
    moves: Moves | None = None
    also_tables: bool = False  # it takes a table as well as its own kind of file

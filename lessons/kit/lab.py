"""A lab: an algorithm, the problem it runs on, and what each step shows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from numpy.random import Generator
from numpy.typing import ArrayLike

from lessons.kit.asking import Pick, Predict
from lessons.kit.charts import Chart
from lessons.kit.editing import Editable
from lessons.kit.knob import Knob
from lessons.kit.marks import Colour
from lessons.kit.moment import Moment
from lessons.kit.params import Param
from lessons.kit.presets import Preset, Result
from lessons.kit.setup import Setup
from lessons.kit.working import Calc

S = TypeVar("S")
FileKind = Literal["table", "corpus", "mdp", "episodes", "pulls"]
Working = Sequence[Calc | str]  # a string is a formula in LaTeX with no numbers
Questions = Sequence[Pick | Predict]
Tracked = Mapping[str, ArrayLike]


@dataclass(frozen=True)
class Moves:
    """Keys with which the learner acts. Each is appended to a text setting, and the run follows it."""

    param: str
    keys: str
    help: str


@dataclass(frozen=True, eq=False)
class Rival:
    """The second run of a comparison, at the same step."""

    lab: "Lab[Any]"
    moment: Moment[Any]
    names: tuple[str, str]  # what tells the first run and the second apart, such as 'α = 0.1'


class Lab(ABC, Generic[S]):
    """The class describes a lab, and an instance is that lab set up on one problem. S is the type of a step.

    What a method gives depends only on the problem and its argument, since steps are replayed and revisited.
    """

    id: ClassVar[str]  # from the name of its file: `k_means_lab.py` holds the lab `k-means`
    title: ClassVar[str]
    params: ClassVar[Sequence[Param[Any]]]
    knob: ClassVar[Knob | None] = None
    presets: ClassVar[Sequence[Preset]] = ()
    file: ClassVar[FileKind | None] = None
    also_tables: ClassVar[bool] = False  # it takes a table as well as its own kind of file
    rivals: ClassVar[Sequence[str]] = ()  # labs that take the same problems, to compare with
    moves: ClassVar[Moves | None] = None

    # These may be set in the class or, where they depend on the problem, in __init__.
    rules: Sequence[Callable[..., object]]  # the updates that the lesson teaches, from `algorithms`
    loops: Sequence[Callable[..., object]] = ()  # the generators that call them
    limit: int  # the most steps
    formulas: Working = ()  # the working of step 0
    colours: Mapping[str, Colour] = {}  # terms of the formulas and the narration, as shown, that name a mark
    spoken: Mapping[str, Callable[[Any], str]] = {}  # how the source view writes a variable: arm 0 as 'arm 1'
    subject: str = ""  # the name of the problem, for the header
    notes: Sequence[str] = ()  # what was done with the learner's file
    adjusted: Mapping[str, Any] = {}  # defaults that this problem replaced
    unused: Mapping[str, str] = {}  # settings that cannot matter here, each with the reason
    milestone: tuple[str, str] | None = None  # a noun ('episode'), and a value tracked only when one ends
    idle: str = "that changed nothing"  # said of the steps that → passes over
    editable: Editable | None = None
    batched: bool = False  # the steps already hold every run, and tracked values have a run axis

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.id = cls.__module__.rpartition(".")[2].removesuffix("_lab").replace("_", "-")

    @abstractmethod
    def __init__(self, setup: Setup) -> None:
        """Builds the problem. It may raise InputError or Unsolvable."""

    @abstractmethod
    def steps(self, rng: Generator) -> Iterable[S]:
        """Starts the algorithm afresh."""

    @abstractmethod
    def picture(self, moment: Moment[S]) -> Sequence[Chart]:
        """The charts of any step, step 0 included.

        The first is the picture. Gauges, Shares and Notes stand beside it, and `tab` brings in the others.
        """

    @abstractmethod
    def opening(self) -> str:
        """The narration of step 0: the problem, and what to watch for."""

    @abstractmethod
    def narration(self, moment: Moment[S]) -> str:
        """A sentence or two of literal text on the step just taken."""

    def working(self, moment: Moment[S]) -> Working:
        """The formula of the step just taken, in its numbers."""
        return self.formulas

    def question(self, moment: Moment[S]) -> Questions:
        """What to ask about the step just taken, in order. It is asked while the step before is on show."""
        return ()

    @abstractmethod
    def result(self, end: Moment[S]) -> Result:
        """What `mltutor run` prints, in the units of the learner's file. A run may end at step 0."""

    def track(self, step: S | None) -> Tracked:
        """Numbers to keep for every step; None is step 0.

        A name that is left out adds no point: report a return only when its episode ends, and its curve is
        by episode.
        """
        return {}

    def changes(self, step: S) -> bool:
        """Whether the step changes anything. → passes over those that do not."""
        return True

    def joint_picture(self, moment: Moment[S], rival: Rival) -> Chart | None:
        """Both runs of a comparison in one chart. Without it they are overlaid, or else set side by side."""
        return None

    def difference(self, moment: Moment[S], rival: Rival) -> str:
        """The narration of a comparison, step 0 included. Without it, the gauges of both runs are read out."""
        return ""

    def diverged(self, step: S) -> bool:
        """Such a step is dropped, and the run stops."""
        return False

    def shortfall(self, end: Moment[S]) -> str:
        """A sentence on why the result means little, if it does. Such a run ends as 'incomplete'."""
        return ""

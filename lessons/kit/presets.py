"""Things to try in a lab, each with a claim that `mltutor check` tests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lessons.kit.moment import Moment

Result = Mapping[str, Any]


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

"""Questions, written or generated, and the rule that says when a number is right. All text is Markdown."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

from lessons.band import Band

Values = tuple[float, ...]

# The most that rounding moves a number, in units of its last decimal. It is more than a half because a
# learner who carries one more decimal rounds twice: 0.4545 becomes 0.455, and then 0.46.
ROUNDING = 0.55


def flatten(value: Any) -> Values:
    """A number, a vector or a matrix (lists or arrays), as its entries row by row."""
    plain = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(plain, list | tuple):
        return tuple(entry for part in plain for entry in flatten(part))
    return (float(plain),)


@dataclass(frozen=True)
class Option:
    text: str
    right: bool = False
    why: str = ""  # what is wrong with it; every wrong option has one
    mistake: str = ""  # the name of the wrong method that leads here, if there is one


@dataclass(frozen=True)
class Choose:
    """One option is picked, and any right one passes; or, with `several`, exactly the right ones."""

    prompt: str
    options: Sequence[Option]
    several: bool = False
    shuffle: bool = True
    literal: bool = False  # the options are plain text or code, not Markdown


@dataclass(frozen=True)
class Order:
    prompt: str
    steps: Sequence[str]  # in the right order
    shown: Sequence[int] = ()  # the order in which they are offered; the quiz fills it in


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str  # follows "You", and is the same wherever the slip occurs: "added the gradient"
    value: Any  # what this wrong method gives
    why: str


@dataclass(frozen=True, eq=False)
class Compute:
    """A number, a vector or a matrix. The precision is added to the prompt; do not write it there."""

    prompt: str
    answer: Any
    decimals: int | None = 2  # None for a whole number, which must be exact
    mistakes: Sequence[Mistake] = ()
    also: Sequence[Any] = ()  # other values that pass, such as one worked by another convention
    either_sign: bool = False  # an eigenvector
    leeway: Sequence[float] = ()  # how far rounded working can move each entry; `carried` fills it in

    @property
    def values(self) -> Values:
        return flatten(self.answer)

    @property
    def places(self) -> int:
        """The decimals asked for: more than `decimals` when the answer would otherwise round to zero."""
        if self.decimals is None:
            return 0
        largest = max(map(abs, self.values))
        return 1 - math.floor(math.log10(largest)) if 1e-12 < largest < 10**-self.decimals else self.decimals

    def near(self, typed: Values, value: Any, leeway: Sequence[float] = ()) -> bool:
        """Whether the typed numbers are this value, to the precision asked for."""
        wanted = flatten(value)
        slack = 0 if self.decimals is None else ROUNDING * 10**-self.places

        def close(given: float, true: float, extra: float) -> bool:
            if abs(given - true) <= extra + slack * (1 + 1e-6) + 1e-13 * max(abs(true), 1):
                return True
            return slack > 0 and round(given, self.places) == round(true, self.places)

        signs = (1, -1) if self.either_sign else (1,)
        return len(typed) == len(wanted) and any(
            all(map(close, (sign * given for given in typed), wanted, leeway or repeat(0.0)))
            for sign in signs
        )

    def accepts(self, typed: Values) -> bool:
        return self.near(typed, self.answer, self.leeway) or any(
            self.near(typed, value) for value in self.also
        )


@dataclass(frozen=True, eq=False)
class Satisfy:
    """Any numbers with a property, such as a point on the boundary. The prompt states the tolerance."""

    prompt: str
    example: Sequence[float]
    holds: Band


Part = Choose | Order | Compute | Satisfy


@dataclass(frozen=True)
class LabLink:
    """Opens a lab on a question's own numbers. `csv` is the text of a file to run it on."""

    lab: str
    settings: Mapping[str, object] = field(default_factory=dict)
    csv: str = ""


@dataclass(frozen=True, eq=False)
class Question:
    prompt: str
    parts: Sequence[Part]
    explanation: str  # for a drill, the full worked solution
    hint: str = ""
    lab: LabLink | None = None
    id: str = ""  # these three are filled in by the loader
    kind: str = "drill"
    lesson: str = ""

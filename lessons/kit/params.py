"""The settings of a lab. Each is read from text, so the app, the command line and presets agree."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import Generic, Literal, TypeVar

from lessons.errors import InputError, unknown

T = TypeVar("T")
# What a setting is to the screens: the choice of a built-in problem; a problem drawn by hand, which takes its
# place; something that makes sense only for one problem; or the number of runs to average.
Role = Literal["", "problem", "drawn", "particular", "runs"]


@dataclass(frozen=True)
class Param(Generic[T]):
    name: str
    default: T
    help: str
    _: KW_ONLY
    when: Mapping[str, str] = field(default_factory=dict)  # other settings under which this one matters
    with_file: str | None = None  # the default when the learner gives a file, if it differs
    role: Role = ""

    def parse(self, text: str) -> T:
        raise NotImplementedError

    def write(self, value: T) -> str:
        return str(value)

    def allowed(self) -> str:
        """The values that the setting takes, in a few words."""
        raise NotImplementedError

    def nudge(self, value: T, direction: int) -> T:
        """The next value up or down, for the arrow keys."""
        return value

    def refuse(self, text: str) -> InputError:
        return InputError(f"{self.name} must be {self.allowed()}, not '{text[:40]}'.")


def _real(text: str) -> float:
    """A decimal or a fraction; NaN, which is in no range, for anything else."""
    text = text.strip().replace("−", "-")
    try:
        return float(Fraction(text)) if "/" in text else float(text)
    except (ValueError, ZeroDivisionError, OverflowError):
        return math.nan


@dataclass(frozen=True)
class Number(Param[float]):
    low: float
    high: float

    def parse(self, text: str) -> float:
        value = _real(re.sub(r"^(\s*[-−]?0),", r"\1.", text))
        if not self.low <= value <= self.high:
            raise self.refuse(text)
        return value

    def write(self, value: float) -> str:
        return f"{value:.12g}"

    def allowed(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def nudge(self, value: float, direction: int) -> float:
        if self.low < 0:
            stride = 10 ** math.floor(math.log10((self.high - self.low) / 10))
            return min(max(round(value + direction * stride, 10), self.low), self.high)
        ladder = [float(f"{digit}e{power}") for power in range(-6, 7) for digit in (1, 2, 3, 5)]
        return _along([*ladder, 0.7, 0.8, 0.9, 0.95, 0.99, 1.5], value, direction, self.low, self.high)


@dataclass(frozen=True)
class Integer(Param[int]):
    low: int
    high: int

    def parse(self, text: str) -> int:
        value = _real(text)
        if not self.low <= value <= self.high or value != int(value):
            raise self.refuse(text)
        return int(value)

    def allowed(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def nudge(self, value: int, direction: int) -> int:
        if self.high - self.low <= 60:
            return min(max(value + direction, self.low), self.high)
        ladder = [digit * 10**power for power in range(8) for digit in (1, 2, 3, 5)]
        return int(_along([*ladder], value, direction, self.low, self.high))


def _along(ladder: list[float], value: float, direction: int, low: float, high: float) -> float:
    if direction > 0:
        return min([high, *(rung for rung in ladder if rung > value)])
    return max([low, *(rung for rung in ladder if rung < value)])


@dataclass(frozen=True)
class Choice(Param[str]):
    options: tuple[str, ...]

    def parse(self, text: str) -> str:
        for option in self.options:
            if option.lower() == text.strip().lower():
                return option
        raise unknown(self.name, text[:40], self.options)

    def allowed(self) -> str:
        return " | ".join(self.options)

    def nudge(self, value: str, direction: int) -> str:
        return self.options[(self.options.index(value) + direction) % len(self.options)]


@dataclass(frozen=True)
class Numbers(Param[tuple[float, ...]]):
    """A vector, written 1,0,-2. When it is empty the lab uses its own."""

    example: str
    low: float = -1e6
    high: float = 1e6
    most: int = 1000

    def parse(self, text: str) -> tuple[float, ...]:
        values = tuple(_real(word) for word in re.findall(r"[^\s,;()\[\]]+", text))
        if len(values) > self.most or not all(self.low <= value <= self.high for value in values):
            raise self.refuse(text)
        return values

    def write(self, value: tuple[float, ...]) -> str:
        return ",".join(f"{entry:.12g}" for entry in value)

    def allowed(self) -> str:
        return f"up to {self.most} numbers from {self.low:g} to {self.high:g}, such as {self.example}"


@dataclass(frozen=True)
class Text(Param[str]):
    """Free text, or a problem written as text. `validate` raises InputError to refuse it."""

    example: str
    validate: Callable[[str], object] = str
    longest: int = 50_000

    def parse(self, text: str) -> str:
        if len(text) > self.longest:
            raise InputError(f"{self.name} may hold at most {self.longest:,} characters.")
        if text.strip():
            self.validate(text.strip())
        return text.strip()

    def allowed(self) -> str:
        return f"text, such as {self.example}"


RUNS = Integer(
    "runs", 1, "Independent runs; curves show their mean ± one standard deviation", 1, 200, role="runs"
)

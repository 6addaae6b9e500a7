"""One instant of a run, with the values tracked up to it."""

from dataclasses import dataclass
from typing import Generic, Literal, Protocol, TypeVar

import numpy as np

from algorithms.arrays import Array
from lessons.kit.charts import Gauge
from lessons.kit.marks import Colour, Curve

S = TypeVar("S")
Stopped = Literal["finished", "limit", "diverged"]
Ending = Stopped | Literal["incomplete"]


class History(Protocol):
    def series(self, name: str, upto: int) -> tuple[Array, Array, Array | None]:
        """A tracked value up to a step: its count, its mean over runs and, for many runs, its spread."""


@dataclass(frozen=True, eq=False)
class Moment(Generic[S]):
    """A run after `n` steps. `now` is None at step 0, and `before` is None at steps 0 and 1."""

    n: int
    now: S | None
    before: S | None
    stopped: Stopped | None  # set on the last step only
    history: History

    @property
    def step(self) -> S:
        """The step just taken, for the methods of a lab that are never called at step 0."""
        if self.now is None:
            raise ValueError("no step has been taken yet")
        return self.now

    def values(self, name: str) -> Array:
        """Every value tracked under this name so far."""
        return self.history.series(name, self.n)[1]

    def curve(self, name: str, label: str = "", colour: Colour = 0, against: str = "") -> Curve:
        """A tracked value against its count (the step, if every step reports it) or another tracked value."""
        x, y, spread = self.history.series(name, self.n)
        low, high = (None, None) if spread is None else (y - spread, y + spread)
        return Curve(self.values(against) if against else x, y, label, colour, low=low, high=high, trace=name)

    def gauge(
        self, name: str, title: str = "", counts: str = "step", log: bool = False, optional: bool = False
    ) -> Gauge:
        """A tracked value beside the picture: the last two readings, and all of them as a sparkline."""
        curve = self.curve(name)
        before, value = [None, None, *np.ravel(curve.y)[-2:].tolist()][-2:]
        return Gauge(title or name, value, before, [curve], counts, log, optional)

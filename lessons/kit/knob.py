"""The setting that ↑ and ↓ turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lessons.kit.params import Choice, Param


@dataclass(frozen=True)
class Knob:
    param: Param[Any]
    symbol: str = ""  # as the lesson writes it, such as 'α'; by default the setting's name
    values: Sequence[Any] = ()  # where it stops, in rising order; by default where the settings screen does

    def stops(self) -> list[Any]:
        if self.values or isinstance(self.param, Choice):
            return list(self.values or getattr(self.param, "options", ()))
        stops = [self.param.default]
        while (lower := self.param.nudge(stops[0], -1)) != stops[0]:
            stops.insert(0, lower)
        while (higher := self.param.nudge(stops[-1], 1)) != stops[-1]:
            stops.append(higher)
        return stops

    def turned(self, value: Any, direction: int) -> Any:
        """The next stop up or down, or the same value at the end of the scale."""
        stops = self.stops()
        if isinstance(value, str):
            return stops[min(max(stops.index(value) + direction, 0), len(stops) - 1)]
        beyond = [stop for stop in stops if (stop > value if direction > 0 else stop < value)]
        return beyond[0 if direction > 0 else -1] if beyond else value

    def position(self, value: Any) -> float:
        """From 0 at the lowest stop to 1 at the highest."""
        stops = self.stops()
        below = stops.index(value) if isinstance(value, str) else sum(stop < value for stop in stops)
        return min(below / max(len(stops) - 1, 1), 1)

"""Finds which source lines a step ran, and the values that it left behind."""

import inspect
import math
import sys
from collections.abc import Iterator
from time import perf_counter
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from algorithms.errors import Unsolvable
from lessons.kit.working import num
from tutor.playback.timeline import Timeline, steps_of

LOOK_BACK = 16  # steps traced before the one asked for, so that going back seldom replays
RETURNED = "return"  # stands among the variables for what a function gave


class Trace(NamedTuple):
    lines: set[tuple[str, int]]  # (function, line number)
    values: dict[str, dict[str, str]]  # by function, then by variable
    arguments: dict[str, dict[str, str]]  # of each function's last call


def _describe(value: object) -> str | None:
    if (
        isinstance(value, tuple | list)
        and len(value) <= 12
        and all(isinstance(x, int | float) for x in value)
    ):
        return num(np.array(value, dtype=float))
    if isinstance(value, bool | np.bool_ | int | np.integer):
        return str(value).replace("-", "−")
    if isinstance(value, float | np.floating):
        return num(value)
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
        return None
    squeezed = value.squeeze()
    if squeezed.ndim > 1 or squeezed.size > 12:
        return "×".join(map(str, squeezed.shape)) + (" array" if squeezed.ndim > 1 else " values")
    return num(squeezed.astype(float))


class Tracer:
    """Follows a timeline on a replay of its own, so that ordinary stepping never pays for tracing."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, functions = timeline, [*timeline.run.rules, *timeline.run.loops]
        self._names = {inspect.unwrap(function).__code__: function.__qualname__ for function in functions}
        self._steps: Iterator[Any] = iter(())
        self._position = math.inf
        self._traces: dict[float, Trace] = {}

    def trace(self, n: int, deadline: float = math.inf) -> Trace | None:
        """What step n did, or None when out of time."""
        if n == 0:
            return Trace(set(), {}, {})
        if n not in self._traces and self._position >= n:
            self._steps, self._position = steps_of(self._timeline.run, self._timeline.seed), 0
            self._traces.clear()
        while n not in self._traces:
            self._position += 1
            if self._position > n - LOOK_BACK:
                self._traces[self._position] = self._traced_step()
                self._traces.pop(self._position - 256, None)
            else:
                self._step()
            if n not in self._traces and perf_counter() > deadline:
                return None
        return self._traces[n]

    def _step(self) -> None:
        try:
            with np.errstate(all="ignore"):
                next(self._steps, None)
        except Unsolvable:
            self._steps = iter(())

    def _traced_step(self) -> Trace:
        lines: set[tuple[str, int]] = set()
        variables: dict[str, dict[str, object]] = {}
        arguments: dict[str, dict[str, object]] = {}

        def watch(frame: FrameType, event: str, argument: object) -> Any:
            name = self._names.get(frame.f_code)
            if name and event == "line":
                lines.add((name, frame.f_lineno))
            elif name and event == "call":
                arguments[name] = dict(frame.f_locals)
            elif name and event == "return":
                variables[name] = {**frame.f_locals, RETURNED: argument}
            return watch if name else None

        previous = sys.gettrace()
        sys.settrace(watch)
        try:
            self._step()
        finally:
            sys.settrace(previous)
        return Trace(lines, self._written(variables), self._written(arguments))

    def _written(self, by_function: dict[str, dict[str, object]]) -> dict[str, dict[str, str]]:
        """The values in the lab's own words, where it has some."""
        spoken = self._timeline.run.spoken
        return {
            function: {
                name: text for name, value in local.items() if (text := spoken.get(name, _describe)(value))
            }
            for function, local in by_function.items()
        }

"""Finds which source lines a step ran, and the values that it left behind."""

import inspect
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from algorithms.errors import Unsolvable
from lessons.kit.working import num
from tutor.playback.timeline import Timeline, steps_of

LOOK_BACK = 16  # steps traced before the one asked for, so that going back seldom replays


class Trace(NamedTuple):
    lines: set[tuple[str, int]]  # (function, line number)
    values: dict[str, dict[str, str]]  # by function, then by variable


def _describe(value: object) -> str | None:
    if isinstance(value, bool | np.bool_ | int | np.integer):
        return str(value).replace("-", "−")
    if isinstance(value, float | np.floating):
        return num(value, 4)
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
        return None
    squeezed = value.squeeze()
    if squeezed.ndim > 1 or squeezed.size > 12:
        return "×".join(map(str, squeezed.shape)) + (" array" if squeezed.ndim > 1 else " values")
    return num(squeezed.astype(float))


class Tracer:
    """Follows a timeline on a replay of its own, so that ordinary stepping never pays for tracing."""

    def __init__(self, timeline: Timeline, functions: Sequence[Callable[..., object]]) -> None:
        self._timeline = timeline
        self._names = {inspect.unwrap(function).__code__: function.__qualname__ for function in functions}
        self._steps: Iterator[Any] = iter(())
        self._position = math.inf
        self._traces: dict[float, Trace] = {}

    def trace(self, n: int, deadline: float = math.inf) -> Trace | None:
        """What step n did, or None when out of time."""
        if n == 0:
            return Trace(set(), {})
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

        def watch(frame: FrameType, event: str, argument: object) -> Any:
            name = self._names.get(frame.f_code)
            if name and event == "line":
                lines.add((name, frame.f_lineno))
            elif name and event == "return":
                variables[name] = dict(frame.f_locals)
            return watch if name else None

        previous = sys.gettrace()
        sys.settrace(watch)
        try:
            self._step()
        finally:
            sys.settrace(previous)
        values = {
            function: {name: text for name, value in local.items() if (text := _describe(value))}
            for function, local in variables.items()
        }
        return Trace(lines, values)

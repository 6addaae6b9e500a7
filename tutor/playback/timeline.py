"""Moves to any step of a run, in bounded memory and in slices of time."""

import math
import sys
from collections import deque
from collections.abc import Iterator
from time import perf_counter
from typing import Any

import numpy as np

from algorithms.errors import Unsolvable
from lessons.kit.lab import Lab
from lessons.kit.moment import Ending, Moment, Stopped
from lessons.kit.usage import Usage
from tutor.playback.history import History

WINDOW_STEPS = 512
WINDOW_BYTES = 16_000_000


def steps_of(run: Lab[Any], seed: int, index: int = 0) -> Iterator[Any]:
    """One run's steps from the start. The same seed and index always give the same steps."""
    return iter(run.steps(np.random.default_rng([seed, 0, index])))


def _size(step: Any) -> int:
    if isinstance(step, np.ndarray):
        return step.nbytes
    return sum(map(_size, step[:32])) + 8 * len(step) if isinstance(step, tuple) else sys.getsizeof(step)


class Window:
    """The latest steps of one pass through a run."""

    def __init__(self) -> None:
        self.last = 0
        self._steps = deque[Any]([None], WINDOW_STEPS)  # step 0 is None

    def push(self, step: Any) -> None:
        self._steps.append(step)
        self.last += 1
        if self.last.bit_count() == 1:  # steps may grow, so they are weighed again at each power of two
            self._steps = deque(self._steps, min(max(WINDOW_BYTES // (_size(step) + 1), 4), WINDOW_STEPS))

    def holds(self, n: int) -> bool:
        """Whether step n and the one before it are both here."""
        return self.last - len(self._steps) < max(n - 1, 0) and n <= self.last

    def __getitem__(self, n: int) -> Any:
        return self._steps[n - self.last - 1]


class Timeline:
    """Generators cannot be copied, so a step that has left the window is replayed from the seed."""

    def __init__(self, run: Lab[Any], seed: int, runs: int = 1, usage: Usage | None = None) -> None:
        self.run, self.seed, self.usage = run, seed, usage
        self.stopped: Stopped | None = None
        self.trouble = ""  # the algorithm's own words, if it gave up
        count = 1 if run.batched else runs
        self.history = History(count)
        self.changed = bytearray([True])  # for each step, whether it changed anything
        self._front = Window()
        self._replay: tuple[Window, Iterator[Any]] | None = None
        self._ended: Stopped = "finished"
        self._first_run_ended_at = math.inf
        with np.errstate(all="ignore"):
            self._live = {index: steps_of(run, seed, index) for index in range(count)}
            for index in self._live:
                self.history.add(0, index, run.track(None))
        self.history.settle(0, self._live)

    @property
    def computed(self) -> int:
        return self._front.last

    def reach(self, n: int, deadline: float = math.inf) -> int | None:
        """Works towards step n. Gives n, or the last step if that comes first, or None when out of time."""
        with np.errstate(all="ignore"):
            # One step beyond, to know whether n is the last.
            while self.stopped is None and self._front.last <= n:
                self._advance()
                if self._front.last <= n and perf_counter() > deadline:
                    return None
            n = min(n, self._front.last)
            return n if self._front.holds(n) or self._replay_to(n, deadline) else None

    def moment(self, n: int) -> Moment[Any]:
        """The run after n steps, or at its end if that comes first."""
        n = self.reach(n) or 0
        window = self._front if self._front.holds(n) or self._replay is None else self._replay[0]
        stopped = self.stopped if n == self._front.last else None
        return Moment(n, window[n], window[max(n - 1, 0)], stopped, self.history)

    def shortfall(self, moment: Moment[Any]) -> str:
        """At the last step, why the result means little, if it does."""
        if not moment.stopped:
            return ""
        return self.run.shortfall(moment) or (self.usage.shortfall() if self.usage else "")

    def ending(self, moment: Moment[Any]) -> Ending | None:
        return "incomplete" if moment.stopped == "finished" and self.shortfall(moment) else moment.stopped

    def _advance(self) -> None:
        n = self._front.last + 1
        shown = self._front[n - 1]
        for index, steps in list(self._live.items()):
            try:
                step = next(steps)
            except StopIteration:
                self._end(index, n, "finished")
            except Unsolvable as error:
                self.trouble = str(error)
                self._end(index, n, "diverged")
            else:
                if n > self.run.limit or self.run.diverged(step):
                    self._end(index, n, "limit" if n > self.run.limit else "diverged")
                    continue
                self.history.add(n, index, self.run.track(step))
                if index == 0:
                    shown = step
        if self._live:
            self._front.push(shown)
            self.changed.append(len(self._live) > 1 or self.run.changes(shown))
        else:
            self.stopped = self._ended
        self.history.settle(self._front.last, self._live)

    def _end(self, index: int, n: int, how: Stopped) -> None:
        del self._live[index]
        if index == 0:
            self._ended, self._first_run_ended_at = how, n

    def _replay_to(self, n: int, deadline: float) -> bool:
        if self._replay is None or (n <= self._replay[0].last and not self._replay[0].holds(n)):
            self._replay = Window(), steps_of(self.run, self.seed)
        window, steps = self._replay
        while window.last < n:
            window.push(next(steps) if window.last + 1 < self._first_run_ended_at else window[window.last])
            if window.last < n and perf_counter() > deadline:
                return False
        return True

"""The values that a lab tracks, averaged over its runs and kept for every step."""

from array import array
from bisect import bisect_right
from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Array


class Series:
    """One tracked value. Runs may report at different steps, so a point is ready once all have."""

    def __init__(self, runs: int, origin: int) -> None:
        self.origin = origin
        self.reported = [0] * runs
        self.mean, self.variation, self.count = array("d"), array("d"), array("l")
        self.ready_at = array("l")

    def add(self, run: int, value: ArrayLike) -> None:
        index = self.reported[run]
        self.reported[run] += 1
        if isinstance(value, np.ndarray) and value.size > 1:
            self.mean.append(mean := float(value.mean()))
            self.variation.append(float((value - mean) @ (value - mean)))
            self.count.append(value.size)
            return
        number = float(value.item() if isinstance(value, np.ndarray) else value)  # type: ignore[arg-type]
        if index == len(self.mean):
            self.mean.append(number)
            self.variation.append(0)
            self.count.append(1)
        else:  # Welford's update
            self.count[index] += 1
            change = number - self.mean[index]
            self.mean[index] += change / self.count[index]
            self.variation[index] += change * (number - self.mean[index])


class History:
    def __init__(self, runs: int) -> None:
        self._runs = runs
        self._series: dict[str, Series] = {}

    def add(self, step: int, run: int, values: Mapping[str, ArrayLike]) -> None:
        for name, value in values.items():
            if name not in self._series:
                self._series[name] = Series(self._runs, origin=min(step, 1))
            self._series[name].add(run, value)

    def settle(self, step: int, live: Collection[int]) -> None:
        """Shows, from this step on, the points that none of the live runs can still change."""
        for series in self._series.values():
            ready = min([series.reported[run] for run in live]) if live else len(series.mean)
            while len(series.ready_at) < ready:
                series.ready_at.append(step)

    def next_report(self, name: str, after: int) -> int | None:
        """The first step after this one at which the value gained a point, if it has been computed."""
        steps = self._series[name].ready_at if name in self._series else array("l")
        index = bisect_right(steps, after)
        return steps[index] if index < len(steps) else None

    def series(self, name: str, upto: int) -> tuple[Array, Array, Array | None]:
        series = self._series.get(name) or Series(1, 0)
        length = bisect_right(series.ready_at, upto)
        spread = None
        if length and series.count[0] > 1:
            spread = np.sqrt(np.array(series.variation[:length]) / np.array(series.count[:length]))
        return np.arange(length, dtype=float) + series.origin, np.array(series.mean[:length]), spread

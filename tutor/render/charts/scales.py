"""Maps an axis onto the unit interval, and picks its round ticks."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Array
from lessons.kit.marks import Axis
from lessons.kit.working import num


class Scale(NamedTuple):
    low: float  # a logarithm on a log axis
    high: float
    log: bool

    @classmethod
    def of(cls, axis: Axis) -> "Scale":
        low, high = (min(max(float(end), -1e300), 1e300) for end in (axis.low, axis.high))
        if axis.log:
            high = math.log10(high) if high > 0 else 0
            low = math.log10(low) if low > 0 else high - 6
        if math.isnan(low) or math.isnan(high):
            low, high = 0, 1
        if not high - low > max(1e-12 * abs(low), 1e-290):
            low, high = low - max(1, abs(low) / 10), low + max(1, abs(low) / 10)
        return cls(low, high, axis.log)

    def share(self, values: ArrayLike) -> Array:
        """Where values lie, from 0 at the low end to 1 at the high."""
        array = np.asarray(values, dtype=float).ravel()
        if self.log:
            array = np.log10(np.maximum(array, 1e-300))
        return np.asarray((array - self.low) / (self.high - self.low))

    def value(self, shares: Array) -> Array:
        values = self.low + shares * (self.high - self.low)
        return np.asarray(10**values if self.log else values)

    def widened(self, factor: float) -> "Scale":
        middle, half = self.low / 2 + self.high / 2, min((self.high - self.low) / 2 * factor, 1e300)
        return Scale(middle - half, middle + half, self.log)


@lru_cache(maxsize=256)
def ticks(
    scale: Scale, most: int, whole: bool = False, names: tuple[str, ...] = ()
) -> list[tuple[float, str]]:
    """At most about `most` ticks, each as its share of the axis and its label."""
    most = max(most, 2)
    if names:
        values = [float(index) for index in range(0, len(names), -(-len(names) // most))]
        labels = [names[int(value)] for value in values]
    elif scale.log:
        powers = _multiples(scale.low, scale.high, most, whole=True)
        values = [10.0**power for power in powers if abs(power) < 305]
        if scale.high - scale.low < 1.8 and abs(scale.low) < 300:
            span = range(math.floor(scale.low), math.ceil(scale.high) + 1)
            values = [digit * 10.0**power for power in span for digit in (1, 2, 5)]
        labels = [_label(value, 3) for value in values]
    else:
        values = _multiples(scale.low, scale.high, most, whole)
        labels = _labels(values)
    shares = scale.share(values).tolist()
    return [(share, label) for share, label in zip(shares, labels) if -1e-9 <= share <= 1 + 1e-9]


@lru_cache(maxsize=256)
def on_whole_rows(scale: Scale, rows: int, whole: bool) -> tuple[Scale, list[tuple[float, str]]]:
    """The scale, widened a little so that its ticks lie mid-row and equally many rows apart, and those ticks."""
    extent = scale.high - scale.low
    unit = 10.0 ** math.floor(math.log10(extent / rows))
    options = []
    for stride in (unit * factor for factor in (1, 2, 2.5, 5, 10, 20, 25, 50, 100, 200, 250, 500)):
        apart = math.floor((rows - 1) * stride / extent + 1e-9)
        count = math.floor(scale.high / stride + 1e-9) - math.ceil(scale.low / stride - 1e-9) + 1
        if apart >= (2 if rows > 5 else 1) and count >= 2 and not (whole and stride % 1):
            crowding = 0.02 * abs(count - min(rows / 4 + 1, 6)) + 0.04 * (f"{stride:e}"[:3] == "2.5")
            options.append((stride / apart * rows / extent + crowding, stride, stride / apart))
    if not options or max(abs(scale.low), abs(scale.high)) > 1e9 * extent:
        return scale, ticks(scale, min(rows // 3 + 2, 7), whole)
    _, stride, row = min(options)
    low = (round((scale.low + scale.high) / 2 / row - rows / 2 + 0.5) - 0.5) * row
    wider = Scale(low, low + rows * row, False)
    values = [n * stride for n in range(math.ceil(low / stride), math.floor(wider.high / stride) + 1)]
    return wider, list(zip(wider.share(values).tolist(), _labels(values)))


def _labels(values: list[float]) -> list[str]:
    """With as few digits as tell them apart."""
    digits = next((n for n in range(4, 16) if len({_label(v, n) for v in values}) == len(values)), 16)
    return [_label(value, digits) for value in values]


def _multiples(low: float, high: float, most: int, whole: bool) -> list[float]:
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    chosen: list[float] = []
    for factor in (1, 2, 5, 10, 20):
        stride = max(unit * factor, 1) if whole else unit * factor
        first, last = math.ceil(low / stride - 1e-9), math.floor(high / stride + 1e-9)
        if chosen and last - first < 1:
            break
        chosen = [index * stride for index in range(first, last + 1)]
        if len(chosen) <= most:
            break
    return chosen


def _label(value: float, digits: int) -> str:
    for size, letter in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1000 * size and digits <= 4:
            return num(value / size, digits) + letter
    return num(value, digits)

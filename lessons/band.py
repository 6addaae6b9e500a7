"""The points between two parallel lines: a test of an answer that, unlike a function, a paper can store."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Band:
    """Holds for the points x with low ≤ weights · x + offset ≤ high."""

    weights: Sequence[float]
    offset: float
    low: float
    high: float

    def __call__(self, point: Sequence[float]) -> bool:
        score = sum(weight * x for weight, x in zip(self.weights, point)) + self.offset
        return len(point) == len(self.weights) and bool(self.low <= score <= self.high)

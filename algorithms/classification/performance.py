"""The confusion matrix, the measures built on it, and the ROC curve. Class 1 is the positive one."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector


class Confusion(NamedTuple):
    TP: int
    FP: int
    FN: int
    TN: int

    @property
    def accuracy(self) -> float:
        return share(self.TP + self.TN, sum(self))

    @property
    def precision(self) -> float:
        return share(self.TP, self.TP + self.FP)

    @property
    def recall(self) -> float:
        return share(self.TP, self.TP + self.FN)

    @property
    def false_positive_rate(self) -> float:
        return share(self.FP, self.FP + self.TN)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return share(2 * self.TP, 2 * self.TP + self.FP + self.FN)


class Cut(NamedTuple):
    threshold: float  # a score this high or higher is called positive
    matrix: Confusion
    area: float  # under the ROC curve so far


def share(part: int, whole: int) -> float:
    """NaN when there is nothing to take a share of."""
    return part / whole if whole else math.nan


def threshold_sweep(scores: Vector, t: Vector) -> Iterator[Cut]:
    """Lower the threshold past each score. Equal scores pass together."""
    P, N = int(t.sum()), int((1 - t).sum())
    TP, FP, area = 0, 0, 0.0
    for threshold, positives, negatives in by_falling_score(scores, t):
        area += negatives / N * (TP + positives / 2) / P
        TP, FP = TP + positives, FP + negatives
        yield Cut(threshold, Confusion(TP, FP, P - TP, N - FP), area)


def by_falling_score(scores: Vector, t: Vector) -> Iterator[tuple[float, int, int]]:
    """Each distinct score, with how many positives and negatives have it."""
    values, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    positives = np.bincount(group, t).astype(int)
    return zip(values[::-1].tolist(), positives[::-1].tolist(), (sizes - positives)[::-1].tolist())

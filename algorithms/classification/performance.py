"""The confusion matrix, the measures built on it, and the ROC curve. Class 1 is the positive one."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Vector


def accuracy(TP: int, FP: int, FN: int, TN: int) -> float:
    """The share of all the samples that are called correctly."""
    return (TP + TN) / (TP + FP + FN + TN)


def precision(TP: int, FP: int) -> float:
    """Of the samples called positive, the share that are positive."""
    return TP / (TP + FP)


def recall(TP: int, FN: int) -> float:
    """Of the positive samples, the share that are called positive."""
    return TP / (TP + FN)


def f1(TP: int, FP: int, FN: int) -> float:
    """The harmonic mean of precision and recall."""
    return 2 * TP / (2 * TP + FP + FN)


class Confusion(NamedTuple):
    """A measure is NaN when there is nothing to take a share of."""

    TP: int
    FP: int
    FN: int
    TN: int

    @property
    def accuracy(self) -> float:
        return accuracy(*self) if any(self) else math.nan

    @property
    def precision(self) -> float:
        return precision(self.TP, self.FP) if self.TP + self.FP else math.nan

    @property
    def recall(self) -> float:
        return recall(self.TP, self.FN) if self.TP + self.FN else math.nan

    @property
    def false_positive_rate(self) -> float:
        return self.FP / (self.FP + self.TN) if self.FP + self.TN else math.nan

    @property
    def f1(self) -> float:
        return f1(self.TP, self.FP, self.FN) if self.TP + self.FP + self.FN else math.nan


class Cut(NamedTuple):
    threshold: float  # a score this high or higher is called positive
    matrix: Confusion
    precision: float
    recall: float
    area: float  # under the ROC curve so far


def threshold_sweep(scores: Vector, t: Vector) -> Iterator[Cut]:
    """Lower the threshold past each score. Equal scores pass together."""
    P, N = int(t.sum()), int((1 - t).sum())
    TP, FP, area = 0, 0, 0.0
    for threshold, positives, negatives in by_falling_score(scores, t):
        area += negatives / N * (TP + positives / 2) / P
        TP, FP = TP + positives, FP + negatives
        FN, TN = P - TP, N - FP
        matrix = Confusion(TP, FP, FN, TN)
        yield Cut(threshold, matrix, precision(TP, FP), recall(TP, FN), area)


def by_falling_score(scores: Vector, t: Vector) -> Iterator[tuple[float, int, int]]:
    """Each distinct score, with how many positives and negatives have it."""
    values, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    positives = np.bincount(group, t).astype(int)
    return zip(values[::-1].tolist(), positives[::-1].tolist(), (sizes - positives)[::-1].tolist())

"""Classes on one axis: a bell for each, over a row of its samples."""

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Axis, Curve, Hill, Mark


def bell(x: Vector, mean: float, variance: float) -> Vector:
    """The Gaussian density at each x."""
    return np.asarray(np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance))


def bells(axis: Axis, means: Vector, variances: Vector, weights: Vector) -> list[Mark]:
    """Each class's density times its weight: filled where it is the tallest, and a line where it is not."""
    x = np.union1d(axis.across(150), means)  # A narrow bell keeps its peak.
    heights = [weight * bell(x, mean, variance) for mean, variance, weight in zip(means, variances, weights)]
    tallest, visible = np.argmax(heights, axis=0), np.max(heights) / 25
    hills: list[Mark] = []
    for stretch in np.split(np.arange(len(x)), np.flatnonzero(np.diff(tallest)) + 1):
        k = int(tallest[stretch[0]])
        hills.append(Hill(x[stretch], heights[k][stretch], "", k, dim=True))
    hidden = [np.where((tallest != k) & (y > visible), y, np.nan) for k, y in enumerate(heights)]
    return [*hills, *(Curve(x, y, "", k) for k, y in enumerate(hidden))]

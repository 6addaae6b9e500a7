"""The thresholds worth trying on one feature, for a tree or a stump."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Indices, Vector


class Cuts(NamedTuple):
    thresholds: Vector  # rising; there are none if the feature is constant
    order: Indices  # the rows, by rising value
    last: Indices  # for each threshold, the place in that order of the last row below it

    def below(self, amounts: Array) -> Array:
        """For each threshold, the sum of the rows' amounts where x ≤ threshold."""
        return np.cumsum(amounts[self.order], axis=0)[self.last]


def cuts(x: Vector) -> Cuts:
    """A threshold halfway between each two neighbouring values of x."""
    order = np.argsort(x)
    x = x[order]
    last = np.flatnonzero(x[:-1] < x[1:])
    low, high = x[last], x[last + 1]
    # Halfway between neighbouring floats can round up to the higher one.
    middle = (low + high) / 2
    return Cuts(np.where(middle < high, middle, low), order, last)

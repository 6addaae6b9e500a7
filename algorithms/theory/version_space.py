"""The version space: the hypotheses that no sample has ruled out."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Mask


class Sample(NamedTuple):
    N: int
    x: int
    t: bool
    alive: Mask  # one for each hypothesis, after this sample


def rectangles(side: int) -> Mask:
    """Every rectangle of cells on a square board: hypotheses × cells, row by row."""
    low, high = np.triu_indices(side)
    spans = (low[:, None] <= np.arange(side)) & (np.arange(side) <= high[:, None])
    return np.asarray(spans[:, None, :, None] & spans[None, :, None, :]).reshape(-1, side * side)


def survivors(alive: Mask, answers: Mask, t: bool) -> Mask:
    """A hypothesis stays only if its answer is the sample's target."""
    agrees: Mask = answers == t
    return alive & agrees


def eliminate(H: Mask, target: Mask, rng: Generator) -> Iterator[Sample]:
    """H[h, x] is what hypothesis h says of input x."""
    alive = np.ones(len(H), dtype=bool)
    for N in count(1):
        x = int(rng.integers(len(target)))
        t = bool(target[x])
        alive = survivors(alive, H[:, x], t)
        yield Sample(N, x, t, alive)
        if not alive.any():
            return

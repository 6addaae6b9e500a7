"""Shattering: try every labelling of some points in the plane."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Mask, Matrix, Vector

# Gives the parameters of a hypothesis that makes exactly these points positive, or None if there is none.
Family = Callable[[Matrix, Mask], Matrix | None]


class Labelling(NamedTuple):
    positive: Mask
    hypothesis: Matrix | None
    realised: int  # how many of the labellings so far have one


def labellings(X: Matrix, family: Family) -> Iterator[Labelling]:
    """X is shattered if all 2ⁿ labellings are realised."""
    realised = 0
    for labels in product([False, True], repeat=len(X)):
        positive = np.array(labels)
        hypothesis = family(X, positive)
        realised += hypothesis is not None
        yield Labelling(positive, hypothesis, realised)


def line(X: Matrix, positive: Mask) -> Vector | None:
    """(w₀, w₁, w₂) of the line with the widest margin.

    Its normal runs along, or square to, the segment
    between two of the points, so we try all of those.
    """
    if positive.all() or not positive.any():
        return np.array([1.0 if positive[0] else -1.0, 0, 0])
    along = (X[:, None] - X).reshape(-1, 2)
    normals = np.vstack([along, along[:, ::-1] * [1, -1]])
    normals = normals / np.hypot(*normals.T).clip(1e-300)[:, None]
    low = (X[positive] @ normals.T).min(axis=0)
    high = (X[~positive] @ normals.T).max(axis=0)
    best = (low - high).argmax()
    if low[best] - high[best] <= 1e-13 * np.abs(X).max():
        return None  # a gap this thin is only rounding
    return np.append(-(low[best] + high[best]) / 2, normals[best])


def rectangle(X: Matrix, positive: Mask) -> Matrix | None:
    """The corners of the tightest box around the positive points.

    Any other box around them holds this one, so no other can do better.
    """
    low = X[positive].min(axis=0, initial=np.inf)
    high = X[positive].max(axis=0, initial=-np.inf)
    inside = ((low <= X) & (high >= X)).all(axis=1)
    return np.array([low, high]) if (inside == positive).all() else None


def intervals(X: Matrix, positive: Mask, most: int = 1) -> Matrix | None:
    """The ends of an interval of x₁ around each run of positive points."""
    x = X[:, 0]
    if np.isin(x[positive], x[~positive]).any():
        return None
    edges = np.diff(positive[x.argsort()].astype(int), prepend=0, append=0)
    starts, ends = np.sort(x)[edges[:-1] > 0], np.sort(x)[edges[1:] < 0]
    return np.column_stack([starts, ends]) if len(starts) <= most else None

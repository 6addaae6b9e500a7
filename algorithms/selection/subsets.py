"""Searches for a good subset of the features. `error` scores a subset, and lower is better."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.problems.scaling import Scaling

Subset = tuple[int, ...]
Error = Callable[[Subset], float]


class Move(NamedTuple):
    kept: Subset
    tried: dict[Subset, float]  # every candidate of this step, with its error

    @property
    def error(self) -> float:
        return self.tried[self.kept]


def forward(M: int, error: Error) -> Iterator[Move]:
    """From no feature, add the one that helps most."""
    kept: Subset = ()
    while len(kept) < M:
        larger = [(*kept, j) for j in range(M) if j not in kept]
        move = best_of(larger, error)
        kept = move.kept
        yield move


def backward(M: int, error: Error) -> Iterator[Move]:
    """From every feature, drop the one that is missed least."""
    kept = tuple(range(M))
    while kept:
        move = best_of(combinations(kept, len(kept) - 1), error)
        kept = move.kept
        yield move


def exhaustive(M: int, error: Error) -> Iterator[Move]:
    """Try every subset of each size."""
    for size in range(1, M + 1):
        yield best_of(combinations(range(M), size), error)


def filtered(ranking: Indices, error: Error) -> Iterator[Move]:
    """Add the features in an order that was fixed without the model."""
    for size in range(1, len(ranking) + 1):
        yield best_of([tuple(ranking[:size].tolist())], error)


def best_of(candidates: Iterable[Subset], error: Error) -> Move:
    tried = {subset: error(subset) for subset in candidates}
    return Move(min(tried, key=tried.__getitem__), tried)


def by_correlation(X: Matrix, t: Vector) -> Indices:
    """The features by the size of their correlation with t, largest first."""
    strength = np.abs((t - t.mean()) @ Scaling.standard(X).apply(X))
    return np.argsort(-strength, kind="stable")

"""Searches for a good subset of the features. `error` scores a subset, and lower is better."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.problems.scaling import Scaling
from algorithms.regression.least_squares import compress

Subset = tuple[int, ...]
Error = Callable[[Subset], float]


class Move(NamedTuple):
    kept: Subset
    tried: dict[Subset, float]  # every candidate of this step, with its error

    @property
    def error(self) -> float:
        return self.tried[self.kept]


def additions(kept: Subset, M: int) -> list[Subset]:
    """Forward selection's candidates: one more of the M features."""
    return [(*kept, j) for j in range(M) if j not in kept]


def removals(kept: Subset) -> list[Subset]:
    """Backward elimination's candidates: one feature fewer."""
    return list(combinations(kept, len(kept) - 1))


def best_of(candidates: Iterable[Subset], error: Error) -> Move:
    """Score every candidate, and keep the one of least error."""
    tried = {subset: error(subset) for subset in candidates}
    return Move(min(tried, key=lambda subset: tried[subset]), tried)


def forward(M: int, error: Error) -> Iterator[Move]:
    """From no feature, add the one that helps most."""
    kept: Subset = ()
    while len(kept) < M:
        move = best_of(additions(kept, M), error)
        kept = move.kept
        yield move


def backward(M: int, error: Error) -> Iterator[Move]:
    """From every feature, drop the one that is missed least."""
    kept = tuple(range(M))
    while kept:
        move = best_of(removals(kept), error)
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


def by_correlation(X: Matrix, t: Vector) -> Indices:
    """The features by the size of their correlation with t, largest first."""
    strength = np.abs((t - t.mean()) @ Scaling.standard(X).apply(X))
    return np.argsort(-strength, kind="stable")


def forward_order(X: Matrix, t: Vector) -> list[int]:
    """The order in which `forward` adds the features when the error is the RSS, found without refitting."""
    Z, t = compress(Scaling.standard(X).apply(X), t - t.mean())
    order, left = [], list(range(X.shape[1]))
    while left:
        # Z holds the part of each feature that those chosen do not explain. A copy of one has none.
        lengths = np.linalg.norm(Z[:, left], axis=0)
        directions = Z[:, left] / np.where(lengths > 1e-9 * np.sqrt(len(X)), lengths, np.inf)
        gains = (t @ directions) ** 2
        best = int(np.argmax(gains >= gains.max() - 1e-13 * (t @ t)))  # the first of those that tie
        Z = Z - np.outer(directions[:, best], directions[:, best] @ Z)
        order.append(left.pop(best))
    return order

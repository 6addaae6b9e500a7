"""AdaBoost with decision stumps, for targets of −1 and +1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.errors import Unsolvable

TINY = 1e-12  # errors closer than this differ only by rounding


class Stump(NamedTuple):
    feature: int
    threshold: float
    sign: int  # its answer above the threshold

    def __call__(self, X: Matrix) -> Vector:
        return self.sign * np.where(X[:, self.feature] > self.threshold, 1.0, -1.0)


Committee = tuple[tuple[float, Stump], ...]  # each stump with its say α


class Round(NamedTuple):
    committee: Committee
    error: float  # the newest stump's, weighted
    weights: Vector  # of the rows, for the next round
    score: Vector  # Σ α h(x) for each row; its sign is the prediction


def adaboost(X: Matrix, t: Vector) -> Iterator[Round]:
    """Add stumps until one is perfect, or none beats chance."""
    weights, score = np.full(len(t), 1 / len(t)), np.zeros(len(t))
    order = np.argsort(X.T)
    x = np.take_along_axis(X.T, order, axis=1)
    committee: Committee = ()
    while True:
        h = best_stump(x, order, t, weights)
        error = float(weights[h(X) != t].sum())
        if error > 0.5 - TINY:
            return
        alpha, weights = reweight(weights, t * h(X), error)
        committee, score = (*committee, (alpha, h)), score + alpha * h(X)
        yield Round(committee, error, weights, score)
        if error == 0:
            return


def reweight(weights: Vector, agreement: Vector, error: float) -> tuple[float, Vector]:
    """The stump's say α, and the next weights. `agreement` is t·h(x)."""
    alpha = 0.5 * np.log((1 - error) / max(error, TINY))
    weights = weights * np.exp(-alpha * agreement)
    return alpha, weights / weights.sum()


def best_stump(x: Matrix, order: Indices, t: Vector, weights: Vector) -> Stump:
    """The least weighted error; of equals, the first feature and lowest cut.

    x[j] holds feature j's values, sorted, and order[j] their rows.
    """
    cuts = x[:, :-1] < x[:, 1:]
    if not cuts.any():
        raise Unsolvable("Every row has the same features, so no stump can split them.")
    # Saying +1 above a cut misses the positives below it and the negatives above it.
    missed = weights[t < 0].sum() + np.cumsum((weights * t)[order], axis=1)[:, :-1]
    errors = np.where(cuts, np.minimum(missed, 1 - missed), np.inf)
    j, i = np.argwhere(errors <= errors.min() + TINY)[0]
    # Halfway between neighbouring floats can round up to the higher one.
    threshold = min((x[j, i] + x[j, i + 1]) / 2, np.nextafter(x[j, i + 1], x[j, i]))
    return Stump(int(j), float(threshold), 1 if missed[j, i] <= 0.5 else -1)


def weighted_vote(committee: Committee, X: Matrix) -> Vector:
    return sum((alpha * h(X) for alpha, h in committee), np.zeros(len(X)))

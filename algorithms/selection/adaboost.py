"""AdaBoost with decision stumps, for targets of −1 and +1."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.classification.thresholds import Cuts, cuts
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


def say(epsilon: float) -> float:
    """α, the weight in the vote of a stump whose weighted error is ε."""
    return float(0.5 * np.log((1 - epsilon) / epsilon))


def reweight(D: Vector, alpha: float, t: Vector, h: Vector) -> Vector:
    """The rows' next weights. h holds the stump's answer for each row."""
    D = D * np.exp(-alpha * t * h)
    Z = D.sum()
    return np.asarray(D / Z)


def adaboost(X: Matrix, t: Vector) -> Iterator[Round]:
    """Add stumps until one is perfect, or none beats chance."""
    D, score = np.full(len(t), 1 / len(t)), np.zeros(len(t))
    features = [cuts(x) for x in X.T]
    committee: Committee = ()
    while True:
        h = best_stump(features, t, D)
        epsilon = float(D[h(X) != t].sum())
        if epsilon > 0.5 - TINY:
            return
        alpha = say(max(epsilon, TINY))  # a perfect stump's would be infinite
        D = reweight(D, alpha, t, h(X))
        committee, score = (*committee, (alpha, h)), score + alpha * h(X)
        yield Round(committee, epsilon, D, score)
        if epsilon == 0:
            return


def best_stump(features: Sequence[Cuts], t: Vector, D: Vector) -> Stump:
    """The least weighted error; of equals, the first feature and lowest cut."""
    # Saying +1 above a cut misses the positives below it and the negatives above it.
    negatives, signed = D[t < 0].sum(), D * t
    missed = [negatives + feature.below(signed) for feature in features]
    errors = [np.minimum(each, 1 - each) for each in missed]
    least = [each.min(initial=np.inf) for each in errors]
    if min(least) == np.inf:
        raise Unsolvable("Every row has the same features, so no stump can split them.")
    enough = min(least) + TINY
    j = int(np.argmax(np.array(least) <= enough))
    i = np.argmax(errors[j] <= enough)
    return Stump(j, float(features[j].thresholds[i]), 1 if missed[j][i] <= 0.5 else -1)


def weighted_vote(committee: Committee, X: Matrix) -> Vector:
    """Σ α h(x) for each row. Its sign is the prediction."""
    return sum((alpha * h(X) for alpha, h in committee), np.zeros(len(X)))

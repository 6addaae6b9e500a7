"""The No Free Lunch theorem by enumeration: learners scored on every Boolean target of three bits."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.distances import distances

# No two of the first four are neighbours, so a sample of four lies evenly over the cube.
INPUTS = np.array(
    [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0], [1, 1, 1], [0, 0, 1], [0, 1, 0], [1, 0, 0]], dtype=float
)
Learner = Callable[[Matrix, Vector, Matrix], Vector]  # from a sample and new inputs to their labels


class Trial(NamedTuple):
    target: Vector  # the label of every input
    guesses: Matrix  # a row for each learner, a column for each unseen input
    accuracy: Vector  # of each learner, off the sample
    average: Vector  # over the targets so far


def off_sample_accuracy(y: Vector, f: Vector) -> float:
    """The share of the unseen inputs on which the guess y is right."""
    return float(np.mean(y == f))


def off_sample_trials(learners: Sequence[Learner], targets: Matrix, seen: int) -> Iterator[Trial]:
    """Train on the first `seen` inputs, and score on the others."""
    X, unseen = INPUTS[:seen], INPUTS[seen:]
    total = np.zeros(len(learners))
    for count, f in enumerate(targets, 1):
        guesses = np.array([h(X, f[:seen], unseen) for h in learners])
        accuracy = np.array([off_sample_accuracy(y, f[seen:]) for y in guesses])
        total = total + accuracy
        yield Trial(f, guesses, accuracy, total / count)


def nearest(X: Matrix, t: Vector, unseen: Matrix) -> Vector:
    """A vote among the closest sample points; a tie gives 0."""
    distance = distances(unseen, X, "manhattan")
    closest = distance == distance.min(axis=1, keepdims=True)
    return np.where(closest @ t > closest.sum(axis=1) / 2, 1.0, 0.0)


def contrary(X: Matrix, t: Vector, unseen: Matrix) -> Vector:
    """The opposite of what the neighbours say."""
    return 1 - nearest(X, t, unseen)


def always_zero(X: Matrix, t: Vector, unseen: Matrix) -> Vector:
    return np.zeros(len(unseen))


def roughness(targets: Matrix) -> Vector:
    """For each target, how many of the 12 pairs of inputs one bit apart have different labels."""
    first, second = np.nonzero(np.triu(distances(INPUTS, INPUTS, "manhattan") == 1))
    return np.asarray(np.abs(targets[:, first] - targets[:, second]).sum(axis=1))


def completions(labels: Vector) -> Matrix:
    """The targets that give these labels to the first inputs, each followed by its twin."""
    targets, seen = every_target(), len(labels)
    agree = targets[(targets[:, :seen] == labels).all(axis=1)]
    firsts = agree[agree[:, seen] == agree[0, seen]]
    twins = np.hstack([firsts[:, :seen], 1 - firsts[:, seen:]])
    return np.stack([firsts, twins], axis=1).reshape(-1, len(INPUTS))


def every_target() -> Matrix:
    """All 256 labellings of the inputs, the smoothest first."""
    targets = np.array(list(product([0.0, 1.0], repeat=len(INPUTS))))
    return targets[np.argsort(roughness(targets), kind="stable")]

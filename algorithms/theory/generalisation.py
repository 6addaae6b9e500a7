"""How far the training error of the chosen hypothesis falls below its true error."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector


class Choice(NamedTuple):
    N: int
    training: Matrix  # runs × hypotheses
    chosen: Indices
    gap: Vector  # true error less training error, of each run's choice


def choose(training: Vector) -> int:
    """The hypothesis with the least training error."""
    return int(np.argmin(training))


def choose_by_training_error(
    true: Vector,
    runs: int,
    batch: int,
    rng: Generator,
) -> Iterator[Choice]:
    """Hypothesis h errs on a sample with chance true[h], on its own."""
    mistakes = np.zeros((runs, len(true)))
    for N in count(batch, batch):
        mistakes += rng.binomial(batch, true, mistakes.shape)
        training = mistakes / N
        chosen = np.array([choose(errors) for errors in training])
        gap = true[chosen] - training.min(axis=1)
        yield Choice(N, training, chosen, gap)

"""Fitted Q-iteration: value iteration on a fixed batch, with a regressor in place of the table."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from algorithms.arrays import Matrix, Vector
from algorithms.problems.corridor import Batch

Model = Callable[[Vector], Vector]
Regressor = Callable[[Vector, Vector], Model]  # from inputs and targets to a fitted model


class Refit(NamedTuple):
    ahead: Vector  # the old models' max over a′ of Q(x′,a′); 0 after an ending
    targets: Vector
    models: tuple[Model, ...]  # one for each action
    change: float

    def Q(self, x: Vector) -> Matrix:
        return np.column_stack([model(x) for model in self.models])


def fitted_q_iteration(batch: Batch, fit: Regressor, gamma: float) -> Iterator[Refit]:
    """From Q = 0, until the targets stop moving."""
    x, action, reward, x_next, ended = batch
    ahead, change = np.zeros(len(x)), np.inf
    while change > 1e-4:
        targets = reward + gamma * ahead
        models = tuple(fit(x[action == a], targets[action == a]) for a in (0, 1))
        best = np.max([Q(x_next) for Q in models], axis=0) * (1 - ended)
        change = gamma * np.abs(best - ahead).max()
        yield Refit(ahead, targets, models, change)
        ahead = best


def neighbours(k: int) -> Regressor:
    """Averages the k nearest targets, so it never leaves their range."""

    def fit(x: Vector, t: Vector) -> Model:
        return lambda at: t[np.abs(at[:, None] - x).argsort(axis=1)[:, :k]].mean(axis=1)

    return fit


def polynomial(degree: int) -> Regressor:
    """Least squares, which can overshoot every target."""

    def fit(x: Vector, t: Vector) -> Model:
        w = np.linalg.lstsq(legendre.legvander(2 * x - 1, degree), t)[0]
        return lambda at: legendre.legvander(2 * at - 1, degree) @ w

    return fit

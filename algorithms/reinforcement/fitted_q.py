"""Fitted Q-iteration: value iteration on a fixed batch, with a regressor in place of the table."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from algorithms.arrays import Matrix, Vector
from algorithms.distances import nearest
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


def q_targets(r: Vector, Q_next: Matrix, gamma: float) -> Vector:
    """Each move's target. Q_next has a row Q(x′,·) for each move."""
    return np.asarray(r + gamma * Q_next.max(axis=1))


def fitted_q_iteration(batch: Batch, fit: Regressor, gamma: float) -> Iterator[Refit]:
    """From Q = 0, until the targets stop moving."""
    x, action, r, x_next, ended = batch
    Q_next, change = np.zeros((len(x), 2)), np.inf
    while change > 1e-4:
        t, ahead = q_targets(r, Q_next, gamma), Q_next.max(axis=1)
        models = tuple(fit(x[action == a], t[action == a]) for a in (0, 1))
        Q_next = np.column_stack([Q(x_next) for Q in models])
        Q_next[ended == 1] = 0
        change = np.abs(q_targets(r, Q_next, gamma) - t).max()
        yield Refit(ahead, t, models, change)


def neighbours(k: int) -> Regressor:
    """Averages the k nearest targets, so it never leaves their range."""

    def fit(x: Vector, t: Vector) -> Model:
        return lambda at: t[nearest(x[:, None], at[:, None], k)].mean(axis=1)

    return fit


def polynomial(degree: int) -> Regressor:
    """Least squares, which can overshoot every target."""

    def fit(x: Vector, t: Vector) -> Model:
        w = np.linalg.lstsq(legendre.legvander(2 * x - 1, degree), t)[0]
        return lambda at: legendre.legvander(2 * at - 1, degree) @ w

    return fit

"""Logistic regression. Targets are 0 or 1, and the loss is a sum over the samples.

`penalty` is λ, or one λ a weight, so that a zero can exempt the intercept.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, Matrix, Vector
from algorithms.classification.newton import FLAT, arrived, downhill_rate, solve

Penalty = Vector | float


class Update(NamedTuple):
    gradient: Vector
    direction: Vector  # the gradient, or for Newton's method H⁻¹ times it
    rate: float
    w: Vector  # after the update


def sigmoid(a: Array) -> Array:
    """1/(1 + exp(−a)), in a form that cannot overflow."""
    small = np.exp(-np.abs(a))
    return np.asarray(np.where(a >= 0, 1, small) / (1 + small))


def cross_entropy(Phi: Matrix, t: Vector, w: Vector, penalty: Penalty = 0) -> float:
    """−Σ [t ln y + (1 − t) ln(1 − y)], plus ½ Σ λⱼwⱼ²."""
    against = (1 - 2 * t) * (Phi @ w)  # the log-odds of the wrong class
    losses = np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))
    return float(losses.sum() + (penalty * w) @ w / 2)


def logistic_descent(
    Phi: Matrix,
    t: Vector,
    w: Vector,
    alpha: float,
    penalty: Penalty = 0,
) -> Iterator[Update]:
    """Batch gradient descent on the cross-entropy."""
    while True:
        y = sigmoid(Phi @ w)
        gradient = Phi.T @ (y - t) + penalty * w
        if np.abs(gradient).max() < FLAT * len(t):
            return
        w = w - alpha * gradient
        yield Update(gradient, gradient, alpha, w)


def logistic_newton(
    Phi: Matrix,
    t: Vector,
    w: Vector,
    penalty: Penalty = 0,
) -> Iterator[Update]:
    """Newton's method (IRLS). A step that overshoots is halved."""
    loss = partial(cross_entropy, Phi, t, penalty=penalty)
    while True:
        y = sigmoid(Phi @ w)
        gradient = Phi.T @ (y - t) + penalty * w
        direction = solve(hessian(Phi, y, penalty), gradient)
        if arrived(gradient, Phi @ direction, penalty):
            return
        rate = downhill_rate(loss, w, direction)
        w = w - rate * direction
        yield Update(gradient, direction, rate, w)


def hessian(Phi: Matrix, y: Vector, penalty: Penalty = 0) -> Matrix:
    """H = Σ y(1 − y) φφᵀ + λI."""
    # The floor keeps some curvature where σ has rounded to 0 or 1.
    slope = np.maximum(y * (1 - y), 1e-20)
    return Phi.T * slope @ Phi + penalty * np.eye(Phi.shape[1])


def runs_away(Phi: Matrix, t: Vector, w: Vector) -> bool:
    """Whether a w with no gradient left is on an endless downhill slope, not at a minimum.

    That happens when a boundary has no sample on its wrong side, even if some lie on it.
    """
    y = sigmoid(Phi @ w)
    next_step = Phi @ solve(hessian(Phi, y), Phi.T @ (y - t))
    return bool(((2 * t - 1) * (Phi @ w) > 0).all() or np.abs(next_step).max() > 0.3)


def fit_logistic(Phi: Matrix, t: Vector, penalty: Penalty = 0) -> Vector:
    """The best weights. Separable data with no penalty have none, and get large ones that separate them."""
    w: Vector = np.zeros(Phi.shape[1])
    for update in islice(logistic_newton(Phi, t, w, penalty), 100):
        w = update.w
    return w

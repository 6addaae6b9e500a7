"""Logistic regression. Targets are 0 or 1, and the loss is a sum over the samples.

`lam` is the penalty λ, or one λ a weight, so that a zero can exempt the intercept.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.classification.newton import FLAT, arrived, downhill_rate, solve
from algorithms.probabilities import cross_entropy, sigmoid

Penalty = Vector | float


class Update(NamedTuple):
    gradient: Vector
    direction: Vector  # the gradient, or for Newton's method H⁻¹ times it
    rate: float
    w: Vector  # after the update


def gradient(w: Vector, Phi: Matrix, t: Vector, lam: Penalty) -> Vector:
    """∇L = Σ (y − t)φ + λw."""
    y = sigmoid(Phi @ w)
    return Phi.T @ (y - t) + lam * w


def update(w: Vector, g: Vector, alpha: float) -> Vector:
    """The weights after one batch step down the gradient g."""
    return w - alpha * g


def hessian(Phi: Matrix, y: Vector, lam: Penalty = 0) -> Matrix:
    """H = Σ y(1 − y) φφᵀ + λI."""
    return Phi.T * (y * (1 - y)) @ Phi + lam * np.eye(Phi.shape[1])


def newton_update(w: Vector, H: Matrix, g: Vector, alpha: float) -> Vector:
    """w − αH⁻¹g, where g is ∇L. The full Newton step has α = 1."""
    return w - alpha * solve(H, g)


def loss(w: Vector, Phi: Matrix, t: Vector, lam: Penalty = 0) -> float:
    """The cross-entropy, plus ½ Σ λⱼwⱼ²."""
    return cross_entropy(Phi @ w, t) + float((lam * w) @ w / 2)


def logistic_descent(
    Phi: Matrix,
    t: Vector,
    w: Vector,
    alpha: float,
    lam: Penalty = 0,
) -> Iterator[Update]:
    """Batch gradient descent on the cross-entropy."""
    while True:
        g = gradient(w, Phi, t, lam)
        if np.abs(g).max() < FLAT * len(t):
            return
        w = update(w, g, alpha)
        yield Update(g, g, alpha, w)


def logistic_newton(
    Phi: Matrix,
    t: Vector,
    w: Vector,
    lam: Penalty = 0,
) -> Iterator[Update]:
    """Newton's method (IRLS). A step that overshoots is halved."""
    L = partial(loss, Phi=Phi, t=t, lam=lam)
    while True:
        g = gradient(w, Phi, t, lam)
        H = floored_hessian(w, Phi, lam)
        direction = solve(H, g)
        if arrived(g, Phi @ direction, lam):
            return
        alpha = downhill_rate(L, w, direction)
        w = newton_update(w, H, g, alpha)
        yield Update(g, direction, alpha, w)


def floored_hessian(w: Vector, Phi: Matrix, lam: Penalty) -> Matrix:
    """The Hessian at w, with some curvature kept where σ has rounded to 0 or 1."""
    y = sigmoid(Phi @ w)
    smaller = np.minimum(y, 1 - y)  # H is the same for y as for 1 − y
    return hessian(Phi, np.maximum(smaller, 1e-20), lam)


def runs_away(Phi: Matrix, t: Vector, w: Vector) -> bool:
    """Whether a w with no gradient left is on an endless downhill slope, not at a minimum.

    That happens when a boundary has no sample on its wrong side, even if some lie on it.
    """
    next_step = Phi @ solve(floored_hessian(w, Phi, 0), gradient(w, Phi, t, 0))
    return bool(((2 * t - 1) * (Phi @ w) > 0).all() or np.abs(next_step).max() > 0.3)


def fit_logistic(Phi: Matrix, t: Vector, lam: Penalty = 0) -> Vector:
    """The best weights. Separable data with no penalty have none, and get large ones that separate them."""
    w: Vector = np.zeros(Phi.shape[1])
    for step in islice(logistic_newton(Phi, t, w, lam), 100):
        w = step.w
    return w

"""Softmax regression. T holds one-of-K targets, and W one column of weights a class."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix
from algorithms.classification.newton import FLAT, arrived, downhill_rate, solve


class Update(NamedTuple):
    gradient: Matrix
    W: Matrix  # after the update


def softmax_descent(
    Phi: Matrix,
    T: Matrix,
    W: Matrix,
    alpha: float,
    penalty: Matrix | float = 0,
) -> Iterator[Update]:
    """Batch gradient descent on the summed cross-entropy."""
    while True:
        Y = np.exp(log_softmax(Phi @ W))
        gradient = Phi.T @ (Y - T) + penalty * W
        if np.abs(gradient).max() < FLAT * len(T):
            return
        W = W - alpha * gradient
        yield Update(gradient, W)


def softmax_newton(
    Phi: Matrix,
    T: Matrix,
    W: Matrix,
    penalty: Matrix | float = 0,
) -> Iterator[Update]:
    """Newton's method. A step that overshoots is halved."""
    loss = partial(cross_entropy, Phi, T, penalty=penalty)
    while True:
        Y = np.exp(log_softmax(Phi @ W))
        gradient = Phi.T @ (Y - T) + penalty * W
        direction = newton_direction(Phi, Y, gradient, penalty)
        if arrived(gradient, Phi @ direction, penalty):
            return
        W = W - downhill_rate(loss, W, direction) * direction
        yield Update(gradient, W)


def newton_direction(Phi: Matrix, Y: Matrix, gradient: Matrix, penalty: Matrix | float = 0) -> Matrix:
    """H⁻¹∇L. The block of H for classes j and k is Σ yⱼ(δⱼₖ − yₖ) φφᵀ, plus λI when j = k."""
    M, K = gradient.shape
    H = np.zeros((M, K, M, K))
    for j, k in combinations_with_replacement(range(K), 2):
        slope = Y[:, j] * ((j == k) - Y[:, k])
        H[:, j, :, k] = H[:, k, :, j] = Phi.T * slope @ Phi
    penalties = np.diag(np.broadcast_to(penalty, (M, K)).ravel())
    direction = solve(H.reshape(M * K, M * K) + penalties, gradient.ravel()).reshape(M, K)
    # Moving every class's weights alike changes no probability, so that part is dropped.
    return np.asarray(direction - direction.mean(axis=1, keepdims=True))


def runs_away(Phi: Matrix, T: Matrix, W: Matrix) -> bool:
    """Whether a W with no gradient left is on an endless downhill slope, not at a minimum."""
    Y = np.exp(log_softmax(Phi @ W))
    next_step = Phi @ newton_direction(Phi, Y, Phi.T @ (Y - T))
    return bool((Y[T == 1] > 0.5).all() or np.ptp(next_step, axis=1).max() > 0.3)


def log_softmax(A: Matrix) -> Matrix:
    """ln(exp aₖ / Σ exp aⱼ) in each row. The shift prevents overflow."""
    A = A - A.max(axis=1, keepdims=True)
    return np.asarray(A - np.log(np.exp(A).sum(axis=1, keepdims=True)))


def cross_entropy(Phi: Matrix, T: Matrix, W: Matrix, penalty: Matrix | float = 0) -> float:
    return float(-(T * log_softmax(Phi @ W)).sum() + (penalty * W**2).sum() / 2)

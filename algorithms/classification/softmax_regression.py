"""Softmax regression. T holds one-of-K targets, and W one column of weights a class."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix
from algorithms.classification.newton import FLAT, arrived, downhill_rate, solve
from algorithms.probabilities import log_softmax, softmax

Penalty = Matrix | float  # λ, or a column with one λ a row of W


class Update(NamedTuple):
    gradient: Matrix
    W: Matrix  # after the update


def gradient(W: Matrix, Phi: Matrix, T: Matrix, lam: Penalty) -> Matrix:
    """Column k is Σ (yₖ − tₖ)φ + λwₖ."""
    Y = softmax(Phi @ W)
    return Phi.T @ (Y - T) + lam * W


def update(W: Matrix, G: Matrix, alpha: float) -> Matrix:
    """The weights after one batch step down the gradient G."""
    return W - alpha * G


def loss(W: Matrix, Phi: Matrix, T: Matrix, lam: Penalty = 0) -> float:
    """−Σ Σ tₖ ln yₖ, plus ½ Σ λw²."""
    return float(-(T * log_softmax(Phi @ W)).sum() + (lam * W**2).sum() / 2)


def softmax_descent(
    Phi: Matrix,
    T: Matrix,
    W: Matrix,
    alpha: float,
    lam: Penalty = 0,
) -> Iterator[Update]:
    """Batch gradient descent on the summed cross-entropy."""
    while True:
        G = gradient(W, Phi, T, lam)
        if np.abs(G).max() < FLAT * len(T):
            return
        W = update(W, G, alpha)
        yield Update(G, W)


def softmax_newton(
    Phi: Matrix,
    T: Matrix,
    W: Matrix,
    lam: Penalty = 0,
) -> Iterator[Update]:
    """Newton's method. A step that overshoots is halved."""
    L = partial(loss, Phi=Phi, T=T, lam=lam)
    while True:
        G = gradient(W, Phi, T, lam)
        direction = newton_direction(Phi, softmax(Phi @ W), G, lam)
        if arrived(G, Phi @ direction, lam):
            return
        W = update(W, direction, downhill_rate(L, W, direction))
        yield Update(G, W)


def newton_direction(Phi: Matrix, Y: Matrix, G: Matrix, lam: Penalty = 0) -> Matrix:
    """H⁻¹∇L. The block of H for classes j and k is Σ yⱼ(δⱼₖ − yₖ) φφᵀ, plus λI when j = k."""
    M, K = G.shape
    H = np.zeros((M, K, M, K))
    for j, k in combinations_with_replacement(range(K), 2):
        slope = Y[:, j] * ((j == k) - Y[:, k])
        H[:, j, :, k] = H[:, k, :, j] = Phi.T * slope @ Phi
    penalties = np.diag(np.broadcast_to(lam, (M, K)).ravel())
    direction = solve(H.reshape(M * K, M * K) + penalties, G.ravel()).reshape(M, K)
    # Moving every class's weights alike changes no probability, so that part is dropped.
    return np.asarray(direction - direction.mean(axis=1, keepdims=True))


def runs_away(Phi: Matrix, T: Matrix, W: Matrix) -> bool:
    """Whether a W with no gradient left is on an endless downhill slope, not at a minimum."""
    Y = softmax(Phi @ W)
    next_step = Phi @ newton_direction(Phi, Y, gradient(W, Phi, T, 0))
    return bool((Y[T == 1] > 0.5).all() or np.ptp(next_step, axis=1).max() > 0.3)

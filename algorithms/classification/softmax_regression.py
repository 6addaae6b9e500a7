"""Softmax regression. T holds one-of-K targets, and W one column of weights a class."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix
from algorithms.classification.logistic_regression import FLAT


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


def log_softmax(A: Matrix) -> Matrix:
    """ln(exp aₖ / Σ exp aⱼ) in each row. The shift prevents overflow."""
    A = A - A.max(axis=1, keepdims=True)
    return np.asarray(A - np.log(np.exp(A).sum(axis=1, keepdims=True)))


def cross_entropy(Phi: Matrix, T: Matrix, W: Matrix, penalty: Matrix | float = 0) -> float:
    return float(-(T * log_softmax(Phi @ W)).sum() + (penalty * W**2).sum() / 2)

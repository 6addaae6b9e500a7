"""A network with one hidden layer of tanh units and a sigmoid output. Targets are 0 or 1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.probabilities import sigmoid
from algorithms.problems.scaling import with_intercept


class Network(NamedTuple):
    W: Matrix  # a column for each hidden unit, its intercept first
    v: Vector  # the output unit's weights, its intercept first


class Epoch(NamedTuple):
    gradient: Network
    net: Network  # after the update


def update(net: Network, slope: Network, alpha: float) -> Network:
    """Every weight takes a step against its slope."""
    return Network(net.W - alpha * slope.W, net.v - alpha * slope.v)


def train(
    X: Matrix, t: Vector, net: Network, alpha: float
) -> Iterator[Epoch]:  # fmt: skip
    """Gradient descent on the mean cross-entropy, all rows a step."""
    while True:
        slope = backpropagate(net, X, t)
        net = update(net, slope, alpha)
        yield Epoch(slope, net)


def backpropagate(net: Network, X: Matrix, t: Vector) -> Network:
    """The gradient of the loss: the chain rule, from the output back."""
    z, a = forward(net, X)
    error = (sigmoid(a) - t) / len(t)
    blame = np.outer(error, net.v[1:]) * (1 - z**2)
    return Network(with_intercept(X).T @ blame, with_intercept(z).T @ error)


def forward(net: Network, X: Matrix) -> tuple[Matrix, Vector]:
    """The hidden units' outputs z, and the log-odds a of class 1."""
    z = np.tanh(net.W[0] + X @ net.W[1:])
    return z, net.v[0] + z @ net.v[1:]


def random_network(features: int, hidden: int, spread: float, rng: Generator) -> Network:
    """Weights shrink with a unit's inputs, so that no unit starts saturated."""
    W = rng.normal(0, spread / np.sqrt(features), (features + 1, hidden))
    return Network(W, rng.normal(0, spread / np.sqrt(hidden), hidden + 1))

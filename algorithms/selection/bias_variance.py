"""Bias and variance, measured by refitting on many data sets of a known curve.

Arrays have a leading axis with a row for each data set, so all of them are fitted at once.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.random import Generator

from algorithms.arrays import Array, Matrix, Vector
from algorithms.problems.waves import wave

GRID = (np.arange(60) + 0.5) / 60  # the test inputs
Learner = Callable[[Matrix, Matrix, Array], Matrix]  # from x, t and new inputs to predictions


class Terms(NamedTuple):
    noise: float
    bias2: float
    variance: float

    @property
    def error(self) -> float:
        return self.noise + self.bias2 + self.variance


class Refit(NamedTuple):
    fits: Matrix  # of every data set so far, on the grid
    terms: Terms
    measured: float  # their mean squared error on fresh targets


class Errors(NamedTuple):
    N: int
    training: float
    test: Terms
    fits: Matrix
    x: Vector  # the first of the data sets
    t: Vector


def bias_variance(learner: Learner, x: Matrix, t: Matrix, noise: float, rng: Generator) -> Iterator[Refit]:
    """The three terms over the first 1, 2, 3, … data sets."""
    fits = learner(x, t, GRID)
    fresh = wave(GRID) + rng.normal(0, noise, fits.shape)
    for n in range(1, len(fits) + 1):
        measured = float(np.mean((fresh[:n] - fits[:n]) ** 2))
        yield Refit(fits[:n], decompose(fits[:n], noise), measured)


def squared_bias(f: Vector, Y: Matrix) -> float:
    """(f − ȳ)², averaged over the test inputs. Y has a row a fit."""
    y_bar = Y.mean(axis=0)
    return float(np.mean((f - y_bar) ** 2))


def variance(Y: Matrix) -> float:
    """E[(y − ȳ)²], averaged over the test inputs. Y has a row a fit."""
    y_bar = Y.mean(axis=0)
    return float(np.mean((Y - y_bar) ** 2))


def decompose(fits: Matrix, noise: float) -> Terms:
    """The three terms of the expected error, for fits on the grid."""
    return Terms(noise**2, squared_bias(wave(GRID), fits), variance(fits))


def trade_off(learners: Iterable[Learner], x: Matrix, t: Matrix, noise: float) -> list[Terms]:
    """The terms of several models, on the same data sets."""
    return [decompose(learner(x, t, GRID), noise) for learner in learners]


def learning_curve(learner: Learner, sizes: Iterable[int], noise: float, rng: Generator) -> Iterator[Errors]:
    """Training and test error at each size, over 200 data sets."""
    for N in sizes:
        x, t = data_sets(200, N, noise, rng)
        training = float(np.mean((t - learner(x, t, x)) ** 2))
        fits = learner(x, t, GRID)
        yield Errors(N, training, decompose(fits, noise), fits, x[0], t[0])


def data_sets(runs: int, N: int, noise: float, rng: Generator, fixed: bool = False) -> tuple[Matrix, Matrix]:
    """One input in each of N equal slices of [0, 1]: at random within it, or fixed at its middle."""
    within = np.full((runs, N), 0.5) if fixed else rng.random((runs, N))
    x = (np.arange(N) + within) / N
    return x, wave(x) + rng.normal(0, noise, x.shape)


def polynomial_learner(degree: int) -> Learner:
    """Least squares. Legendre polynomials span the same curves as 1, x, x², … and lose far fewer digits."""

    def predict(x: Matrix, t: Matrix, at: Array) -> Matrix:
        Phi = legvander(2 * x - 1, degree)
        PhiT = Phi.transpose(0, 2, 1)
        w = np.linalg.solve(PhiT @ Phi, PhiT @ t[..., None])
        return np.asarray(legvander(2 * at - 1, degree) @ w)[..., 0]

    return predict


def neighbours_learner(k: int) -> Learner:
    """k-NN regression. The inputs are sorted, so the k nearest are a window of consecutive ones."""

    def predict(x: Matrix, t: Matrix, at: Array) -> Matrix:
        # The window slides on while the input that would enter is nearer than the one that would leave.
        halfway = (x[:, :-k] + x[:, k:]) / 2
        first = (halfway[:, None, :] < at[..., None]).sum(axis=2)
        sums = np.pad(t, [(0, 0), (1, 0)]).cumsum(axis=1)
        return np.asarray(np.take_along_axis(sums[:, k:] - sums[:, :-k], first, axis=1) / k)

    return predict


def neighbours_terms(f: float, f_neighbours: Vector, noise: float) -> Terms:
    """The exact terms of k-NN at one point, from the true values there and at its fixed neighbours."""
    return Terms(noise**2, (f - f_neighbours.mean()) ** 2, noise**2 / len(f_neighbours))

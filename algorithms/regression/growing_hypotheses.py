"""Ever larger spaces of polynomials, judged on a sample and against the true function."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import polynomial
from algorithms.regression.least_squares import least_squares

EVERYWHERE = (np.arange(1000) + 0.5) / 1000  # stands for x uniform on [0, 1]


class Hypothesis(NamedTuple):
    degree: int
    w: Vector  # chosen from the sample
    ideal: Vector  # the member of the space that is nearest to f
    sample_loss: float
    true_loss: float
    best_loss: float  # the true loss of `ideal`


def sample_loss(y: Vector, t: Vector) -> float:
    """The mean squared error of the predictions y on the sample."""
    return float(np.mean((y - t) ** 2))


def true_loss(y: Vector, f: Vector, sigma: float) -> float:
    """The mean squared distance from f over all inputs, plus the noise."""
    return float(np.mean((y - f) ** 2)) + sigma**2


def growing_hypotheses(
    x: Vector, t: Vector, f: Callable[[Vector], Vector], noise: float, most: int
) -> Iterator[Hypothesis]:
    """Fit each degree to the sample; f only serves to judge the fit."""
    truth = f(EVERYWHERE)
    for degree in range(most + 1):
        Phi, Phi_all = features(x, degree), features(EVERYWHERE, degree)
        w = least_squares(Phi, t)
        ideal = least_squares(Phi_all, truth)
        seen = sample_loss(Phi @ w, t)
        true = true_loss(Phi_all @ w, truth, noise)
        best = true_loss(Phi_all @ ideal, truth, noise)
        yield Hypothesis(degree, w, ideal, seen, true, best)


def features(x: Vector, degree: int) -> Matrix:
    """Powers of 2x − 1, which lose fewer digits than those of x."""
    return polynomial(2 * x - 1, degree)

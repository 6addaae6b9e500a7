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


def growing_hypotheses(
    x: Vector, t: Vector, f: Callable[[Vector], Vector], noise: float, most: int
) -> Iterator[Hypothesis]:
    """Fit each degree to the sample; f only serves to judge the fit."""
    truth = f(EVERYWHERE)
    for degree in range(most + 1):
        Phi, Phi_all = features(x, degree), features(EVERYWHERE, degree)
        w = least_squares(Phi, t)
        ideal = least_squares(Phi_all, truth)
        sample_loss = mean_square(Phi @ w - t)
        true_loss = mean_square(Phi_all @ w - truth) + noise**2
        best_loss = mean_square(Phi_all @ ideal - truth) + noise**2
        yield Hypothesis(degree, w, ideal, sample_loss, true_loss, best_loss)


def features(x: Vector, degree: int) -> Matrix:
    """Powers of 2x − 1, which lose fewer digits than those of x."""
    return polynomial(2 * x - 1, degree)


def mean_square(errors: Vector) -> float:
    return float(np.mean(errors**2))

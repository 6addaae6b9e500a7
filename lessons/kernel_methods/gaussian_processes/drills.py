"""The drill of “Gaussian processes”."""

from random import Random

import numpy as np

from algorithms.arrays import Vector
from algorithms.kernels.gaussian_process import posterior_mean, posterior_variance, target_covariance
from lessons.kit import Compute, Drill, Method, Mistake, Question, Redraw, carried, solving, tex, then


def gp_prediction(random: Random) -> Question:
    prior, sigma2, shared = random.choice(
        [(2, 1, 1), (3, 1, 1), (3, 1, 2), (2, 2, 1), (4, 1, 3), (4, 2, 2), (1.5, 0.5, 1)]
    )
    K = np.array([[prior, shared], [shared, prior]], dtype=float)
    k = np.array(random.sample([0, 0.5, 1, 2], 2), dtype=float)
    t = np.array(random.sample([-4, -3, -2, -1, 1, 2, 3, 4, 6], 2), dtype=float)
    if k @ np.linalg.solve(K, k) >= prior:  # no kernel gives these three inputs such covariances
        raise Redraw
    C = target_covariance(K, sigma2)
    (mean,), (variance,) = (
        posterior_mean(C, k[:, None], t),
        posterior_variance(C, k[:, None], np.array([prior])),
    )
    det = C[0, 0] ** 2 - shared**2
    adjugate = np.array([[C[0, 0], -shared], [-shared, C[0, 0]]])

    def weighing(u: Vector, v: Vector) -> list[Method]:
        """The ways to work out uᵀC⁻¹v."""
        return then(solving(C, v), lambda carry, solved: carry(u * carry(solved)).sum())

    return Question(
        rf"A Gaussian process has prior mean 0, noise variance $\sigma^2 = {sigma2}$ and $k(x, x) = {prior}$ for every "
        rf"$x$. Two inputs have $k(x_1, x_2) = {shared}$ and targets $t = {tex(t)}$. A new input has "
        rf"$k(x, x_1) = {tex(k[0])}$ and $k(x, x_2) = {tex(k[1])}$.",
        [
            Compute(
                "What is the covariance matrix $C$ of the two targets?",
                C,
                1,
                [
                    Mistake(
                        "added the noise to every entry",
                        K + sigma2,
                        "Noise is independent: only the diagonal gains it.",
                    )
                ],
            ),
            carried(
                Compute(
                    "What is the predictive mean at the new input?",
                    mean,
                    2,
                    [
                        Mistake(
                            "left out the noise",
                            k @ np.linalg.solve(K, t),
                            r"Invert $C = K + \sigma^2 I$, not $K$.",
                        )
                    ],
                ),
                *weighing(t, k),
                *weighing(k, t),
            ),
            carried(
                Compute(
                    "What is the predictive variance of a new target there, noise included?",
                    variance + sigma2,
                    2,
                    [
                        Mistake(
                            "left out the noise",
                            variance,
                            r"That is the function's variance. A target adds $\sigma^2$.",
                        ),
                        Mistake(
                            "added the reduction",
                            2 * prior - variance + sigma2,
                            "Data can only lower the variance.",
                        ),
                    ],
                ),
                *then(weighing(k, k), lambda _, reduction: prior + sigma2 - reduction),
            ),
        ],
        rf"$$C = K + \sigma^2 I = {tex(C)}, \quad C^{{-1}} = \frac{{1}}{{{tex(det)}}} {tex(adjugate)}$$"
        "\n\n"
        rf"So $C^{{-1}} k = {tex(adjugate @ k)}/{tex(det)}$. Its dot product with $t$ is the mean, "
        rf"${tex(k @ adjugate @ t)}/{tex(det)} = {tex(mean, 4)}$."
        "\n\n"
        rf"The variance is $k(x, x) + \sigma^2 - k^\top C^{{-1}} k = {prior} + {sigma2} - "
        rf"{tex(k @ adjugate @ k)}/{tex(det)} = {tex(variance + sigma2, 4)}$.",
        r"Work out $C^{-1} k$ once, as fractions. Both the mean and the variance use it.",
    )


DRILLS = [Drill("gp-prediction", "A Gaussian process's prediction", gp_prediction)]

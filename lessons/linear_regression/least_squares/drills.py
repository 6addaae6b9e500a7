"""The drill of “Least squares”."""

from random import Random
from typing import Any

import numpy as np

from algorithms.regression.basis import polynomial
from algorithms.regression.least_squares import normal_equations
from lessons.kit import (
    Carry,
    Compute,
    Drill,
    LabLink,
    Mistake,
    Question,
    Redraw,
    carried,
    csv,
    solving,
    table,
    tex,
)


def fit_a_line(random: Random) -> Question:
    N = random.choice([3, 4])
    x = np.array(sorted(random.sample(range(-2, 5), N)), dtype=float)
    t = np.array([random.randint(-2, 7) for _ in range(N)], dtype=float)
    Phi = polynomial(x, 1)
    gram, moment, w = Phi.T @ Phi, Phi.T @ t, normal_equations(Phi, t)
    if not np.allclose(w * 10, np.round(w * 10)):
        raise Redraw
    (_, b), (_, d) = gram
    adjugate = np.array([[d, -b], [-b, N]])
    determinant = N * d - b * b
    squared = Mistake("squared the sum", [[N, b], [b, b * b]], r"The corner is $\sum x^2$, not $(\sum x)^2$.")
    slips = [
        Mistake(
            "inverted only the diagonal",
            moment / np.diag(gram),
            r"The equations are coupled unless $\sum x = 0$.",
        ),
        Mistake(
            "left out the determinant", adjugate @ moment, f"Divide by the determinant, {tex(determinant)}."
        ),
    ]

    def from_means(carry: Carry) -> Any:
        x_mean, t_mean = carry([x.mean(), t.mean()])
        covariance = carry(x @ t / N) - carry(x_mean * t_mean)
        slope = carry(covariance / (carry(d / N) - carry(x_mean**2)))
        return [t_mean - carry(slope * x_mean), slope]

    return Question(
        "Fit $y = w_0 + w_1 x$ by least squares." + table(["$x$", *x], [["$t$", *t]]),
        [
            Compute(r"What is $\Phi^\top \Phi$, row by row?", gram, None, [squared]),
            Compute(r"What is $\Phi^\top t$?", moment, None),
            carried(Compute("What is $(w_0, w_1)$?", w, 2, slips), *solving(gram, moment), from_means),
        ],
        rf"Each row of $\Phi$ is $(1, x)$. So $\Phi^\top \Phi$ holds $N$, $\sum x$ and $\sum x^2$, and "
        rf"$\Phi^\top t$ holds $\sum t$ and $\sum xt$:"
        f"\n\n$${tex(gram)} w = {tex(moment[:, None])}$$\n\n"
        rf"$$w = \frac{{1}}{{{tex(determinant)}}} {tex(adjugate)} {tex(moment[:, None])} = {tex(w[:, None])}$$",
        r"The rows of $\Phi$ are $(1, x)$. Solve $\Phi^\top \Phi w = \Phi^\top t$.",
        LabLink("projection", {}, csv(["x", "t"], list(zip(x, t)))),
    )


DRILLS = [Drill("normal-equations", "Solve the normal equations", fit_a_line)]

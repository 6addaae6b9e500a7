"""The drill of “Basis functions”."""

from random import Random

import numpy as np

from algorithms.problems.scaling import with_intercept
from algorithms.regression.basis import polynomial
from lessons.kit import Compute, Drill, Mistake, Question, tex


def design_matrix(random: Random) -> Question:
    x = np.array(sorted(random.sample(range(-3, 5), 3)), dtype=float)
    w = np.array([random.choice([-3, -2, -1, 1, 2, 3]) for _ in range(3)], dtype=float)
    c = random.randint(-1, 2)
    formula, Phi = random.choice(
        [
            ("x, x^2", polynomial(x, 2)),
            ("x, x^3", polynomial(x, 3)[:, [0, 1, 3]]),
            (f"x, |x{f' {-c:+}' if c else ''}|", with_intercept(np.column_stack([x, np.abs(x - c)]))),
        ]
    )
    swapped = Mistake("put the samples in columns", Phi.T, r"Each row of $\Phi$ is one sample.")
    dropped = Mistake("left out the intercept", Phi[:, 1:] @ w[1:], "Every prediction includes $w_0$.")
    return Question(
        rf"A model uses the basis $\phi(x) = (1, {formula})$. The three inputs are $x = {tex(x)}$.",
        [
            Compute(r"Write the design matrix $\Phi$, row by row.", Phi, None, [swapped]),
            Compute(f"What are the three predictions with $w = {tex(w)}$?", Phi @ w, None, [dropped]),
        ],
        rf"Row $n$ is $\phi(x_n)$, and the predictions are $\Phi w$:"
        f"\n\n$${tex(Phi)} {tex(w[:, None])} = {tex((Phi @ w)[:, None])}$$",
        "One row a sample, and one column a basis function.",
    )


DRILLS = [Drill("design-matrix", "Build a design matrix", design_matrix)]

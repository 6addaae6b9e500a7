"""The drills of “Ridge and lasso”."""

from random import Random

import numpy as np

from algorithms.regression.basis import polynomial
from algorithms.regression.lasso import soft_threshold, sweep
from algorithms.regression.ridge import ridge_solution, sparing_intercept
from lessons.kit import Compute, Drill, LabLink, Mistake, Question, Redraw, carried, csv, solving, table, tex


def solve_ridge(random: Random) -> Question:
    x = np.array(
        random.choice([[-1, 0, 1], [-2, 0, 2], [-1, -1, 2], [-2, -1, 1, 2], [-1, -1, 1, 1]]), dtype=float
    )
    t = np.array([random.randint(-2, 8) for _ in x], dtype=float)
    lam, N = random.choice([1, 2, 4, 6, 10]), len(x)
    Phi = polynomial(x, 1)
    w = ridge_solution(Phi, t, sparing_intercept(lam, 2))
    if not np.allclose(20 * w, np.round(20 * w)):
        raise Redraw
    mistakes = [
        Mistake(
            "left out the penalty", ridge_solution(Phi, t, 0), r"Add $\lambda$ to the slope's diagonal entry."
        ),
        Mistake(
            "penalised the intercept",
            ridge_solution(Phi, t, lam),
            "This loss leaves $w_0$ out of the penalty.",
        ),
        Mistake(
            "halved λ",
            ridge_solution(Phi, t, sparing_intercept(lam / 2, 2)),
            r"The derivative of $\frac{\lambda}{2} w_1^2$ is $\lambda w_1$.",
        ),
    ]
    return Question(
        r"Fit $y = w_0 + w_1 x$ by minimising $\frac{1}{2}\text{RSS} + \frac{\lambda}{2} w_1^2$, with "
        rf"$\lambda = {lam}$. The intercept is not penalised." + table(["$x$", *x], [["$t$", *t]]),
        [
            carried(
                Compute("What is $(w_0, w_1)$?", w, 2, mistakes),
                *solving(np.diag([N, x @ x + lam]), Phi.T @ t),
            )
        ],
        r"The inputs add up to 0, so $\Phi^\top \Phi$ is diagonal and the two equations come apart."
        "\n\n"
        rf"- $w_0 = \sum t / N = {tex(t.sum())}/{N} = {tex(w[0])}$."
        "\n"
        rf"- $w_1 = \sum xt / (\sum x^2 + \lambda) = {tex(x @ t)}/({tex(x @ x)} + {lam}) = {tex(w[1])}$.",
        r"Write the normal equations, and add $\lambda$ to the diagonal entry of the slope.",
        LabLink("ridge", {"lambda": lam}, csv(["x", "t"], list(zip(x, t)))),
    )


def shrink_three(random: Random) -> Question:
    free = np.array(random.sample([-6, -5, -4, -3, -2, -1, -0.5, 0.5, 1, 2, 3, 4, 5, 6], 3), dtype=float)
    lam = random.choice([1, 3, 4])
    sparse, small = sweep(np.eye(3), free, np.zeros(3), lam)[0], ridge_solution(np.eye(3), free, lam)
    mistakes = [
        Mistake(
            "cut by λ",
            [soft_threshold(rho, 1, 2 * lam) for rho in free],
            r"This penalty is $\frac{\lambda}{2}\|w\|_1$, so the cut is $\lambda/2$.",
        ),
        Mistake("did not shrink the survivors", free * (sparse != 0), "Every weight moves towards zero."),
        Mistake("shrank past zero", free - np.sign(free) * lam / 2, "A weight stops when it reaches zero."),
    ]
    halved = Mistake(
        "halved λ", ridge_solution(np.eye(3), free, lam / 2), r"The ½ cancels when $w^2$ is differentiated."
    )
    return Question(
        rf"Three features are orthonormal, $\Phi^\top \Phi = I$, and least squares gives $w = {tex(free)}$. "
        rf"There is no intercept. Take $\lambda = {lam}$.",
        [
            Compute(
                r"Which $w$ minimises $\frac{1}{2}\text{RSS} + \frac{\lambda}{2}\|w\|_1$?",
                sparse,
                2,
                mistakes,
            ),
            Compute(
                r"Which $w$ minimises $\frac{1}{2}\text{RSS} + \frac{\lambda}{2}\|w\|_2^2$?",
                small,
                2,
                [halved],
            ),
        ],
        r"With $\Phi^\top \Phi = I$ each weight is a problem of its own, with $z = 1$ and $\rho$ its least-squares "
        "value.\n\n"
        rf"- Lasso moves each towards zero by $\lambda/2 = {tex(lam / 2)}$, and stops there: ${tex(sparse)}$."
        "\n"
        rf"- Ridge divides each by $1 + \lambda = {1 + lam}$: ${tex(small)}$.",
        "One penalty subtracts a fixed amount, and the other divides by a fixed factor.",
    )


DRILLS = [
    Drill("ridge-solution", "Solve a ridge regression", solve_ridge),
    Drill("soft-threshold", "Shrink by lasso and by ridge", shrink_three),
]

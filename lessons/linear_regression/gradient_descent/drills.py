"""The drills of “Gradient descent”."""

from fractions import Fraction
from random import Random

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.scaling import with_intercept
from algorithms.regression.gradient_descent import EVERY_ROW, Update, gradient_descent
from algorithms.regression.schedules import robbins_monro
from lessons.kit import Choose, Compute, Drill, LabLink, Mistake, Option, Question, csv, factor, table, tex


def gradient_step(random: Random) -> Question:
    N = random.choice([2, 2, 4])
    x = np.array(random.sample(range(-2, 5), N), dtype=float)
    t = np.array([random.randint(-3, 6) for _ in range(N)], dtype=float)
    w = np.array([random.randint(-2, 2), random.choice([-2, -1, 1, 2])], dtype=float)
    alpha, strength = random.choice([0.1, 0.2]), random.choice([0, 0, 0.5, 1])
    Phi, penalty = with_intercept(x[:, None]), np.array([0, strength])

    def step(Phi: Matrix, rate: float, penalty: Vector) -> Update:
        return next(gradient_descent(Phi, t, w, rates=[rate], batches=[EVERY_ROW], penalty=penalty))

    right, error = step(Phi, alpha, penalty), Phi @ w - t
    mistakes = [
        Mistake(
            "added the gradient", step(Phi, -alpha, penalty).w, "The gradient points uphill: subtract it."
        ),
        Mistake(
            "summed instead of averaging",
            step(Phi, alpha * N, penalty / N).w,
            f"This loss is a mean, so the sum is divided by $N = {N}$.",
        ),
    ]
    if strength:
        why = r"The penalty adds $\lambda w_1$ to the slope's gradient."
        mistakes.append(Mistake("left out the penalty", step(Phi, alpha, 0 * penalty).w, why))
    loss = r"L = \frac{1}{N}\sum_n \frac{1}{2}(y_n - t_n)^2" + (
        r" + \frac{\lambda}{2}w_1^2" if strength else ""
    )
    products = " + ".join(rf"{factor(e)} \cdot {factor(value)}" for e, value in zip(error, x))
    extra = rf" + {tex(strength)} \cdot {factor(w[1])}" if strength else ""
    return Question(
        f"The model is $y = w_0 + w_1 x$, now at $w = {tex(w)}$, and the loss is ${loss}$"
        + (rf" with $\lambda = {strength}$." if strength else ".")
        + table(["$x$", *x], [["$t$", *t]]),
        [
            Compute(
                rf"Make one batch step with $\alpha = {alpha}$. What is $(w_0, w_1)$?", right.w, 2, mistakes
            )
        ],
        f"The predictions are ${tex(Phi @ w)}$, so the errors $y - t$ are ${tex(error)}$.\n\n"
        rf"- $\partial L/\partial w_0$ is the mean error, ${tex(right.gradient[0])}$."
        "\n"
        rf"- $\partial L/\partial w_1 = ({products})/{N}{extra} = {tex(right.gradient[1])}$."
        "\n\n"
        rf"So $w \leftarrow {tex(w)} - {alpha} \cdot {tex(right.gradient)} = {tex(right.w)}$.",
        r"Find each error $y - t$ first. The gradient is the mean of the error times $(1, x)$.",
        LabLink(
            "gradient-descent",
            {"alpha": alpha, "lambda": strength, "w0": w.tolist(), "scaling": "none"},
            csv(["x", "t"], list(zip(x, t))),
        ),
    )


def rate_conditions(random: Random) -> Question:
    power = Fraction(random.choice(["0", "1/4", "1/3", "1/2", "2/3", "3/4", "1", "3/2", "2", "3"]))
    c = random.choice([0.1, 0.5, 1, 2])
    rate = {"0": f"{c}", "1": f"{c}/k"}.get(str(power), f"{c}/k^{{{power}}}")
    truth = robbins_monro(float(power))
    facts = (
        rf"$\sum 1/k^p$ is finite exactly when $p > 1$. Here $\sum \alpha_k$ has $p = {power}$, so it is "
        rf"{'infinite' if truth.reaches else 'finite'}, and $\sum \alpha_k^2$ has $p = {2 * power}$, so it is "
        f"{'finite' if truth.settles else 'infinite'}."
    )
    claims = {
        (True, True): "Yes: the steps add up to infinity, and their squares do not.",
        (False, True): "No: the steps have a finite sum, so it may stall on the way.",
        (True, False): "No: the squares have an infinite sum, so noise may never die.",
    }
    options = [
        Option(text, verdict == truth, rf"Compare $p = {power}$ and $2p = {2 * power}$ with 1.")
        for verdict, text in claims.items()
    ]
    return Question(
        rf"Stochastic gradient descent uses the rates $\alpha_k = {rate}$ for $k = 1, 2, \ldots$",
        [Choose("Do they meet the Robbins–Monro conditions?", options)],
        rf"The conditions are $\sum \alpha_k = \infty$ and $\sum \alpha_k^2 < \infty$. {facts}",
        r"For which $p$ is $\sum 1/k^p$ finite?",
    )


DRILLS = [
    Drill("gradient-step", "One gradient step", gradient_step),
    Drill("rate-conditions", "Will these rates converge?", rate_conditions),
]

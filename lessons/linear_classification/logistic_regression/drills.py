"""The drills of “Logistic regression”."""

from dataclasses import replace
from random import Random

import numpy as np

from algorithms.arrays import Vector
from algorithms.classification.logistic_regression import logistic_descent
from algorithms.probabilities import sigmoid
from algorithms.problems.scaling import with_intercept
from lessons.kit import (
    Carry,
    Choose,
    Compute,
    Drill,
    LabLink,
    Mistake,
    Option,
    Question,
    Redraw,
    carried,
    csv,
    factor,
    table,
    tex,
)
from lessons.linear_classification.drill_parts import boundary_point, score_sum

SIGMOIDS = "Use " + ", ".join(rf"$\sigma({a}) = {sigmoid(np.array(a)):.2f}$" for a in (1, 2, 3)) + "."
SYMMETRY = r"$\sigma(-a) = 1 - \sigma(a)$"


def logistic_step(random: Random) -> Question:
    X = np.array(random.sample([(a, b) for a in range(-2, 3) for b in range(-2, 3)], 3), dtype=float)
    t = np.array(random.sample([0, 1, random.randint(0, 1)], 3), dtype=float)
    w = np.array([random.randint(-1, 1) for _ in range(3)], dtype=float)
    alpha, strength, Phi = random.choice([0.1, 0.5, 1]), random.choice([0, 0, 1, 2]), with_intercept(X)
    scores, penalty = Phi @ w, np.array([0, strength, strength])
    step = next(logistic_descent(Phi, t, w, alpha, penalty), None)
    if step is None or np.abs(scores).max() > 3 or not w[1:].any():
        raise Redraw
    y = sigmoid(scores)

    def gradient(outputs: Vector) -> Vector:
        return np.asarray(Phi.T @ (outputs - t) + penalty * w)

    # The learner works from the rounded table, so that is the key; a calculator's digits pass too.
    by_hand = gradient(y.round(2))
    slips = [
        Mistake(
            "averaged instead of summing", Phi.T @ (y.round(2) - t) / 3 + penalty * w, "This loss is a sum."
        ),
        Mistake("skipped the sigmoid", gradient(scores), r"The error is $\sigma(w^\top \phi) - t$."),
        Mistake(
            "reversed the error",
            penalty * w - Phi.T @ (y.round(2) - t),
            "The gradient has $y - t$, not $t - y$.",
        ),
    ]
    if strength:
        why = r"The penalty adds $\lambda (0, w_1, w_2)$."
        slips.append(Mistake("left out the penalty", by_hand - penalty * w, why))
    loss = r"L = -\sum_n [t_n \ln y_n + (1 - t_n) \ln(1 - y_n)]"
    if strength:
        loss += r" + \frac{\lambda}{2}(w_1^2 + w_2^2)"
    rows = [[n + 1, scores[n], y[n].round(2), f"${tex((y[n].round(2) - t[n]) * Phi[n])}$"] for n in range(3)]

    def rounded_gradient(carry: Carry) -> Vector:
        # A calculator's outputs lie as far from the table's as rounding moved those.
        return gradient(carry(y.round(2) + carry(y, 2) - y))

    return Question(
        rf"Logistic regression has $\phi = (1, x_1, x_2)$, $w = {tex(w)}$ and ${loss}$"
        + (rf" with $\lambda = {strength}$. " if strength else ". ")
        + SIGMOIDS
        + table(["Sample", 1, 2, 3], [["$x_1$", *X[:, 0]], ["$x_2$", *X[:, 1]], ["$t$", *t]]),
        [
            Compute(
                "What are the three outputs $y_n$?",
                y.round(2),
                2,
                [Mistake("gave the other class's probability", 1 - y, "A positive score means $y > 0.5$.")],
            ),
            carried(Compute(r"What is the gradient $\nabla L$?", by_hand, 2, slips), rounded_gradient),
            carried(
                Compute(
                    rf"Make one batch step with $\alpha = {alpha}$. What is $w$?",
                    w - alpha * by_hand,
                    2,
                    [
                        Mistake(
                            "added the gradient",
                            w + alpha * by_hand,
                            "The gradient points uphill: subtract it.",
                        )
                    ],
                ),
                lambda carry: w - alpha * carry(rounded_gradient(carry), 2),
            ),
        ],
        "Each sample contributes its error times its features."
        + table(["Sample", "Score", "$y$", r"$(y - t)\phi$"], rows)
        + "The last column"
        + (rf", with $\lambda (0, w_1, w_2) = {tex(penalty * w)}$," if strength else "")
        + rf" adds up to $\nabla L = {tex(by_hand)}$. "
        + rf"So $w \leftarrow w - {alpha} \nabla L = {tex(w - alpha * by_hand)}$.",
        rf"$\sigma(0) = 0.5$ and {SYMMETRY}. The cross-entropy has gradient $\sum_n (y_n - t_n)\phi_n$.",
        LabLink(
            "logistic-regression",
            {"solver": "gradient", "alpha": alpha, "lambda": strength, "w0": w.tolist(), "scaling": "none"},
            csv(["x1", "x2", "t"], np.column_stack([X, t]).astype(int).tolist()),
        ),
    )


def logistic_prediction(random: Random) -> Question:
    w = np.array(
        [random.randint(-4, 4), random.choice([-2, -1, 1, 2]), random.choice([-3, -1, 1, 2])], dtype=float
    )
    x = np.array([random.randint(-2, 3) for _ in range(2)], dtype=float)
    a, rise = float(w[0] + w[1:] @ x), random.choice([1, 2, 3])
    threshold = random.choice([0.1, 0.2, 0.8, 0.9])
    if not 1 <= abs(a) <= 3:
        raise Redraw
    y, point = float(sigmoid(np.array(a))), boundary_point(w)
    point = replace(point, prompt=f"Go back to the usual threshold of 0.5. {point.prompt}")
    why = f"Compare $y = {y:.2f}$ with the threshold, {threshold}."
    calls = [Option("Positive", y > threshold, why), Option("Negative", y < threshold, why)]
    return Question(
        r"A logistic model has $p(\text{positive} \mid x) = \sigma(w_0 + w_1 x_1 + w_2 x_2)$ with "
        f"$w = {tex(w)}$. Take $x = {tex(x)}$. {SIGMOIDS}",
        [
            Compute(
                "What is the probability that $x$ is **negative**?",
                1 - y,
                2,
                [
                    Mistake(
                        "gave the other class's probability",
                        y,
                        r"$\sigma$ is the positive class's probability.",
                    )
                ],
            ),
            Choose(
                f"Suppose that a positive call needs a probability above {threshold}. What is $x$ called?",
                calls,
                shuffle=False,
            ),
            point,
            Compute(
                f"$x_2$ rises by {rise}. The odds of the positive class are multiplied by $e^c$. What is $c$?",
                rise * w[2],
                None,
                [
                    Mistake(
                        "gave the new log-odds",
                        a + rise * w[2],
                        "The factor comes from the change in the score.",
                    )
                ],
            ),
        ],
        rf"1. The score is ${score_sum(w, x)} = {tex(a)}$, so $y = {y:.2f}$ and $1 - y = {1 - y:.2f}$."
        f"\n2. ${y:.2f} {'>' if y > threshold else '<'} {threshold}$, so it is called "
        f"{'positive' if y > threshold else 'negative'}.\n"
        f"3. $y = 0.5$ where the score is 0, such as at ${tex(point.example)}$.\n"
        rf"4. The score is the log-odds, and it changes by ${rise} \cdot {factor(w[2])} = {tex(rise * w[2])}$.",
        rf"{SYMMETRY}, and the score is $\ln \frac{{y}}{{1 - y}}$.",
    )


DRILLS = [
    Drill("logistic-step", "One step of logistic regression", logistic_step),
    Drill("logistic-prediction", "Read a logistic model", logistic_prediction),
]

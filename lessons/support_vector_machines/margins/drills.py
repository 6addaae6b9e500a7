"""The drill of “Margins”."""

from random import Random

import numpy as np

from algorithms.kernels.margins import functional, geometric
from lessons.kit import Compute, Drill, LabLink, Mistake, Question, Redraw, table, tex
from lessons.support_vector_machines.wording import GRID, as_points, signed


def margin_values(random: Random) -> Question:
    w = signed(random, random.choice([(3, 4), (3, 4), (6, 8), (1.5, 2)]))
    b, c = float(random.choice([-5, -3, -2, -1, 1, 2, 4])), random.choice([2, 3, 10])
    X = GRID[random.sample(range(len(GRID)), 3)]
    t = np.sign(X @ w + b) * [1, 1, random.choice([1, 1, -1])]
    if set(t) != {-1, 1}:
        raise Redraw
    raw, gamma, length = functional(w, b, X, t), geometric(w, b, X, t).min(), np.linalg.norm(w)
    least = raw.min()
    return Question(
        rf"A classifier predicts the sign of $w^\top x + b$, with $w = {tex(w)}$ and $b = {tex(b)}$."
        + table(
            ["point", "$x_1$", "$x_2$", "$t$"], [[name, *x, label] for name, x, label in zip("ABC", X, t)]
        ),
        [
            Compute(
                "What are the functional margins of A, B and C?",
                raw,
                1,
                [Mistake("left out the label", X @ w + b, "Multiply each score by its $t$.")],
            ),
            Compute(
                "What is the geometric margin of the set?",
                gamma,
                2,
                [
                    Mistake("gave the functional margin", least, r"Divide by $\|w\|$."),
                    Mistake(
                        "divided by the squared norm", gamma / length, r"Divide by $\|w\|$, not $\|w\|^2$."
                    ),
                ],
            ),
            Compute(
                f"Both $w$ and $b$ are multiplied by {c}. Give the set's functional margin, then its geometric one.",
                [c * least, gamma],
                2,
                [Mistake("rescaled both margins", [c * least, c * gamma], "The boundary has not moved.")],
            ),
        ],
        rf"The scores $w^\top x + b$ are ${tex(X @ w + b)}$. Times the labels, they are ${tex(raw)}$."
        "\n\n"
        rf"The set's margin is the smallest, ${tex(least)}$. As $\|w\| = {tex(length)}$, its geometric margin is "
        rf"${tex(least)}/{tex(length)} = {tex(gamma)}$."
        + (" It is negative because C is misclassified." if least < 0 else "")
        + f"\n\nRescaling takes the functional margin to ${tex(c * least)}$. It multiplies the norm by {c} too, "
        f"so the geometric margin stays ${tex(gamma)}$.",
        r"The functional margin is $t(w^\top x + b)$. A set takes the smallest, sign included.",
        LabLink("margins", {"points": as_points(X, t), "w0": [b, *w.tolist()], "factor": c}),
    )


DRILLS = [Drill("margin-values", "Functional and geometric margins", margin_values)]

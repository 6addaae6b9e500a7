"""The drill of “The soft margin”."""

from random import Random

import numpy as np

from algorithms.kernels.margins import functional
from algorithms.kernels.svm import slacks
from lessons.kit import Band, Choose, Compute, Drill, Mistake, Option, Question, Redraw, Satisfy, table, tex
from lessons.support_vector_machines.wording import GRID, signed


def slack_values(random: Random) -> Question:
    w = signed(random, random.choice([(0.5, 1), (0.5, 0.5), (0.5, 1.5)]))
    b, C = random.choice([-1.5, -1, -0.5, 0.5, 1]), random.choice([0.5, 2, 4, 10])
    X = GRID[random.sample(np.flatnonzero(np.abs(GRID @ w + b) <= 2.5).tolist(), 4)]
    t = np.sign(X @ w + b) * [random.choice([1, 1, -1]) for _ in X]
    margins = functional(w, b, X, t)
    xi = slacks(margins)
    if set(t) != {-1, 1} or not (xi > 1).any() or not ((xi > 0) & (xi < 1)).any() or 1 in margins:
        raise Redraw
    if C * (margins[xi > 0].sum() + abs(t[xi > 0].sum())) >= w @ w:  # then no training set has this optimum
        raise Redraw
    cost = w @ w / 2 + C * xi.sum()
    capped = [
        Option(name, m < 1, rf"It has $t f(x) = {tex(m)} > 1$, so $\alpha = 0$.")
        for name, m in zip("ABCD", margins)
    ]
    wrong = [
        Option(name, m < 0, f"It has $t f(x) = {tex(m)} > 0$: the right side.")
        for name, m in zip("ABCD", margins)
    ]
    inside = [0, (0.5 - b) / w[1]] if abs(w[1]) != 1.5 else [(0.5 - b) / w[0], 0]
    return Question(
        rf"A soft-margin SVM with $C = {C}$ has learnt $w = {tex(w)}$ and $b = {b}$. These are four of its "
        "training points; all the others have no slack."
        + table(
            ["point", "$x_1$", "$x_2$", "$t$"], [[name, *x, label] for name, x, label in zip("ABCD", X, t)]
        ),
        [
            Compute(
                r"What are the four slacks $\xi$?",
                xi,
                1,
                [
                    Mistake("let a slack go negative", 1 - margins, "Beyond the margin the slack is 0."),
                    Mistake("left out the label", slacks(X @ w + b), "The slack uses $t f(x)$, not $f(x)$."),
                ],
            ),
            Choose("Which points are misclassified?", wrong, several=True, shuffle=False),
            Choose(r"Which points have $\alpha = C$?", capped, several=True, shuffle=False),
            Compute(
                r"What is the objective $\frac{1}{2}\|w\|^2 + C \sum \xi_n$?",
                cost,
                2,
                [Mistake("left out the half", cost + w @ w / 2, r"The first term is half of $\|w\|^2$.")],
            ),
            Satisfy(
                "Give a point $(x_1, x_2)$ that, with $t = +1$, is classified correctly and yet has a positive slack.",
                inside,
                Band(w.tolist(), b, 1e-9, 1 - 1e-9),
            ),
        ],
        rf"1. $t f(x) = {tex(margins)}$, so $\xi = \max(0, 1 - t f(x)) = {tex(xi)}$."
        "\n"
        r"2. A point is misclassified when $t f(x) < 0$, that is, when $\xi > 1$."
        "\n"
        r"3. Every point with $\xi > 0$ has $\alpha = C$, misclassified or not."
        "\n"
        rf"4. ${tex(w @ w)}/2 + {C} \cdot {tex(xi.sum())} = {tex(cost)}$."
        f"\n5. Any point with $0 < f(x) < 1$ will do: ${tex(inside)}$ has $f = 0.5$.",
        r"Find $t f(x)$ for each point first. The slack is how far that falls short of 1.",
    )


DRILLS = [Drill("slack-values", "Slacks and multipliers", slack_values)]

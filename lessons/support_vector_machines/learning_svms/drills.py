"""The drills of “Learning an SVM”."""

from random import Random

import numpy as np

from algorithms.kernels.functions import linear
from algorithms.kernels.margins import functional
from algorithms.kernels.svm import train
from lessons.kit import (
    Band,
    Choose,
    Compute,
    Drill,
    LabLink,
    Mistake,
    Option,
    Question,
    Redraw,
    Satisfy,
    carried,
    factor,
    table,
    tex,
)
from lessons.support_vector_machines.wording import GRID, as_points, labelled, score_sum, signed, which_class


def read_an_svm(random: Random) -> Question:
    w = signed(random, random.choice([(1, 1), (1, 2), (1, 3), (0.5, 1), (0.5, 0.5), (2, 3)]))
    b = float(random.choice([-3, -2, -1, 1, 2, 3]))
    f = GRID @ w + b

    def some(low: float, high: float, many: int) -> list[int]:
        rows = np.flatnonzero((np.abs(f) >= low) & (np.abs(f) <= high)).tolist()
        if len(rows) < many:
            raise Redraw
        return random.sample(rows, many)

    on = random.choice([1, 2, 2, 3])
    rows = random.sample(some(1, 1, on) + some(1.5, 5, 4 - on), 4)
    query, *added = some(0.5, 6, 4)
    if {query, *added} & {*rows}:
        raise Redraw
    X, t = GRID[rows], np.sign(f[rows])
    new, labels = GRID[added], np.sign(f[added]) * [random.choice([1, 1, -1]) for _ in added]
    old, fresh, length = functional(w, b, X, t), functional(w, b, new, labels), np.linalg.norm(w)
    if not 0 < (fresh < 1).sum() < 3:
        raise Redraw
    crossing = [0, -b / w[1]] if abs(w[1]) != 3 else [-b / w[0], 0]
    support = [
        Option(labelled(x, label), m == 1, f"It has $t f(x) = {tex(m)}$, so it is beyond the margin.")
        for x, label, m in zip(X, t, old)
    ]
    retrain = [
        Option(
            labelled(x, label), m < 1, rf"It has $t f(x) = {tex(m)} \ge 1$, so its constraint already holds."
        )
        for x, label, m in zip(new, labels, fresh)
    ]
    widths = [
        Mistake("gave half the width", 1 / length, r"Each margin line is $1/\|w\|$ from the boundary."),
        Mistake("divided by the squared norm", 2 / length**2, r"Divide by $\|w\|$, not $\|w\|^2$."),
    ]
    return Question(
        rf"A hard-margin linear SVM has learnt $f(x) = w^\top x + b$ with $w = {tex(w)}$ and $b = {tex(b)}$.",
        [
            which_class(GRID[query], f[query]),
            Choose(
                "Which of these training points are support vectors? Count every point on a margin line as one.",
                support,
                several=True,
                shuffle=False,
            ),
            Satisfy(
                "Give a point $(x_1, x_2)$ on the decision boundary ($f$ within 0.03 of 0).",
                crossing,
                Band(w.tolist(), b, -0.03, 0.03),
            ),
            carried(
                Compute("How far apart are the two margin lines?", 2 / length, 2, widths),
                lambda carry: 2 * carry(1 / carry(length)),
            ),
            Choose(
                "Which of these new samples, each added on its own, would force retraining?",
                retrain,
                several=True,
                shuffle=False,
            ),
        ],
        f"1. $f = {score_sum(w, b, GRID[query])} = {tex(f[query])}$, so the class is ${np.sign(f[query]):+g}$.\n"
        f"2. In order, $t f(x) = {tex(old)}$. Support vectors have exactly 1.\n"
        f"3. Set one coordinate to 0 and solve $f = 0$ for the other: ${tex(crossing)}$, for example.\n"
        rf"4. $2/\|w\| = 2/\sqrt{{{tex(w @ w)}}} = {2 / length:.3f}$."
        f"\n5. In order, $t f(x) = {tex(fresh)}$. A value below 1 breaks a constraint and forces retraining, "
        "even if the sample is classified correctly.",
        "Work out $f(x)$ for a class, and $t f(x)$ for everything else. Compare that with 1.",
    )


def dual_to_primal(random: Random) -> Question:
    X = GRID[random.sample(np.flatnonzero(np.abs(GRID - 1).max(axis=1) <= 2).tolist(), 4)]
    t = np.array(random.sample([1.0, 1.0, -1.0, -1.0], 4))
    if not (X[t > 0] @ (apart := t @ X)).min() > (X[t < 0] @ apart).max():  # so they are surely separable
        raise Redraw
    machine = train(linear, X, t)
    alpha = machine.alpha.round(2)
    if np.abs(alpha - machine.alpha).max() > 2e-5 or alpha.all():
        raise Redraw
    w, n = (alpha * t) @ X, int(alpha.argmax())
    b, x = t[n] - w @ X[n], GRID[random.randrange(len(GRID))]
    if abs(w @ x + b) < 0.1 or (x == X).all(axis=1).any():
        raise Redraw
    terms = " + ".join(rf"{factor(a * label)} \cdot {tex(row)}" for a, label, row in zip(alpha, t, X) if a)
    return Question(
        r"A hard-margin SVM with a linear kernel has these multipliers $\alpha$."
        + table(
            ["$x_1$", "$x_2$", "$t$", r"$\alpha$"], [[*row, label, a] for row, label, a in zip(X, t, alpha)]
        ),
        [
            Compute(
                "What is $w$?",
                w,
                2,
                [Mistake("left out the label", alpha @ X, "Each term carries its $t_n$.")],
            ),
            Compute(
                "What is $b$?",
                b,
                2,
                [Mistake("flipped the sign of b", -b, r"On a support vector, $b = t_n - w^\top x_n$.")],
            ),
            which_class(x, w @ x + b),
        ],
        rf"Only the support vectors count: $w = \sum \alpha_n t_n x_n = {terms} = {tex(w)}$."
        "\n\n"
        rf"A support vector has $f(x) = t$. From ${tex(X[n])}$, $b = {tex(t[n])} - {factor(w @ X[n])} = {tex(b)}$."
        f"\n\nThen $f{tex(x)} = {score_sum(w, b, x)} = {tex(w @ x + b)}$, and its sign is the class.",
        r"$w = \sum \alpha_n t_n x_n$, and any point with $\alpha > 0$ lies exactly on its margin line.",
        LabLink("svm", {"points": as_points(X, t)}),
    )


DRILLS = [
    Drill("read-an-svm", "Read an SVM", read_an_svm),
    Drill("dual-to-primal", "From α to w and b", dual_to_primal),
]

"""The drill of “The perceptron”."""

from itertools import islice
from random import Random

import numpy as np

from algorithms.arrays import Vector
from algorithms.classification.perceptron import perceptron
from algorithms.problems.scaling import with_intercept
from lessons.kit import Choose, Compute, Drill, LabLink, Mistake, Option, Question, Redraw, csv, table, tex
from lessons.linear_classification.drill_parts import score_sum, which_class


def perceptron_pass(random: Random) -> Question:
    X = np.array(random.sample([(a, b) for a in range(-2, 4) for b in range(-2, 4)], 4), dtype=float)
    t = np.array(random.sample([1, 1, -1, -1], 4), dtype=float)
    w = np.array([random.randint(-2, 2) for _ in range(3)], dtype=float)
    alpha, Phi = random.choice([1, 1, 0.5, 2]), with_intercept(X)
    new = np.array([random.randint(-3, 3) for _ in range(2)], dtype=float)
    visits = list(islice(perceptron(Phi, t, w, alpha), 4))
    end, wrong = visits[-1].w, t * (Phi @ w) <= 0
    new_score = float(end[0] + end[1:] @ new)
    if visits[-1].updates < 2 or new_score == 0 or not (Phi @ w).all() or np.equal(X, new).all(axis=1).any():
        raise Redraw
    if not end[1:].any():  # such weights have no boundary
        raise Redraw
    loss = -(t * (Phi @ w))[wrong].sum()

    def plus(rows: list[bool]) -> Vector:
        return np.asarray(w + alpha * t[rows] @ Phi[rows])

    updated = [visit.mistake for visit in visits]
    mistakes = [
        Mistake(
            "updated on every sample",
            plus([True] * 4),
            "A sample that is classified correctly changes nothing.",
        ),
        Mistake(
            "scored every sample with the first weights",
            plus(wrong.tolist()),
            "Each update takes effect at once.",
        ),
        Mistake(
            "left the intercept alone",
            [w[0], *end[1:]],
            r"$\phi$ starts with a 1, so $w_0$ moves by $\alpha t$.",
        ),
    ]
    options = [
        Option(
            f"Sample {n + 1}",
            bool(wrong[n]),
            rf"Sample {n + 1} has $t\, w^\top \phi = {tex(t[n] * Phi[n] @ w)} > 0$.",
        )
        for n in range(4)
    ]
    trace = [
        [visit.row + 1, visit.score, t[visit.row], "yes" if visit.mistake else "no", f"${tex(visit.w)}$"]
        for visit in visits
    ]
    return Question(
        rf"A perceptron has $\phi = (1, x_1, x_2)$ and starts from $w = {tex(w)}$, with $\alpha = {alpha}$. "
        r"A sample is misclassified when $t\, w^\top \phi \le 0$."
        + table(["Sample", 1, 2, 3, 4], [["$x_1$", *X[:, 0]], ["$x_2$", *X[:, 1]], ["$t$", *t]]),
        [
            Choose(
                "Which samples do the starting weights misclassify?", options, several=True, shuffle=False
            ),
            Compute(
                "What is the perceptron loss, summed over the samples, at the starting weights?",
                loss,
                None,
                [
                    Mistake(
                        "counted the mistakes", wrong.sum(), r"Each mistake costs $-t\, w^\top \phi$, not 1."
                    )
                ],
            ),
            Compute("Visit each sample once, in order, updating as you go. What is $w$?", end, 1, mistakes),
            which_class(f"Which class do those new weights give to $x = {tex(new)}$?", new_score),
        ],
        rf"At the start, $t\, w^\top \phi$ is ${tex(t * (Phi @ w))}$. The negative entries are the mistakes, and "
        rf"their sizes add up to the loss, ${tex(loss)}$. In the pass, "
        rf"each of the {sum(updated)} mistakes adds $\alpha t \phi$:"
        + table(["Sample", "Score", "$t$", "Update?", "$w$ after"], trace)
        + f"The new point scores ${score_sum(end, new)} = {tex(new_score)}$.",
        r"On a mistake, $w \leftarrow w + \alpha t \phi$. Score the next sample with the new $w$.",
        LabLink(
            "perceptron",
            {"alpha": alpha, "w0": w.tolist(), "passes": 1},
            csv(["x1", "x2", "t"], np.column_stack([X, t]).astype(int).tolist()),
        ),
    )


DRILLS = [Drill("perceptron-pass", "One pass of the perceptron", perceptron_pass)]

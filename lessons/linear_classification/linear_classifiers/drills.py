"""The drill of “Linear classifiers”."""

from random import Random

import numpy as np

from algorithms.classification.discriminants import signed_distance
from lessons.kit import Compute, Drill, Mistake, Question, Redraw, tex
from lessons.linear_classification.drill_parts import boundary_point, score_sum, which_class


def distance_drill(random: Random) -> Question:
    normal = [size * random.choice([-1, 1]) for size in random.choice([(3, 4), (4, 3), (6, 8), (8, 6)])]
    w = np.array([random.choice([-7, -5, -4, -2, 2, 3, 5, 6]), *normal], dtype=float)
    x = np.array([random.randint(-3, 4) for _ in range(2)], dtype=float)
    y, length, distance = w[0] + w[1:] @ x, float(np.linalg.norm(normal)), signed_distance(w, x)
    if y == 0:
        raise Redraw
    why = r"Divide by the length of $(w_1, w_2)$ alone: $w_0$ shifts the boundary and does not turn it."
    point = boundary_point(w)
    return Question(
        f"A linear classifier has $y(x) = w_0 + w_1 x_1 + w_2 x_2$ with $(w_0, w_1, w_2) = {tex(w)}$, and "
        f"predicts the positive class when $y(x) > 0$. Take the point $x = {tex(x)}$.",
        [
            which_class("Which class does it give to $x$?", y),
            Compute(
                "What is the signed distance of $x$ from the boundary, positive on the positive side?",
                distance,
                2,
                [
                    Mistake(
                        "did not normalise", y, "The score grows with the weights. Divide it by their length."
                    ),
                    Mistake("put the intercept in the norm", y / np.linalg.norm(w), why),
                    Mistake(
                        "divided by the squared norm",
                        y / length**2,
                        "Take the square root of $w_1^2 + w_2^2$.",
                    ),
                ],
            ),
            point,
            Compute(
                "All three weights are doubled. What are the score $y(x)$ and the signed distance now?",
                [2 * y, signed_distance(2 * w, x)],
                2,
                [Mistake("doubled the distance", [2 * y, 2 * distance], "The boundary has not moved.")],
            ),
        ],
        f"1. $y(x) = {score_sum(w, x)} = {tex(y)}$, so $x$ is {'positive' if y > 0 else 'negative'}.\n"
        rf"2. $\|(w_1, w_2)\| = {tex(length)}$, so the distance is ${tex(y)}/{tex(length)} = {tex(distance)}$."
        f"\n3. Any point with $y = 0$ will do. Setting $x_2 = 0$ gives ${tex(point.example, 4)}$.\n"
        f"4. The score doubles to ${tex(2 * y)}$. So does the norm, and the distance stays ${tex(distance)}$.",
        r"The signed distance is $y(x)/\|w\|$, with $w_0$ left out of the norm.",
    )


DRILLS = [Drill("signed-distance", "Distance from a boundary", distance_drill)]

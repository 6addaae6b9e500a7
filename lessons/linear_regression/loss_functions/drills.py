"""The drill of “Loss functions”."""

from random import Random

import numpy as np

from algorithms.regression.minkowski import best_constant
from lessons.kit import Compute, Drill, LabLink, Mistake, Question, Redraw, tex


def constant(random: Random) -> Question:
    targets = np.array([*random.choices(range(1, 10), k=6), random.randint(12, 30)], dtype=float)
    t, seen = np.unique(targets, return_counts=True)
    if targets.sum() % 7 or (seen == seen.max()).sum() > 1:
        raise Redraw
    counts, targets = seen.astype(float), targets[random.sample(range(7), 7)]
    mean, median, mode = (round(best_constant(t, counts, q), 9) for q in (2, 1, 1e-6))
    slips = [
        Mistake("gave the mean", mean, "The mean is best under the squared loss."),
        Mistake("gave the median", median, "The median is best under the absolute loss."),
        Mistake("gave the mode", mode, r"The mode is best as $q \to 0$."),
    ]
    losses = ("the squared loss", "the absolute loss", r"$|t - y|^q$ as $q \to 0$")
    return Question(
        f"The targets are ${tex(targets)}$, and you must predict one number $y$ for all of them.",
        [
            Compute(
                f"Which $y$ is best under {loss}?",
                best.value,
                1,
                [slip for slip in slips if slip is not best],
            )
            for loss, best in zip(losses, slips)
        ],
        f"The squared loss wants the mean, ${tex(targets.sum())}/7 = {tex(mean)}$. The absolute loss wants the median, "
        f"the fourth of ${tex(np.sort(targets))}$, which is {tex(median)}. "
        rf"As $q \to 0$ every miss costs 1, so the most frequent value wins: {tex(mode)}.",
        "Each answer is a familiar summary of the targets. Sort them first.",
        LabLink("minkowski-loss", {"targets": targets.tolist()}),
    )


DRILLS = [Drill("best-constant", "The best constant", constant)]

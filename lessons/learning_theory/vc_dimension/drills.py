"""The drills of “VC dimension”."""

import math
from random import Random
from typing import Any

import numpy as np

from algorithms.theory.bounds import vc_gap
from algorithms.theory.shattering import labellings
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
    table,
    write_points,
)
from lessons.learning_theory.vc_dimension.shattering_lab import FAMILIES, NAMES, OBSTACLES

SPACES = {  # a description, and the sizes of set to ask about
    "line": ("linear classifiers in the plane, with an intercept", (3, 3, 4)),
    "rectangle": ("axis-aligned rectangles, positive inside and on the edge", (3, 4, 4, 5)),
    "interval": ("closed intervals of $x_1$, positive inside", (2, 3)),
    "two-intervals": ("unions of two closed intervals of $x_1$, positive inside", (4, 5)),
}


def vc_bound(random: Random) -> Question:
    d, delta = random.choice([3, 4, 7, 9, 19]), random.choice([0.01, 0.04, 0.05, 0.1])
    VC, train = d + 1, random.choice([0.02, 0.05, 0.1, 0.15])
    N = VC * random.choice([50, 100, 250, 500])
    gap, growth, doubt = vc_gap(VC, delta, N), round(math.log(2 * N / VC), 2), round(math.log(4 / delta), 2)

    def by_hand(carry: Carry) -> Any:
        top = VC * (carry(math.log(2 * N / VC), 2) + 1) + carry(math.log(4 / delta), 2)
        return train + np.sqrt(carry(top / N))

    return Question(
        f"A linear classifier with an intercept, on {d} features, has an error of {train} on its {N} training "
        rf"samples. Let $\delta = {delta}$, and take $\ln {2 * N // VC} = {growth}$ and $\ln "
        rf"{round(4 / delta)} = {doubt}$. "
        "The VC bound on the gap is\n\n"
        r"$$\sqrt{\frac{\mathrm{VC} \, (\ln(2N/\mathrm{VC}) + 1) + \ln(4/\delta)}{N}}$$",
        [
            Compute(
                "What is the VC dimension?",
                VC,
                None,
                [Mistake("left out the intercept", d, "The intercept adds 1.")],
            ),
            carried(
                Compute(
                    "What is the bound on the true error?",
                    train + gap,
                    2,
                    [
                        Mistake(
                            "left out the measured error",
                            gap,
                            "The root bounds the gap; add the error to it.",
                        ),
                        Mistake(
                            "left out the square root", train + gap**2, "The whole fraction is under a root."
                        ),
                    ],
                ),
                by_hand,
            ),
        ],
        f"A linear classifier in {d} dimensions has VC dimension {d} + 1 = {VC}. So the true error is at most\n\n"
        rf"$${train} + \sqrt{{\frac{{{VC} \cdot ({growth} + 1) + {doubt}}}{{{N}}}}} \approx {train + gap:.3f}$$",
        "Count the weights, with the intercept. Then add the gap to the training error.",
    )


def can_it_shatter(random: Random) -> Question:
    wanted, family = random.random() < 0.5, random.choice(list(SPACES))
    space, sizes = SPACES[family]
    n = random.choice(sizes)
    for _ in range(12):  # few random sets have the rarer verdict
        X = np.array([sorted(random.sample(range(6), n)), random.choices(range(5), k=n)], dtype=float).T
        failed = next((step for step in labellings(X, FAMILIES[family]) if step.hypothesis is None), None)
        if (failed is None) == wanted:
            break
    else:
        raise Redraw
    if failed is None:
        reason = (
            f"All $2^{n} = {2**n}$ labellings can be had: "
            + {
                "line": "the points form a triangle, so a line can cut off any corner.",
                "rectangle": "no point lies in the tightest rectangle around the others.",
                "interval": "an interval can hold either point, both or neither.",
                "two-intervals": "four points in a row have at most two runs of positives.",
            }[family]
        )
        lower, upper = "", "One set cannot give an upper bound; that takes an argument about every set."
        nothing = "One shattered set is enough for a lower bound."
    else:
        chosen = ", ".join(name for name, label in zip(NAMES, failed.positive) if label)
        reason = f"Make only {chosen} positive. Then {OBSTACLES[family]}."
        lower, upper = "That needs a set that is shattered.", f"That needs every set of {n} points to fail."
        nothing = ""
    rows = [["$x_1$", *X[:, 0]], ["$x_2$", *X[:, 1]]]
    return Question(
        f"$H$ is the set of {space}."
        + table(["point", *NAMES[:n]], rows[: 1 if "interval" in family else 2]),
        [
            Choose(
                "Does $H$ shatter these points?",
                [Option("Yes", wanted, reason), Option("No", not wanted, reason)],
                shuffle=False,
            ),
            Choose(
                "What does that verdict, taken alone, prove about the VC dimension?",
                [
                    Option(f"It is at least {n}.", wanted, lower),
                    Option(f"It is exactly {n}.", False, upper if wanted else lower),
                    Option(f"It is less than {n}.", False, nothing if wanted else upper),
                    Option("None of these.", not wanted, nothing),
                ],
                shuffle=False,
            ),
        ],
        f"{reason}\n\nOne shattered set gives a lower bound on the VC dimension. "
        "One set that is not shattered gives no bound.",
        "Sketch the points, and look for one that is hemmed in by others.",
        LabLink("shattering", {"family": family, "points": write_points(X)}),
    )


DRILLS = [
    Drill("vc-bound", "The VC bound", vc_bound),
    Drill("can-it-shatter", "Can it shatter them?", can_it_shatter),
]

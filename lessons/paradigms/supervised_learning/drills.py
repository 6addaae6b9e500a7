"""The drill of “Supervised learning”."""

from random import Random
from typing import Any

import numpy as np

from algorithms.arrays import Vector
from algorithms.classification.decision_tree import (
    entropy,
    information_gain,
)
from lessons.kit import Carry, Compute, Drill, LabLink, Mistake, Question, Redraw, carried, csv, table


def _entropy_by_hand(carry: Carry, counts: Vector) -> Any:
    p = carry(counts[counts > 0] / counts.sum())
    return -carry(p * carry(carry(np.log(p)) / carry(np.log(2)))).sum()


def _information_gain(random: Random) -> Question:
    yes, no = (np.array([random.randint(0, 6), random.randint(0, 6)], dtype=float) for _ in range(2))
    both = yes + no
    if min(yes.sum(), no.sum()) < 2 or both.min() == 0 or both.sum() not in (8, 10, 12, 16):
        raise Redraw
    before, left, right = (float(entropy(counts)) for counts in (both, yes, no))
    gain, a, b, N = float(information_gain(yes, no)), int(yes.sum()), int(no.sum()), int(both.sum())
    if gain < 0.08:
        raise Redraw
    mistakes = [
        Mistake(
            "did not weight the two sides",
            before - (left + right) / 2,
            f"Each side counts by its share of the samples: {a}/{N} and {b}/{N}.",
        ),
        Mistake("gave the entropy that is left", before - gain, "Subtract it from the entropy before."),
    ]
    nats = Mistake("used natural logarithms", before * np.log(2), r"Bits need $\log_2 p = \ln p / \ln 2$.")
    terms = " ".join(rf"- \tfrac{{{n:g}}}{{{N}}} \log_2 \tfrac{{{n:g}}}{{{N}}}" for n in both)
    rows = [
        (x, name) for x, side in enumerate((yes, no)) for name, n in zip("AB", side) for _ in range(int(n))
    ]

    def gain_by_hand(carry: Carry) -> Any:
        sides = [_entropy_by_hand(carry, counts) for counts in (yes, no)]
        return carry(_entropy_by_hand(carry, both), 2) - carry(carry([a / N, b / N]) * sides).sum()

    return Question(
        f"A question splits {N} samples of two classes like this."
        + table(["Answer", "Class A", "Class B"], [["yes", *yes], ["no", *no]]),
        [
            carried(
                Compute("What is the entropy before the split, in bits?", before, 2, [nats]),
                lambda carry: _entropy_by_hand(carry, both),
            ),
            carried(Compute("What is the information gain, in bits?", gain, 2, mistakes), gain_by_hand),
        ],
        f"Before the split, $H = {terms} = {before:.3f}$. In the same way the yes side has entropy "
        f"{left:.3f} and the no side {right:.3f}.\n\n"
        rf"$$\text{{gain}} = {before:.3f} - \frac{{{a}}}{{{N}}} \cdot {left:.3f} - "
        rf"\frac{{{b}}}{{{N}}} \cdot {right:.3f} = {gain:.3f}$$",
        r"$H = -\sum p \log_2 p$ over the classes, and a pure group has $H = 0$. Weight each side by its size.",
        LabLink("decision-tree", {"depth": 1}, csv(["x", "class"], rows)),
    )


DRILLS = [Drill("information-gain", "Information gain", _information_gain)]

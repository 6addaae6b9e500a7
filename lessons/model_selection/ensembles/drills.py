"""The drill of “Bagging and boosting”."""

from random import Random
from typing import Any

import numpy as np

from algorithms.arrays import Matrix
from algorithms.selection.adaboost import adaboost
from lessons.kit import Carry, Compute, Drill, LabLink, Mistake, Question, Redraw, carried, csv, table, tex


def boosting_round(random: Random) -> Question:
    N = random.choice([5, 6, 8, 10])
    X: Matrix = np.arange(1.0, N + 1)[:, None]
    t = np.array(random.choices([-1.0, 1.0], k=N))
    step = next(adaboost(X, t), None)
    if step is None or not 0 < step.error < 0.35 or np.ptp(t) == 0:
        raise Redraw
    (alpha, h), error = step.committee[0], step.error
    wrong = h(X) != t
    weights, missed = [step.weights[wrong][0], step.weights[~wrong][0]], int(wrong.sum())
    raw = np.exp([alpha, -alpha]) / N
    halved = Mistake(
        "left out the half", 2 * alpha, r"Here $\alpha = \tfrac{1}{2}\ln((1 - \epsilon)/\epsilon)$."
    )
    slips = [
        Mistake("did not renormalise", raw, "Divide by the sum of all the weights."),
        Mistake(
            "raised the weights of the right points", weights[::-1], "It is the mistakes that gain weight."
        ),
    ]

    def alpha_by_hand(carry: Carry) -> Any:
        epsilon = carry(error, 2)
        return carry(np.log(carry((1 - epsilon) / epsilon))) / 2

    def weights_by_hand(carry: Carry) -> Any:
        factors = carry(np.exp(carry(alpha_by_hand(carry), 2) * np.array([1, -1])))
        scaled = carry(carry(1 / N) * factors)
        return scaled / (scaled @ [missed, N - missed])

    def weights_from_error(carry: Carry) -> Any:
        epsilon = carry(error, 2)
        return carry(1 / N) / (2 * np.array([epsilon, 1 - epsilon]))

    return Question(
        rf"AdaBoost starts with equal weights that sum to 1. "
        rf"It uses $\alpha = \tfrac{{1}}{{2}}\ln((1 - \epsilon)/\epsilon)$, "
        rf"multiplies each weight by $e^{{-\alpha t h(x)}}$, and renormalises. Its first stump says ${h.sign:+d}$ when "
        rf"$x > {h.threshold}$, and ${-h.sign:+d}$ otherwise. You may type expressions such as `ln(3)/2`."
        + table(["$x$", *X[:, 0]], [["$t$", *t]]),
        [
            Compute(r"What is its weighted error $\epsilon$?", error, 2),
            carried(Compute(r"What is $\alpha$?", alpha, 2, [halved]), alpha_by_hand),
            carried(
                Compute(
                    "What are the new weights of one wrong point and of one right point?", weights, 3, slips
                ),
                weights_by_hand,
                weights_from_error,
            ),
        ],
        rf"It misses {missed} of the {N} points, so $\epsilon = {missed}/{N}$ and "
        rf"$\alpha = \tfrac{{1}}{{2}}\ln({N - missed}/{missed}) = {alpha:.3f}$."
        "\n\nAfter renormalising, the wrong points always hold half of the weight, and the right ones the other "
        f"half. So a wrong point has $0.5/{missed} = {tex(weights[0], 3)}$, and a right one "
        f"$0.5/{N - missed} = {tex(weights[1], 3)}$.",
        "Count the mistakes. After the update they share exactly half of the weight.",
        LabLink("adaboost", {}, csv(["x", "t"], list(zip(X[:, 0], t.astype(int))))),
    )


DRILLS = [Drill("boosting-round", "One round of AdaBoost", boosting_round)]

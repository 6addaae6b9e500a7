"""The drill of “Exploration”."""

from random import Random
from typing import Any

import numpy as np

from algorithms.bandits.exploration import epsilon_odds, softmax
from lessons.kit import Carry, Compute, Drill, LabLink, Mistake, Question, carried, csv, tex


def softmax_odds(random: Random) -> Question:
    tau, epsilon = random.choice([0.25, 0.5, 2]), random.choice([0.12, 0.18, 0.24, 0.3, 0.6])
    scores = np.array(random.sample([0, 1, 2, 3], 3), dtype=float)
    Q, odds, spread = (
        scores * tau,
        softmax(scores * tau, tau),
        epsilon_odds(scores, epsilon, others_only=True),
    )
    powers = np.exp(scores).round(2)

    def by_hand(carry: Carry) -> Any:
        weights = carry(np.exp(scores), 2)
        return weights / weights.sum()

    return Question(
        rf"Three arms have the estimates $Q = {tex(Q)}$. Take $e = 2.72$, $e^2 = 7.39$ and $e^3 = 20.09$.",
        [
            carried(
                Compute(
                    rf"With what chances does softmax pull them, at the temperature $\tau = {tau}$?",
                    odds,
                    2,
                    [
                        Mistake("left out the temperature", softmax(Q, 1), r"The exponent is $Q/\tau$."),
                        Mistake(
                            "multiplied by the temperature", softmax(Q, 1 / tau), r"Divide $Q$ by $\tau$."
                        ),
                        Mistake(
                            "left out the exponential", Q / Q.sum(), r"The weights are $e^{Q/\tau}$, not $Q$."
                        ),
                    ],
                ),
                by_hand,
            ),
            Compute(
                rf"And ε-greedy with $\epsilon = {epsilon}$, in the form that explores only among the other arms?",
                spread,
                2,
                [
                    Mistake(
                        "used the other form of ε-greedy",
                        epsilon_odds(Q, epsilon),
                        r"Here the greedy arm gets exactly $1 - \epsilon$, and the others share $\epsilon$.",
                    )
                ],
            ),
        ],
        rf"$Q/\tau = {tex(scores)}$, so the weights are ${tex(powers)}$. Dividing by their sum, {tex(powers.sum())}, "
        rf"gives ${tex(odds.round(3))}$."
        "\n\n"
        rf"ε-greedy gives arm {Q.argmax() + 1} the chance $1 - {epsilon}$, "
        rf"and each of the other two ${epsilon}/2$: ${tex(spread)}$.",
        r"Divide by $\tau$, take exponentials, and scale them to add up to 1.",
        LabLink("softmax-exploration", {"tau": tau}, csv(["arm", "reward"], enumerate(Q.tolist(), 1))),
    )


DRILLS = [Drill("softmax-odds", "Softmax and ε-greedy odds", softmax_odds)]

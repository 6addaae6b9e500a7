"""The drill of “Beyond tables”."""

from random import Random
from typing import Any

import numpy as np

from algorithms.reinforcement.beliefs import update_belief
from lessons.kit import Carry, Compute, Drill, Mistake, Question, carried, table, tex


def belief_update(random: Random) -> Question:
    prior, fails = random.choice([0.5, 0.6, 0.8, 1]), random.choice([0.1, 0.2, 0.25, 0.5])
    alarm = np.array([random.choice([0.1, 0.2, 0.3]), random.choice([0.6, 0.8, 0.9])])
    b, P = np.array([prior, 1 - prior]), np.array([[1 - fails, fails], [0, 1]])
    predicted, evidence, posterior = update_belief(b, P, alarm)
    joint = alarm[1] * predicted[1]

    def by_hand(carry: Carry) -> Any:
        joints = carry(alarm * predicted)
        return joints[1] / joints.sum()

    return Question(
        f"A pump is sound or faulty, and you believe it sound with probability {tex(prior)}. It runs for a day, "
        "and then its alarm rings."
        + table(
            ["state", "faulty a day later", "alarm rings in this state"],
            [["sound", fails, alarm[0]], ["faulty", 1, alarm[1]]],
        ),
        [
            Compute(
                "After the day, but before you hear the alarm, what is your belief that it is faulty?",
                predicted[1],
                3,
                [Mistake("skipped the transition", b[1], "A sound pump may have failed during the day.")],
            ),
            carried(
                Compute(
                    "What is that belief once you hear the alarm?",
                    posterior[1],
                    2,
                    [
                        Mistake("did not normalise", joint, "Divide by the overall chance of the alarm."),
                        Mistake(
                            "skipped the transition",
                            update_belief(b, np.eye(2), alarm)[2][1],
                            "Predict first, then correct.",
                        ),
                        Mistake(
                            "took the likelihood for the posterior",
                            alarm[1],
                            "Weigh it by the predicted belief.",
                        ),
                    ],
                ),
                by_hand,
            ),
        ],
        rf"Predict: ${tex(prior)} \cdot {tex(fails)} + {tex(b[1])} \cdot 1 = {tex(predicted[1])}$."
        "\n\n"
        rf"The alarm has chance ${tex(alarm[0])} \cdot {tex(predicted[0])} + {tex(alarm[1])} \cdot {tex(predicted[1])} "
        rf"= {tex(evidence)}$. Correct: ${tex(joint)}/{tex(evidence)} = {tex(posterior[1], 4)}$.",
        "Move the belief through the transitions, then use Bayes' rule.",
    )


DRILLS = [Drill("belief-update", "Update a belief", belief_update)]

"""The drill of “Adversarial bandits”."""

from random import Random

import numpy as np

from algorithms.bandits.exp3 import chances, update
from lessons.kit import Compute, Drill, Mistake, Question, carried, tex


def exp3_update(random: Random) -> Question:
    w = np.array(
        random.choice([(1, 1, 2), (1, 2, 2), (1, 1, 3), (2, 3, 5), (1, 3, 6), (1, 4, 5)]), dtype=float
    )
    w = w[random.sample(range(3), 3)]
    beta, eta, r = random.choice([0.3, 0.6]), random.choice([0.1, 0.2, 0.3]), random.choice([0.5, 0.8, 1])
    arm = random.randrange(3)
    pi, pulled = chances(w, beta), np.arange(3) == arm
    new = np.where(pulled, update(w[arm], np.array(r), pi[arm], eta), w)
    return Question(
        rf"EXP3 has the weights $w = {tex(w)}$, the mixing share $\beta = {beta}$ and the learning rate "
        rf"$\eta = {eta}$. You may type expressions such as `2*exp(0.5)`.",
        [
            Compute(
                "With what chances does it pull the three arms?",
                pi,
                3,
                [
                    Mistake("left out the uniform share", w / w.sum(), r"Mix in $\beta/N$ for every arm."),
                    Mistake("swapped β and 1 − β", chances(w, 1 - beta), r"The weights get $1 - \beta$."),
                ],
            ),
            carried(
                Compute(
                    f"It pulls arm {arm + 1}, which pays {r}. What are the three weights now, without normalising?",
                    new,
                    2,
                    [
                        Mistake(
                            "did not divide by the chance",
                            np.where(pulled, w * np.exp(eta * r), w),
                            r"The reward counts as $r/\pi_i$.",
                        ),
                        Mistake(
                            "updated every arm",
                            w * np.exp(eta * r / pi),
                            "Only the pulled arm's reward is seen.",
                        ),
                    ],
                ),
                lambda carry: w * carry(np.exp(carry(eta * carry(np.where(pulled, r / pi, 0))))),
            ),
        ],
        rf"$\pi = {tex(1 - beta)} \cdot {tex(w / w.sum())} + {tex(beta / 3)} = {tex(pi)}$."
        "\n\n"
        rf"Only arm {arm + 1} changes: ${tex(w[arm])} \cdot \exp({eta} \cdot {r} / {tex(pi[arm])}) = {new[arm]:.3f}$.",
        r"$\pi_i = (1 - \beta) w_i / \sum w + \beta/N$, "
        r"and the pulled arm's weight is multiplied by $\exp(\eta r/\pi_i)$.",
    )


DRILLS = [Drill("exp3-update", "A round of EXP3", exp3_update)]

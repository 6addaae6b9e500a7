"""The drill of “Thompson sampling”."""

from random import Random

import numpy as np

from algorithms.bandits.thompson import BetaBelief
from lessons.kit import Choose, Compute, Drill, LabLink, Mistake, Option, Question, Redraw, csv, table, tex


def beta_update(random: Random) -> Question:
    N = np.array(random.sample(range(2, 11), 3), dtype=float)
    wins = np.array([random.randint(0, int(n)) for n in N], dtype=float)
    belief = BetaBelief()
    (alpha, beta), means = belief.posterior(N, wins), belief.mean(N, wins)
    draws = np.array([round(random.betavariate(a, b), 2) for a, b in zip(alpha, beta)])
    arm, r = int(draws.argmax()), random.randint(0, 1)
    if len(set(draws)) < 3 or len(set(means)) < 3 or {0, 1} & set(draws):
        raise Redraw
    after = belief.update(alpha[arm], beta[arm], np.array(r))
    options = [
        Option(
            f"Arm {i + 1}",
            False,
            "It has the best posterior mean, but the draws decide.",
            "used the posterior mean",
        )
        if i != arm and i == means.argmax()
        else Option(f"Arm {i + 1}", i == arm, "Another arm has a higher draw.")
        for i in range(3)
    ]
    history = [(i + 1, int(k < wins[i])) for i in range(3) for k in range(int(N[i]))]
    return Question(
        "Thompson sampling started each of three Bernoulli arms at Beta(1, 1). The last row holds this round's "
        "draws from the posteriors."
        + table(["arm", 1, 2, 3], [["pulls", *N], ["successes", *wins], ["draw", *draws]]),
        [
            Compute(
                "What are the three posterior means?",
                means,
                2,
                [
                    Mistake(
                        "left out the prior", wins / N, r"The prior adds 1 to $\alpha$ and 1 to $\beta$."
                    ),
                    Mistake(
                        "added every pull to β",
                        alpha / (alpha + 1 + N),
                        r"Only failures are added to $\beta$.",
                    ),
                ],
            ),
            Choose("Which arm is pulled?", options, shuffle=False),
            Compute(
                rf"That arm pays {r}. What are its $\alpha$ and $\beta$ now?",
                after,
                None,
                [
                    Mistake(
                        "swapped success and failure",
                        (alpha[arm] + 1 - r, beta[arm] + r),
                        r"A success adds to $\alpha$, and a failure to $\beta$.",
                    ),
                    Mistake("left out the prior", np.subtract(after, 1), "Both started at 1."),
                ],
            ),
        ],
        rf"$\alpha$ is 1 plus the successes, ${tex(alpha)}$, and $\beta$ is 1 plus the failures, ${tex(beta)}$. "
        rf"The means $\alpha/(\alpha + \beta)$ are ${tex(means.round(3))}$."
        "\n\n"
        f"Arm {arm + 1} has the highest draw. After its {'success' if r else 'failure'} it is "
        f"Beta({after[0]:g}, {after[1]:g}), and the others do not change.",
        r"The posterior is Beta(1 + successes, 1 + failures), and its mean is $\alpha/(\alpha + \beta)$.",
        LabLink("thompson-sampling", {}, csv(["arm", "reward"], history)),
    )


DRILLS = [Drill("beta-update", "A round of Thompson sampling", beta_update)]

"""The drill of “Generative classifiers”."""

from random import Random

import numpy as np

from algorithms.classification.gaussian_discriminant import bayes_rule
from lessons.kit import Choose, Compute, Drill, Mistake, Option, Question, Redraw, table, tex


def bayes_drill(random: Random) -> Question:
    sizes = np.array(random.choice([(20, 80), (30, 70), (40, 10), (10, 40), (60, 40), (20, 60), (80, 20)]))
    showing = np.array([size // 10 * random.randint(1, 9) for size in sizes])
    priors, likelihoods = sizes / sizes.sum(), showing / sizes
    posterior = bayes_rule(priors, likelihoods)
    absent = bayes_rule(priors, 1 - likelihoods)
    if abs(absent[0] - 0.5) < 0.01:
        raise Redraw
    joint, rest = priors * likelihoods, priors * (1 - likelihoods)
    why = f"The joint probabilities with $x = 0$ are ${tex(rest[0])}$ for A and ${tex(rest[1])}$ for B."
    return Question(
        "A generative classifier is fitted by maximum likelihood, "
        "with no smoothing, to these counts of a binary feature."
        + table(
            ["Class", "$x = 1$", "$x = 0$"], [[name, a, n - a] for name, a, n in zip("AB", showing, sizes)]
        ),
        [
            Compute(
                r"What are $p(A)$, $p(x = 1 \mid A)$ and $p(x = 1 \mid B)$?",
                [priors[0], *likelihoods],
                2,
                [
                    Mistake(
                        "gave joint probabilities",
                        [priors[0], *joint],
                        "Divide by the size of the class, not by all the rows.",
                    )
                ],
            ),
            Compute(
                r"What is $p(A \mid x = 1)$?",
                posterior[0],
                2,
                [
                    Mistake(
                        "ignored the priors",
                        likelihoods[0] / likelihoods.sum(),
                        "Weight each likelihood by its prior.",
                    ),
                    Mistake(
                        "did not normalise", joint[0], "Divide by $p(x = 1)$, the sum over both classes."
                    ),
                    Mistake("reversed the condition", likelihoods[0], r"That is $p(x = 1 \mid A)$."),
                ],
            ),
            Choose(
                "Which class is the more probable when $x = 0$?",
                [Option(name, bool(chance > 0.5), why) for name, chance in zip("AB", absent)],
                shuffle=False,
            ),
            Compute(
                r"It is moved to a place where A and B are equally common. What is $p(A \mid x = 1)$ there?",
                bayes_rule(np.full(2, 0.5), likelihoods)[0],
                2,
                [
                    Mistake(
                        "kept the old priors",
                        posterior[0],
                        "The likelihoods carry over, but the priors are now ½.",
                    )
                ],
            ),
        ],
        rf"1. $p(A) = {sizes[0]}/{sizes.sum()} = {tex(priors[0])}$. The likelihoods are ${showing[0]}/{sizes[0]} = "
        rf"{tex(likelihoods[0])}$ and ${showing[1]}/{sizes[1]} = {tex(likelihoods[1])}$."
        f"\n2. Prior times likelihood is ${tex(joint[0])}$ for A and ${tex(joint[1])}$ for B, so the posterior is "
        f"${tex(joint[0])}/{tex(joint.sum())} = {posterior[0]:.3f}$.\n3. {why}\n"
        f"4. Equal priors cancel, leaving ${tex(likelihoods[0])}/{tex(likelihoods.sum())} = "
        f"{likelihoods[0] / likelihoods.sum():.3f}$.",
        "Multiply each prior by its likelihood, then divide by the sum of those products.",
    )


DRILLS = [Drill("bayes-rule", "Invert with Bayes' rule", bayes_drill)]

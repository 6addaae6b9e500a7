"""The drill of “Bayesian regression”."""

from random import Random

import numpy as np

from algorithms.regression.bayesian import update
from lessons.kit import Compute, Drill, Mistake, Question, Redraw, factor, table, tex


def posterior_update(random: Random) -> Question:
    x = np.array(random.sample([-2, -1, 1, 2, 3], 2), dtype=float)
    t = np.array([random.randint(-4, 8) for _ in x], dtype=float)
    mean, variance, noise = (
        random.choice([0, 0, 1, 2]),
        random.choice([0.25, 0.5, 1, 2]),
        random.choice([0.5, 2, 4]),
    )
    at = random.choice([2, 3])

    def posterior(noise: float) -> tuple[float, float]:
        w, S = update(np.array([mean]), np.array([[variance]]), x[:, None], t, noise**0.5)
        return w[0], S[0, 0]

    w, S = posterior(noise)
    doubt = at**2 * S
    if not np.isclose(100 * S, round(100 * S)):  # so that no later part starts from a rounded number
        raise Redraw
    unscaled = Mistake("left out the noise variance", posterior(1)[1], r"Divide by $\sigma^2$.")
    return Question(
        rf"The model is $t = wx + \epsilon$, with Gaussian noise of variance $\sigma^2 = {noise}$. The prior on $w$ "
        f"is Gaussian, with mean {mean} and variance {variance}." + table(["$x$", *x], [["$t$", *t]]),
        [
            Compute(
                "What is the posterior variance of $w$?",
                S,
                2,
                [Mistake("gave the precision", 1 / S, "The variance is one over the precision."), unscaled],
            ),
            Compute(
                "What is the posterior mean?",
                w,
                2,
                [Mistake("ignored the prior", x @ t / (x @ x), "That is the least-squares slope.")],
            ),
            Compute(
                f"What is the variance of the predictive distribution of $t$ at $x = {at}$?",
                noise + doubt,
                2,
                [
                    Mistake("left out the noise", doubt, r"A new target has its own noise, $\sigma^2$."),
                    Mistake("did not square the input", noise + at * S, "The variance of $wx$ is $x^2 S_N$."),
                ],
            ),
        ],
        rf"Here $\sum x^2 = {tex(x @ x)}$ and $\sum xt = {tex(x @ t)}$."
        "\n\n"
        rf"- Precisions add: $1/S_N = 1/{variance} + {tex(x @ x)}/{noise} = {tex(1 / S)}$, so $S_N = {tex(S)}$."
        "\n"
        rf"- The mean is ${tex(S)} \cdot ({mean}/{variance} + {factor(x @ t)}/{noise}) = {tex(w)}$."
        "\n"
        rf"- At that input, $\sigma^2 + x^2 S_N = {noise} + {at**2} \cdot {tex(S)} = {tex(noise + doubt)}$.",
        r"Start with the precision: one over the prior variance, plus $\sum x^2/\sigma^2$.",
    )


DRILLS = [Drill("posterior-update", "Update a posterior", posterior_update)]

"""The drill of “Maximum likelihood”."""

from random import Random

import numpy as np

from algorithms.problems.scaling import with_intercept
from algorithms.regression.likelihood import maximum_likelihood, noise_variances
from lessons.kit import Compute, Drill, LabLink, Mistake, Question, Redraw, csv, table, tex


def noise_estimate(random: Random) -> Question:
    N = random.choice([4, 5])
    x = np.arange(N, dtype=float)
    t = np.array([random.randint(0, 4) + k for k in range(N)], dtype=float)
    Phi = with_intercept(x[:, None])
    best = maximum_likelihood(Phi, t, 1)
    if not best.rss or not np.allclose(2 * best.w, np.round(2 * best.w)):
        raise Redraw
    biased, unbiased = noise_variances(best.rss, N, best.dfe)
    by_n = Mistake("divided by N", biased, "The fit has used up two degrees of freedom.")
    by_one = Mistake(
        "divided by N − 1", best.rss / (N - 1), "That is for a fitted mean; a line has two weights."
    )
    by_dfe = Mistake("corrected the bias", unbiased, "Maximum likelihood divides by $N$, bias and all.")
    return Question(
        f"The least-squares line through these samples has $(w_0, w_1) = {tex(best.w)}$. Assume independent "
        r"Gaussian noise of variance $\sigma^2$." + table(["$x$", *x], [["$t$", *t]]),
        [
            Compute("What is the RSS?", best.rss),
            Compute(r"What is the maximum-likelihood estimate of $\sigma^2$?", biased, 2, [by_dfe]),
            Compute(r"What is the unbiased estimate of $\sigma^2$?", unbiased, 2, [by_n, by_one]),
        ],
        f"The residuals $t - y$ are ${tex(t - Phi @ best.w)}$, and their squares add up to ${tex(best.rss)}$.\n\n"
        f"- Maximum likelihood divides by $N = {N}$, which gives ${tex(biased, 4)}$.\n"
        f"- Two weights were fitted, so the unbiased estimate divides by ${N - 2}$: ${tex(unbiased, 4)}$.",
        "Square the residuals. One estimate divides by $N$, the other by $N$ minus the number of weights.",
        LabLink("likelihood", {}, csv(["x", "t"], list(zip(x, t)))),
    )


DRILLS = [Drill("noise-estimate", "Estimate the noise", noise_estimate)]

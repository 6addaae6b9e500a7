"""The drills of “Reading a regression”."""

from random import Random

import numpy as np

from algorithms.regression.summary import score, two_sided
from lessons.kit import Choose, Compute, Drill, Mistake, Option, Question, Redraw, carried, table, tex


def fit_indices(random: Random) -> Question:
    M, dfe = random.choice([2, 3, 4, 5]), random.choice([5, 8, 10, 16, 20])
    tss = random.choice([100, 200, 400, 500])
    rss, N = tss * random.choice([10, 20, 25, 40, 60]) // 100, M + dfe + 1
    right = score(rss, tss, N, M)
    return Question(
        f"A least-squares fit with an intercept and {M} features, on {N} samples, has RSS = {rss}. "
        f"The total sum of squares is TSS = {tss}.",
        [
            Compute(
                "What is $R^2$?",
                right.r2,
                2,
                [Mistake("gave the unexplained share", rss / tss, "$R^2$ is one minus that share.")],
            ),
            Compute(
                "What is the unbiased estimate of the noise variance?",
                right.variance,
                2,
                [
                    Mistake("divided by N", rss / N, "That is the MSE, which is biased low."),
                    Mistake(
                        "forgot the intercept", rss / (dfe + 1), "The intercept uses a degree of freedom too."
                    ),
                ],
            ),
            carried(
                Compute("What is the adjusted $R^2$?", right.adjusted_r2),
                lambda carry: 1 - rss / tss * carry((N - 1) / dfe),
                lambda carry: 1 - carry(rss / dfe, 2) / carry(tss / (N - 1)),
                lambda carry: 1 - carry(rss / tss / dfe) * (N - 1),
            ),
            carried(
                Compute(
                    "What is the F statistic?",
                    right.F,
                    2,
                    [Mistake("left out the degrees of freedom", (tss - rss) / rss, "Multiply by dfe$/M$.")],
                ),
                lambda carry: carry(dfe / M) * carry((tss - rss) / rss),
                lambda carry: carry((tss - rss) / M) / carry(rss / dfe, 2),
                lambda carry: carry(right.r2 / M) / carry(rss / tss / dfe),
            ),
        ],
        f"The error has dfe $= {N} - {M} - 1 = {dfe}$ degrees of freedom.\n\n"
        f"- $R^2 = 1 - {rss}/{tss} = {tex(right.r2)}$.\n"
        rf"- $\hat\sigma^2 = {rss}/{dfe} = {tex(right.variance)}$."
        "\n"
        rf"- Adjusted $R^2 = 1 - {tex(1 - right.r2)} \cdot {N - 1}/{dfe} = {tex(right.adjusted_r2)}$."
        "\n"
        rf"- $F = ({dfe}/{M}) \cdot ({tss} - {rss})/{rss} = {tex(right.F)}$.",
        "Start with dfe $= N - M - 1$, where $M$ counts the features without the intercept.",
    )


def read_a_summary(random: Random) -> Question:
    names = random.sample(["rain", "heat", "wind", "shade", "lime", "altitude"], 3)
    N = random.choice([24, 34, 64, 104])
    errors = np.array([random.choice([0.1, 0.2, 0.5, 2, 4, 10]) for _ in names])
    t = np.array(
        [random.choice([-1, 1]) * size for size in random.sample([0.4, 0.8, 1.2, 1.5, 2.5, 3, 4, 6], 3)]
    )
    w, p = t * errors, two_sided(t, N - 4)
    if len(set(p < 0.05)) == 1:
        raise Redraw
    shown = ["< 0.001" if value < 0.001 else f"{value:.3f}" for value in p]
    options = [
        Option(name, bool(value < 0.05), f"Its p-value, {text}, is above 0.05, however large its weight.")
        for name, value, text in zip(names, p, shown)
    ]
    rows = [[*row] for row in zip(names, w, errors, ["?", *t[1:]], shown)]
    upside_down = Mistake("inverted the ratio", 1 / t[0], "It is the weight over its standard error.")
    return Question(
        f"Yield was regressed on an intercept (not shown) and three features, over {N} fields."
        + table(["Feature", "Weight", "Std. error", "t", "p-value"], rows),
        [
            Compute(f"What is the t statistic of {names[0]}?", t[0], 2, [upside_down]),
            Compute(
                "How many degrees of freedom does its distribution have?",
                N - 4,
                None,
                [Mistake("forgot the intercept", N - 3, "The intercept uses a degree of freedom too.")],
            ),
            Choose("Which weights differ significantly from 0, at the 5% level?", options, several=True),
        ],
        f"- $t = {tex(w[0])}/{tex(errors[0])} = {tex(t[0])}$.\n"
        f"- Four weights were fitted, which leaves ${N} - 4 = {N - 4}$ degrees of freedom.\n"
        f"- The p-value is below 0.05 for {' and '.join(option.text for option in options if option.right)}. "
        "The size of a weight depends on its units, and proves nothing alone.",
        "A t statistic counts the standard errors between a weight and zero.",
    )


DRILLS = [
    Drill("fit-indices", "Score a fit", fit_indices),
    Drill("read-a-summary", "Read a summary table", read_a_summary),
]

"""The drills of “Validation”."""

from random import Random

import numpy as np

from algorithms.arrays import Vector
from algorithms.selection.candidates import polynomials
from algorithms.selection.criteria import criteria
from algorithms.selection.validation import cross_validate
from lessons.kit import Choose, Compute, Drill, Mistake, Option, Question, Redraw, table, tex


def fold_errors(random: Random) -> Question:
    t = np.array([random.randint(0, 9) for _ in range(6)], dtype=float)
    pairs = list(np.arange(6).reshape(3, 2))
    if any((t.sum() - t[pair].sum()) % 2 for pair in pairs):
        raise Redraw
    X = np.zeros((6, 1))
    folds = list(cross_validate(polynomials([0]), X, t, pairs))
    errors, estimate = np.array([fold.errors[0] for fold in folds]), folds[-1].estimate[0]
    means = [fold.predict(X)[0, 0] for fold in folds]
    leaked = ((t - t.mean()) ** 2).reshape(3, 2).mean(axis=1)
    mistakes = [
        Mistake(
            "trained on the held-out fold too", leaked, "Each mean comes from the other two folds alone."
        ),
        Mistake("summed instead of averaging", 2 * errors, "Divide by the 2 rows in the fold."),
    ]
    total = Mistake("summed instead of averaging", errors.sum(), "Divide by the 3 folds.")
    lines = [
        f"- Fold {i + 1}: the other targets have mean ${tex(mean)}$, so the residuals are "
        f"${tex(t[pair] - mean)}$, with mean square ${tex(error)}$."
        for i, (pair, mean, error) in enumerate(zip(pairs, means, errors))
    ]
    return Question(
        "A model predicts the mean of its training targets. Run 3-fold cross-validation on these six targets."
        + table(["fold", 1, 1, 2, 2, 3, 3], [["$t$", *t]]),
        [
            Compute("What is the mean squared error on each fold, in order?", errors, 2, mistakes),
            Compute("What is the cross-validation estimate?", estimate, 2, [total]),
        ],
        "\n".join(lines) + f"\n\nThe mean of the three is {estimate:.2f}.",
        "For each fold, average the four targets outside it, and predict that for the two inside.",
    )


def compare_criteria(random: Random) -> Question:
    N, log = random.choice([(20, 3.0), (100, 4.6)])
    noise, sizes = random.choice([2, 4, 5]), np.array(sorted(random.sample(range(1, 7), 3)))
    gains = [random.randint(1, 6) * noise * int(added) + random.randint(0, 3) for added in np.diff(sizes)]
    rss = (N - sizes[-1] - 1) * noise + np.array([sum(gains), gains[1], 0])
    scores = [criteria(value, 4 * rss[0], N, d, noise) for value, d in zip(rss, sizes)]
    cp, bic = np.array([score.cp for score in scores]), np.array([score.bic for score in scores])
    if min(np.diff(np.sort(cp))[0], np.diff(np.sort(bic))[0]) < 0.015:
        raise Redraw
    mistakes = [
        Mistake(
            "left out the noise variance", (rss + 2 * sizes) / N, r"Each feature costs $2\tilde\sigma^2$."
        ),
        Mistake("left out the factor 2", (rss + sizes * noise) / N, r"Each feature costs $2\tilde\sigma^2$."),
    ]

    def pick(name: str, values: Vector) -> Choose:
        why = f"The lowest wins, and the values are ${tex(values.round(2))}$."
        options = [Option(f"Model {model}", i == values.argmin(), why) for i, model in enumerate("ABC")]
        return Choose(f"Which model does {name} choose?", options, shuffle=False)

    return Question(
        rf"Three models are fitted to $N = {N}$ samples. Use $C_p = (\mathrm{{RSS}} + 2d\tilde\sigma^2)/N$ and "
        rf"$\mathrm{{BIC}} = (\mathrm{{RSS}} + d\tilde\sigma^2 \ln N)/N$, with $\tilde\sigma^2 = {noise}$ and "
        rf"$\ln {N} = {log}$." + table(["model", "A", "B", "C"], [["$d$", *sizes], ["RSS", *rss]]),
        [
            Compute("What are the three values of $C_p$?", cp, 2, mistakes),
            pick("$C_p$", cp),
            pick("BIC", bic),
        ],
        f"$C_p$ adds {2 * noise} a feature to the RSS. After dividing by {N}, that gives ${tex(cp)}$, so it "
        f"chooses {'ABC'[cp.argmin()]}.\n\nBIC adds {log * noise:g} a feature, which gives ${tex(bic.round(2))}$, "
        f"so it chooses {'ABC'[bic.argmin()]}.",
        "Work out the charge for one feature under each criterion. The lowest total wins.",
    )


DRILLS = [
    Drill("fold-errors", "Cross-validate by hand", fold_errors),
    Drill("compare-criteria", "Compare by Cp and BIC", compare_criteria),
]

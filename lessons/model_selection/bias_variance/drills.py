"""The drills of “Bias and variance”."""

from random import Random

import numpy as np

from algorithms.distances import nearest
from algorithms.selection.bias_variance import neighbours_terms
from lessons.kit import Choose, Compute, Drill, Mistake, Option, Question, Redraw, factor, table, tex


def bias_variance_terms(random: Random) -> Question:
    x = np.array(sorted(random.sample(range(-3, 7), 5)), dtype=float)
    at, k, noise = random.randint(-1, 4), random.choice([2, 4]), random.choice([2, 3, 4])
    slope = random.choice([0, 2, 3])
    formula, f, truth = (f"{slope}x", slope * x, slope * at) if slope else ("x^2", x**2, at**2)
    order = nearest(x[:, None], np.array([[at]]), k + 1)[0]
    if abs(x[order[k]] - at) == abs(x[order[k - 1]] - at):
        raise Redraw
    rows = np.sort(order[:k])
    terms, mean = neighbours_terms(truth, f[rows], noise), f[rows].mean()
    unsquared = Mistake(
        "did not square the bias", abs(truth - mean), "That is the size of the bias. Square it."
    )
    spread = Mistake(
        "left out the averaging", terms.noise, r"A mean of $K$ independent targets has variance $\sigma^2/K$."
    )
    floor = Mistake(
        "left out the noise", terms.error - terms.noise, r"The test target has its own noise, $\sigma^2$."
    )
    return Question(
        rf"Targets are $f(x) = {formula}$ plus independent noise of variance $\sigma^2 = {noise**2}$. The training "
        f"inputs are fixed at ${tex(x)}$. Regression by {k} nearest neighbours predicts at $x = {at}$.",
        [
            Compute("What is the squared bias?", terms.bias2, 2, [unsquared]),
            Compute("What is the variance of the prediction?", terms.variance, 2, [spread]),
            Compute("What is the expected squared error on a new target there?", terms.error, 2, [floor]),
        ],
        f"The nearest inputs are ${tex(x[rows])}$, where $f$ is ${tex(f[rows])}$, with mean ${tex(mean)}$.\n\n"
        f"- The squared bias is $({truth} - {factor(mean)})^2 = {tex(terms.bias2)}$.\n"
        f"- The variance is ${noise**2}/{k} = {tex(terms.variance)}$.\n"
        f"- With the noise, ${noise**2} + {tex(terms.bias2)} + {tex(terms.variance)} = {tex(terms.error)}$.",
        "The mean prediction is the mean of $f$ over the nearest inputs.",
    )


CURES = {
    "bias": ["Add more features.", "Weaken the regularisation.", "Raise the model's degree."],
    "variance": [
        "Collect more training data.",
        "Strengthen the regularisation.",
        "Lower the model's degree.",
    ],
    "noise": ["Leave the model as it is."],
}
DIAGNOSES = {
    "bias": "Underfitting: high bias",
    "variance": "Overfitting: high variance",
    "noise": "A good fit",
}


def diagnose_the_fit(random: Random) -> Question:
    floor, fault = random.randint(4, 9), random.choice(["bias", "bias", "variance", "variance", "noise"])
    large = random.randint(12, 25)
    training = floor + {"bias": large, "variance": -random.randint(1, 3), "noise": 0}[fault]
    validation = training + (large if fault == "variance" else 1)
    why = {
        "bias": "The training error itself is far above the noise, and the gap is small: that is bias.",
        "variance": "The training error is below the noise, and the gap is wide: that is variance.",
        "noise": "Both errors are at or near the noise, which nothing can remove.",
    }[fault]
    cures = {kind: random.choice(texts) for kind, texts in CURES.items()}
    return Question(
        "A regularised polynomial model has these mean squared errors."
        + table(["noise variance", "training", "validation"], [[floor, training, validation]]),
        [
            Choose(
                "What is the diagnosis?",
                [Option(text, kind == fault, why) for kind, text in DIAGNOSES.items()],
            ),
            Choose(
                "What is the best next move?",
                [Option(text, kind == fault, why) for kind, text in cures.items()],
            ),
        ],
        f"{why} {cures[fault]}",
        "Compare the training error with the noise, and then the validation error with the training error.",
    )


DRILLS = [
    Drill("bias-variance-terms", "Bias and variance of k-NN", bias_variance_terms),
    Drill("diagnose-the-fit", "Diagnose the fit", diagnose_the_fit),
]

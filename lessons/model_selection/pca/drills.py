"""The drills of “Principal components”."""

from random import Random

import numpy as np

from algorithms.selection.pca import explained, pca, project, reconstruct
from lessons.kit import Compute, Drill, LabLink, Mistake, Question, Redraw, csv, factor, tex


def explained_variance(random: Random) -> Question:
    variances = np.array(sorted(random.sample(range(1, 25), 5), reverse=True), dtype=float)
    total, wanted, shares = variances.sum(), random.choice([0.7, 0.8, 0.9]), explained(variances)
    if total not in (20, 25, 40, 50) or np.isclose(shares, wanted).any():
        raise Redraw
    listed, k = np.array(random.sample(list(variances), 5)), int((shares < wanted).sum()) + 1
    mistakes = [
        Mistake("did not sort the eigenvalues", explained(listed)[1], "Components go by falling eigenvalue."),
        Mistake("squared the eigenvalues", explained(variances**2)[1], "They are variances already."),
    ]
    short = Mistake("stopped short of the threshold", k - 1, "That many keep less than was asked for.")
    return Question(
        f"A covariance matrix has the eigenvalues ${tex(listed)}$.",
        [
            Compute(
                "What share of the variance, from 0 to 1, do the first two components keep?",
                shares[1],
                2,
                mistakes,
            ),
            Compute(f"How many components are needed to keep at least {wanted:.0%} of it?", k, None, [short]),
        ],
        f"In falling order they are ${tex(variances)}$, with sum {total:g}. The running shares are "
        f"${tex(shares)}$: two components keep ${tex(shares[1])}$, and {k} are the fewest to reach {wanted}.",
        "Sort them, and divide the running sum by the total.",
    )


def pca_projection(random: Random) -> Question:
    w = np.array(random.choice([(0.6, 0.8), (0.8, 0.6), (0.8, -0.6), (-0.6, 0.8)]))
    across = np.array([-w[1], w[0]])
    mean = np.array([random.randint(1, 5), random.randint(-3, 5)], dtype=float)
    X = (mean + np.array([10 * w, -10 * w, 5 * across, -5 * across])).round()
    kept, x = next(pca(X)), mean + np.array(random.choices(range(-4, 5), k=2))
    scores = project(x, kept.mean, kept.W)
    z, rebuilt = scores[0], reconstruct(scores, kept.mean, kept.W)
    if abs(z) < 0.1 or np.allclose(rebuilt, x):
        raise Redraw
    centre = Mistake("did not centre the point", x @ w, "Subtract the mean before projecting.")
    back = Mistake("did not add the mean back", z * w, "The score is measured from the mean.")
    return Question(
        rf"Some data have mean $\bar x = {tex(mean)}$ and first principal component $w = {tex(w)}$. "
        f"Only that component is kept. Take the point $x = {tex(x)}$.",
        [
            Compute("What is its score?", z, 2, [centre]),
            Compute("What is its reconstruction?", rebuilt, 2, [back]),
        ],
        rf"$x - \bar x = {tex(x - mean)}$, so $z = {factor(w[0])} \cdot {factor(x[0] - mean[0])} + "
        rf"{factor(w[1])} \cdot {factor(x[1] - mean[1])} = {tex(z)}$."
        "\n\n"
        rf"Then $\bar x + z w = {tex(mean)} + {tex(z * w)} = {tex(rebuilt)}$.",
        r"The score is $z = w^\top (x - \bar x)$. Go that far from the mean, along $w$.",
        LabLink("pca", {}, csv(["x1", "x2"], X.tolist())),
    )


DRILLS = [
    Drill("explained-variance", "Explained variance", explained_variance),
    Drill("pca-projection", "Project and rebuild", pca_projection),
]

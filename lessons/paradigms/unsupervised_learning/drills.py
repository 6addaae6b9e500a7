"""The drill of “Unsupervised learning”."""

from itertools import islice
from random import Random

import numpy as np

from algorithms.distances import squared_distances
from algorithms.unsupervised.k_means import k_means
from lessons.kit import Compute, Drill, LabLink, Mistake, Question, Redraw, csv, table, tex


def _round(random: Random) -> Question:
    X = np.array([divmod(cell, 7) for cell in random.sample(range(49), 6)], dtype=float)
    centres = X[:2]
    assigned, moved = islice(k_means(X, centres), 2)
    distances, cluster = squared_distances(X, centres), assigned.cluster
    if (distances[:, 0] == distances[:, 1]).any() or (cluster == 0).sum() not in (2, 4):
        raise Redraw
    own, members = distances.min(axis=1), [X[cluster == j] for j in range(2)]
    unsquared = Mistake("did not square the distances", np.sqrt(own).sum(), "$J$ adds squared distances.")
    places = [
        Compute(
            rf"Now move the centres. What is the new $\mu_{j + 1}$?" if j == 0 else r"And the new $\mu_2$?",
            moved.centres[j],
            2,
            [
                Mistake(
                    "left out the point under the centre",
                    members[j][1:].mean(axis=0),
                    "That point is at distance 0, and belongs to the cluster too.",
                )
            ],
        )
        for j in range(2)
    ]
    names = [f"${tex(point)}$" for point in X]
    return Question(
        f"K-means runs on the points {', '.join(names)}, with Euclidean distance. "
        rf"It starts from $\mu_1 = {tex(centres[0])}$ and $\mu_2 = {tex(centres[1])}$.",
        [
            Compute(
                "Assign the points. What is the sum $J$ of squared distances to their centres?",
                assigned.inertia,
                None,
                [unsquared],
            ),
            *places,
        ],
        "The squared distances are:"
        + table(
            ["Point", r"To $\mu_1$", r"To $\mu_2$", "Joins"],
            [[name, *row, j + 1] for name, row, j in zip(names, distances, cluster)],
        )
        + f"The smaller ones add up to $J = {tex(assigned.inertia)}$. The means are "
        + " and ".join(
            rf"$\mu_{j + 1} = {tex(each.sum(axis=0))}/{len(each)} = {tex(moved.centres[j])}$"
            for j, each in enumerate(members)
        )
        + f", and moving there lowers $J$ to {tex(moved.inertia)}.",
        "Compare squared distances: no square roots are needed.",
        LabLink("k-means", {"centres": centres.ravel().tolist()}, csv(["x1", "x2"], X.tolist())),
    )


DRILLS = [Drill("k-means-round", "A round of k-means", _round)]

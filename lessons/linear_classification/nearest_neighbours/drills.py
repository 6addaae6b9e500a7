"""The drill of “Nearest neighbours”."""

from random import Random

import numpy as np

from algorithms.classification.nearest_neighbours import knn_classify, knn_regress
from algorithms.distances import distances, nearest
from lessons.kit import Choose, Compute, Drill, LabLink, Mistake, Option, Question, Redraw, csv, table, tex


def knn_vote(random: Random) -> Question:
    *points, query = random.sample([(a, b) for a in range(7) for b in range(7)], 7)
    X, x = np.array(points, dtype=float), np.array([query], dtype=float)
    t = np.array(random.sample([0, 0, 0, 1, 1, 1], 6), dtype=float)
    values = np.array(random.sample(range(1, 13), 6), dtype=float)
    metric = random.choice(["euclidean", "manhattan"])
    distance, order = distances(x, X, metric)[0], nearest(X, x, 6, metric)[0]
    if any(distance[order[k - 1]] == distance[order[k]] for k in (3, 5)):
        raise Redraw
    shown = (distance**2).round() if metric == "euclidean" else distance
    measure = "squared distance" if metric == "euclidean" else "distance"
    labels, three = ["AB"[int(k)] for k in t], order[:3]
    winners = {k: "AB"[int(knn_classify(X, t, x, k, metric)[0])] for k in (3, 5)}
    mean = knn_regress(X, values, x, 3, metric)[0]

    def ballot(k: int) -> Choose:
        why = f"Nearest first, the votes are {', '.join(labels[n] for n in order[:k])}."
        options = [Option(name, name == winners[k], why) for name in "AB"]
        return Choose(f"Which class does {k}-NN predict?", options, shuffle=False)

    options = [
        Option(
            f"Point {n + 1}", n in three, f"Point {n + 1} has {measure} {shown[n]:g}, and three are nearer."
        )
        for n in range(6)
    ]
    return Question(
        f"Each point has a class and a value. The query is $x = {tex(x[0])}$, and distance is {metric.title()}."
        + table(
            ["Point", *range(1, 7)],
            [["$x_1$", *X[:, 0]], ["$x_2$", *X[:, 1]], ["Class", *labels], ["Value", *values]],
        ),
        [
            Choose("Which are its three nearest neighbours?", options, several=True, shuffle=False),
            ballot(3),
            ballot(5),
            Compute(
                "What value does 3-NN regression predict?",
                mean,
                2,
                [
                    Mistake("averaged every point", values.mean(), "Only the three nearest count."),
                    Mistake("took the median", np.median(values[three]), "K-NN regression takes the mean."),
                ],
            ),
        ],
        "Sort the points by distance."
        + table(
            ["Point", *(order + 1)],
            [
                [measure.capitalize(), *shown[order]],
                ["Class", *(labels[n] for n in order)],
                ["Value", *values[order]],
            ],
        )
        + f"The first three vote for {winners[3]}, and the first five for {winners[5]}. The mean of the first three "
        f"values is ${values[three].sum():g}/3 = {mean:.2f}$.",
        "Squared Euclidean distances rank the points just as well, with no roots to take."
        if metric == "euclidean"
        else "Manhattan distance adds up the absolute differences of the coordinates.",
        LabLink(
            "knn",
            {"k": 5, "query": query, "metric": metric},
            csv(["x1", "x2", "class"], [[*point, label] for point, label in zip(points, labels)]),
        ),
    )


DRILLS = [Drill("knn-vote", "Ask the neighbours", knn_vote)]

"""The k-means lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix
from algorithms.distances import squared_distances
from algorithms.unsupervised.k_means import (
    LARGE,
    Clustering,
    assign,
    best_start,
    cost,
    k_means,
    move,
    random_start,
    spread_start,
)
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    InputError,
    Integer,
    Lab,
    Mark,
    Moment,
    Numbers,
    Pick,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Regions,
    Result,
    Setup,
    Tracked,
    Versus,
    Working,
    count,
    num,
    segments,
    subscript,
)
from lessons.paradigms.unlabelled import DATASET, Plane, flat, unlabelled_table

K = Integer("k", 3, "The number of clusters", 1, 12)
START = Choice(
    "start",
    "random",
    "Random points, spread-out points (k-means++), or the best of many spread starts",
    ("random", "spread", "best"),
    with_file="best",
)
CENTRES = Numbers("centres", (), "Your own starting centres, one after another", "-1,0,0,0,1,0", -1e12, 1e12)
COST = r"J = \sum_n \|x_n - \mu_{c(n)}\|^2"
MOST_STEPS, COLOURS = 1000, 8
ASSIGN = r"c(n) = \argmin_j \|x_n - \mu_j\|^2"
MOVE = r"\mu_j = \tfrac{1}{N_j} \sum_{n : c(n) = j} x_n"
PRESETS = [
    Preset(
        "A bad start",
        "Two centres share one blob, and the third is stuck between the others: a local minimum, with a high cost.",
        {"centres": "2.24,-0.56,3.76,-0.31,2.89,-0.5"},
        lambda run: run.end.stopped == "finished" and run.result["inertia"] > 150,
    ),
    Preset(
        "Too many centres",
        "Six centres reach a lower cost than three, on three blobs. So the cost alone cannot choose k.",
        {"k": 6, "start": "best"},
        lambda run: run.result["inertia"] < run.other.result["inertia"],
        Versus({"k": 3}),
    ),
    Preset(
        "Rings",
        "The border between two centres is straight, so k-means cuts across both rings instead of parting them.",
        {"dataset": "rings", "k": 2},
        lambda run: all(np.ptp(run.end.step.cluster[ring::2]) for ring in (0, 1)),
    ),
]


def _first_centres(setup: Setup, X: Matrix) -> Matrix:
    given, k, rng, (N, M) = setup[CENTRES], setup[K], setup.rng(8), X.shape
    if given:
        if len(given) % M or len(given) > M * K.high:
            raise InputError(f"centres needs {count(M, 'number')} for each of at most {K.high} centres.")
        if "k" in setup.given and len(given) != k * M:
            raise InputError(f"With k = {k}, centres needs {count(k * M, 'number')}, not {len(given)}.")
        return np.reshape(given, (-1, M))
    if k > N:
        raise InputError(f"k = {k} needs at least {k} points, and there {'is' if N == 1 else 'are'} {N}.")
    if setup[START] == "best":
        tries, steps = (8, 6) if X.size > LARGE else (40, 100)  # a large table gets a few brief tries
        return best_start(X, k, tries, steps, rng)
    return (random_start if setup[START] == "random" else spread_start)(X, k, rng)


def reassigned(moment: Moment[Clustering]) -> Indices:
    """The points that have just changed cluster; at step 1, all of them."""
    return np.flatnonzero(moment.step.cluster != (moment.before.cluster if moment.before else -1))


class KMeans(Lab[Clustering]):
    title = "K-means"
    params = [K, START, CENTRES, DATASET, POINTS]
    rules, loops = [assign, move, cost], [k_means]
    formulas = [COST]
    file = "table"
    presets = PRESETS
    limit = MOST_STEPS

    def __init__(self, setup: Setup) -> None:
        data = unlabelled_table(setup)
        self.X, self.start = data.X, _first_centres(setup, data.X)
        self.plane, self.k = Plane(data, self.start), len(self.start)
        self.first_cost = next(k_means(self.X, self.start)).inertia
        self.subject, self.notes = data.name, data.notes
        self.adjusted, self.editable = {"k": self.k}, self.plane.editable

    def steps(self, rng: Generator) -> Iterator[Clustering]:
        return k_means(self.X, self.start)

    def centres(self, step: Clustering | None) -> Matrix:
        return step.centres if step else self.start

    def track(self, step: Clustering | None) -> Tracked:
        return {"inertia": step.inertia if step else self.first_cost}

    def picture(self, moment: Moment[Clustering]) -> list[Chart]:
        centres = self.centres(moment.now)
        numbers = [Points(*flat(centres[[j]]), "", "text", f"{j + 1:X}") for j in range(self.k)]
        x, y = Axis.steps(moment.n, MOST_STEPS), Axis("J", 0, 1.05 * self.first_cost or 1)
        return [
            self.plane.plot("Points and numbered centres", *self.clusters(moment), *numbers),
            Plot("The cost never rises", x, y, [moment.curve("inertia", "cost")]),
        ]

    def clusters(self, moment: Moment[Clustering]) -> list[Mark]:
        """The points, the regions that they were assigned by, and the paths of centres that have moved."""
        (x, y), M = flat(self.X[self.plane.drawn]), self.X.shape[1]
        if moment.now is None:
            return [Points(x, y, "", "muted", "•")]
        c, old = moment.now.cluster[self.plane.drawn], self.centres(moment.before)
        marks: list[Mark] = [Points(x[c == j], y[c == j], "", j % COLOURS, "•") for j in range(self.k)]
        if M <= 2:
            marks.append(Regions(lambda at: assign(at[:, :M], old) % COLOURS))
        if moment.now.moved:
            marks.append(Curve(*segments(*flat(old), *flat(moment.now.centres)), colour="text"))
        return marks

    def opening(self) -> str:
        text = (
            f"{count(len(self.X), 'point')} with no labels, and a first guess at {count(self.k, 'centre')}."
        )
        return f"{text} Two steps take turns: assign, then move."

    def narration(self, moment: Moment[Clustering]) -> str:
        step, before, J = moment.step, moment.before, num(moment.step.inertia, 4)
        if before is None:
            return f"Assign: each point joins its nearest centre. The cost J is {J}."
        if step.moved:
            empty = " A centre with no points stays put." if len(np.unique(step.cluster)) < self.k else ""
            text = "Move: each centre goes to the mean of its points."
            return f"{text} The cost J goes from {num(before.inertia, 4)} to {J}.{empty}"
        changed = len(reassigned(moment))
        if changed == 0:
            return (
                f"No point changes cluster, so k-means stops, at J = {J}. Another start might end elsewhere."
            )
        return f"Assign: each point joins its nearest centre. {count(changed, 'point')} changed cluster, and J is {J}."

    def working(self, moment: Moment[Clustering]) -> Working:
        if moment.step.moved:
            return [self.mean(moment.step, self.furthest_moved(moment))]
        changed = reassigned(moment)
        return [self.distance(moment.step, int(changed[-1]) if len(changed) else 0)]

    def furthest_moved(self, moment: Moment[Clustering]) -> int:
        """Of the centres that have points."""
        shifts = ((moment.step.centres - self.centres(moment.before)) ** 2).sum(axis=1)
        return int(np.where(np.isin(range(self.k), moment.step.cluster), shifts, -1).argmax())

    def mean(self, step: Clustering, j: int) -> Calc:
        members = self.X[step.cluster == j]
        values = {"total": members.sum(axis=0), "N": len(members)}
        return Calc(MOVE, "total/N", step.centres[j], values, f"μ{subscript(j + 1)}")

    def distance(self, step: Clustering, n: int) -> Calc:
        """From point n to its centre, with the first three features written out."""
        j = int(step.cluster[n])
        x, mu, M = self.X[n], step.centres[j], min(self.X.shape[1], 3)
        values = {f"x{i}": x[i] for i in range(M)} | {f"m{i}": mu[i] for i in range(M)}
        terms = [f"(x{i} - m{i})^2" for i in range(M)]
        if len(x) > M:
            values["rest"] = ((x[M:] - mu[M:]) ** 2).sum()
            terms.append("rest")
        label = f"‖x{subscript(n + 1)} − μ{subscript(j + 1)}‖²"
        return Calc(ASSIGN, " + ".join(terms), squared_distances(x[None], mu[None]).item(), values, label)

    def question(self, moment: Moment[Clustering]) -> Questions:
        if moment.step.moved:
            j = self.furthest_moved(moment)
            prompt = f"The @N points of cluster {j + 1} add up to @total. Where does its centre move to?"
            return [Predict(prompt, self.mean(moment.step, j), self.centres(moment.before)[j])]
        changed, centres = reassigned(moment), moment.step.centres
        if len(changed) == 0 or self.X.shape[1] > 3:
            return []
        x = self.X[changed[-1]]
        distances = np.sqrt(squared_distances(x[None], centres)[0])
        # Within rounding of the numbers shown, a centre ties with the nearest.
        slack = 2e-3 * np.abs(x).max() + 2e-3 * np.abs(centres).max()
        nearest = np.flatnonzero(distances <= distances.min() + slack).tolist()
        options = [f"centre {j + 1}, at {num(centre, 4)}" for j, centre in enumerate(centres)]
        pick = Pick(f"Which centre does the point {num(x, 4)} join?", options, nearest)
        return [pick] if len(nearest) < self.k else []

    def result(self, end: Moment[Clustering]) -> Result:
        sizes = np.bincount(end.now.cluster, minlength=self.k) if end.now else np.zeros(self.k, int)
        return {**self.track(end.now), "centres": self.centres(end.now), "sizes": sizes}

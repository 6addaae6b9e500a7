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
    Calc,
    Chart,
    Choice,
    Gauge,
    InputError,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Notes,
    Numbers,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Questions,
    Result,
    Rings,
    Rival,
    Setup,
    Tracked,
    Working,
    count,
    num,
    subscript,
)
from lessons.paradigms.unlabelled import DATASET, Plane, flat, unlabelled_table
from lessons.paradigms.unsupervised_learning.cluster_marks import (
    centre_marks,
    colour,
    members,
    moves,
    named,
    spokes,
    switches,
    territories,
)
from lessons.paradigms.unsupervised_learning.k_means_presets import PRESETS

K = Integer("k", 3, "The number of clusters", 1, 12)
START = Choice(
    "start",
    "random",
    "Random points, spread-out points (k-means++), or the best of many spread starts",
    ("random", "spread", "best"),
    with_file="best",
)
CENTRES = Numbers("centres", (), "Your own starting centres, one after another", "-1,0,0,0,1,0", -1e12, 1e12)
COST = r"J = \sum_n \|x_n - \text{its centre}\|^2"
MOST_STEPS = 1000
ASSIGN = r"c(n) = \argmin_j \|x_n - \mu_j\|^2"
MOVE = r"\mu_j = (\text{sum of its points}) / N_j"
HUDDLED = (5.0, 8.0, 5.0, 1.0, 9.0, 3.0)  # a start from which the twelve points need three rounds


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
    knob = Knob(K, "k", range(1, 7))
    colours = {"ringed": "now", "line": "now"}
    file = "table"
    presets = PRESETS
    limit = MOST_STEPS

    def __init__(self, setup: Setup) -> None:
        data = unlabelled_table(setup)
        usual = data.name == "twelve-points" and setup[K] == 3 and setup.seed == 0
        defaults = {"centres": HUDDLED} if usual and not setup.given & {"start", "centres"} else {}
        setup = setup.with_defaults(defaults)
        self.X, self.start = data.X, _first_centres(setup, data.X)
        self.plane, self.k = Plane(data, self.start), len(self.start)
        self.first_cost = next(k_means(self.X, self.start)).inertia
        self.subject, self.notes = data.name, data.notes
        self.adjusted, self.editable = {**defaults, "k": self.k}, self.plane.editable

    def steps(self, rng: Generator) -> Iterator[Clustering]:
        return k_means(self.X, self.start)

    def centres(self, step: Clustering | None) -> Matrix:
        return step.centres if step else self.start

    def track(self, step: Clustering | None) -> Tracked:
        return {"inertia": step.inertia if step else self.first_cost}

    def picture(self, moment: Moment[Clustering]) -> list[Chart]:
        charts: list[Chart] = [
            self.clusters(moment, self.headline(moment)),
            moment.gauge("inertia", "cost J") if moment.now else Gauge("cost J", "not yet"),
        ]
        if self.plane.few:
            charts.append(
                Notes(
                    "", ["✚ a centre", "", "J adds up each", "point's squared", "distance to its", "centre."]
                )
            )
        return charts

    def headline(self, moment: Moment[Clustering]) -> str:
        if moment.now is None:
            return f"{count(self.k, 'centre')} guessed, and no clusters yet"
        if moment.now.moved:
            return "Move: each centre goes to the mean of its points"
        if moment.before is None:
            return "Assign: each point joins its nearest centre"
        if changed := len(reassigned(moment)):
            return f"Assign: {count(changed, 'point switches', 'points switch')} to a nearer centre"
        return "Done: no point switches, so no centre will move"

    def clusters(self, moment: Moment[Clustering], title: str, *extra: Mark) -> Plot:
        plane, now, centres = self.plane, moment.now, self.centres(moment.now)
        marks = members(plane, now.cluster if now else None)
        if now:
            marks += spokes(plane, centres, now.cluster)
            if now.moved:
                marks += moves(self.centres(moment.before), centres)
            else:
                marks += territories(plane, centres)
                if moment.before:
                    marks += switches(plane, reassigned(moment), moment.before.cluster)
        return plane.plot(title, *marks, *centre_marks(centres), *extra)

    def joint_picture(self, moment: Moment[Clustering], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, KMeans):
            return None
        return Panels(
            [self.clusters(moment, rival.names[0]), rival.lab.clusters(rival.moment, rival.names[1])]
        )

    def difference(self, moment: Moment[Clustering], rival: Rival) -> str:
        mine, theirs = (num(run.values("inertia")[-1]) for run in (moment, rival.moment))
        return f"The cost J is {mine} with {rival.names[0]}, and {theirs} with {rival.names[1]}."

    def opening(self) -> str:
        text = (
            f"{count(len(self.X), 'point')} with no labels, and a first guess at {count(self.k, 'centre')}."
        )
        return f"{text} Two steps take turns: assign, then move."

    def narration(self, moment: Moment[Clustering]) -> str:
        step, before, J = moment.step, moment.before, num(moment.step.inertia)
        if before is None:
            return f"Assign: each point joins its nearest centre. The cost J is {J}."
        if step.moved:
            empty = " A centre with no points stays put." if len(np.unique(step.cluster)) < self.k else ""
            text = "Each centre moves along its line to the mean of its points."
            return f"{text} The cost J goes from {num(before.inertia)} to {J}.{empty}"
        changed = len(reassigned(moment))
        if changed == 0:
            return (
                f"No point changes cluster, so k-means stops, at J = {J}. Another start might end elsewhere."
            )
        return f"The centres have moved, and another centre is now nearer to {count(changed, 'point')}. J falls to {J}."

    def working(self, moment: Moment[Clustering]) -> Working:
        if moment.step.moved:
            return [self.mean(moment.step, self.furthest_moved(moment))]
        changed = reassigned(moment)
        if len(changed) == 0:
            return [COST]
        return [self.distance(moment.step, int(changed[-1]))]

    def furthest_moved(self, moment: Moment[Clustering]) -> int:
        """Of the centres that have points."""
        shifts = ((moment.step.centres - self.centres(moment.before)) ** 2).sum(axis=1)
        return int(np.where(np.isin(range(self.k), moment.step.cluster), shifts, -1).argmax())

    def mean(self, step: Clustering, j: int) -> Calc:
        points = self.X[step.cluster == j]
        values = {"total": points.sum(axis=0), "N": len(points)}
        return Calc(MOVE, "total/N", step.centres[j], values, named(j), {"result": colour(j)})

    def distance(self, step: Clustering, n: int) -> Calc:
        """From point n to its centre, with the first three features written out."""
        j = int(step.cluster[n])
        x, mu, M = self.X[n], step.centres[j], min(self.X.shape[1], 3)
        values = {f"x{i}": x[i] for i in range(M)} | {f"m{i}": mu[i] for i in range(M)}
        terms = [f"(x{i} - m{i})^2" for i in range(M)]
        if len(x) > M:
            values["rest"] = ((x[M:] - mu[M:]) ** 2).sum()
            terms.append("rest")
        label = f"‖{num(x) if len(x) == 2 else 'x' + subscript(n + 1)} − {named(j)}‖²"
        return Calc(ASSIGN, " + ".join(terms), squared_distances(x[None], mu[None]).item(), values, label)

    def question(self, moment: Moment[Clustering]) -> Questions:
        if moment.step.moved:
            return [self.where_to(moment)]
        changed, centres = reassigned(moment), moment.step.centres
        if len(changed) == 0 or self.X.shape[1] > 3:
            return []
        x = self.X[changed[-1]]
        distances = np.sqrt(squared_distances(x[None], centres)[0])
        # Within rounding of the numbers shown, a centre ties with the nearest.
        slack = 2e-3 * np.abs(x).max() + 2e-3 * np.abs(centres).max()
        nearest = np.flatnonzero(distances <= distances.min() + slack).tolist()
        options = [f"{named(j)}, at {num(centre, 4)}" for j, centre in enumerate(centres)]
        points = members(self.plane, moment.before.cluster if moment.before else None)
        asking = self.plane.plot("Assign comes next", *points, *centre_marks(centres), Rings(*flat(x[None])))
        prompt = f"Which centre does the ringed point, {num(x, 4)}, join?"
        pick = Pick(
            prompt,
            options,
            nearest,
            self.plane.spots(centres).tolist(),
            why="It is the nearest.",
            picture=asking,
        )
        return [pick] if len(nearest) < self.k else []

    def where_to(self, moment: Moment[Clustering]) -> Predict:
        j, old, cluster = self.furthest_moved(moment), self.centres(moment.before), moment.step.cluster
        calc, points = self.mean(moment.step, j), self.X[cluster == j]
        if len(points) > 6 or not self.plane.whole or (points != points.round()).any():
            return Predict(
                f"The @N points of {named(j)} add up to @total. Where does it move to?", calc, old[j]
            )
        marks = [*members(self.plane, cluster), *spokes(self.plane, old, cluster), *centre_marks(old)]
        written = Points(*flat(points), "", colour(j), "●", names=[num(x, 9) for x in points])
        return Predict(
            f"Where does the centre {named(j)} move to?",
            calc,
            old[j],
            picture=self.plane.plot("Move comes next", *marks, written),
            with_guess=lambda guess: self.clusters(moment, self.headline(moment), self.plane.guess(guess)),
        )

    def result(self, end: Moment[Clustering]) -> Result:
        sizes = np.bincount(end.now.cluster, minlength=self.k) if end.now else np.zeros(self.k, int)
        return {**self.track(end.now), "centres": self.centres(end.now), "sizes": sizes}

"""The k-means lab."""

import numpy as np

from algorithms.arrays import Matrix
from algorithms.unsupervised.k_means import (
    Clustering,
    best_start,
    inertia,
    k_means,
    means,
    random_start,
    spread_start,
    squared_distances,
)
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Choice,
    Curve,
    InputError,
    Integer,
    Mark,
    Moment,
    Numbers,
    Pick,
    Plot,
    Points,
    Predict,
    Preset,
    Regions,
    Setup,
    Versus,
    count,
    num,
    segments,
    subscript,
)
from lessons.kit.legacy import Run, View, old_lab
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
LARGE = 100_000  # numbers in a table; past this, fewer starts are tried, and each only briefly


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
        tries, steps = (8, 6) if X.size > LARGE else (40, 100)
        return best_start(X, k, tries, steps, rng)
    return (random_start if setup[START] == "random" else spread_start)(X, k, rng)


def start(setup: Setup) -> Run[Clustering]:
    data = unlabelled_table(setup)
    X, centres = data.X, _first_centres(setup, data.X)
    plane, k = Plane(data, centres), len(centres)
    (x, y), top = flat(X[plane.drawn]), next(k_means(X, centres)).inertia

    def picture(moment: Moment[Clustering]) -> Plot:
        now, cluster = moment.now, moment.now.cluster[plane.drawn]
        marks: list[Mark] = [Points(x[cluster < 0], y[cluster < 0], "", "muted", "•")]
        marks += [Points(x[cluster == j], y[cluster == j], "", j % COLOURS, "•") for j in range(k)]
        if moment.n and X.shape[1] <= 2:
            judged = moment.before.centres
            marks.append(
                Regions(lambda at: squared_distances(at[:, : X.shape[1]], judged).argmin(1) % COLOURS)
            )
        if now.moved:
            marks.append(Curve(*segments(*flat(moment.before.centres), *flat(now.centres)), colour="text"))
        marks += [Points(*flat(now.centres[[j]]), "", "text", f"{j + 1:X}") for j in range(k)]
        return plane.plot("Points and numbered centres", *marks)

    def move(moment: Moment[Clustering]) -> tuple[Calc, str, Predict]:
        now, old = moment.now, moment.before.centres
        j = int(np.where(np.isin(range(k), now.cluster), ((now.centres - old) ** 2).sum(axis=1), -1).argmax())
        members, name = X[now.cluster == j], f"μ{subscript(j + 1)}"
        values = {"total": members.sum(axis=0), "N": len(members)}
        calc = Calc(
            r"\mu_j = \tfrac{1}{N_j} \sum_{n : c(n) = j} x_n", "total/N", now.centres[j], values, name
        )
        text = (
            "Move: each centre goes to the mean of its points. "
            f"The cost J goes from {num(moment.before.inertia, 4)} to {num(now.inertia, 4)}."
        )
        text += " A centre with no points stays put." * (len(np.unique(now.cluster)) < k)
        ask = f"The @N points of cluster {j + 1} add up to @total. Where does its centre move to?"
        return calc, text, Predict(ask, calc, old[j])

    def assign(moment: Moment[Clustering]) -> tuple[Calc, str, Pick | None]:
        now = moment.now
        changed = now.cluster != moment.before.cluster
        n, M = int(changed.argmax()), min(X.shape[1], 3)
        j, distances = now.cluster[n], squared_distances(X[[n]], now.centres)[0]
        values = {f"x{i}": X[n, i] for i in range(M)} | {f"m{i}": now.centres[j, i] for i in range(M)}
        terms = [f"(x{i} - m{i})^2" for i in range(M)]
        if X.shape[1] > M:
            values["rest"] = ((X[n, M:] - now.centres[j, M:]) ** 2).sum()
            terms.append("rest")
        label = f"‖x{subscript(n + 1)} − μ{subscript(int(j) + 1)}‖²"
        calc = Calc(r"c(n) = \argmin_j \|x_n - \mu_j\|^2", " + ".join(terms), distances[j], values, label)
        if not changed.any():
            text = f"No point changes cluster, so k-means stops, at J = {num(now.inertia, 4)}."
            return calc, f"{text} Another start might end elsewhere.", None
        text = "Assign: each point joins its nearest centre. "
        text += f"{count(int(changed.sum()), 'point')} changed cluster, and " if moment.n > 1 else "The cost "
        options = [f"centre {i + 1}, at {num(centre, 4)}" for i, centre in enumerate(now.centres)]
        # Within rounding of the numbers shown, a centre ties with the nearest.
        slack = 2e-3 * np.abs(X[n]).max() + 2e-3 * np.abs(now.centres).max()
        nearest = np.flatnonzero(np.sqrt(distances) <= np.sqrt(distances[j]) + slack).tolist()
        ask = Pick(f"Which centre does the point {num(X[n], 4)} join?", options, nearest)
        fair = len(nearest) < k and X.shape[1] <= 3
        return calc, f"{text}J is {num(now.inertia, 4)}.", ask if fair else None

    def show(moment: Moment[Clustering]) -> View:
        cost = Plot(
            "The cost never rises",
            Axis.steps(moment.n, MOST_STEPS),
            Axis("J", 0, 1.05 * top or 1),
            [moment.curve("inertia", "cost")],
        )
        if moment.n == 0:
            text = f"{count(len(X), 'point')} with no labels, and a first guess at {count(k, 'centre')}."
            return View([picture(moment), cost], [COST], f"{text} Two steps take turns: assign, then move.")
        calc, text, ask = move(moment) if moment.now.moved else assign(moment)
        return View([picture(moment), cost], [calc], text, ask)

    def result(end: Moment[Clustering]) -> dict[str, object]:
        sizes = np.bincount(end.now.cluster[end.now.cluster >= 0], minlength=k)
        return {"inertia": end.now.inertia, "centres": end.now.centres, "sizes": sizes}

    return Run(
        first=Clustering(False, centres, np.full(len(X), -1), top),
        steps=lambda rng: k_means(X, centres),
        limit=MOST_STEPS,
        show=show,
        result=result,
        track=lambda step: {"inertia": step.inertia},
        subject=data.name,
        notes=data.notes,
        adjusted={"k": k},
        editable=plane.editable,
    )


LAB = old_lab(
    "k-means",
    "K-means",
    [K, START, CENTRES, DATASET, POINTS],
    start,
    [k_means, means, squared_distances, inertia],
    [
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
            lambda run: all(np.ptp(run.end.now.cluster[ring::2]) for ring in (0, 1)),
        ),
    ],
    file="table",
)

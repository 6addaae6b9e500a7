"""The PCA lab."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.clouds import rings
from algorithms.problems.scaling import Scaling
from algorithms.selection.pca import Components, pca, project, reconstruct
from lessons.data.bundled import bundled
from lessons.data.table import Table, chosen_table
from lessons.kit import (
    MOST_POINTS,
    POINTS,
    Axis,
    Bars,
    Calc,
    Chart,
    Choice,
    Curve,
    EditPoints,
    InputError,
    Label,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Setup,
    Shade,
    Tally,
    count,
    num,
    read_points,
    segments,
    subscript,
)
from lessons.kit.legacy import Run, View, old_lab

DATASET = Choice(
    "dataset", "cloud", "The data", ("cloud", "stripes", "rings", "iris", "wine", "digits"), role="problem"
)
SCALING = Choice("scaling", "none", "Only centre the features, or standardise them", ("none", "standard"))
MOST_FEATURES = 300
RULE = r"\text{share} = \lambda_k / \sum_i \lambda_i"


def _chosen(setup: Setup) -> Table:
    if setup[POINTS]:
        return Table("your points", read_points(setup[POINTS], 2), np.empty(0), ("x₁", "x₂"), "")
    if setup.data:
        return chosen_table(setup, "unsupervised", encoding="one-hot")
    name, rng = setup[DATASET], setup.rng()
    X: Matrix
    t: Vector = np.arange(30) % 2.0
    if name == "cloud":
        X, t = rng.normal(0, [2, 0.7], (24, 2)) @ [[0.9, 0.44], [-0.44, 0.9]] + [6, 4], np.empty(0)
    elif name == "stripes":
        X = np.column_stack([rng.uniform(-4, 4, 30), 2 * t - 1 + rng.normal(0, 0.1, 30)])
    elif name == "rings":
        X, t = rings(40, rng)
    else:
        return bundled(name, "classification")
    return Table(name, X.round(2), t, ("x₁", "x₂"), "", ("class 0", "class 1") if len(t) else ())


def _digits(original: Vector, rebuilt: Vector, k: int) -> Plot:
    """Two 8×8 images side by side, a pixel to a unit square, in a blank frame."""
    images = [np.pad(image.reshape(8, 8)[::-1] / original.max(), 1) for image in (original, rebuilt)]
    pair = np.hstack(images)

    def ink(plane: Matrix) -> Vector:
        column, row = np.clip(plane, 0, [19, 9]).astype(np.intp).T
        return np.asarray(pair[row, column])

    marks: list[Mark] = [
        Shade(ink, "text"),
        Label(5, 0, "64 pixels"),
        Label(15, 0, f"from {count(k, 'score')}"),
    ]
    return Plot("A digit, rebuilt", Axis("", 1, 19), Axis("", -0.5, 9), marks, equal=True, bare=True)


class Pictures:
    """Some of the rows, against their reconstruction or along the first two components."""

    def __init__(self, table: Table, X: Matrix, every: Components) -> None:
        stride = len(X) // 200 + 1
        self.table, self.X, self.every = table, X[::stride], every
        self.groups = [(name, table.t[::stride] == number) for number, name in enumerate(table.classes)]
        self.groups = self.groups or [("data", np.ones(len(self.X), dtype=bool))]
        self.flat = X.shape[1] == 2
        self.plane = self.X if self.flat else project(self.X, every)[:, :2]
        labels = table.features if self.flat else ("component 1", "component 2")
        self.x, self.y = (Axis.around(label, column) for label, column in zip(labels, self.plane.T))

    def _points(self, plane: Matrix) -> list[Mark]:
        return [
            Points(plane[rows, 0], plane[rows, 1], name, 2 * n) for n, (name, rows) in enumerate(self.groups)
        ]

    def main(self, kept: Components) -> Chart:
        k, rebuilt = len(kept.variances), reconstruct(project(self.X, kept), kept)
        if self.table.name == "digits" and self.table.classes:
            return _digits(self.X[3], rebuilt[3], k)
        if not self.flat:
            scores = self.plane * (np.arange(2) < k)
            return Plot("The scores", self.x, self.y, self._points(scores), equal=True)
        marks = self._points(self.X)
        if k == 1:
            marks.append(Curve(*segments(*self.X[:40].T, *rebuilt[:40].T), colour="muted"))
        for i, (w, variance) in enumerate(zip(kept.W.T, kept.variances)):
            ends = kept.mean + np.outer([-2.5, 2.5], w * np.sqrt(variance))
            marks.append(Curve(ends[:, 0], ends[:, 1], f"w{subscript(i + 1)}", 1 + 2 * i))
        if k == 0:
            marks.append(Points(kept.mean[0], kept.mean[1], "mean", 1, "✚"))
        return Plot("The components", self.x, self.y, marks, equal=True)

    def shares(self, k: int) -> Chart:
        shares = 100 * self.every.variances / self.every.total
        if len(shares) <= 8:
            names = [f"λ{subscript(i + 1)}" for i in range(len(shares))]
            return Tally(
                "Share of the variance, %",
                [*names[:k], "left"],
                [*shares[:k], shares[k:].sum()],
                100,
                colours=[1] * k + ["muted"],
            )
        places = np.arange(1, k + 1)
        marks: list[Mark] = [
            Bars(places, shares[:k], "each", 0),
            Curve(places, shares[:k].cumsum(), "together", 1),
        ]
        return Plot(
            "Share of the variance", Axis("components", 0, len(shares), whole=True), Axis("%", 0, 100), marks
        )

    def loadings(self, kept: Components) -> Tally:
        w = kept.W[:, -1] if kept.W.size else np.zeros(len(kept.mean))
        top = np.argsort(-np.abs(w), kind="stable")[:8]
        return Tally("The newest direction", [self.table.features[j] for j in top], w[top], 1, signed=True)


def start(setup: Setup) -> Run[Components]:
    table, scaled = _chosen(setup), setup[SCALING] == "standard"
    M = len(table.features)
    if not 2 <= M <= MOST_FEATURES:
        raise InputError(f"This lab takes 2 to {MOST_FEATURES} columns of numbers, and {table.name} has {M}.")
    X, N = table.X, len(table.X)
    if scaled:  # to a variance of 1 with the divisor N − 1, so that S is the correlation matrix
        X = Scaling.standard(X).apply(X) * np.sqrt((N - 1) / N)
    *_, every = pca(X)
    pictures = Pictures(table, X, every)

    def show(moment: Moment[Components]) -> View:
        now, k = moment.now, moment.n
        charts = [pictures.main(now), pictures.shares(k), pictures.loadings(now)]
        if k == 0:
            text = f"The {M} features have a total variance of {num(now.total)}. With no component, "
            return View(charts, [RULE], text + "every row is rebuilt as the mean.")
        variance, kept = now.variances[-1], now.variances.sum() / now.total
        calc = Calc(RULE, "v/total", variance / now.total, {"v": variance, "total": now.total})
        if k == M:
            text = f"All {M} components are kept, so nothing is lost: the axes have only been turned."
        else:
            where = "" if k == 1 else " at right angles to those before"
            text = f"Component {k} is the direction of greatest variance{where}. "
            text += f"With {count(k, 'score')} a row, {kept:.1%} of the variance is kept."
        ask = "The next eigenvalue is @v, and the total variance is @total. What is its share, from 0 to 1?"
        return View(charts, [calc], text, Predict(ask, calc))

    def result(end: Moment[Components]) -> dict[str, object]:
        now = end.now
        return {"variance": now.variances, "share": now.variances / now.total, "components": now.W.T}

    editable = pictures.flat and not scaled and len(X) <= MOST_POINTS
    return Run(
        first=every._replace(W=every.W[:, :0], variances=every.variances[:0]),
        steps=lambda rng: pca(X),
        limit=M,
        show=show,
        result=result,
        track=lambda step: {"kept": step.variances.sum() / step.total},
        subject=table.name,
        notes=table.notes,
        editable=EditPoints(X, pictures.x, pictures.y) if editable else None,
    )


LAB = old_lab(
    "pca",
    "Principal components",
    [DATASET, SCALING, POINTS],
    start,
    [pca, project, reconstruct],
    [
        Preset(
            "Digits",
            "Watch a digit come back. 21 scores in place of 64 pixels keep 90% of the variance.",
            {"dataset": "digits"},
            lambda run: run.end.values("kept")[20] < 0.9 < run.end.values("kept")[21],
        ),
        Preset(
            "Mixed units",
            "Proline has the largest numbers, so it takes over 99% of the variance. Then set scaling to standard.",
            {"dataset": "wine"},
            lambda run: run.result["share"][0] > 0.99 and run.result["components"][0, -1] > 0.99,
        ),
        Preset(
            "Blind to classes",
            "The first component runs along the stripes. Projecting on it mixes the two classes.",
            {"dataset": "stripes"},
            lambda run: abs(run.result["components"][0, 0]) > 0.95,
        ),
    ],
    file="table",
)

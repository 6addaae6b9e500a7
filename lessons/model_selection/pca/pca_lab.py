"""The PCA lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.problems.clouds import rings
from algorithms.problems.scaling import Scaling
from algorithms.selection.pca import Components, covariance, pca, project, reconstruct
from lessons.data.bundled import bundled
from lessons.data.table import Table, chosen_table
from lessons.kit import (
    MOST_POINTS,
    POINTS,
    Calc,
    Chart,
    Choice,
    EditPoints,
    InputError,
    Lab,
    Moment,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
    read_points,
)
from lessons.model_selection.pca.pictures import Pictures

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


PRESETS = [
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
]


class PrincipalComponents(Lab[Components]):
    title = "Principal components"
    params = [DATASET, SCALING, POINTS]
    rules, loops = [covariance, project, reconstruct], [pca]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        table, scaled = _chosen(setup), setup[SCALING] == "standard"
        self.X, (N, self.M) = table.X, table.X.shape
        if not 2 <= self.M <= MOST_FEATURES:
            raise InputError(
                f"This lab takes 2 to {MOST_FEATURES} columns of numbers, and {table.name} has {self.M}."
            )
        if scaled:  # to a variance of 1 with the divisor N − 1, so that S is the correlation matrix
            self.X = Scaling.standard(table.X).apply(table.X) * np.sqrt((N - 1) / N)
        *_, self.every = pca(self.X)
        self.pictures = Pictures(table, self.X, self.every)
        self.limit, self.subject, self.notes = self.M, table.name, table.notes
        if self.pictures.flat and not scaled and N <= MOST_POINTS:
            self.editable = EditPoints(self.X, self.pictures.x, self.pictures.y)

    def steps(self, rng: Generator) -> Iterator[Components]:
        return pca(self.X)

    def picture(self, moment: Moment[Components]) -> list[Chart]:
        k = moment.n
        return [self.pictures.main(k), self.pictures.shares(k), self.pictures.loadings(k)]

    def opening(self) -> str:
        return (
            f"The {self.M} features have a total variance of {num(self.every.total)}. "
            "With no component, every row is rebuilt as the mean."
        )

    def narration(self, moment: Moment[Components]) -> str:
        k, kept = moment.n, moment.step.variances.sum() / moment.step.total
        if k == self.M:
            return f"All {k} components are kept, so nothing is lost: the axes have only been turned."
        where = "" if k == 1 else " at right angles to those before"
        return (
            f"Component {k} is the direction of greatest variance{where}. "
            f"With {count(k, 'score')} a row, {kept:.1%} of the variance is kept."
        )

    def _share(self, step: Components) -> Calc:
        variance = step.variances[-1]
        return Calc(RULE, "v/total", variance / step.total, {"v": variance, "total": step.total})

    def working(self, moment: Moment[Components]) -> Working:
        return [self._share(moment.step)]

    def question(self, moment: Moment[Components]) -> Questions:
        ask = "The next eigenvalue is @v, and the total variance is @total. What is its share, from 0 to 1?"
        return [Predict(ask, self._share(moment.step))]

    def track(self, step: Components | None) -> Tracked:
        return {"kept": step.variances.sum() / step.total if step else 0.0}

    def result(self, end: Moment[Components]) -> Result:
        variances, W = self.every.variances[: end.n], self.every.W[:, : end.n]
        return {"variance": variances, "share": variances / self.every.total, "components": W.T}

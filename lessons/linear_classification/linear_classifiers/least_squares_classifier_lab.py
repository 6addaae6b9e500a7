"""The least-squares classifier, and what far-away points do to it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.classification.discriminants import (
    Refit,
    least_squares_classifier,
    predict,
    refit_as_rows_drift,
)
from algorithms.probabilities import one_hot
from lessons.kit import (
    LABELLED_POINTS,
    Axis,
    Calc,
    Chart,
    Contour,
    Integer,
    Lab,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.views.boundary import ANY_DATASET, SAMPLES, BoundaryView, error_plot, labelled_table
from lessons.views.fit import MOST_DRAWN
from lessons.views.linear import INTERCEPT, Linear

DATASET = replace(ANY_DATASET, options=(*ANY_DATASET.options, "in-a-row"))
OUTLIERS = Integer("outliers", 5, "How many points of the last class drift away", 0, 20, with_file="0")
STEPS = 20
STRIDE = 0.4  # standard deviations
RULE = r"W = (\Phi^\top \Phi)^{-1} \Phi^\top T, \quad \text{predict } \argmax_k w_k^\top \phi"


def _lead(W: Matrix) -> Vector:
    """The last class's weights less the first's. With two classes, that is the fit to targets of ±1."""
    return W[:, -1] - W[:, 0]


PRESETS = [
    Preset(
        "Too right",
        "Eight points go ever deeper into their own side, and drag the boundary into mistakes.",
        {"outliers": 8},
        lambda run: run.result["error"] >= run.end.values("error")[0] + 0.1,
    ),
    Preset(
        "Three in a row",
        "Two lines would separate these classes, but the middle one's score is flat, and is often beaten.",
        {"dataset": "in-a-row", "outliers": 0, "samples": 90},
        lambda run: run.result["error"] > 0.15,
    ),
    Preset(
        "A triangle",
        "With round clouds at the corners of a triangle, and no outliers, least squares does well.",
        {"dataset": "three", "outliers": 0},
        lambda run: run.result["error"] < 0.1,
    ),
]


def _outward(X: Matrix, slopes: Vector) -> Vector:
    """Away from the boundary, and a little sideways, so that the fit turns as well as shifts."""
    spread = X.std(axis=0)
    away = slopes * spread
    if len(away) > 1:
        away[:2] += 0.8 * np.array([away[1], -away[0]])
    return np.asarray(spread * away / (np.linalg.norm(away) or 1))


class LeastSquaresClassifier(Lab[Refit]):
    title = "Least squares as a classifier"
    params = [DATASET, OUTLIERS, SAMPLES, INTERCEPT, LABELLED_POINTS]
    rules, loops = [least_squares_classifier, predict], [refit_as_rows_drift]
    formulas = [RULE]
    limit = STEPS
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.data = data = labelled_table(setup, 10, one_class=True)
        X, t = data.X, data.t
        self.model, self.t, self.K = Linear(setup, X), t, len(data.classes)
        self.T = one_hot(t, self.K)
        self.first_fit = Refit(0, X, least_squares_classifier(self.model.design(X), self.T))
        slopes = _lead(self.first_fit.W)[int(self.model.intercept) :]
        members = np.flatnonzero(t == self.K - 1)
        self.outliers = members[np.argsort(-X[members] @ slopes)][: min(setup[OUTLIERS], len(members) - 1)]
        self.drifting, self.direction = np.isin(np.arange(len(t)), self.outliers), _outward(X, slopes)
        furthest = X[self.outliers] + STEPS * STRIDE * self.direction
        self.widest = BoundaryView(
            replace(data, X=np.vstack([X, furthest]), t=np.append(t, t[self.outliers]))
        )
        self.home = BoundaryView(data)
        self.drawn = np.union1d(np.arange(0, len(t), len(t) // MOST_DRAWN + 1), self.outliers)
        self.subject, self.notes, self.editable = data.name, data.notes, self.home.editable
        if self.K == 2 and setup.data:
            self.notes = (*data.notes, "w is the fit to targets of −1 and +1.")

    def steps(self, rng: Generator) -> Iterator[Refit]:
        shifts = np.arange(1, STEPS + 1) * STRIDE if len(self.outliers) else np.empty(0)
        return refit_as_rows_drift(
            self.data.X, self.T, self.drifting, self.direction, shifts, self.model.intercept
        )

    def classify(self, X: Matrix, W: Matrix) -> Indices:
        return predict(self.model.design(X), W)

    def wrong(self, fit: Refit) -> int:
        return int((self.classify(fit.X, fit.W) != self.t).sum())

    def picture(self, moment: Moment[Refit]) -> list[Chart]:
        now = moment.now or self.first_fit
        view = BoundaryView(replace(self.data, X=now.X))
        view.x, view.y = self.widest.x, self.widest.y
        extra: list[Mark] = [view.picked(self.outliers, "", "◆")] if len(self.outliers) else []
        scores = self.model.design(now.X[self.drawn]) @ now.W
        if self.K == 2:
            if moment.now:
                first = self.home.field(lambda X: self.model.design(X) @ _lead(self.first_fit.W))
                extra.append(Contour(first, 0, "at first", "good", True))
            plane = view.plot(*extra, score=lambda X: self.model.design(X) @ _lead(now.W))
            side = self.scores_by_row(scores[:, 1] - scores[:, 0])
        else:
            plane = view.plot(*extra, classify=lambda X: self.classify(X, now.W))
            marks = [Points(now.X[self.drawn, 0], scores[:, k], "", k, "•") for k in range(self.K)]
            side = Plot("Each class's score", view.x, Axis("y", -0.5, 1.3), marks)
        return [plane, side, error_plot(moment, STEPS)]

    def scores_by_row(self, y: Vector) -> Plot:
        rows, t, drifting = self.drawn + 1, self.t[self.drawn], self.drifting[self.drawn]
        marks: list[Mark] = [
            Rule(x=0),
            Rule(x=1, label="target ±1", colour="good"),
            Rule(x=-1, colour="good"),
        ]
        marks += [Points(y[t == k], rows[t == k], "", k) for k in (0, 1)]
        marks.append(Points(y[drifting], rows[drifting], "", "warning", "◆"))
        return Plot("Scores y", Axis("y", -2.5, 2.5), Axis("row", 0, len(self.t) + 1, whole=True), marks)

    def opening(self) -> str:
        t, guessed = self.t, self.classify(self.data.X, self.first_fit.W)
        text = (
            f"Least squares on the labels misclassifies {self.wrong(self.first_fit):,} of {len(t):,} points."
        )
        recalls = [np.mean(guessed[t == k] == k) for k in range(self.K) if k in t]
        if self.K > 2 and min(recalls) < 0.5:
            masked = self.data.classes[int(np.argmin(recalls))]
            text += f" Most of {masked[:20]} is masked: another score tops its own."
        if len(self.outliers):
            text += " Each step moves the marked points further into their own side."
        return text

    def narration(self, moment: Moment[Refit]) -> str:
        wrong, at_first = self.wrong(moment.step), self.wrong(self.first_fit)
        return (
            f"The marked points have drifted {num(moment.step.shift)} standard deviations into their own side. "
            f"The new fit misclassifies {count(wrong, 'point')}, against {at_first:,} at first."
        )

    def outlier_loss(self, fit: Refit) -> Calc:
        w = _lead(fit.W) if self.K == 2 else fit.W[:, -1]
        y = self.model.design(fit.X[self.outliers])[0] @ w
        return Calc(r"\text{An outlier's loss: } (y - t)^2", "(y - 1)^2", (y - 1) ** 2, {"y": y})

    def working(self, moment: Moment[Refit]) -> Working:
        return [RULE, self.outlier_loss(moment.step)]

    def question(self, moment: Moment[Refit]) -> Questions:
        ask = "An outlier with target t = 1 now scores y = @y. What is its squared error?"
        return [Predict(ask, self.outlier_loss(moment.step))]

    def track(self, step: Refit | None) -> Tracked:
        return {"error": self.wrong(step or self.first_fit) / len(self.t)}

    def result(self, end: Moment[Refit]) -> Result:
        W = (end.now or self.first_fit).W
        return {"w": _lead(W) if self.K == 2 else W.T, **self.track(end.now)}

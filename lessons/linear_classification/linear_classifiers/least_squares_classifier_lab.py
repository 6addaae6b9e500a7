"""The least-squares classifier, and what far-away points do to it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.classification.discriminants import (
    Refit,
    least_squares_classifier,
    predict,
    refit_as_rows_drift,
)
from algorithms.probabilities import one_hot
from lessons.kit import (
    LABELLED_POINTS,
    Calc,
    Chart,
    Gauge,
    Integer,
    Knob,
    Lab,
    Moment,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
)
from lessons.linear_classification.linear_classifiers.drift import DriftView, lead
from lessons.views.boundary import ANY_DATASET, SAMPLES, labelled_table
from lessons.views.linear import INTERCEPT, Linear

SIX_POINTS = "three-a-side"
DATASET = replace(ANY_DATASET, default=SIX_POINTS, options=(SIX_POINTS, *ANY_DATASET.options, "in-a-row"))
OUTLIERS = Integer("outliers", 5, "How many points of the last class drift away", 0, 20, with_file="0")
STEPS = 8  # Each moves the outliers by one standard deviation.
RULE = r"W = (\Phi^\top \Phi)^{-1} \Phi^\top T, \quad \text{predict } \argmax_k w_k^\top \phi"
TWO_CLASS_RULE = (
    r"w = (\Phi^\top \Phi)^{-1} \Phi^\top t, \quad \text{predict } t = +1 \text{ if } y = w^\top \phi > 0"
)
PRESETS = [
    Preset(
        "Too right",
        "Eight points go ever deeper into their own side, and drag the boundary into mistakes.",
        {"dataset": "separable", "outliers": 8},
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
    knob = Knob(OUTLIERS, "outliers", (0, 1, 2, 3, 5, 8, 12))
    colours = {"old fit": "ghost", "new fit": "target", "outlier": "now", "✗": "bad"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.data = data = labelled_table(setup, 10, one_class=True)
        X, t, small = data.X, data.t, data.name == SIX_POINTS
        self.adjusted = {"outliers": 1} if small else {}
        setup, self.limit = setup.with_defaults(self.adjusted), 5 if small else STEPS
        self.model, self.t, self.K = Linear(setup, X), t, len(data.classes)
        self.T, self.formulas = one_hot(t, self.K), [TWO_CLASS_RULE if self.K == 2 else RULE]
        self.first_fit = Refit(0, X, least_squares_classifier(self.model.design(X), self.T))
        slopes = lead(self.first_fit.W)[int(self.model.intercept) :]
        members = np.flatnonzero(t == self.K - 1)
        self.outliers = members[np.argsort(-X[members] @ slopes)][: min(setup[OUTLIERS], len(members) - 1)]
        self.drifting, self.direction = np.isin(np.arange(len(t)), self.outliers), _outward(X, slopes)
        self.view = DriftView(data, self.model, self.outliers, self.limit * self.direction)
        self.subject, self.notes, self.editable = data.name, data.notes, self.view.home.editable
        if self.K == 2 and setup.data:
            self.notes = (*data.notes, "w is the fit to targets of −1 and +1.")

    def steps(self, rng: Generator) -> Iterator[Refit]:
        shifts = range(1, self.limit + 1) if len(self.outliers) else ()
        return refit_as_rows_drift(
            self.data.X, self.T, self.drifting, self.direction, shifts, self.model.intercept
        )

    def wrong(self, fit: Refit) -> int:
        return len(self.view.mistakes(fit))

    def picture(self, moment: Moment[Refit]) -> list[Chart]:
        now, before = moment.now or self.first_fit, moment.before or self.first_fit
        gauge = Gauge(
            "points wrong", self.wrong(now), self.wrong(before) if moment.now else None, optional=True
        )
        if moment.now is None:
            return [self.view.start(now), gauge]
        if moment.stopped:
            worse = self.wrong(now) > self.wrong(self.first_fit)
            outcome = "into mistakes" if worse else "with it"
            title = f"A far, correct point dragged the boundary {outcome}"
            return [self.view.change(title, self.first_fit, now, "first"), gauge]
        return [self.view.change("The outlier moves out, and its error tilts the fit", before, now), gauge]

    def opening(self) -> str:
        t, guessed = self.t, predict(self.model.design(self.data.X), self.first_fit.W)
        text = (
            f"Least squares on the labels misclassifies {self.wrong(self.first_fit):,} of {len(t):,} points."
        )
        recalls = [np.mean(guessed[t == k] == k) for k in range(self.K) if k in t]
        if self.K > 2 and min(recalls) < 0.5:
            masked = self.data.classes[int(np.argmin(recalls))]
            text += f" Most of {masked[:20]} is masked: another score tops its own."
        if len(self.outliers):
            text += " Each step moves every outlier further into its own side."
        return text

    def narration(self, moment: Moment[Refit]) -> str:
        wrong, at_first = self.wrong(moment.step), self.wrong(self.first_fit)
        outcome = f"The new fit misclassifies {count(wrong, 'point')}, against {at_first:,} at first."
        if self.view.score(moment.before or self.first_fit, moment.step) > 1:
            return f"The outlier is on the correct side, yet a score above 1 counts as an error. {outcome}"
        return f"The outlier has moved further into its own side. {outcome}"

    def outlier_loss(self, moment: Moment[Refit]) -> Calc:
        """What the outlier, in its new place, costs the fit that the picture shows as the earlier one."""
        earlier = self.first_fit if moment.stopped else moment.before or self.first_fit
        y, name = self.view.score(earlier, moment.step), "first" if moment.stopped else "old"
        symbols = rf"\text{{The outlier costs the {name} fit }} (y - t)^2"
        return Calc(symbols, "(y - 1)^2", (y - 1) ** 2, {"y": y}, colours={"y": "now"})

    def working(self, moment: Moment[Refit]) -> Working:
        return [*self.formulas, self.outlier_loss(moment)]

    def question(self, moment: Moment[Refit]) -> Questions:
        before, now, view = moment.before or self.first_fit, moment.step, self.view
        loss = self.outlier_loss(moment)
        if moment.stopped:
            return []
        if not view.side_on:
            return [
                Predict(
                    "The old fit gives the moved outlier y = @y, and t = 1. What is its squared error?", loss
                )
            ]
        asking, y = view.unsolved(before, now), view.score(before, now)
        how_much = Predict(
            "What is the outlier's squared error under the old fit?",
            loss,
            seen={"y": round(y, 2)},
            picture=asking,
            with_guess=lambda guess: view.change(
                f"Its squared error is {(y - 1) ** 2:.2f} (yours: {guess[0]:g})", before, now
            ),
        )
        shift = view.crossing(now) - view.crossing(before)
        which_way = Pick(
            "The outlier has moved. When the line is fitted again, where does the boundary go?",
            ["to the left", "nowhere", "to the right"],
            [1 if abs(shift) < 1e-9 or np.isnan(shift) else 2 if shift > 0 else 0],
            why="The line tilts to bring the outlier's score nearer to its target.",
            picture=asking,
        )
        return [which_way, how_much]

    def track(self, step: Refit | None) -> Tracked:
        return {"error": self.wrong(step or self.first_fit) / len(self.t)}

    def result(self, end: Moment[Refit]) -> Result:
        W = (end.now or self.first_fit).W
        return {"w": lead(W) if self.K == 2 else W.T, **self.track(end.now)}

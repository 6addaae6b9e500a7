"""Fisher's discriminant: the projection turns until the classes overlap least."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.classification.fisher import (
    Projection,
    best_direction,
    criterion,
    fisher_direction,
    project,
    turn_to_fisher,
)
from lessons.kit import (
    LABELLED_POINTS,
    Calc,
    Chart,
    Choice,
    Knob,
    Lab,
    Moment,
    Number,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.linear_classification.linear_classifiers.shadows import Shadows
from lessons.views import boundary
from lessons.views.boundary import SAMPLES, labelled_table

DATASET = replace(
    boundary.DATASET, default="two-streaks", options=("two-streaks", "slanted", *boundary.DATASET.options)
)
START = Choice("start", "means", "Start along the line between the means, or an axis", ("means", "last-axis"))
ANGLE = Number("angle", 0, "Start at this angle to the first axis instead, in degrees", -180, 180)
STEPS = 5
CRITERION = r"J = (m_1 - m_0)^2 / (s_0^2 + s_1^2)"


def _worked_criterion(step: Projection) -> Calc:
    values = {"a": step.means[0], "b": step.means[1], "p": step.scatters[0], "q": step.scatters[1]}
    return Calc(CRITERION, "(b - a)^2/(p + q)", step.J, values, colours={"a": 0, "p": 0, "b": 1, "q": 1})


def _change(old: float, new: float) -> str:
    if not 0 < new < 10 * old:
        return "grows many times over" if new > old else "vanishes"
    return f"{'grows' if new > old else 'shrinks'} by {abs(new / old - 1):.0%}"


def _weights(step: Projection) -> Vector:
    """With the threshold half way between the projected means."""
    return np.append(-step.means.mean(), step.w)


PRESETS = [
    Preset(
        "Long clouds",
        "The projected means get closer as w turns, but each class narrows much faster, so J rises.",
        {"dataset": "slanted", "samples": 100},
        lambda run: run.result["J"] > 5 * run.end.values("J")[0] and run.result["error"] < 0.03,
    ),
    Preset(
        "Rings",
        "One class surrounds the other. Their means nearly coincide, and even the best direction is poor.",
        {"dataset": "rings", "samples": 100},
        lambda run: run.result["error"] > 0.3,
    ),
]


class FisherDiscriminant(Lab[Projection]):
    title = "Fisher's discriminant"
    params = [DATASET, START, ANGLE, SAMPLES, LABELLED_POINTS]
    rules, loops = [criterion, best_direction], [turn_to_fisher, project]
    formulas = [CRITERION]
    knob = Knob(ANGLE, "start angle", range(-90, 91, 15))
    colours = {"gap": "now"}
    limit = STEPS
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = labelled_table(setup)
        X, t = data.X, data.t
        self.X, self.t, self.view = X, t, Shadows(data)
        self.best = project(X, t, fisher_direction(X, t))
        if "angle" in setup.given and X.shape[1] == 2:
            w = np.array([np.cos(np.radians(setup[ANGLE])), np.sin(np.radians(setup[ANGLE]))])
            self.origin = f"at {num(setup[ANGLE])}° to the first axis"
        elif setup[START] == "means":
            gap = X[t == 1].mean(axis=0) - X[t == 0].mean(axis=0)
            w, self.origin = gap / np.linalg.norm(gap), "from one class mean to the other"
        else:
            w, self.origin = np.eye(X.shape[1])[np.flatnonzero(np.ptp(X, axis=0))[-1]], "along one axis"
        if X.shape[1] == 2:
            self.adjusted = {"angle": round(float(np.degrees(np.arctan2(w[1], w[0]))))}
        else:
            self.unused = {"angle": "an angle gives a direction only with two features"}
        self.start = project(X, t, w if w @ self.best.w >= 0 else -w)
        self.subject, self.notes, self.editable = data.name, data.notes, self.view.editable

    def steps(self, rng: Generator) -> Iterator[Projection]:
        return turn_to_fisher(self.X, self.t, self.start.w, STEPS)

    def wrong(self, step: Projection) -> int:
        return int(((self.X @ step.w > step.means.mean()) != self.t).sum())

    def picture(self, moment: Moment[Projection]) -> list[Chart]:
        return [self.drawing(moment)]

    def drawing(self, moment: Moment[Projection], aside: str = "") -> Chart:
        if moment.now is None:
            return self.view.draw("Drop the points on to an axis", self.start, f" = {num(self.start.J)}")
        before = moment.before or self.start
        narrower = moment.now.scatters.sum() <= before.scatters.sum()
        title = f"w turns; the classes {'narrow' if narrower else 'widen'}"
        if moment.stopped:
            title = "The best w: J is largest here"
        return self.view.draw(title, moment.now, f": {num(before.J)} → {num(moment.now.J)}{aside}", before)

    def errors(self, step: Projection) -> str:
        return f"A threshold half way between the means misclassifies {count(self.wrong(step), 'point')}."

    def opening(self) -> str:
        return f"w starts by pointing {self.origin}. {self.errors(self.start)}"

    def narration(self, moment: Moment[Projection]) -> str:
        now, before = moment.step, moment.before or self.start
        if moment.stopped:
            return f"This is Fisher's direction, where J is largest. {self.errors(now)}"
        if np.isclose(now.J, before.J, rtol=1e-3):
            return f"J hardly changes. {self.errors(now)}"
        gap = _change(float(np.ptp(before.means)) ** 2, float(np.ptp(now.means)) ** 2)
        scatter = _change(before.scatters.sum(), now.scatters.sum())
        outcome = "rises" if now.J > before.J else "falls"
        return f"The squared gap {gap}, and the scatter within the classes {scatter}. So their ratio J {outcome}."

    def working(self, moment: Moment[Projection]) -> Working:
        return [_worked_criterion(moment.step)]

    def question(self, moment: Moment[Projection]) -> Questions:
        now, before = moment.step, moment.before or self.start
        if np.isclose(now.J, before.J, rtol=0.02):
            return []
        values = {"g": np.ptp(now.means), "p": now.scatters[0], "q": now.scatters[1]}
        # J nearly always rises, so every other step asks about the gap, which it gives up.
        gap = ("the gap", np.ptp(before.means), np.ptp(now.means))
        quantity, old, new = gap if moment.n % 2 else ("the separation J", before.J, now.J)
        return [
            Pick(
                f"The axis turns to the line marked next. Will {quantity} rise or fall?",
                ["rise", "fall"],
                [0, 1] if np.isclose(old, new, rtol=1e-3) else [int(new < old)],
                why="J weighs the gap between the means against the scatter of each class.",
                picture=self.view.draw("Before the turn", before, f" = {num(before.J)}", coming=now),
            ),
            Predict(
                "Read the gap and the two scatters s² from the picture. What is J now?",
                Calc(CRITERION, "g^2/(p + q)", now.J, values),
                before=before.J,
                seen={name: float(f"{value:.3g}") for name, value in values.items()},
                picture=self.view.draw("After the turn", now, " = ?"),
                with_guess=lambda guess: self.drawing(moment, f" (yours: {guess[0]:g})"),
            ),
        ]

    def track(self, step: Projection | None) -> Tracked:
        now = step or self.start
        return {"J": now.J, "error": self.wrong(now) / len(self.t)}

    def result(self, end: Moment[Projection]) -> Result:
        return {"w": _weights(end.now or self.start), **self.track(end.now)}

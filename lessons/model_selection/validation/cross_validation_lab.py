"""The cross-validation lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.selection.validation import (
    Fold,
    cross_validate,
    cv_error,
    deal,
    fold_error,
    leave_one_out,
    loo_error,
    ridge_leave_one_out,
)
from lessons.kit import (
    POINTS,
    Chart,
    Choice,
    InputError,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Panels,
    Plot,
    Points,
    Questions,
    Result,
    Rival,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.model_selection.validation.candidates import (
    HIGHEST_DEGREE,
    ROWS,
    degrees_or_penalties,
    feature_counts,
)
from lessons.model_selection.validation.fold_picture import FoldPicture
from lessons.model_selection.validation.fold_sums import CV_RULE, FOLD_RULE, cv_sum, error_sum, questions
from lessons.model_selection.validation.presets import PRESETS
from lessons.model_selection.validation.problems import DATASET, SAMPLES, built_in_table
from lessons.model_selection.validation.sweep_picture import Sweep, SweepPicture
from lessons.views.fit import FitView, own_table

K = Integer("k", 5, "Folds; as many as there are rows, or more, is leave-one-out", 2, 5000)
DEGREE = Integer("degree", 3, "The degree whose folds are drawn; every degree is scored", 1, HIGHEST_DEGREE)
SELECT = Choice(
    "select",
    "inside",
    "Pick features inside each fold, or before",
    ("inside", "before"),
    when={"dataset": "noise"},
)
SCALING = "Ridge standardises the features in each fold; the shortcut does so once, on all the rows."
LEAK = "On pure noise this skill is false: the held-out rows helped to pick features."

Step = Fold | Sweep


class CrossValidation(Lab[Step]):
    title = "Cross-validation"
    params = [DATASET, K, DEGREE, SAMPLES, SELECT, POINTS]
    rules = [fold_error, cv_error, loo_error]
    loops = [cross_validate, deal, leave_one_out, ridge_leave_one_out]
    knob = Knob(DEGREE)
    formulas = [FOLD_RULE, CV_RULE]
    colours = {"▲": "now", "CV": "target"}
    spoken = {"held": lambda rows: f"rows {num(rows + 1)}", "rest": lambda rows: f"rows {num(rows + 1)}"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        own = own_table(setup, ROWS)
        table = own or built_in_table(setup)
        self.X, self.t, N = table.X, table.t, len(table.t)
        if N < 3:
            raise InputError(f"Cross-validation needs at least 3 rows, and {table.name} has {N}.")
        self.k = k = min(setup[K], N)
        self.noise = own is None and setup[DATASET] == "noise"
        self.leaks = self.noise and setup[SELECT] == "before"
        self.candidates = feature_counts(table, self.leaks) if self.noise else degrees_or_penalties(table, k)
        self.followed = self.candidates.to_follow(setup[DEGREE])
        self.name = self.candidates.called(self.followed)
        self.folds, view = deal(N, k), FitView(table)
        self.fold_picture = FoldPicture(view, self.folds, self.followed, self.name)
        self.sweep_picture = SweepPicture(self.candidates, self.followed, self.t.var(), self.landmarks())

        notes = list(table.notes)
        if setup.data and k < N:
            notes.append(f"Rows are dealt to the {k} folds in turn: rows 1, {k + 1}, … are the first.")
        if self.candidates.name == "lambda" and (own or k == N):
            notes.append(SCALING)
        self.limit, self.subject, self.notes, self.editable = k + 1, table.name, notes, view.editable
        if view.simple:
            self.adjusted = {"k": k, "degree": self.followed + 1}
        else:
            self.adjusted, self.unused = {"k": k}, {"degree": "polynomials are fitted to one feature only"}

    def landmarks(self) -> list[Mark]:
        """What the candidates' errors should be compared with."""
        if self.noise:
            return [Rule(y=self.t.var(), label="guess the mean")]
        if self.k == len(self.t) and self.candidates.shortcut is not None:
            return [Points(self.candidates.values, self.candidates.shortcut, "shortcut", 1, "○")]
        return []

    def steps(self, rng: Generator) -> Iterator[Step]:
        errors = []
        for fold in cross_validate(self.candidates.train, self.X, self.t, self.folds):
            errors.append(fold.errors)
            yield fold
        E = np.array(errors)
        yield Sweep(E, cv_error(E), fold.training)

    def track(self, step: Step | None) -> Tracked:
        if not isinstance(step, Fold):
            return {}
        return {"E": step.errors[self.followed], "CV": step.estimate[self.followed]}

    def best(self, estimate: Vector) -> int:
        """The first of the candidates that tie, within rounding, for the least error."""
        return int(np.argmax(estimate <= estimate.min() + 1e-14 * self.t.var()))

    def picture(self, moment: Moment[Step]) -> list[Chart]:
        if moment.now is None:
            return [self.fold_picture.opening()]
        if isinstance(moment.now, Sweep):
            return [self.sweep_picture.chosen(moment.now, self.best(moment.now.estimate))]
        return [self.fold_picture.scored(moment.now, moment.values("E"))]

    def opening(self) -> str:
        return (
            f"How well does the model with {self.name} predict points that it has not seen? "
            "Each step holds out one fold ▲, trains on the rest, and tests on that fold."
        )

    def narration(self, moment: Moment[Step]) -> str:
        step = moment.step
        if isinstance(step, Sweep):
            return self.verdict(step)
        if moment.n == self.k:
            return f"Every point has been held out once. The mean is the CV of {self.name}."
        held = count(len(step.held), "point")
        return (
            f"Fold {moment.n} holds out {held} ▲, and the model is fitted again to the other "
            f"{len(self.t) - len(step.held):,}. The fold's error is the mean squared miss on the ▲."
        )

    def verdict(self, sweep: Sweep) -> str:
        if self.leaks:
            return LEAK
        if self.noise:
            return "The target is pure noise. With features picked inside each fold, there is no false skill."
        chosen = self.candidates.called(self.best(sweep.estimate))
        return (
            f"That is the CV of {self.name}. The same folds score every candidate, and {chosen} has the lowest: "
            f"refit it on all {len(self.t):,} points."
        )

    def working(self, moment: Moment[Step]) -> Working:
        step, errors = moment.step, moment.values("E")
        sums = [error_sum(self.fold_picture.misses(step), errors)] if isinstance(step, Fold) else []
        if moment.n >= self.k:
            sums.append(cv_sum(errors, step.estimate[self.followed]))
        return sums

    def question(self, moment: Moment[Step]) -> Questions:
        step = moment.step
        return questions(self.fold_picture, step, moment.values("E")) if isinstance(step, Fold) else []

    def joint_picture(self, moment: Moment[Step], rival: Rival) -> Chart | None:
        other, mine, theirs = rival.lab, moment.now, rival.moment.now
        if not isinstance(other, CrossValidation):
            return None
        if isinstance(mine, Sweep) and isinstance(theirs, Sweep):
            ours, others = self.sweep_picture, other.sweep_picture
            if np.array_equal(mine.E, theirs.E):  # the curves would coincide
                reach = mine.E[:, [self.followed, other.followed]].max()
                return Panels([ours.folds(mine, reach), others.folds(theirs, reach)])
            if np.array_equal(ours.values, others.values):
                return ours.both(mine, theirs, rival.names)
        return Panels([self.panel(moment, rival.names[0]), other.panel(rival.moment, rival.names[1])])

    def panel(self, moment: Moment[Step], title: str) -> Plot:
        """This run's half of a comparison, which has no room for the strips."""
        if moment.now is None:
            return self.fold_picture.data(title)
        if isinstance(moment.now, Sweep):
            return self.sweep_picture.curves(moment.now, self.best(moment.now.estimate), title)
        return self.fold_picture.fit(moment.now, f"{title}: error {num(moment.values('E')[-1])}")

    def difference(self, moment: Moment[Step], rival: Rival) -> str:
        if moment.n == 0 or not isinstance(rival.lab, CrossValidation):
            return ""
        mine, theirs = (num(each.values("CV")[-1]) for each in (moment, rival.moment))
        measure = "CV" if moment.stopped and rival.moment.stopped else "The mean so far"
        text = f"{measure} is {mine} with {rival.names[0]}, and {theirs} with {rival.names[1]}."
        return f"{text} {LEAK}" if self.leaks and moment.stopped else text

    def result(self, end: Moment[Step]) -> Result:
        name, values, _, shortcut = self.candidates
        estimate = end.now.estimate if end.now else np.zeros(len(values))
        best = self.best(estimate)
        found = {name: values[best], "error": estimate[best], "candidates": values, "errors": estimate}
        return found if shortcut is None else {**found, "leave_one_out_shortcut": shortcut}

"""The picture of the choice: the mean of one candidate's folds is one point on the curve of every CV."""

from collections.abc import Sequence
from typing import NamedTuple

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Colour, Curve, Label, Mark, Panels, Plot, Points, Rings, Tally, num
from lessons.model_selection.validation.candidates import Candidates
from lessons.model_selection.validation.fold_picture import MOST_BY_HAND


class Sweep(NamedTuple):
    """The step after the last fold, which compares the candidates."""

    E: Matrix  # a row for each fold, and a column for each candidate
    estimate: Vector
    training: Vector


class SweepPicture:
    """`column` is the candidate whose folds were drawn, and `landmarks` are drawn in every plot."""

    def __init__(
        self, candidates: Candidates, column: int, variance: float, landmarks: Sequence[Mark]
    ) -> None:
        self.candidates, self.column, self.variance, self.landmarks = candidates, column, variance, landmarks
        self.values = values = candidates.values
        if candidates.name == "lambda":
            self.x = Axis("λ", values[0] / 2, values[-1] * 2, log=True)
        else:
            self.x = Axis(candidates.name, 0.5, values[-1] + 0.5, whole=True)

    def chosen(self, sweep: Sweep, best: int) -> Panels:
        title = f"Every candidate's CV: choose {self.candidates.called(best)}"
        return Panels([self.folds(sweep), self.curves(sweep, best, title)], shares=[1, 2])

    def both(self, mine: Sweep, theirs: Sweep, names: tuple[str, str]) -> Plot:
        marks = [
            *self._estimates(mine, names[0], "target"),
            *self._estimates(theirs, names[1], "rival"),
            *self.landmarks,
        ]
        y = Axis("CV", 0, max(self._error_axis(mine).high, self._error_axis(theirs).high))
        return Plot("Every candidate's CV, in both runs", self.x, y, marks)

    def folds(self, sweep: Sweep, reach: float = 0) -> Tally:
        """A full bar stands for the largest error, or for `reach` if that is more."""
        errors, k = sweep.E[:, self.column], len(sweep.E)
        return Tally(
            f"Errors of {self.candidates.called(self.column)}",
            [*(f"fold {i + 1}" for i in range(k)), "mean: CV"],
            [*errors, sweep.estimate[self.column]],
            float(errors.max(initial=reach)) or 1,
            marked=[k] if k > MOST_BY_HAND else [],  # so that a long list scrolls to its mean
            colours=[*["text"] * k, "target"],
        )

    def curves(self, sweep: Sweep, best: int, title: str) -> Plot:
        values, CV, column, y = self.values, sweep.estimate, self.column, self._error_axis(sweep)
        marks = [
            Curve(values, sweep.training, "training error", 0),
            *self._estimates(sweep, "CV", "target"),
            *self.landmarks,
            Rings(values[best], CV[best], f"lowest: {num(CV[best])}"),
        ]
        marks += [Label(value, y.high, "↑", "target") for value in values[y.high < CV]]  # above the chart
        if column != best:
            text = f"{self.candidates.called(column)}: {num(CV[column])}"
            marks.append(Label(values[column], CV[column], text, "target", beside=True))
        return Plot(title, self.x, y, marks)

    def _estimates(self, sweep: Sweep, label: str, colour: Colour) -> list[Mark]:
        return [
            Curve(self.values, sweep.estimate, label, colour, dotted=colour == "rival"),
            Points(self.values, sweep.estimate, colour=colour, glyph="●"),
        ]

    def _error_axis(self, sweep: Sweep) -> Axis:
        """Huge errors are cut off, since they would flatten the valley in which the choice is made."""
        high = min(1.15 * sweep.estimate.max(), 3.5 * sweep.estimate.min())
        low = 0.9 * min(sweep.training.min(), sweep.estimate.min())
        return Axis("error", low, max(high, 1e-6 * self.variance) or 1)

"""The picture of a threshold: the samples in the four cells of the confusion matrix, beside the ROC curve."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.classification.performance import Cut
from lessons.kit import Axis, Curve, Label, Mark, Plot, Points, Regions, Rings, Rule, Shade, Stems, num

MOST_LISTED = 10  # samples that get a line each
MOST_DRAWN = 200  # of each class
LINES = 14  # what a small window has while a question is asked
TOP, BOTTOM = 11, 1  # the lines between which the samples and the threshold lie
COLUMNS = (1.5, 0.5)  # the middles of the negatives' column and of the positives'
RIGHT, WRONG = 2, 6
CELLS = (  # each one's name and meaning, its true class, and its line
    ("TP", "found", 1, TOP + 1),
    ("FP", "false alarm", 0, TOP + 1),
    ("FN", "missed", 1, 0),
    ("TN", "rejected", 0, 0),
)


class Quadrants:
    """The scores fall down the page, so the threshold cuts them into the course's confusion matrix."""

    def __init__(self, scores: Vector, t: Vector) -> None:
        order = np.argsort(-scores, kind="stable")
        self.scores, self.t, self.listed = scores[order], t[order], len(t) <= MOST_LISTED
        self.x = np.array(COLUMNS)[self.t.astype(int)]
        if self.listed:
            self.x = self.x - 0.15
        else:  # spread sideways, so that near scores stay apart
            self.x = self.x + 0.8 * (np.arange(len(t)) * 0.618 % 1 - 0.5)
        classes = [np.flatnonzero(self.t == k) for k in (0, 1)]
        self.drawn = [rows[:: len(rows) // MOST_DRAWN + 1] for rows in classes]

    def _heights(self, threshold: float) -> tuple[Vector, float]:
        """Of the samples, in order of score, and of the threshold, which has a line to itself."""
        N, above = len(self.t), self.scores >= threshold
        if self.listed:
            return np.linspace(TOP - 1, BOTTOM, N) + above, TOP - (TOP - BOTTOM) * above.sum() / N
        level = TOP - 1 - (TOP - BOTTOM - 2) * above.sum() / N
        return np.linspace(TOP - 2, BOTTOM, N) + 2 * above, level

    def plot(self, cut: Cut, ringed: float) -> Plot:
        """The samples whose score is `ringed` are picked out."""
        y, level = self._heights(cut.threshold)

        def outcome(plane: Matrix) -> Vector:
            tint = np.where((plane[:, 0] < 1) == (plane[:, 1] > level), RIGHT, WRONG)
            return np.where((abs(plane[:, 1] - level) < 0.5) | (plane[:, 1] > LINES - 1.5), -1.0, tint)

        value = f" {num(cut.threshold)}" if np.isfinite(cut.threshold) else ""
        marks: list[Mark] = [
            Regions(outcome),
            Rule(y=level, colour="text"),
            Label(1, level, f" threshold{value}: above is called + "),
            Label(COLUMNS[1], LINES - 1, "truly positive ▲", 1),
            Label(COLUMNS[0], LINES - 1, "truly negative ●", 0),
        ]
        for name, meaning, k, line in CELLS:
            marks.append(Label(COLUMNS[k], line, f"{meaning}: {name} = {getattr(cut.matrix, name):,}"))
        for k, rows in enumerate(self.drawn):
            marks.append(Points(self.x[rows], y[rows], colour=k, glyph="●▲"[k]))
        if self.listed:
            for x, height, score in zip(self.x, y, self.scores):
                marks.append(Label(x + 0.3, height, num(score), "now" if score == ringed else "text"))
            picked = self.scores == ringed
            marks.append(Rings(self.x[picked], y[picked]))
        return Plot("", Axis("", 0, 2), Axis("", -0.5, LINES - 0.5), marks, bare=True)


def roc_plot(rates: Vector, recalls: Vector, area: float | None = None) -> Plot:
    """The curve through these points, with its last move lit or, once it is whole, its area."""
    marks: list[Mark] = [Curve(rates, recalls, colour="text")]
    if area is not None and len(rates) > MOST_LISTED + 1:
        marks.insert(0, Curve([0, 1], [0, 1], colour="muted", dotted=True))
    if len(rates) <= MOST_LISTED + 1:
        for k, moved in enumerate((np.diff(rates) > 0, np.diff(recalls) > 0)):
            marks.append(Points(rates[1:][moved], recalls[1:][moved], colour=k, glyph="●▲"[k]))
    if area is not None:

        def under(plane: Matrix) -> Vector:
            x, y = plane.T
            return np.where((x >= 0) & (x <= 1) & (y >= 0) & (y <= np.interp(x, rates, recalls)), 0.5, 0.0)

        marks += [Shade(under, "muted", label="the area"), Label(0.7, 0.2, f"area {num(area)}")]
    elif len(rates) > 1:
        rightwards, upwards = rates[-1] > rates[-2], recalls[-1] > recalls[-2]
        move = Stems(rates[-2], recalls[-2], rates[-1], recalls[-1], colour="now")
        marks += [move, Rings(rates[-1], recalls[-1])]
        marks.append(Label(rates[-1], recalls[-1], direction(upwards, rightwards), "now", beside=True))
    else:
        marks.append(Points(0, 0, colour="text", glyph="○", names=["start"]))
    return roc_axes(marks)


def roc_axes(marks: Sequence[Mark]) -> Plot:
    return Plot(
        "ROC curve", Axis("false positive rate", -0.08, 1.05), Axis("recall (TP rate)", -0.04, 1.04), marks
    )


def direction(upwards: bool, rightwards: bool) -> str:
    return "diagonally" if upwards and rightwards else "up" if upwards else "right"

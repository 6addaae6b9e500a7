"""The picture of a fold: the fit and its misses, over a strip for each fold that shows what it holds out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Indices, Vector
from algorithms.selection.validation import Fold
from lessons.kit import Colour, Curve, Label, Mark, Plot, Points, Row, Rows, Stems, num
from lessons.views.fit import MOST_DRAWN, FitView

MOST_BY_HAND = 5  # folds in view at once, and terms written out in a sum
MOST_ON_A_STRIP = 100  # points; more would not show in its one line
MISS_DIGITS = 2
NO_MEAN = Row("mean", [], colour="muted")


def thinned(rows: Indices, most: int) -> Indices:
    return rows[:: len(rows) // most + 1]


class FoldPicture:
    """Draws one candidate, `column`. With several features, it plots the predictions against the targets.

    `errors` are always those of the folds that have been scored, in order.
    """

    def __init__(self, view: FitView, folds: Sequence[Indices], column: int, name: str) -> None:
        self.view, self.folds, self.column, self.name = view, folds, column, name
        self.X, self.t, self.variance = view.table.X, view.table.t, view.table.t.var()
        self.x, self.y = (view.x, view.y) if view.simple else (view.y, view.x)
        self.places = self.X[:, 0] if view.simple else self.t  # of the rows, along the x axis
        self.rows = np.arange(len(self.t))

    def predictions(self, fold: Fold, rows: Indices) -> Vector:
        return fold.predict(self.X[rows])[:, self.column]

    def misses(self, fold: Fold) -> Vector:
        return self.t[fold.held] - self.predictions(fold, fold.held)

    def opening(self) -> Rows:
        title = f"{len(self.t):,} points in {len(self.folds):,} folds: each fold ▲ will be held out once"
        return self._over_strips(self.data(title), 0, np.zeros(0), NO_MEAN)

    def asking(self, fold: Fold, n: int, errors: Vector, measured: bool = True) -> Rows:
        """Fold n, counted from 1, without the mean."""
        return self._over_strips(self.fit(fold, self._title(n), measured), n, errors, NO_MEAN)

    def scored(self, fold: Fold, errors: Vector) -> Rows:
        n, mean = len(errors), fold.estimate[self.column]
        note = f"{num(mean)} = CV" if n == len(self.folds) else f"{num(mean)} so far"
        last = Row("mean", [], notes=[note], bar=mean / self._full_bar(errors), colour="target")
        return self._over_strips(self.fit(fold, self._title(n)), n, errors, last)

    def guessed(self, fold: Fold, errors: Vector, asked: str, guess: Vector) -> Rows:
        chart, note = self.scored(fold, errors), f"{num(guess[0])} for {asked}"
        yours = Row("yours", [], notes=[note], bar=guess[0] / self._full_bar(errors), colour="guess")
        return replace(chart, rows=[*chart.rows, yours], marked=len(chart.rows))

    def data(self, title: str) -> Plot:
        points = Points(self.view.X[:, 0], self.view.t, glyph=self.view.glyph)
        return Plot(title, self.x, self.y, [points if self.view.simple else self._perfect()])

    def fit(self, fold: Fold, title: str, measured: bool = True) -> Plot:
        """With `measured`, each held-out point has its miss drawn."""
        trained = thinned(np.delete(self.rows, fold.held), MOST_DRAWN)
        held = thinned(fold.held, MOST_ON_A_STRIP)
        x, predicted = self.places[held], self.predictions(fold, held)
        if self.view.simple:
            across = self.x.across()
            line = Curve(across, fold.predict(across[:, None])[:, self.column], self.name, "text")
            y_trained, y, on_line = self.t[trained], self.t[held], predicted
        else:
            line = self._perfect()
            y_trained, y, on_line = self.predictions(fold, trained), predicted, x
        marks: list[Mark] = [
            line,
            Points(self.places[trained], y_trained, glyph=self.view.glyph),
            Points(x, y, colour="now", glyph="▲"),
        ]
        if measured and len(held) <= MOST_BY_HAND:
            marks.append(Stems(x, y, x, on_line, colour="now"))
            for at, height, miss in zip(x, y, self.misses(fold)):
                marks.append(Label(at, height, num(miss, MISS_DIGITS), "now", beside=True))
        return Plot(title, self.x, self.y, marks)

    def _title(self, n: int) -> str:
        model = "a curve" if self.view.simple else self.name
        return f"Fold {n}: fit {model} to {self.view.glyph}, and see how it misses the held-out ▲"

    def _perfect(self) -> Curve:
        return Curve(self.x.across(), self.x.across(), "perfect", "muted", dotted=True)

    def _full_bar(self, errors: Vector) -> float:
        """It is at least the error of guessing the mean, so that the bars seldom change their scale."""
        return float(errors.max(initial=self.variance)) or 1

    def _over_strips(self, plot: Plot, n: int, errors: Vector, last: Row) -> Rows:
        end = min(max(n, MOST_BY_HAND), len(self.folds))
        strips = []
        for i in range(max(end - MOST_BY_HAND, 0), end):
            strip = self._strip(i, "now" if i + 1 == n else "muted" if i + 1 > n else "text")
            if i < len(errors):
                strip = replace(strip, notes=[num(errors[i])], bar=errors[i] / self._full_bar(errors))
            strips.append(strip)
        return Rows(plot.title, self.x, [*strips, last], heading="Eᵢ: mean squared miss", top=plot)

    def _strip(self, i: int, colour: Colour) -> Row:
        every = self.places[thinned(self.rows, MOST_ON_A_STRIP)]
        held = self.places[thinned(self.folds[i], MOST_ON_A_STRIP)]
        marks = [
            Points(every, np.zeros(len(every)), colour=0 if colour == "now" else "faint", glyph="•"),
            Points(held, np.zeros(len(held)), colour=colour, glyph="▲"),
        ]
        return Row(f"fold {i + 1}", marks, colour=colour)

"""The picture of a round of AdaBoost: the stump, the weights that it changes, and the vote."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Indices, Mask, Vector
from algorithms.selection.adaboost import Round, Stump, weighted_vote
from lessons.kit import Label, Mark, Panels, Plot, Points, Regions, Rings, Rule, count, num
from lessons.model_selection.ensembles.members import (
    MOST_MEMBERS,
    MOST_NAMED,
    member,
    over_members,
    plane,
    unnamed,
)
from lessons.views.boundary import BoundaryView

MOST_SIZED = 250  # points; sizes would hide each other in a larger crowd
MOST_RINGS = 12
EQUAL_SIZE = 0.46  # of a point whose weight is 1/N, with room to shrink and to grow


class BoostingPicture:
    """`t` holds −1 and +1. `before` is always the weights that a round's stump was fitted to."""

    def __init__(self, view: BoundaryView, t: Vector, flipped: Mask) -> None:
        self.view, self.X, self.t, self.flipped = view, view.table.X, t, flipped
        self.N, self.points = len(t), unnamed(view)
        self.named = self.N <= MOST_NAMED

    def missed(self, step: Round) -> Indices:
        _, h = step.committee[-1]
        return np.flatnonzero(h(self.X) != self.t)

    def wrong(self, step: Round) -> Indices:
        """The rows that the vote gets wrong. A score of 0 is a mistake."""
        return np.flatnonzero(self.t * step.score <= 0)

    def opening(self, D: Vector) -> Panels:
        points = plane(self.view, "Each point and its weight", *self._sized(D), *self._numbers(D))
        title = f"All {self.N:,} points start with the same weight. Each round adds one cut, a stump"
        return over_members(title, points, plane(self.view, "No vote yet"), [])

    def played(self, step: Round, before: Vector, last: bool) -> Panels:
        n, missed = len(step.committee), self.missed(step)
        title = f"Round {n}: the stump's ringed mistakes gain weight, and the other points lose it"
        if last:
            right = self.N - len(self.wrong(step))
            title = f"The weighted vote of {count(n, 'stump')} gets {right:,} of the {self.N:,} points right"
        marks = [*self._stump(step.committee[-1][1]), *self._sized(step.weights), *self._rings(missed)]
        if self.named:
            for row, (x, y) in enumerate(self.view.plane):
                old, new = f"{before[row]:.0%}", f"{step.weights[row]:.0%}"
                text, colour = (f"{old}→{new}", "now") if row in missed else (new, "muted")
                marks.append(Label(x, y, text, colour, beside=True))
        heading = f"Stump {n} misses {len(missed):,}, of weight ε = {step.error:.0%}"
        newest = plane(self.view, heading, *marks)
        return over_members(title, newest, self.vote(step, "Vote, weighted by α"), self._row(step))

    def asking(self, step: Round, before: Vector, ringed: bool) -> Plot:
        """The new stump, on the weights that it has not yet changed."""
        rings = self._rings(self.missed(step)) if ringed else []
        marks = [*self._stump(step.committee[-1][1]), *self._sized(before), *rings, *self._numbers(before)]
        title = f"Stump {len(step.committee)} says ● on blue and ▲ on orange. The numbers are weights"
        return replace(plane(self.view, title, *marks), bare=False)

    def vote(self, step: Round, name: str, sized: bool = False) -> Plot:
        wrong = self.wrong(step)
        regions = Regions(self.view.field(lambda X: weighted_vote(step.committee, X) > 0))
        points = self._sized(step.weights) if sized else self.points
        crosses = [Label(x, y, "✗", "bad", beside=True) for x, y in self.view.plane[wrong[:MOST_RINGS]]]
        marks = [regions, *points, *(crosses if len(wrong) <= MOST_RINGS else [])]
        return plane(self.view, f"{name}: {len(wrong):,} wrong", *marks)

    def _row(self, step: Round) -> list[Plot]:
        return [
            member(self.view, f"stump {n}", *self._stump(h), note=f"α = {num(alpha, 2)}")
            for n, (alpha, h) in list(enumerate(step.committee, 1))[-MOST_MEMBERS:]
        ]

    def _stump(self, h: Stump) -> list[Mark]:
        cuts = [Rule(x=h.threshold, colour="text"), Rule(y=h.threshold, colour="text")]
        return [Regions(self.view.field(lambda X: h(X) > 0)), *cuts[h.feature : h.feature + 1]]

    def _sized(self, D: Vector) -> Sequence[Mark]:
        """Of a crowd, only the heaviest points are drawn by their weight."""
        crowded = self.N > MOST_SIZED
        rows = np.argsort(-D, kind="stable")[: MOST_RINGS if crowded else self.N]
        marks: list[Mark] = [*self.points] if crowded else []
        for colour, sign in enumerate((-1, 1)):
            own = rows[self.t[rows] == sign]
            x, y = self.view.plane[own].T
            marks.append(Points(x, y, colour=colour, size=EQUAL_SIZE * self.N * D[own]))
        flipped = self.view.plane[rows[self.flipped[rows]][:4]]
        return [*marks, *(Label(x, y, "flipped", "bad", beside=True) for x, y in flipped)]

    def _rings(self, rows: Indices) -> list[Mark]:
        x, y = self.view.plane[rows].T
        return [Rings(x, y)] if len(rows) <= MOST_RINGS else []

    def _numbers(self, D: Vector) -> list[Mark]:
        places = self.view.plane[: self.N if self.named else 0]
        return [Label(x, y, f"{weight:.0%}", beside=True) for (x, y), weight in zip(places, D)]

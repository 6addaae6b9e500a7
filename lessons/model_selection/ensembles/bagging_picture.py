"""The picture of bagging: a tree on its bootstrap sample, and the vote of all the trees so far."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Indices, Matrix, Vector
from algorithms.classification.decision_tree import Tree, predict
from algorithms.selection.bagging import Bag
from lessons.kit import Label, Mark, Panels, Plot, Points, Regions, Shade
from lessons.model_selection.ensembles.members import (
    MOST_MEMBERS,
    MOST_NAMED,
    member,
    over_members,
    plane,
    unnamed,
)
from lessons.views.boundary import BoundaryView

CELLS = 72  # along each side of the raster on which the votes are counted
NEAR = np.array([0.02, 0.07])  # of the data's width and height: a point's own cells in a small window
MOST_HOLLOW = 100  # points; in a larger crowd those left out are not drawn
HOLLOW = "○△□◇▽+o*"  # a class's glyph, for a point that was left out


class Tallied(NamedTuple):
    """A step with its votes over the picture, so that drawing need not ask every tree again."""

    bag: Bag
    votes: NDArray[np.int16]


class BaggingPicture:
    def __init__(self, view: BoundaryView) -> None:
        self.view, self.t, self.N = view, view.table.t, len(view.table.t)
        self.classes, self.points = len(view.table.classes), unnamed(view)
        grid = np.meshgrid(view.x.across(CELLS), view.y.across(CELLS), indexing="ij")
        self.raster = np.stack(grid, -1).reshape(-1, 2)

    def tallied(self, bags: Iterable[Bag]) -> Iterator[Tallied]:
        votes = np.zeros((len(self.raster), self.classes), np.int16)
        for bag in bags:
            votes = votes.copy()
            votes[np.arange(len(votes)), self.answers(bag.trees[-1], self.raster)] += 1
            yield Tallied(bag, votes)

    def answers(self, tree: Tree, places: Matrix) -> Indices:
        return np.asarray(self.view.field(partial(predict, tree))(places))

    def missed(self, bag: Bag) -> Indices:
        """The rows that the newest tree never saw, and gets wrong."""
        rows = bag.left_out
        return np.asarray(rows[predict(bag.trees[-1], self.view.table.X[rows]) != self.t[rows]])

    def opening(self) -> Panels:
        title = f"One data set of {self.N:,} points. Each tree will see a different resample of it"
        data = plane(self.view, "The data", *self.view.points)
        return over_members(title, data, plane(self.view, "No vote yet"), [])

    def grown(self, step: Tallied, last: bool) -> Panels:
        bag, n = step.bag, len(step.bag.trees)
        title = f"Draw {self.N:,} points with replacement, grow tree {n} on them, and add it to the vote"
        if last and np.isfinite(bag.alone):
            title = (
                f"On points left out, one tree errs {bag.alone:.0%} of the time, "
                f"and the vote {bag.together:.0%}"
            )
        members = [
            member(self.view, f"tree {number}", Regions(partial(self.answers, tree)))
            for number, tree in list(enumerate(bag.trees, 1))[-MOST_MEMBERS:]
        ]
        key = f"Tree {n}: ×2 drawn twice, ○△ unseen, ✗ wrong"
        wrong = self.view.plane[self.missed(bag)] if self.N <= MOST_NAMED else np.zeros((0, 2))
        crosses = [Label(x, y, "✗", "bad", beside=True) for x, y in wrong]
        newest = self.resample(bag, key if self.N <= MOST_NAMED else f"Tree {n} on its resample", *crosses)
        return over_members(title, newest, self.vote(step, f"Vote of {n}: dark = trees differ"), members)

    def resample(self, bag: Bag, title: str, *extra: Mark) -> Plot:
        """The newest tree, with each point drawn by how often its sample holds it."""
        times = np.bincount(bag.rows, minlength=self.N)
        marks: list[Mark] = [Regions(lambda places: self.answers(bag.trees[-1], self._snapped(places)))]
        for number, rows in enumerate(self.view.drawn):
            if self.N <= MOST_HOLLOW:
                x, y = self.view.plane[rows[times[rows] == 0]].T
                marks.append(Points(x, y, colour="text", glyph=HOLLOW[number]))
            x, y = self.view.plane[rows[times[rows] > 0]].T
            marks.append(Points(x, y, colour=number))
        if self.N <= MOST_NAMED:
            places = zip(self.view.plane, times)
            marks += [Label(x, y, f"×{drawn}", "now", beside=True) for (x, y), drawn in places if drawn > 1]
        return plane(self.view, title, *marks, *extra)

    def vote(self, step: Tallied, title: str) -> Plot:
        shares = step.votes / len(step.bag.trees)

        def share(number: int, places: Matrix) -> Vector:
            return np.asarray(shares[self._cells(places), number])

        def lead(number: int, places: Matrix) -> Vector:
            return 2 * share(number, places) - 1

        shades = [Shade(partial(share, 1), 1, opposite=0, label="the share of the vote")]
        if self.classes > 2:
            shades = [Shade(partial(lead, number), number) for number in range(self.classes)]
        return plane(self.view, title, *shades, *self.points)

    def _snapped(self, places: Matrix) -> Matrix:
        """A cut may pass through a point, whose cell must still show the tree's answer for it."""
        if self.N > MOST_NAMED:
            return places
        points = self.view.plane
        # Each coordinate moves by itself, so that the tree's edges stay straight.
        nearest = np.take_along_axis(points, np.abs(places[:, None] - points).argmin(axis=1), axis=0)
        return np.where(np.abs(places - nearest) <= NEAR * np.ptp(points, axis=0), nearest, places)

    def _cells(self, places: Matrix) -> Indices:
        # A tree's answer never changes beyond the data, so the edge cells serve for all that lies outside.
        low, high = self.raster[0], self.raster[-1]
        i, j = np.rint(np.clip((places - low) / (high - low), 0, 1) * (CELLS - 1)).astype(np.intp).T
        return np.asarray(i * CELLS + j)

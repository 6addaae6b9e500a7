"""Fisher's picture: the points dropped on to an axis, beside that axis laid flat."""

from dataclasses import replace

import numpy as np

from algorithms.classification.fisher import Projection
from lessons.data.table import Table
from lessons.kit import (
    Axis,
    Colour,
    Curve,
    Label,
    Mark,
    Panels,
    Plot,
    Points,
    Row,
    Rows,
    Stems,
    num,
    subscript,
)
from lessons.views.bells import bells
from lessons.views.boundary import BoundaryView

MOST_DROPPED = 20  # points that get a line to the axis
NARROWEST = 60  # A bell is drawn no narrower than this part of the axis, so that it stays visible.


class Shadows(BoundaryView):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.centre = table.X.mean(axis=0)
        self.reach = 1.15 * float(np.linalg.norm(table.X - self.centre, axis=1).max())
        self.sizes = np.bincount(table.t.astype(int))

    def draw(
        self,
        title: str,
        now: Projection,
        verdict: str,
        before: Projection | None = None,
        coming: Projection | None = None,
    ) -> Panels:
        marks: list[Mark] = []
        if len(self.centre) > 1:
            if before:
                marks.append(self.axis(before, "before", "ghost"))
            if coming:
                marks.append(self.axis(coming, "next", "now"))
            marks += [*self.drops(now), self.axis(now, "axis w", "target")]
        plane = self.frame(title, *marks, *(replace(series, label="") for series in self.points))
        return Panels([plane, self.flat(now, verdict)], (1, 1))

    def axis(self, step: Projection, label: str, colour: Colour) -> Curve:
        x, y = (self.centre[:2] + np.outer(np.linspace(-self.reach, self.reach, 30), step.w[:2])).T
        return Curve(x, y, label, colour, dotted=colour != "target")

    def drops(self, now: Projection) -> list[Mark]:
        """A line from each point to its place on the axis."""
        if len(self.plane) > MOST_DROPPED or len(self.centre) > 2:
            return []
        feet = self.centre + np.outer((self.plane - self.centre) @ now.w, now.w)
        return [
            Stems(self.plane[rows, 0], self.plane[rows, 1], feet[rows, 0], feet[rows, 1], "", k, dotted=True)
            for k, rows in enumerate(self.drawn)
        ]

    def flat(self, now: Projection, verdict: str) -> Rows:
        """The projected classes. Each bell has its class's mean and spread, and all have one height."""
        middle, y = float(self.centre @ now.w), self.table.X @ now.w
        reach = self.reach if len(y) <= MOST_DROPPED else 1.15 * float(np.abs(y - middle).max())
        axis = Axis("wᵀx", middle - reach, middle + reach)
        variances = np.maximum(now.scatters / self.sizes, (2 * reach / NARROWEST) ** 2)
        marks = bells(axis, now.means, variances, np.sqrt(2 * np.pi * variances))
        marks += [
            Stems(now.means, [1, 1], now.means, [1.15, 1.15], colour="now"),
            Curve(now.means, [1.15, 1.15], "", "now"),
            Label(float(now.means.mean()), 1.32, f"gap {num(np.ptp(now.means))}", "now"),
        ]
        rows = [
            Row(
                "",
                [Points(y[drawn], 0 * drawn, "", k)],
                under=[Label(now.means[k], 0, f"scatter s{subscript(k)}² = {num(now.scatters[k])}", k)],
            )
            for k, drawn in enumerate(self.drawn)
        ]
        top = Plot("", axis, Axis("", 0, 1.4, names=[""]), marks, bare=True)
        return Rows(f"J = gap²/scatter{verdict}", axis, rows, top=top)

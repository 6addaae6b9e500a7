"""A network in the plane: its answer, and the soft cut of each hidden unit."""

from dataclasses import replace

import numpy as np

from algorithms.classification.neural_network import Network, forward
from algorithms.probabilities import sigmoid
from algorithms.problems.scaling import Scaling
from lessons.kit import Contour, Field, Label, Mark, Panels, Plot, Shade, ghost, num, subscript
from lessons.views.boundary import BoundaryView

MOST_UNITS = 6  # that are drawn
MOST_MARKED = 30  # points


class NetworkView:
    def __init__(self, view: BoundaryView, scaling: Scaling) -> None:
        self.view, self.scaling = view, scaling
        self.few = len(view.table.t) <= MOST_MARKED and len(view.table.features) == 2

    def log_odds(self, net: Network) -> Field:
        return self.view.field(lambda X: forward(net, self.scaling.apply(X))[1])

    def output(self, net: Network, j: int) -> Field:
        """Of hidden unit j, counted from 1."""
        unit = Network(net.W[:, [j - 1]], net.v[[0, j]])
        return self.view.field(lambda X: forward(unit, self.scaling.apply(X))[0][:, 0])

    def answer(self, net: Network, old: Network | None) -> Plot:
        view, a = self.view, self.log_odds(net)
        marks: list[Mark] = [Shade(lambda at: sigmoid(np.asarray(a(at))), 1, opposite=0, label="p(class 1)")]
        if old and self.few:
            marks.append(ghost(Contour(self.log_odds(old))))
        marks += [Contour(a), *view.points]
        if self.few:
            wrong = view.plane[np.greater(a(view.plane), 0) != view.table.t]
            marks += [Label(x, y, "✗", "bad", beside=True) for x, y in wrong]
        return replace(view.frame(f"Votes + v₀ ({num(net.v[0], 2)})", *marks), equal=False)

    def unit(self, net: Network, old: Network | None, j: int, roomy: bool) -> Plot:
        """The unit's cut, with each side in the colour of the class that it votes for."""
        z, v = self.output(net, j), net.v[j]
        marks: list[Mark] = [
            Shade(lambda at: sigmoid(v * np.asarray(z(at))), 1, opposite=0, label="its vote"),
            Contour(z),
        ]
        title = f"v{subscript(j)} = {num(round(v, 2))}"
        if roomy:
            marks += [ghost(Contour(self.output(old, j)), "")] if old else []
            was = f"{num(old.v[j])} → " if old else ""
            title = f"Unit {j}: v{subscript(j)} = {was}{num(v)}"
            marks += [replace(points, label="") for points in self.view.points if self.few]
        return Plot(title, self.view.x, self.view.y, marks, bare=True)

    def whole(self, title: str, net: Network, old: Network | None, lit: int | None = None) -> Panels:
        """The answer beside the units that make it. Of many units, the first few are drawn."""
        hidden = len(net.v) - 1
        shown = range(1, min(hidden, MOST_UNITS) + 1)
        units = [self.unit(net, old, j, hidden <= 3) for j in shown]
        if hidden <= 3:
            column = Panels(units, down=True, marked=lit - 1 if lit else None)
        else:
            heading = f"{len(shown)} of {hidden} units" if hidden > MOST_UNITS else ""
            column = Panels([Panels(units[0::2], down=True), Panels(units[1::2], down=True)], title=heading)
        return Panels([self.answer(net, old), column], (5, 3), title=title)

"""The joint model's picture: the density over the pairs, and one slice of it seen from the side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.regression.joint_gaussian import Joint, condition, conditional_mean, marginal
from algorithms.regression.likelihood import gaussian_density
from lessons.data.table import Table
from lessons.kit import Axis, Colour, Curve, Label, Mark, Panels, Plot, Points, Rule, Shade, Spot, ghost, num
from lessons.views.fit import MOST_DRAWN
from lessons.views.gaussian_outline import outline


def _axis(name: str, values: Vector, *also: float) -> Axis:
    """With room for the ellipse."""
    return Axis.around(name, values, values.mean() + 2.1 * values.std() * np.array([-1, 1]), also)


class Slicing:
    """One picture for each stage of a prediction at x = query."""

    def __init__(self, data: Table, joint: Joint, query: float) -> None:
        x, t, stride = data.X[:, 0], data.t, len(data.t) // MOST_DRAWN + 1
        self.joint, self.query, self.place = joint, query, num(query, 6)
        self.w, self.variance = condition(joint)
        self.mean, self.sliceable = conditional_mean(self.w, query), joint.Sigma[0, 0] > 0
        self.area = marginal(joint, query) if self.sliceable else 0
        self.x_axis, self.t_axis = _axis(data.features[0], x, query), _axis(data.target, t, self.mean)
        self.points = Points(x[::stride], t[::stride], "", 0, "•" if len(t) > 20 else "●")
        self.ellipse = outline(*joint, "p(x, t)", 2)
        # The slice of an exact fit has no width, and is drawn as thin as can be seen.
        self.drawn_variance = max(self.variance, ((self.t_axis.high - self.t_axis.low) / 200) ** 2)

    def plane(self, title: str, *marks: Mark) -> Plot:
        return Plot(title, self.x_axis, self.t_axis, marks)

    def _glow(self, pairs: Matrix) -> Vector:
        """The square root of the joint density, as a share of its peak, so that the tails show."""
        x, t = pairs.T
        across = (x - self.joint.mean[0]) ** 2 / self.joint.Sigma[0, 0]
        along = (t - self.w[0] - self.w[1] * x) ** 2 / self.drawn_variance
        return np.asarray(np.exp(-(across + along) / 4))

    def model(self) -> list[Mark]:
        return [Shade(self._glow, 2, label="p(x, t)"), self.ellipse] if self.sliceable else []

    def cut(self) -> list[Mark]:
        return [*self.model(), Rule(x=self.query, label=f"slice at x = {self.place}", colour="now")]

    def _bell(self, area: float, label: str, colour: Colour) -> Curve:
        t = np.union1d(self.t_axis.across(), self.mean)
        return Curve(area * gaussian_density(t, self.mean, self.drawn_variance), t, label, colour)

    def _side(self, title: str, area: float, label: str, colour: Colour, *marks: Mark) -> Plot:
        """The slice, scaled to this area, on the same t axis as the plane."""

        def inside(spots: Matrix) -> Vector:
            return 0.6 * (spots[:, 0] < area * gaussian_density(spots[:, 1], self.mean, self.drawn_variance))

        density = Axis("density", 0, 1.3 * max(self.area, 1) / np.sqrt(2 * np.pi * self.drawn_variance))
        filled = [Shade(inside, colour, label=label), *marks, self._bell(area, label, colour)]
        return Plot(title, density, self.t_axis, filled)

    def pairs(self) -> Plot:
        question = Rule(x=self.query, label=f"What is t at x = {self.place}?", colour="now")
        return self.plane("The pairs (x, t)", self.points, question)

    def fitted(self) -> Plot:
        return self.plane("Fit one Gaussian to x and t together", *self.model(), self.points)

    def sliced(self) -> Panels:
        side = self._side("The slice, side on", self.area, f"area p(x) = {num(self.area)}", "now")
        return Panels([self.plane("Slice it at the new input", *self.cut()), side], (4, 3))

    def rescaled(self) -> Panels:
        before = ghost(self._bell(self.area, "", "now"))
        side = self._side(f"Divide by {num(self.area)}: area 1", 1, "p(t | x)", 1, before)
        return Panels([self.plane("The same slice", *self.cut()), side], (4, 3))

    def answer(self) -> list[Mark]:
        ends = self.x_axis.across(2)
        line = Curve(ends, self.w[0] + self.w[1] * ends, "E[t | x]", 1)
        return [line, Points(self.query, self.mean, "", "now", "◆", names=[num(self.mean)])]

    def predicted(self, *extra: Mark) -> Panels:
        plane = self.plane("The slices’ means lie on a line", *self.cut(), *self.answer(), *extra)
        mean = Rule(y=self.mean, label="mean", colour="text")
        return Panels(
            [plane, self._side(f"Predict its mean, {num(self.mean)}", 1, "p(t | x)", 1, mean)], (4, 3)
        )

    def asked(self, spots: Sequence[Spot]) -> Plot:
        overall = Rule(y=self.joint.mean[1], label="μₜ")
        shade, _, cut = self.cut()
        return self.plane(
            "The joint density p(x, t)",
            shade,
            replace(self.ellipse, label=""),
            cut,
            overall,
            *(Label(x, t, "○") for x, t in spots),
        )

    def invented(self, new: Matrix) -> Panels:
        real = self.plane(f"The model predicts {num(self.mean)}", self.points, *self.answer())
        drawn = Points(new[:, 0], new[:, 1], "", 3, "•")
        return Panels([real, self.plane("It also invents new pairs", self.ellipse, drawn)])

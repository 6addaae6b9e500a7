"""The picture of Gaussian classes: bells over one feature, or ellipses over two."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.classification.gaussian_discriminant import Gaussians, Stage, log_likelihoods, posteriors
from lessons.data.table import Table
from lessons.kit import (
    Arrow,
    Axis,
    Chart,
    Contour,
    Curve,
    Label,
    Mark,
    Plot,
    Points,
    Regions,
    Rings,
    Row,
    Rows,
    Rule,
    Shade,
    Stems,
    num,
    subscript,
)
from lessons.views.bells import bell, bells
from lessons.views.boundary import BoundaryView, borders
from lessons.views.gaussian_outline import outline

MOST_RINGED = 6  # mistakes


class Densities(BoundaryView):
    def __init__(self, table: Table, model: Gaussians) -> None:
        super().__init__(table)
        self.model, self.K, self.on_a_line = model, len(model.priors), len(table.features) == 1
        self.unweighted = model._replace(priors=np.ones(self.K))
        self.wrong = np.flatnonzero(posteriors(table.X, model).argmax(axis=1) != table.t)
        self.counts = np.bincount(table.t.astype(int))
        if self.on_a_line:
            self.x = Axis.around(self.x.label, table.X, margin=0.15)

    def draw(self, title: str, stage: Stage | None) -> Chart:
        return self.line(title, stage) if self.on_a_line else self.ellipses(title, stage)

    def crossings(self, model: Gaussians) -> Vector:
        """Where on the line the winning class changes."""
        x = self.x.across(2001)
        changes = np.flatnonzero(np.diff(posteriors(x[:, None], model).argmax(axis=1)))
        return np.asarray((x[changes] + x[changes + 1]) / 2)

    def products(self, x: Vector) -> Vector:
        """Prior times density, for each class."""
        return np.asarray(self.model.priors * np.exp(log_likelihoods(x[None], self.model)[0]))

    def line(self, title: str, stage: Stage | None) -> Rows:
        name = stage.name if stage else ""
        rows = [self.samples(k, name) for k in range(self.K)]
        if stage is None or name == "means":
            return Rows(title, self.x, rows)
        priors, means, variances = self.model.priors, self.model.means[:, 0], self.model.Sigmas[:, 0, 0]
        peaks = 1 / np.sqrt(2 * np.pi * variances)
        top = 1.25 * float((peaks if name in ("covariances", "priors") else priors * peaks).max())
        if name == "covariances":
            marks = bells(self.x, means, variances, np.ones(self.K))
            marks += [
                Label(means[k], peaks[k] + top / 10, f"p(x | C{subscript(k)})", k) for k in range(self.K)
            ]
            marks += [Rule(x=x, label="bells cross", colour="text") for x in self.crossings(self.unweighted)]
            return Rows(title, self.x, rows, top=Plot("", self.x, Axis("density", 0, top), marks))
        marks = bells(self.x, means, variances, priors)
        boundary = self.crossings(self.model)
        if name == "priors":
            marks += [Rule(x=x, label="before", colour="ghost") for x in self.crossings(self.unweighted)]
            for k, (mean, peak) in enumerate(zip(means, peaks)):
                near = mean + np.linspace(-1, 1, 30) * np.sqrt(variances[k])
                marks.append(Curve(near, bell(near, mean, variances[k]), "", "ghost", dotted=True))
                marks.append(Arrow((mean, peak), (mean, priors[k] * peak), "", k))
                marks.append(Label(mean, peak + top / 12, f"× {num(priors[k], 2)}", k))
        elif stage.x is not None and name == "query":
            marks += self.heights(stage.x)
        else:
            marks += [
                Label(means[k], priors[k] * peaks[k] + top / 6, self.table.classes[k][:12], k)
                for k in range(self.K)
            ]
        if name != "query":
            marks += [Rule(x=x, label=f"boundary {num(x, 2)}", colour="target") for x in boundary]
        y = Axis("prior × density", 0, top)
        return Rows(title, self.x, rows, top=Plot("", self.x, y, marks))

    def heights(self, x: Vector) -> list[Mark]:
        """A query, and the height of each weighted bell over it."""
        products = self.products(x)
        dots = [Points(x, [y], "", k, "◆", names=[num(y)]) for k, y in enumerate(products)]
        return [Rule(x=x[0], label=f"new x = {num(x[0])}", colour="now"), *dots]

    def samples(self, k: int, name: str) -> Row:
        x, mean = self.plane[self.drawn[k], 0], self.model.means[k, 0]
        marks: list[Mark] = [Points(x, 0 * x, "", k)]
        under: list[Mark] = []
        sigma = np.sqrt(self.model.Sigmas[k, 0, 0])
        if name == "means":
            marks.append(Rule(x=mean, colour="now"))
            under.append(Label(mean, 0, f"mean μ{subscript(k)} = {num(mean)}", "now"))
        if name == "covariances":
            under.append(Label(mean, 0, f"μ{subscript(k)} ± σ = {num(mean)} ± {num(sigma)}", k))
        if name == "rows" and len(self.wrong) <= MOST_RINGED:
            under += [
                Label(self.plane[n, 0], 0, "✗ wrong", "bad") for n in self.wrong if self.table.t[n] == k
            ]
        share = f"{self.counts[k]:,} of {len(self.table.t):,}"
        return Row(self.table.classes[k][:12], marks, under=under, notes=[[(share, k)]], colour=k)

    def boundaries(self, model: Gaussians, label: str, colour: str) -> list[Mark]:
        scores = self.field(lambda X: np.log(model.priors) + log_likelihoods(X, model))
        third_is_green = self.K > 2 and colour == "target"
        return borders(scores, self.K, label, "text" if third_is_green else colour)

    def ellipses(self, title: str, stage: Stage | None) -> Plot:
        if stage is None:
            return self.frame(title, *self.points)
        priors, means, Sigmas = self.model
        marks: list[Mark] = []
        if stage.name in ("priors", "query", "rows"):
            marks += [self.shading(), *self.boundaries(self.model, "boundary", "target")]
        if stage.name == "priors" and np.ptp(priors) > 0.02:
            marks += self.boundaries(self.unweighted, "equal priors", "ghost")
        for k, (mean, rows) in enumerate(zip(means, self.drawn)):
            if stage.name != "means":
                marks.append(outline(mean, Sigmas[k], "", k))
            elif len(rows) <= 10:
                x, y = self.plane[rows].T
                marks.append(Stems(x, y, mean[0], mean[1], colour=k, dotted=True))
        marks += self.points
        names = [
            f"prior {num(prior, 2)}" if stage.name == "priors" else f"μ{subscript(k)}"
            for k, prior in enumerate(priors)
        ]
        marks.append(Points(means[:, 0], means[:, 1], "", "text", "✚", names=names))
        if stage.x is not None and stage.name == "query":
            marks.append(Points(stage.x[:1], stage.x[1:2], "", "now", "◆", names=["new x"]))
        if stage.name == "rows" and 0 < len(self.wrong) <= MOST_RINGED:
            marks.append(Rings(self.plane[self.wrong, 0], self.plane[self.wrong, 1], "wrong", "bad"))
        return self.frame(title, *marks)

    def belief(self, plane: Matrix) -> Matrix:
        return np.asarray(self.field(lambda X: posteriors(X, self.model))(plane))

    def shading(self) -> Mark:
        if self.K == 2:
            return Shade(lambda plane: self.belief(plane)[:, 1], 1, opposite=0, label="p(C₁ | x)")
        return Regions(lambda plane: self.belief(plane).argmax(axis=1))

    def against(self, w: Vector, names: tuple[str, str], fitted: bool) -> Plot:
        """This model's boundary, once it is fitted, with that of a linear rival. w starts with its intercept."""
        score = self.field(lambda X: w[0] + X @ w[1:])
        marks: list[Mark] = [Contour(score, 0, names[1], "rival", dotted=True)]
        if fitted:
            marks += self.boundaries(self.model, names[0], "target")
        if fitted and self.on_a_line:
            x = self.x.across(60)
            marks.append(Curve(x, posteriors(x[:, None], self.model)[:, 1], "p(C₁ | x)", "text"))
        return replace(self.frame("Two boundaries", *marks, *self.points), equal=False)

"""The Gaussian-discriminant lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Array
from algorithms.classification.gaussian_discriminant import (
    Moments,
    bayes_rule,
    class_moments,
    covariances,
    linear_weights,
    posteriors,
    update_mean,
)
from lessons.kit import (
    LABELLED_POINTS,
    Calc,
    Chart,
    Choice,
    Curve,
    Lab,
    Listing,
    Mark,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Regions,
    Result,
    Setup,
    Tally,
    Versus,
    Working,
    num,
)
from lessons.views.boundary import ANY_DATASET, SAMPLES, BoundaryView, labelled_table
from lessons.views.fit import MOST_DRAWN
from lessons.views.gaussian_outline import outline

DATASET = replace(ANY_DATASET, default="overlap", options=(*ANY_DATASET.options, "slanted"))
COVARIANCE = Choice(
    "covariance",
    "shared",
    "One for all classes (LDA), one each (QDA), or diagonal ones (naive Bayes)",
    ("shared", "separate", "diagonal"),
)
MOST_FEATURES = 100
BAYES = r"p(C_k \mid x) \propto p(C_k)\, \mathcal{N}(x \mid \mu_k, \Sigma_k)"
MEAN = r"\mu_k \leftarrow \mu_k + (x - \mu_k)/N_k"
SHAPES = {
    "shared": "One shared covariance makes the boundaries straight.",
    "separate": "Each class has its own covariance, so the boundaries can curve.",
    "diagonal": "Features are independent within a class, so no ellipse can tilt.",
}
PRESETS = [
    Preset(
        "Rings",
        "The classes differ only in spread. A shared covariance cannot see that; "
        "separate ones draw a closed boundary.",
        {"dataset": "rings", "samples": 80},
        lambda run: run.result["error"] > 0.3 and run.other.result["error"] < 0.05,
        Versus({"covariance": "separate"}),
    ),
    Preset(
        "Too naive",
        "These features are strongly correlated. Diagonal covariances ignore it, and pay in mistakes.",
        {"dataset": "slanted", "samples": 80, "covariance": "diagonal"},
        lambda run: run.result["error"] > run.other.result["error"] + 0.08,
        Versus({"covariance": "shared"}),
    ),
    Preset(
        "Irises",
        "Three species, each with its own covariance, from the length and width of a petal.",
        {"dataset": "iris", "covariance": "separate"},
        lambda run: run.result["error"] < 0.05,
    ),
]


class GaussianDiscriminant(Lab[Moments]):
    title = "Gaussian discriminant analysis"
    params = [DATASET, COVARIANCE, SAMPLES, LABELLED_POINTS]
    rules, loops = [update_mean, bayes_rule], [class_moments, covariances]
    formulas = [BAYES, MEAN]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = labelled_table(setup, 10, MOST_FEATURES)
        self.X, self.t, self.classes, self.K = data.X, data.t, data.classes, len(data.classes)
        self.kind, self.view = setup[COVARIANCE], BoundaryView(data)
        self.empty = Moments.empty(self.K, data.X.shape[1])
        # A trace of variance gives a density to a class that has too few samples to span the space.
        self.floor = np.diag(np.where(np.ptp(data.X, axis=0) > 0, 1e-10 * data.X.var(axis=0), 1))
        self.limit, self.subject, self.notes = len(data.t), data.name, data.notes
        self.editable = self.view.editable

    def steps(self, rng: Generator) -> Iterator[Moments]:
        return class_moments(self.X, self.t, self.K)

    def spreads(self, moments: Moments) -> Array:
        return np.asarray(covariances(moments, self.kind) + self.floor)

    def error(self, moments: Moments) -> float:
        if not moments.counts.any():
            return np.nan
        return float(np.mean(posteriors(self.X, moments, self.spreads(moments)).argmax(axis=1) != self.t))

    def picture(self, moment: Moment[Moments]) -> list[Chart]:
        now, n = moment.now or self.empty, moment.n
        rows = [
            [name, num(size / n), num(mean[:2], 2)] if size else [name, "–", "–"]
            for name, size, mean in zip(self.classes, now.counts, now.means)
        ]
        belief = posteriors(self.X[n - 1 : n], now, self.spreads(now))[0] if n else np.zeros(self.K)
        title = f"p(class | row {n:,})" if n else "p(class | x)"
        own_class = [int(self.t[n - 1])] if n else []
        return [
            self.plane(moment),
            Tally(title, self.classes, belief, 1, own_class, range(self.K)),
            Listing("The estimates", ["class", "prior", "mean"], rows, own_class),
        ]

    def plane(self, moment: Moment[Moments]) -> Plot:
        now, view, stride = moment.now or self.empty, self.view, len(self.t) // MOST_DRAWN + 1
        Sigmas = self.spreads(now)
        seen, labels = view.plane[: moment.n : stride], self.t[: moment.n : stride]
        marks: list[Mark] = []
        if now.counts.all():
            marks.append(Regions(view.field(lambda rows: posteriors(rows, now, Sigmas).argmax(axis=1))))
        waiting = view.plane[moment.n :: stride]
        marks.append(Points(waiting[:, 0], waiting[:, 1], "", "muted", "·"))
        for k, name in enumerate(self.classes):
            marks.append(Points(seen[labels == k, 0], seen[labels == k, 1], name, k))
            if now.counts[k] and self.X.shape[1] > 1:
                marks.append(outline(now.means[k], Sigmas[k], "2σ" if k == 0 and moment.stopped else "", k))
            elif now.counts[k]:
                across = view.x.across(80)
                bell = np.exp(-((across - now.means[k, 0]) ** 2) / (2 * Sigmas[k, 0, 0]))
                marks.append(Curve(across, (self.K - 1) * bell, "", k))
        if moment.n and not moment.stopped:
            marks.append(view.picked(moment.n - 1, "new"))
        return replace(view.plot(title="The classes"), marks=marks, equal=False)

    def opening(self) -> str:
        return f"Each grey dot in turn will update the prior, mean and covariance of its class. {SHAPES[self.kind]}"

    def narration(self, moment: Moment[Moments]) -> str:
        if moment.stopped:
            return f"The finished model misclassifies {self.error(moment.step):.1%} of the rows."
        name = self.classes[int(self.t[moment.n - 1])]
        text = f"Row {moment.n:,} belongs to {name[:20]}, and pulls its mean."
        if moment.step.counts.min() <= self.X.shape[1]:
            return f"{text} Some class still has too few samples to show its shape."
        return f"{text} {SHAPES[self.kind]}"

    def new_mean(self, moment: Moment[Moments]) -> Calc:
        now, before, k = moment.step, moment.before or self.empty, int(self.t[moment.n - 1])
        values = {"mu": before.means[k], "x": self.X[moment.n - 1], "N": now.counts[k]}
        return Calc(MEAN, "mu + (x - mu)/N", now.means[k], values)

    def working(self, moment: Moment[Moments]) -> Working:
        return [self.new_mean(moment)]

    def question(self, moment: Moment[Moments]) -> Questions:
        if moment.step.counts[int(self.t[moment.n - 1])] == 1:
            return []
        ask = "A class has mean @mu. The row x = @x joins it, as its sample number @N. What is its new mean?"
        return [Predict(ask, self.new_mean(moment))]

    def result(self, end: Moment[Moments]) -> Result:
        now, shared = end.now or self.empty, self.kind == "shared"
        linear = shared and self.K == 2 and now.counts.all()
        Sigmas = covariances(now, self.kind)
        return {
            **({"w": linear_weights(now, self.spreads(now)[0])} if linear else {}),
            "classes": self.classes,
            "priors": now.counts / max(end.n, 1),
            "means": now.means,
            "covariance": Sigmas[0] if shared else Sigmas,
            "error": self.error(now),
        }

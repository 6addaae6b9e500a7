"""The Gaussian-discriminant lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Array, Vector
from algorithms.classification.gaussian_discriminant import (
    Gaussians,
    Stage,
    bayes_rule,
    class_means,
    class_priors,
    covariances,
    fit_and_classify,
    invertible,
    linear_weights,
)
from lessons.kit import (
    LABELLED_POINTS,
    Calc,
    Chart,
    Choice,
    Knob,
    Lab,
    Moment,
    Number,
    Panels,
    Pick,
    Predict,
    Questions,
    Result,
    Rival,
    Setup,
    Working,
    count,
    num,
    numbered,
    subscript,
)
from lessons.linear_classification.generative_classifiers.densities import Densities
from lessons.linear_classification.generative_classifiers.gaussian_presets import PRESETS
from lessons.views.boundary import LINEAR_DATASET, SAMPLES, labelled_table

DATASET = replace(
    LINEAR_DATASET, default="rare-and-common", options=(*LINEAR_DATASET.options, "three", "iris", "penguins")
)
COVARIANCE = Choice(
    "covariance",
    "shared",
    "One for all classes (LDA), one each (QDA), or diagonal ones (naive Bayes)",
    ("shared", "separate", "diagonal"),
)
PRIOR = Number("prior", 0.5, "The prior of the last class; by default its share of the rows", 1e-9, 1 - 1e-9)
MOST_FEATURES = 100
MOST_WORKED = 3  # classes whose numbers are written out
QUERIES = (0.375, 0.125)  # of the way from the first class's mean to the last's
BAYES = r"p(C_k \mid x) = p(C_k)\, p(x \mid C_k) / p(x)"
MEAN = r"\mu_k = \sum_n x_n / N_k \quad \text{over the samples of class } k"
SHARED = (
    r"\Sigma = \sum_n (x_n - \mu_k)(x_n - \mu_k)^\top / N \quad \text{where } k \text{ is the class of } x_n"
)
OWN = r"\Sigma_k = \sum_n (x_n - \mu_k)(x_n - \mu_k)^\top / N_k \quad \text{over the samples of class } k"
VARIANCE = r"\sigma^2 = \sum_n (x_n - \mu_k)^2 / N \quad \text{where } k \text{ is the class of } x_n"
SHAPES = {
    "shared": "The classes share it, so their Gaussians have the same shape.",
    "separate": "Each class has its own covariance, so the boundary can curve.",
    "diagonal": "Only the diagonal of each covariance is kept, so no ellipse can tilt.",
}


class GaussianDiscriminant(Lab[Stage]):
    title = "Gaussian discriminant analysis"
    params = [DATASET, COVARIANCE, PRIOR, SAMPLES, LABELLED_POINTS]
    knob = Knob(PRIOR, "prior", (0.1, 0.25, 0.5, 0.75, 0.9))
    rules, loops = [class_means, covariances, class_priors, bayes_rule], [fit_and_classify]
    formulas = [BAYES]
    colours = {"boundary": "target", "new x": "now"}
    limit = 4 + len(QUERIES)
    file = "table"
    rivals = ["logistic-regression", "perceptron"]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = labelled_table(setup, 10, MOST_FEATURES)
        self.X, self.t, self.classes, self.K = data.X, data.t, data.classes, len(data.classes)
        self.kind, self.counted = setup[COVARIANCE], "prior" not in setup.given
        priors, means = class_priors(self.t, self.K), class_means(self.X, self.t, self.K)
        if not self.counted:  # The other classes share the rest in proportion to their sizes.
            priors = np.append(priors[:-1] / priors[:-1].sum() * (1 - setup[PRIOR]), setup[PRIOR])
        self.Sigmas = covariances(self.X, self.t, means, self.kind)
        self.model = Gaussians(priors, means, invertible(self.Sigmas, self.X))
        self.queries = means[0] + np.outer(QUERIES, means[-1] - means[0])
        self.view = Densities(data, self.model)
        self.subject, self.notes, self.editable = data.name, data.notes, self.view.editable
        self.adjusted = {"prior": float(f"{priors[-1]:.3g}")}

    def steps(self, rng: Generator) -> Iterator[Stage]:
        priors = None if self.counted else self.model.priors
        return fit_and_classify(self.X, self.t, self.K, self.kind, self.queries, priors)

    def name(self, k: int | np.intp) -> str:
        return self.classes[k][:12]

    def heading(self, stage: Stage | None) -> str:
        shape = "bell" if self.view.on_a_line else "ellipse"
        if stage is None:
            return "The samples of each class"
        if stage.name == "query":
            k = stage.found.argmax()
            reason = "has the taller bell" if self.view.on_a_line else "is the most probable"
            return f"At the new x, {self.name(k)} {reason}: p = {stage.found[k]:.2f}"
        effect = "the boundary shifts" if np.ptp(self.model.priors) > 0.02 else "here they are equal"
        return {
            "means": "First find the mean of each class",
            "covariances": f"The spread round each mean gives its {shape}",
            "priors": f"Weigh each {shape} by its prior: {effect}",
            "rows": "The taller bell wins; the boundary is where they cross"
            if self.view.on_a_line
            else "The largest prior × density wins",
        }[stage.name]

    def picture(self, moment: Moment[Stage]) -> list[Chart]:
        return [self.view.draw(self.heading(moment.now), moment.now)]

    def opening(self) -> str:
        return "We describe each class by a Gaussian and a prior. Nobody fits the boundary: it follows from them."

    def narration(self, moment: Moment[Stage]) -> str:
        stage, priors = moment.step, self.model.priors
        if stage.name == "means":
            return "Each class is fitted on its own. Its Gaussian will be centred on its mean."
        if stage.name == "covariances":
            return f"The spread is measured from each class's own mean. {SHAPES[self.kind]}"
        if stage.name == "priors":
            if np.ptp(priors) <= 0.02:
                return "The priors are about equal, so the boundary lies where the densities are equal."
            return (
                f"The prior of {self.name(priors.argmax())} is the largest, so it takes more room: "
                f"the boundary moves towards {self.name(priors.argmin())}."
            )
        if stage.name == "rows":
            return f"Each x goes to the class with the largest prior × density. {self.mistakes()}"
        winner, likeliest = stage.found.argmax(), (stage.found / priors).argmax()
        start = f"At the new x = {num(np.squeeze(np.asarray(stage.x)))}, the density favours {self.name(likeliest)}"
        if winner != likeliest:
            return f"{start}, but the prior gives it to {self.name(winner)}."
        return f"{start}, and the priors do not change that."

    def mistakes(self) -> str:
        return f"That gets {len(self.view.wrong):,} of the {len(self.t):,} rows wrong."

    def posterior(self, x: Vector, found: Vector) -> Calc | None:
        """The winner's share of the products, unless there are too many or they are too small to write."""
        products, k = self.view.products(x), int(found.argmax())
        if self.K > MOST_WORKED or not 1e-300 < products.sum() < 1e300:
            return None
        total = " + ".join(f"p{j}" for j in range(self.K))
        colours: dict[str, int | str] = {f"p{j}": j for j in range(self.K)}
        label = f"p(C{subscript(k)} | x)"
        return Calc("", f"p{k}/({total})", found[k], numbered("p", products), label, colours)

    def worked_covariances(self, Sigmas: Array) -> Working:
        N, M = self.X.shape
        if self.kind == "shared" and M == 1:
            return [VARIANCE, Calc("", "S/N", Sigmas[0, 0, 0], {"S": Sigmas[0, 0, 0] * N, "N": N}, "σ²")]
        if self.kind == "shared":
            rows = enumerate(Sigmas[0, :MOST_WORKED], 1)
            return [
                SHARED,
                *(Calc("", "S/N", row, {"S": row * N, "N": N}, f"row {j} of Σ") for j, row in rows),
            ]
        variances = enumerate(np.diag(Sigma).squeeze() for Sigma in Sigmas[:MOST_WORKED])
        return [OWN, *(Calc("", "v", v, {"v": v}, f"the diagonal of Σ{subscript(k)}") for k, v in variances)]

    def working(self, moment: Moment[Stage]) -> Working:
        stage, sizes, N = moment.step, self.view.counts, len(self.t)
        shown = range(min(self.K, MOST_WORKED))
        if stage.name == "means":
            sums = [{"s": self.X[self.t == k].sum(axis=0).squeeze(), "N": sizes[k]} for k in shown]
            return [
                MEAN,
                *(Calc("", "s/N", stage.found[k].squeeze(), sums[k], f"μ{subscript(k)}") for k in shown),
            ]
        if stage.name == "covariances":
            return self.worked_covariances(stage.found)
        if stage.name == "priors":
            if not self.counted:
                return [Calc("", "p", stage.found, {"p": stage.found}, "As you set them, the priors p(Cₖ)")]
            return [Calc("p(C_k) = N_k / N", "n/N", stage.found, {"n": sizes, "N": N})]
        if stage.name == "query" and stage.x is not None and (calc := self.posterior(stage.x, stage.found)):
            return [BAYES, calc]
        return [r"\text{class}(x) = \argmax_k\; p(C_k)\, p(x \mid C_k)"]

    def question(self, moment: Moment[Stage]) -> Questions:
        stage, priors, view = moment.step, self.model.priors, self.view
        if stage.name == "priors" and self.K == 2 and self.kind == "shared" and np.ptp(priors) > 0.02:
            ask = f"The densities are now weighted by the priors, {num(priors)}. Which way does the boundary shift?"
            options = [f"towards the mean of {self.name(k)}" for k in (0, 1)]
            return [Pick(ask, options, [int(priors.argmin())], why="The commoner class takes more room.")]
        if stage.name != "query" or stage.x is None or not view.on_a_line:
            return []
        calc, k = self.posterior(stage.x, stage.found), int(stage.found.argmax())
        if calc is None:
            return []
        asking = view.draw("A new x: the height of each weighted bell", stage)
        right = np.flatnonzero(np.isclose(stage.found, stage.found[k], rtol=0.01)).tolist()
        return [
            Pick(
                "Which class gets the new x?", self.classes, right, why="Its bell is taller.", picture=asking
            ),
            Predict(
                f"What is the posterior probability of {self.name(k)} at the new x?",
                calc,
                seen=numbered("p", [float(f"{p:.3g}") for p in view.products(stage.x)]),
                picture=asking,
                with_guess=lambda guess: view.draw(f"{self.heading(stage)} (yours: {guess[0]:g})", stage),
            ),
        ]

    def joint_picture(self, moment: Moment[Stage], rival: Rival) -> Chart | None:
        if isinstance(rival.lab, GaussianDiscriminant):
            runs = zip((self, rival.lab), (moment, rival.moment), rival.names)
            return Panels([lab.view.draw(name, at.now) for lab, at, name in runs])
        w = np.asarray(rival.lab.result(rival.moment)["w"])
        return self.view.against(
            w if len(w) > self.X.shape[1] else np.append(0, w), rival.names, moment.n >= 3
        )

    def difference(self, moment: Moment[Stage], rival: Rival) -> str:
        if moment.n < 3:
            return "A boundary needs the means, the covariances and the priors, which take three steps."
        if isinstance(rival.lab, GaussianDiscriminant):
            runs = zip((self, rival.lab), rival.names)
            return " ".join(
                f"With {name}, it gets {count(len(lab.view.wrong), 'row')} wrong." for lab, name in runs
            )
        theirs = round(rival.lab.result(rival.moment)["error"] * len(self.t))
        return (
            f"GDA's closed form gets {count(len(self.view.wrong), 'row')} wrong. "
            f"After {count(rival.moment.n, 'step')}, {rival.names[1]} gets {theirs:,} wrong."
        )

    def result(self, end: Moment[Stage]) -> Result:
        shared = self.kind == "shared"
        return {
            **({"w": linear_weights(self.model)} if shared and self.K == 2 else {}),
            "classes": self.classes,
            "priors": self.model.priors,
            "means": self.model.means,
            "covariance": self.Sigmas[0] if shared else self.Sigmas,
            "error": len(self.view.wrong) / len(self.t),
        }

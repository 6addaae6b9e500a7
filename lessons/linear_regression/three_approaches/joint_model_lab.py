"""The joint-model lab: regression the generative way."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.regression.joint_gaussian import (
    Joint,
    Model,
    condition,
    conditional,
    fit_joint,
    generate,
    generative_regression,
)
from algorithms.regression.likelihood import gaussian_density
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    InputError,
    Integer,
    Lab,
    Mark,
    Moment,
    Numbers,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Working,
    count,
    num,
)
from lessons.views.fit import MOST_DRAWN, FitView, auto_mpg, own_table
from lessons.views.gaussian_outline import outline

DATASET = Choice("dataset", "cars", "The pairs (x, t) to model", ("cars", "arch"), role="problem")
QUERY = Numbers(
    "query", (), "The x at which to slice the joint density", "4", -1e12, 1e12, 1, role="particular"
)
GENERATE = Integer("generate", 40, "How many new pairs to draw from the model", 1, 500)
SLOPE = r"w_1 = \operatorname{cov}(x, t) / \operatorname{var}(x)"
MEAN = r"E[t \mid x] = \mu_t + w_1 (x - \mu_x)"
PRESETS = [
    Preset(
        "A light car",
        "Slice at 2,000 lb. Knowing the weight moves the mean of mpg, and removes over half of its variance.",
        {"query": 2},
        lambda run: run.result["variance"] < run.result["covariance"][1, 1] / 2,
    ),
    Preset(
        "The wrong shape",
        "x all but fixes t, yet one ellipse cannot bend: the slice is nearly as wide as p(t) itself.",
        {"dataset": "arch"},
        lambda run: run.result["variance"] > 0.85 * run.result["covariance"][1, 1],
    ),
]


def _pairs(setup: Setup) -> Table:
    if own := own_table(setup):
        if len(own.features) > 1:
            raise InputError(f"This lab takes one feature and {own.name} has more; pick one with --features.")
        return own
    rng = setup.rng()
    if setup[DATASET] == "arch":
        x = rng.uniform(-2, 2, 50)
        return Table("arch", x[:, None], 4 - x**2 + rng.normal(0, 0.25, 50), ("x",), "t")
    cars = auto_mpg()
    rows = rng.permutation(len(cars.t))[:50]
    return replace(cars, X=cars.X[rows], t=cars.t[rows])


def _axis(name: str, values: Vector) -> Axis:
    """With room for the ellipse."""
    return Axis.around(name, values, values.mean() + 2.1 * values.std() * np.array([-1, 1]))


class JointModel(Lab[Model]):
    title = "A joint model"
    params = [DATASET, QUERY, GENERATE, POINTS]
    rules, loops = [conditional], [generative_regression, fit_joint, generate]
    formulas = [SLOPE, MEAN]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = _pairs(setup)
        self.setup, self.x, self.t, self.invented = setup, data.X[:, 0], data.t, setup[GENERATE]
        self.query = setup[QUERY][0] if setup[QUERY] else float(f"{self.x.mean() + self.x.std():.3g}")
        self.x_axis, self.t_axis = _axis(data.features[0], self.x), _axis(data.target, self.t)
        self.limit, self.subject, self.notes = len(self.t), data.name, data.notes
        self.editable = FitView(data).editable

    def steps(self, rng: Generator) -> Iterator[Model]:
        return generative_regression(self.x, self.t)

    def picture(self, moment: Moment[Model]) -> list[Chart]:
        now, density = moment.now, Axis("density", 0, 1.1 / (self.t.std() or 1))
        return [
            Plot("The joint density", self.x_axis, self.t_axis, self._model(moment)),
            Plot(
                f"The slice at x = {num(self.query)}",
                self.t_axis,
                density,
                self._slice(now) if now else [],
            ),
            Plot(
                "New pairs from the model",
                self.x_axis,
                self.t_axis,
                self._new_pairs(now.joint) if now else [],
            ),
        ]

    def _model(self, moment: Moment[Model]) -> list[Mark]:
        x, t, n, stride = self.x, self.t, moment.n, len(self.t) // MOST_DRAWN + 1
        marks: list[Mark] = [
            Rule(x=self.query),
            Points(x[n::stride], t[n::stride], "", "muted", "·"),
            Points(x[:n:stride], t[:n:stride], "data", 0, "•"),
        ]
        if moment.now:
            w, ends = moment.now.given_x.w, self.x_axis.across(2)
            marks += [
                outline(*moment.now.joint, "p(x, t)", 2),
                Curve(ends, w[0] + w[1] * ends, "E[t | x]", 1),
            ]
            if not moment.stopped:
                marks.append(Points(x[n - 1], t[n - 1], "", "warning", "◆"))
        return marks

    def _slice(self, model: Model) -> list[Mark]:
        joint, (w, variance) = model
        t = self.t_axis.across(80)
        marks: list[Mark] = []
        if joint.Sigma[1, 1] > 0:
            marks.append(Curve(t, gaussian_density(t, joint.mean[1], joint.Sigma[1, 1]), "p(t)", "muted"))
        if variance > 0:
            marks.append(Curve(t, gaussian_density(t, w[0] + w[1] * self.query, variance), "p(t | x)", 1))
        return marks

    def _new_pairs(self, joint: Joint) -> list[Mark]:
        new = generate(joint, self.invented, self.setup.rng(1))
        return [outline(*joint, "p(x, t)", 2), Points(new[:, 0], new[:, 1], "invented", 3, "•")]

    def opening(self) -> str:
        return "No samples yet. Each step adds a grey pair (x, t), and fits one Gaussian to all the pairs so far."

    def narration(self, moment: Moment[Model]) -> str:
        if moment.step.joint.Sigma[0, 0] == 0:
            return "So far x has taken one value, so the model cannot tell how t changes with it."
        w, variance = moment.step.given_x
        text = (
            f"The ellipse is p(x, t) after {count(moment.n, 'sample')}. Its slice at x = {num(self.query)} is "
            f"p(t | x): mean {num(w[0] + w[1] * self.query)}, standard deviation {num(round(variance**0.5, 6))}."
        )
        return f"{text} The line is that of least squares." if moment.stopped else text

    def _mean(self, model: Model) -> Calc:
        joint, (w, _) = model
        values = {"mt": joint.mean[1], "w": w[1], "x": self.query, "mx": joint.mean[0]}
        return Calc(MEAN, "mt + w*(x - mx)", w[0] + w[1] * self.query, values)

    def working(self, moment: Moment[Model]) -> Working:
        joint, (w, _) = moment.step
        if joint.Sigma[0, 0] == 0:
            return self.formulas
        slope = Calc(SLOPE, "c/v", w[1], {"c": joint.Sigma[0, 1], "v": joint.Sigma[0, 0]})
        return [slope, self._mean(moment.step)]

    def question(self, moment: Moment[Model]) -> Questions:
        ask = "Now x has mean @mx, t has mean @mt, and cov(x, t)/var(x) = @w. What is E[t | x] at x = @x?"
        return [Predict(ask, self._mean(moment.step))] if moment.step.joint.Sigma[0, 0] > 0 else []

    def result(self, end: Moment[Model]) -> Result:
        joint = end.now.joint if end.now else Joint(np.zeros(2), np.zeros((2, 2)))
        w, variance = condition(joint)
        return {"w": w, "variance": variance, "mean": joint.mean, "covariance": joint.Sigma}

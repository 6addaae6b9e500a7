"""The joint-model lab: regression the generative way."""

from dataclasses import replace

import numpy as np

from algorithms.regression.joint_gaussian import Joint, condition, fit_joint, generate
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Choice,
    Curve,
    InputError,
    Integer,
    Mark,
    Moment,
    Numbers,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.views.fit import MOST_DRAWN, FitView, auto_mpg, own_table
from lessons.views.gaussian_outline import outline

DATASET = Choice("dataset", "cars", "The pairs (x, t) to model", ("cars", "arch"), role="problem")
QUERY = Numbers(
    "query", (), "The x at which to slice the joint density", "4", -1e12, 1e12, 1, role="particular"
)
GENERATE = Integer("generate", 40, "How many new pairs to draw from the model", 1, 500)
SLOPE = r"w_1 = \operatorname{cov}(x, t) / \operatorname{var}(x)"
MEAN = r"E[t \mid x] = \mu_t + w_1 (x - \mu_x)"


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


def start(setup: Setup) -> Run[Joint]:
    data = _pairs(setup)
    x, t, stride = data.X[:, 0], data.t, len(data.t) // MOST_DRAWN + 1
    query = setup[QUERY][0] if setup[QUERY] else float(f"{x.mean() + x.std():.3g}")
    x_axis, t_axis = (
        Axis.around(name, values, values.mean() + 2.1 * values.std() * np.array([-1, 1]))
        for name, values in ((data.features[0], x), (data.target, t))
    )
    ends, heights = x_axis.across(2), t_axis.across(80)

    def narrate(moment: Moment[Joint]) -> str:
        if moment.n == 0:
            return "No samples yet. Each step adds a grey pair (x, t), and fits one Gaussian to all the pairs so far."
        if moment.now.Sigma[0, 0] == 0:
            return "So far x has taken one value, so the model cannot tell how t changes with it."
        w, variance = condition(moment.now)
        text = f"The ellipse is p(x, t) after {count(moment.n, 'sample')}. Its slice at x = {num(query)} is p(t | x)"
        text += f": mean {num(w[0] + w[1] * query)}, standard deviation {num(round(variance**0.5, 6))}."
        return text + " The line is that of least squares." * bool(moment.stopped)

    def show(moment: Moment[Joint]) -> View:
        joint, n = moment.now, moment.n
        w, variance = condition(joint)
        middle = w[0] + w[1] * query
        marks: list[Mark] = [
            Rule(x=query),
            Points(x[n::stride], t[n::stride], "", "muted", "·"),
            Points(x[:n:stride], t[:n:stride], "data", 0, "•"),
        ]
        sliced: list[Mark] = []
        invented: list[Mark] = []
        if n:
            ellipse = outline(joint.mean, joint.Sigma, "p(x, t)", 2)
            marks += [ellipse, Curve(ends, w[0] + w[1] * ends, "E[t | x]", 1)]
            marks += [Points(x[n - 1], t[n - 1], "", "warning", "◆")] * (not moment.stopped)
            new = generate(joint, setup[GENERATE], setup.rng(1))
            invented = [ellipse, Points(new[:, 0], new[:, 1], "invented", 3, "•")]
            for centre, spread, label, colour in (
                (joint.mean[1], joint.Sigma[1, 1], "p(t)", "muted"),
                (middle, variance, "p(t | x)", 1),
            ):
                if spread > 0:
                    density = np.exp(-((heights - centre) ** 2) / (2 * spread)) / np.sqrt(2 * np.pi * spread)
                    sliced.append(Curve(heights, density, label, colour))
        charts = [
            Plot("The joint density", x_axis, t_axis, marks),
            Plot(f"The slice at x = {num(query)}", t_axis, Axis("density", 0, 1.1 / (t.std() or 1)), sliced),
            Plot("New pairs from the model", x_axis, t_axis, invented),
        ]
        if not joint.Sigma[0, 0] > 0:
            return View(charts, [SLOPE, MEAN], narrate(moment))
        slope = Calc(SLOPE, "c/v", w[1], {"c": joint.Sigma[0, 1], "v": joint.Sigma[0, 0]})
        values = {"mt": joint.mean[1], "w": w[1], "x": query, "mx": joint.mean[0]}
        mean = Calc(MEAN, "mt + w*(x - mx)", middle, values)
        ask = "Now x has mean @mx, t has mean @mt, and cov(x, t)/var(x) = @w. What is E[t | x] at x = @x?"
        return View(charts, [slope, mean], narrate(moment), Predict(ask, mean))

    def result(end: Moment[Joint]) -> dict[str, object]:
        w, variance = condition(end.now)
        return {"w": w, "variance": variance, "mean": end.now.mean, "covariance": end.now.Sigma}

    return Run(
        first=Joint(np.zeros(2), np.zeros((2, 2))),
        steps=lambda rng: fit_joint(x, t),
        limit=len(t),
        show=show,
        result=result,
        subject=data.name,
        notes=data.notes,
        editable=FitView(data).editable,
    )


LAB = old_lab(
    "joint-model",
    "A joint model",
    [DATASET, QUERY, GENERATE, POINTS],
    start,
    [fit_joint, condition, generate],
    [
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
    ],
    file="table",
)

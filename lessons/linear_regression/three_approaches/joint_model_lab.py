"""The joint-model lab: regression the generative way."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.regression.joint_gaussian import (
    Joint,
    Stage,
    condition,
    conditional,
    conditional_mean,
    fit_joint,
    generate,
    generative_regression,
    marginal,
)
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Calc,
    Chart,
    Choice,
    InputError,
    Integer,
    Knob,
    Lab,
    Moment,
    Number,
    Numbers,
    Panels,
    Pick,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Working,
    count,
    num,
)
from lessons.linear_regression.three_approaches.picture import Slicing
from lessons.views.fit import FitView, auto_mpg, own_table

DATASET = Choice("dataset", "cars", "The pairs (x, t) to model", ("cars", "arch"), role="problem")
QUERY = Numbers(
    "query", (), "The x at which to slice the joint density", "4", -1e12, 1e12, 1, role="particular"
)
OFFSET = Number(
    "offset", 1, "Without a query: where to slice, in standard deviations from the mean of x", -3, 3
)
GENERATE = Integer("generate", 40, "How many new pairs to draw from the model", 1, 500)
FIT, MARGINALISE, CONDITION, PREDICT, INVENT = range(1, 6)
MEAN = r"E[t \mid x] = \mu_t + \operatorname{cov}(x, t) / \operatorname{var}(x) \cdot (x - \mu_x)"
FORMULAS = {
    FIT: r"p(x, t) = N(\mu, \Sigma)",
    MARGINALISE: r"p(x) = \int p(x, t) \, dt",
    CONDITION: r"p(t \mid x) = p(x, t) / p(x)",
    INVENT: r"x \sim p(x), \quad t \sim p(t \mid x)",
}
PRESETS = [
    Preset(
        "A light car",
        "Slice at a light car. Knowing the weight moves the mean of mpg, and removes over half of its variance.",
        {"offset": -1},
        lambda run: run.result["variance"] < run.result["covariance"][1, 1] / 2,
    ),
    Preset(
        "The wrong shape",
        "x all but fixes t, yet one ellipse cannot bend: the line misses the arch, and so do the new pairs.",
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


class JointModel(Lab[Stage]):
    title = "A joint model"
    params = [DATASET, QUERY, OFFSET, GENERATE, POINTS]
    rules, loops = [fit_joint, marginal, conditional, conditional_mean, generate], [generative_regression]
    knob = Knob(OFFSET, "offset", (-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2))
    formulas = [FORMULAS[FIT]]
    colours = {"p(x, t)": 2, "ellipse": 2, "slice": "now", "p(x)": "now", "p(t | x)": 1, "E[t | x]": 1}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        data = _pairs(setup)
        self.setup, self.x, self.t = setup, data.X[:, 0], data.t
        place = float(f"{self.x.mean() + setup[OFFSET] * self.x.std():.{self._digits()}g}")
        self.query = setup[QUERY][0] if setup[QUERY] else place
        self.joint = fit_joint(self.x, self.t)
        self.view = Slicing(data, self.joint, self.query)
        self.limit, self.subject, self.notes = INVENT if self.view.sliceable else FIT, data.name, data.notes
        self.unused = {"offset": "the query says where to slice"} if setup[QUERY] else {}
        self.editable = FitView(data).editable

    def _digits(self) -> int:
        """Enough significant digits to tell inputs such as years apart."""
        spread = np.ptp(self.x)
        return 3 + int(np.log10(max(np.abs(self.x).max() / spread, 1))) if spread else 12

    def steps(self, rng: Generator) -> Iterator[Stage]:
        stages = generative_regression(self.x, self.t, self.query, self.setup[GENERATE], self.setup.rng(1))
        return islice(stages, self.limit)

    def picture(self, moment: Moment[Stage]) -> list[Chart]:
        view = self.view
        if isinstance(moment.now, np.ndarray):
            return [view.invented(moment.now)]
        stages: list[Callable[[], Chart]] = [
            view.pairs,
            view.fitted,
            view.sliced,
            view.rescaled,
            view.predicted,
        ]
        return [stages[moment.n]()]

    def joint_picture(self, moment: Moment[Stage], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, JointModel) or min(moment.n, rival.moment.n) < MARGINALISE:
            return None
        views = zip((self.view, rival.lab.view), rival.names)
        predicted = moment.n >= PREDICT
        return Panels(
            [view.plane(name, *view.cut(), *(view.answer() if predicted else ())) for view, name in views]
        )

    def difference(self, moment: Moment[Stage], rival: Rival) -> str:
        if not isinstance(rival.lab, JointModel) or min(moment.n, rival.moment.n) < MARGINALISE:
            return ""
        mine, theirs = self.view, rival.lab.view
        if moment.n < PREDICT:
            return f"The slice has area p(x) = {num(mine.area)} on the left, and {num(theirs.area)} on the right."
        return f"The prediction is {num(mine.mean)} on the left, and {num(theirs.mean)} on the right."

    def opening(self) -> str:
        knob = "" if self.unused else " The offset moves that x, in standard deviations from the mean."
        pairs = count(len(self.t), "pair")
        return f"Here are {pairs} (x, t). We model both together, and then predict t at x = {self.view.place}.{knob}"

    def narration(self, moment: Moment[Stage]) -> str:
        view = self.view
        if not view.sliceable:
            return "x takes only one value, so the model cannot tell how t changes with it."
        return {
            FIT: f"One Gaussian takes the means {num(self.joint.mean)} of the pairs, their variances and their "
            "covariance. The ellipse is two standard deviations from its centre.",
            MARGINALISE: f"Fix x = {view.place}, and look along t. The area of this slice is p(x): "
            "how likely that input is, whatever its target.",
            CONDITION: "Dividing the slice by its area keeps its shape and makes its area 1. It is now p(t | x), "
            f"with standard deviation {num(round(view.variance**0.5, 6))}.",
            PREDICT: "The prediction is the mean of p(t | x). The means of all the slices lie on one line, "
            "which is the least-squares line.",
            INVENT: "The model knows which inputs occur, so it can invent pairs: it draws x from p(x), and then "
            "t from p(t | x). A line alone cannot do that.",
        }[moment.n]

    def _mean(self) -> Calc:
        (mx, mt), ((v, c), _) = self.joint
        values = {"mt": mt, "c": c, "v": v, "x": self.query, "mx": mx}
        return Calc(MEAN, "mt + c/v*(x - mx)", self.view.mean, values, colours={"x": "now", "result": 1})

    def working(self, moment: Moment[Stage]) -> Working:
        return [self._mean() if moment.n == PREDICT else FORMULAS[moment.n]]

    def question(self, moment: Moment[Stage]) -> Questions:
        if moment.n != PREDICT:
            return []
        view, mt = self.view, self.joint.mean[1]

        def with_guess(guess: Vector) -> Chart:
            return view.predicted(Points(self.query, guess[0], "", "guess", "◆", names=["yours"]))

        ask = "μₓ = @mx, μₜ = @mt, cov(x, t) = @c and var(x) = @v. What is E[t | x] at x = @x?"
        number = Predict(ask, self._mean(), with_guess=with_guess)
        shift, aside = view.mean - mt, (view.t_axis.high - view.t_axis.low) / 5
        if abs(shift) < aside / 4:  # too small a shift to see
            return [number]
        spots = [(self.query, mt + way * aside) for way in (1, 0, -1)]
        pick = Pick(
            f"The mean of all the targets is μₜ. Where is the prediction at x = {view.place}?",
            ["above μₜ", "at μₜ", "below μₜ"],
            [0 if shift > 0 else 2],
            spots,
            why="The tilt moves the middle of the slice.",
            picture=view.asked(spots),
        )
        return [pick, number]

    def result(self, end: Moment[Stage]) -> Result:
        joint = self.joint if end.n else Joint(np.zeros(2), np.zeros((2, 2)))
        w, variance = condition(joint)
        return {"w": w, "variance": variance, "mean": joint.mean, "covariance": joint.Sigma}

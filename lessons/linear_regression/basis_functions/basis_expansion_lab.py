"""The basis-expansion lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import gaussian, polynomial, sigmoid
from algorithms.regression.least_squares import Fit, compress, fit, growing_fits, normal_equations
from algorithms.regression.powers import Powers
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Choice,
    Integer,
    Knob,
    Lab,
    Label,
    Moment,
    Number,
    Panels,
    Pick,
    Points,
    Predict,
    Questions,
    Result,
    Rival,
    Setup,
    Tracked,
    Working,
    count,
    num,
    subscript,
)
from lessons.linear_regression.basis_functions.picture import Pieces, Predictor, sum_plot
from lessons.linear_regression.basis_functions.presets import PRESETS
from lessons.linear_regression.design import require_one_feature, wave_table
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

BASIS = Choice("basis", "gaussian", "The family of basis functions", ("gaussian", "polynomial", "sigmoid"))
BUMPS = Integer("bumps", 4, "Gaussians or sigmoids, spread evenly over the inputs", 1, 20, with_file="7")
WIDTH = Number("width", 0.1, "Their width s, as a share of the range of the inputs", 0.005, 2)
DEGREE = Integer("degree", 5, "The highest power of a polynomial", 1, 15, when={"basis": "polynomial"})
DATASET = Choice("dataset", "hills", "The samples to fit", ("hills", "wave"), role="problem")
SAMPLES = Integer("samples", 25, "Samples of the wave", 2, 500, when={"dataset": "wave"})
HEIGHTS = np.array([1.2, 2.6, 2.9, 2.1, 0.3, -1, -2, -1.1, 0.1, 1.5, 1.8, 1, -0.4, -2.3, -2.8, -2.6, -1.3])
HILLS = Table("hills", np.arange(17.0)[:, None], HEIGHTS, ("x",), "t")
FORMULAS = {
    "polynomial": (r"\phi_j(x) = x^j", "x^j"),
    "gaussian": (r"\phi_j(x) = \exp(-(x - \mu_j)^2/(2s^2))", "exp(-((x - mu)^2)/(2*s^2))"),
    "sigmoid": (r"\phi_j(x) = 1/(1 + \exp((\mu_j - x)/s))", "1/(1 + exp((mu - x)/s))"),
}
REACH = {
    "polynomial": "A power is global: its weight moves the curve everywhere but at 0.",
    "gaussian": "A Gaussian is local: its weight moves the curve only near its centre.",
    "sigmoid": "A sigmoid is a step: its weight moves everything to the right of its centre.",
}


def built_in(setup: Setup) -> Table:
    """Asking for a number of samples chooses the wave."""
    if setup[DATASET] == "wave" or setup.given & {"dataset", "samples"} == {"samples"}:
        return wave_table(setup[SAMPLES], 0.15, setup.rng(), even=True)
    return HILLS


class BasisExpansion(Lab[Fit]):
    title = "Basis functions"
    params = [BASIS, BUMPS, WIDTH, DEGREE, DATASET, SAMPLES, INTERCEPT, POINTS]
    rules, loops = [normal_equations], [growing_fits, fit, gaussian, polynomial, sigmoid]
    formulas = [r"y(x) = w^\top \phi(x)"]
    knob = Knob(WIDTH, "s/range", (0.015, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3))
    colours = {"sum": 1}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        own = own_table(setup)
        data = own or built_in(setup)
        require_one_feature(data)
        defaults = {"intercept": "no"} if data is HILLS and not setup.given & {"basis", "degree"} else {}
        if not own and data is not HILLS:
            defaults["dataset"] = "wave"
        setup = setup.with_defaults(defaults)
        self.kind = "polynomial" if setup.given & {"basis", "degree"} == {"degree"} else setup[BASIS]
        self.curved = self.kind == "polynomial"
        self.view, self.x = FitView(data), data.X[:, 0]
        self.view.y = Axis.around(data.target, data.t, margin=0.2)  # with room for a label over a peak
        self.span = float(np.ptp(self.x)) or 1
        self.mu = self.x.min() + self.span * (np.arange(setup[BUMPS]) + 0.5) / setup[BUMPS]
        self.s = self.span * setup[WIDTH]
        self.intercept = Linear(setup, data.X).intercept
        self.total = "w₀ + their sum" if self.intercept else "Their sum"
        self.skipped = 0 if self.intercept else 1  # the column of ones
        self.powers = Powers(data.X, setup[DEGREE] if self.curved else 1, self.intercept)
        self.Phi, self.t = compress(self._solved_on(data.X), data.t)
        self.baseline = fit(self.Phi[:, : int(self.intercept)], self.t)  # before any function joins
        across = np.linspace(self.x.min(), self.x.min() + self.span, 90)
        self.pieces = Pieces(self.view, across, self._basis(across), self.intercept)
        self.limit, self.subject, self.notes = self.Phi.shape[1] - self.intercept, data.name, data.notes
        self.unused = dict.fromkeys(
            ["bumps", "width"] if self.curved else [], "a polynomial has only a degree"
        )
        self.adjusted, self.editable = (
            {**defaults, "basis": self.kind},
            self.view.editable,
        )

    def _basis(self, x: Vector) -> Matrix:
        if self.curved:
            return polynomial(x, self.powers.degree)
        return gaussian(x, self.mu, self.s) if self.kind == "gaussian" else sigmoid(x, self.mu, self.s)

    def _solved_on(self, X: Matrix) -> Matrix:
        return self.powers(X) if self.curved else self._basis(X[:, 0])[:, self.skipped :]

    def _weights(self, step: Fit) -> Vector:
        return self.powers.to_raw[: len(step.w), : len(step.w)] @ step.w if self.curved else step.w

    def steps(self, rng: Generator) -> Iterator[Fit]:
        return growing_fits(self.Phi, self.t, int(self.intercept))

    def _predictor(self, step: Fit | None) -> Predictor:
        w = (step or self.baseline).w
        return lambda X: self._solved_on(X)[:, : len(w)] @ w

    def picture(self, moment: Moment[Fit]) -> list[Chart]:
        return [self._pieces_and_sum(moment), moment.gauge("rss", "RSS", "function", optional=True)]

    def _pieces_and_sum(self, moment: Moment[Fit]) -> Panels:
        fitted, rss = self._predictor(moment.now), num((moment.now or self.baseline).rss)
        if not moment.now:
            flat = sum_plot(self.view, f"No function yet: RSS {rss}", fitted)
            return Panels([self.pieces.unweighted(), flat])
        w, old_rss = self._weights(moment.step), num((moment.before or self.baseline).rss)
        total = sum_plot(
            self.view, f"{self.total}: RSS {old_rss} → {rss}", fitted, self._predictor(moment.before)
        )
        return Panels([self.pieces.weighted(w), total])

    def joint_picture(self, moment: Moment[Fit], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, BasisExpansion):
            return None
        runs = zip((self, rival.lab), (moment.now, rival.moment.now), rival.names)
        return Panels([sum_plot(lab.view, name, lab._predictor(step)) for lab, step, name in runs])

    def opening(self) -> str:
        start = f"the mean target, {num(round(self.view.table.t.mean(), 12))}" if self.intercept else "0"
        return f"With no function yet, the model predicts {start}. Each step adds one fixed function, times a weight."

    def narration(self, moment: Moment[Fit]) -> str:
        w, N = self._weights(moment.step), len(self.x)
        words = (
            f"φ{subscript(moment.n)} joins the sum with weight {num(w[-1])}, and every weight is refitted."
        )
        if len(w) < N:
            return f"{words} {REACH[self.kind]}"
        return (
            f"{words} With {count(len(w), 'weight')} for {count(N, 'sample')}, it can fit the noise as well."
        )

    def _value(self, j: int) -> Calc:
        """The jth function, at an input where it is easy to work out."""
        if self.curved:
            values = {"x": float(f"{self.x.min() + 0.8 * self.span:.2g}"), "j": j}
        else:
            values = {
                "x": self.mu[j - 1] + self.s * (0.5, 1, -1, 2)[j % 4],
                "mu": self.mu[j - 1],
                "s": self.s,
            }
        value = self._basis(np.array([values["x"]]))[0, j]
        return Calc(*FORMULAS[self.kind], value, values, f"φ{subscript(j)}({num(values['x'])})")

    def working(self, moment: Moment[Fit]) -> Working:
        w = self._weights(moment.step)
        terms = [
            rf"{'-' if weight < 0 else '+'} \text{{{num(abs(weight))}}}" + (rf"\phi_{{{j}}}" if j else "")
            for j, weight in enumerate(w, self.skipped)
        ]
        shown = terms if len(terms) <= 5 else [*terms[:2], r"+ \dots", *terms[-2:]]
        total = r"y = w^\top \phi = " + " ".join(shown).removeprefix("+")
        return [total, replace(self._value(moment.n), symbols="")]

    def question(self, moment: Moment[Fit]) -> Questions:
        j, name, value = moment.n, f"φ{subscript(moment.n)}", self._value(moment.n)
        errors = sum_plot(self.view, "The sum so far", self._predictor(moment.before), errors=True)
        # The new weight has the sign of the errors under its function, which shows only if they are large.
        clear = not self.curved and moment.step.rss < 0.9 * (moment.before or self.baseline).rss
        signs = [Label(self.mu[j - 1], y, sign) for y, sign in ((0.4, "+"), (-0.4, "−"))] if clear else []
        asked = Panels([self.pieces.unweighted(j, *signs), errors])

        def with_guess(guess: Vector) -> Chart:
            x = value.values["x"]
            truth = Points(x, value.result, "", "target", "✚")
            yours = Points(x, guess[0], "", "guess", "◆", names=["yours"])
            return Panels([self.pieces.unweighted(j, *signs, truth, yours), errors])

        given = "is the power j = @j" if self.curved else "has μ = @mu and s = @s"
        number = Predict(
            f"{name} {given}. What is its value at x = @x?", value, picture=asked, with_guess=with_guess
        )
        if not clear:
            return [number]
        positive = moment.step.w[-1] > 0
        pick = Pick(
            f"Look at the errors where {name} is high. Which sign will its weight have?",
            ["positive", "negative"],
            [0 if positive else 1],
            [(sign.x, sign.y) for sign in signs],
            why=f"Where {name} is high, the data lie {'above' if positive else 'below'} the sum on balance.",
            picture=asked,
        )
        return [pick, number]

    def track(self, step: Fit | None) -> Tracked:
        return {"rss": (step or self.baseline).rss}

    def result(self, end: Moment[Fit]) -> Result:
        last = end.now or self.baseline
        shapes = {} if self.curved else {"centres": self.mu[: end.n], "s": self.s}
        return {"w": self._weights(last), "rss": last.rss, **shapes}

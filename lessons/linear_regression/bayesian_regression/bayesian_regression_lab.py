"""The Bayesian regression lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.regression.basis import gaussian
from algorithms.regression.bayesian import Belief, round_prior, sequential, update
from algorithms.regression.least_squares import compress, factorise
from algorithms.regression.square_root_filter import absorb, needs_square_roots, square_root_filter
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
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
)
from lessons.linear_regression.bayesian_regression.picture import WeightSpace, stacked
from lessons.linear_regression.bayesian_regression.predictions import Predictions
from lessons.linear_regression.bayesian_regression.presets import PRESETS
from lessons.linear_regression.belief import noise_level
from lessons.linear_regression.design import (
    TRUE_LINE,
    arrivals,
    line_table,
    require_few_columns,
    require_one_feature,
    wave_table,
)
from lessons.views.fit import FitView, own_table
from lessons.views.linear import INTERCEPT, Linear

TAU = Number("tau", 0.7, "The standard deviation τ of the prior N(0, τ²I)", 1e-9, 1e9)
SIGMA = Number("sigma", 0.2, "The standard deviation σ of the noise; estimated for your own data", 1e-9, 1e9)
BASIS = Choice("basis", "line", "The model: a line, or nine Gaussian bumps", ("line", "gaussian"))
TRUTH = Choice("truth", "six-points", "Where the made-up samples come from", ("six-points", "line", "wave"))
SAMPLES = Integer("samples", 20, "Made-up samples", 1, 1000)
RULE = r"S^{-1} \leftarrow S^{-1} + \phi\phi^\top/\sigma^2"
MOVE = r"y \leftarrow y + (t - y)\, v/(v + \sigma^2)"
SIX_POINTS = Table(
    "six points",
    np.array([[0.9], [0.3], [-0.9], [-0.8], [-0.6], [0.6]]),
    np.array([-0.4, 0.4, 0.9, 1.2, 0.6, 0.1]),
    ("x",),
    "t",
)


def made_up(setup: Setup) -> Table:
    if setup[TRUTH] == "six-points":
        return SIX_POINTS
    make = line_table if setup[TRUTH] == "line" else wave_table
    return make(setup[SAMPLES], setup[SIGMA], setup.rng())


def far_beyond(Phi: Matrix, t: Vector, sigma: float) -> float:
    """A τ that dwarfs every least-squares weight and standard error, so that the prior has next to no say."""
    U, B = factorise(Phi)
    return 100 * float(max(np.abs(B @ (U.T @ t)).max(), sigma * np.linalg.norm(B, axis=1).max()))


class BayesianRegression(Lab[Belief]):
    title = "Bayesian linear regression"
    params = [TAU, SIGMA, BASIS, TRUTH, SAMPLES, INTERCEPT, POINTS]
    rules = [update]
    knob = Knob(TAU, "τ", (0.03, 0.1, 0.2, 0.4, 0.7, 1, 2, 5))
    formulas = [r"p(w \mid D) \propto p(D \mid w)\, p(w)"]
    colours = {"likelihood": "now", "◆": "now", "prior": 0, "posterior": 0, "mean": 1}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        own, defaults = own_table(setup), {"truth": "line"} if "samples" in setup.given else {}
        setup = setup.with_defaults(defaults)
        data = own or made_up(setup)
        self.bumpy, self.view = setup[BASIS] == "gaussian", FitView(data)
        (require_one_feature if self.bumpy else require_few_columns)(data)
        self.view.y = Axis.around(data.target, data.t, margin=0.25)
        self.model = Linear(setup, data.X)
        self.Phi, self.t, self.counts = self._basis(data.X), data.t, arrivals(len(data.t))
        self.limit, self.subject, self.notes = len(self.counts), data.name, data.notes
        self.tau, self.sigma = setup[TAU], setup[SIGMA]
        if data is SIX_POINTS:
            self.sigma = setup.with_defaults({"sigma": 0.3})[SIGMA]
            self.view.y = Axis(data.target, -1.2, 1.6)
        if own:
            self._suit_defaults_to_data(setup)
        self.adjusted, self.editable = {**defaults, "tau": self.tau, "sigma": self.sigma}, self.view.editable
        M = self.Phi.shape[1]
        self.prior = round_prior(M, self.tau)
        self.delicate = needs_square_roots(self.Phi, self.sigma, self.tau)
        self.loops = [square_root_filter, absorb] if self.delicate else [sequential]
        self.final = absorb(self.prior, self.Phi, self.t, self.sigma)
        self.space = self._weight_space(own is None, own is None and setup[TRUTH] != "wave")
        self.predictions = Predictions(self.view, self._basis, self.sigma, setup.rng(1))

    def _suit_defaults_to_data(self, setup: Setup) -> None:
        if "sigma" not in setup.given:
            self.sigma = noise_level(self.Phi, self.t)
            self.notes = (*self.notes, f"σ = {num(self.sigma)} was estimated from the data.")
        if "tau" not in setup.given:
            scale = (
                np.abs(self.t).max() if self.bumpy else far_beyond(*compress(self.Phi, self.t), self.sigma)
            )
            self.tau = float(f"{max(scale, self.sigma):.1g}")
            wide = f"The prior is wide in the data's units, τ = {num(self.tau)}; set tau to state your own."
            self.notes = (*self.notes, wide)

    def _basis(self, X: Matrix) -> Matrix:
        if not self.bumpy:
            return self.model.design(X)
        centres = self.view.x.across(9)
        return self.model.design(gaussian(X[:, 0], centres, centres[1] - centres[0])[:, 1:])

    def _mean_doubt(self, belief: Belief) -> float:
        return float(belief.doubt(self.predictions.grid).mean())

    def steps(self, rng: Generator) -> Iterator[Belief]:
        method = square_root_filter if self.delicate else sequential
        return method(self.prior, self.Phi, self.t, self.sigma, self.counts)

    def _weight_space(self, made_up: bool, on_a_line: bool) -> WeightSpace | None:
        if self.Phi.shape[1] != 2:
            return None
        if made_up:
            centre, reach = np.zeros_like(self.final.mean), np.maximum(1.5, 1.3 * np.abs(self.final.mean))
        else:
            centre, reach = self.final.mean, 10 * np.sqrt(np.diag(self.final.S))
        names = ("intercept", "slope") if self.model.intercept else ("w₁", "w₂")
        x, y = (Axis(name, at - far, at + far) for name, at, far in zip(names, centre, reach))
        return WeightSpace(x, y, TRUE_LINE if on_a_line else None)

    def picture(self, moment: Moment[Belief]) -> list[Chart]:
        now = moment.now or self.prior
        return [
            self._with_weights(moment, self.predictions.plot(now)),
            moment.gauge("doubt", "mean variance v", "sample", log=True, optional=True),
            self.predictions.predictive(now),
            self._variances(moment),
        ]

    def _with_weights(self, moment: Moment[Belief], predictions: Plot) -> Chart:
        space, before = self.space, moment.before or self.prior
        if space is None or moment.now is None:
            return self._waiting(before, predictions)
        rows = slice(before.N, moment.now.N)
        rule = [
            space.belief("Prior so far" if before.N else "Prior", before),
            space.likelihood("× likelihood of ◆", self.Phi[rows], self.t[rows], self.sigma),
            space.belief("∝ posterior", moment.now, named=True),
        ]
        return stacked(rule, predictions)

    def _waiting(self, belief: Belief, predictions: Plot) -> Chart:
        """The picture before the next sample is used."""
        if self.space is None:
            return predictions
        empty = self.space.empty("× likelihood", "still to come"), self.space.empty("∝ posterior", "")
        return stacked(
            [self.space.belief("Prior so far" if belief.N else "Prior", belief), *empty], predictions
        )

    def _variances(self, moment: Moment[Belief]) -> Plot:
        ends = self._mean_doubt(self.prior), self._mean_doubt(self.final), self.sigma**2
        return Plot(
            "The two variances",
            Axis("samples", 0, len(self.t), whole=True),
            Axis("variance", min(ends) / 2, max(ends) * 2, log=True),
            [Rule(y=self.sigma**2, label="noise σ²"), moment.curve("doubt", "mean φᵀSφ", against="N")],
        )

    def opening(self) -> str:
        prior = f"The prior is N(0, τ²I) with τ = {num(self.tau)}, and the noise has σ = {num(self.sigma)}."
        if self.space and self.view.simple:
            return f"{prior} Each point of the prior is one line in the chart below it."
        return f"{prior} Each sample will rule some models out."

    def _arrived(self, moment: Moment[Belief]) -> int:
        return moment.step.N - (moment.before or self.prior).N

    def _at_row(self, belief: Belief | None, N: int) -> tuple[float, float]:
        """The mean prediction y at the Nth row, and the doubt v there."""
        belief, phi = belief or self.prior, self.Phi[N - 1 : N]
        return (phi @ belief.mean)[0], belief.doubt(phi)[0]

    def narration(self, moment: Moment[Belief]) -> str:
        now, arrived, noise = moment.step, self._arrived(moment), self.sigma**2
        if arrived > 1:
            return f"{count(arrived, 'row')} arrive together, {now.N:,} in all. w is now {num(now.mean)}."
        _, v = self._at_row(moment.before, now.N)
        move = (
            f"At ◆ the variance v of y was {num(v)}, so the mean moves {v / (v + noise):.0%} of the way to t."
        )
        if not self.space:
            return move
        if now.N == 1:
            return f"The likelihood is high for the models that pass near ◆. {move}"
        return f"The last posterior is now the prior, and the likelihood narrows it. {move}"

    def _move(self, moment: Moment[Belief]) -> Calc:
        N = moment.step.N
        y, v = self._at_row(moment.before, N)
        values = {"y": y, "v": v, "s": self.sigma, "t": self.t[N - 1]}
        return Calc(
            MOVE,
            "y + (t - y)*v/(v + s^2)",
            self._at_row(moment.step, N)[0],
            values,
            "y",
            {"t": "now", "result": 1},
        )

    def working(self, moment: Moment[Belief]) -> Working:
        return [RULE if self._arrived(moment) > 1 else self._move(moment)]

    def question(self, moment: Moment[Belief]) -> Questions:
        if self._arrived(moment) > 1:
            return []
        now, before = moment.step, moment.before or self.prior
        y, _ = self._at_row(before, now.N)
        ask = "At the next input y = @y, v = φᵀSφ = @v and σ = @s. Then t = @t arrives. What is the new y?"
        if not self.view.simple:
            return [Predict(ask, self._move(moment), y)]
        x, t = self.view.table.X[now.N - 1, 0], self.t[now.N - 1]

        def with_guess(guess: Vector) -> Chart:
            mark = Points(x, guess[0], "", "guess", "○", names=["you"])
            return self._with_weights(moment, self.predictions.plot(now, mark))

        coming = self.predictions.plot(before, Points(x, t, "", "now", "○", names=["next"]))
        number = Predict(
            ask, self._move(moment), y, picture=self._waiting(before, coming), with_guess=with_guess
        )
        where = self.predictions.where_doubt_is_greatest(before, lambda plot: self._waiting(before, plot))
        return [where, number] if len(where.right) == 1 else [number]

    def track(self, step: Belief | None) -> Tracked:
        belief = step or self.prior
        return {"N": belief.N, "doubt": self._mean_doubt(belief)}

    def result(self, end: Moment[Belief]) -> Result:
        belief = end.now or self.prior
        return {
            "w": belief.mean,
            "sd": np.sqrt(np.diag(belief.S)),
            "covariance": belief.S,
            "lambda": self.sigma**2 / self.tau**2,
            "rmse": np.sqrt(np.mean((self.Phi @ belief.mean - self.t) ** 2)),
        }

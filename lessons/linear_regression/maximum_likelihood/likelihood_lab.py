"""The likelihood lab."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.regression.least_squares import factorise
from algorithms.regression.likelihood import (
    Trial,
    log_likelihood,
    maximum_likelihood,
    noise_variances,
    try_weights,
)
from lessons.data.table import Table
from lessons.kit import (
    POINTS,
    Calc,
    Chart,
    Choice,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Number,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Questions,
    Result,
    Rival,
    Rule,
    Setup,
    Tracked,
    Working,
    count,
    num,
    numbered,
)
from lessons.linear_regression.belief import hill, noise_level, weight_axes
from lessons.linear_regression.design import TRUE_LINE, line_table, require_few_columns
from lessons.linear_regression.maximum_likelihood.picture import Bells, Climb
from lessons.linear_regression.maximum_likelihood.presets import PRESETS
from lessons.views.fit import own_table
from lessons.views.linear import INTERCEPT, Linear

SIGMA = Number("sigma", 0.3, "The standard deviation σ of the noise; estimated for your own data", 1e-9, 1e9)
DATASET = Choice(
    "dataset", "three", "Three points, or samples of a noisy line", ("three", "line"), role="problem"
)
SAMPLES = Integer("samples", 30, "Samples of the line", 1, 1000, when={"dataset": "line"})
OUTLIERS = Integer(
    "outliers", 0, "Samples on the right that are 12σ too high", 0, 10, when={"dataset": "line"}
)
THREE = Table("3 points", np.arange(3.0)[:, None], np.array([1.0, 2, 6]), ("x",), "t")
WAY = (0.45, 0.75, 1.5, 1)  # the lines tried: 0 is the flat line, and 1 the least-squares line
PRODUCT = r"\prod_n p(t_n \mid x_n)"
RULE = r"\ell = \ln(\text{likelihood}) = -\tfrac{N}{2} \ln(2\pi\sigma^2) - \text{RSS}/(2\sigma^2)"


def made_up(setup: Setup) -> Table:
    line = line_table(setup[SAMPLES], setup[SIGMA], setup.rng())
    t = line.t.copy()
    t[np.argsort(-line.X[:, 0])[: setup[OUTLIERS]]] += 12 * setup[SIGMA]
    return replace(line, t=t)


class Likelihood(Lab[Trial]):
    title = "Maximum likelihood"
    params = [SIGMA, DATASET, SAMPLES, OUTLIERS, INTERCEPT, POINTS]
    rules, loops = [log_likelihood], [try_weights, maximum_likelihood, noise_variances]
    knob = Knob(SIGMA, "σ", (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3))
    formulas = [rf"\text{{likelihood}} = {PRODUCT}, \quad \ell = \ln(\text{{likelihood}})"]
    colours = {"bells": 5, "bell": 5, "heights": "now", "height": "now"}
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        own = own_table(setup)
        asks_for_samples = bool(setup.given & {"samples", "outliers"}) and "dataset" not in setup.given
        data = own or (made_up(setup) if setup[DATASET] == "line" or asks_for_samples else THREE)
        require_few_columns(data)
        self.model, self.subject, self.notes = Linear(setup, data.X), data.name, data.notes
        self.Phi, self.t, self.sigma = self.model.design(data.X), data.t, setup[SIGMA]
        if data is THREE and "sigma" not in setup.given:
            self.sigma = 1
        if own and "sigma" not in setup.given:
            self.sigma = noise_level(self.Phi, self.t)
            self.notes = (*data.notes, f"σ = {num(self.sigma)} was estimated from the data.")
        self.best = maximum_likelihood(self.Phi, self.t, self.sigma)
        self.flat = np.zeros_like(self.best.w)
        self.flat[0] = self.t.mean() if self.model.intercept else 0
        [self.start] = self._tried([0])
        self.way = WAY if self.start.rss > 1.000001 * self.best.rss + 1e-24 * (self.t @ self.t) else WAY[-1:]
        self.limit, self.truth = len(self.way), None if own or data is THREE else TRUE_LINE
        self.bells = Bells(data, self.model, self.sigma, self.truth)
        self.climb = Climb(self.start, self.best, self.bells.few, self.bells.view.simple)
        self.weights = self._weights()
        self.adjusted, self.editable = (
            {"sigma": self.sigma} | ({} if own else {"dataset": "three" if data is THREE else "line"}),
            self.bells.view.editable,
        )

    def _tried(self, way: Sequence[float]) -> Iterator[Trial]:
        candidates = [(1 - share) * self.flat + share * self.best.w for share in way]
        return try_weights(self.Phi, self.t, self.sigma, candidates)

    def steps(self, rng: Generator) -> Iterator[Trial]:
        return self._tried(self.way)

    def _weights(self) -> Plot:
        w, errors = self.best.w, self.sigma * np.linalg.norm(factorise(self.Phi)[1][:2], axis=1)
        axes = weight_axes(w, 6 * np.where(errors > 0, errors, 1), self.model)
        single_peak = self.best.N - self.best.dfe == len(w)
        spots = [Points(w[:1], w[1:2], "peak", "now", "●")] if single_peak else []
        root = np.asarray(np.linalg.qr(self.Phi, mode="r"))
        return hill("Likelihood of the weights", axes, w, root / self.sigma, spots)

    def picture(self, moment: Moment[Trial]) -> list[Chart]:
        return [self._line_and_climb(moment), moment.gauge("rss", "RSS", optional=True), self.weights]

    def _line_and_climb(self, moment: Moment[Trial], *extra: Mark) -> Panels:
        now, old = moment.now or self.start, moment.before or self.start
        shares, heights = [0, *self.way[: moment.n]], moment.values("log_likelihood")
        if moment.n == self.limit:
            line = self.bells.plot(f"Likeliest = least squares: RSS {num(self.best.rss)}", now.w)
        elif moment.n:
            line = self.bells.plot(f"The {self.bells.noun} moves: RSS {num(old.rss)} → {num(now.rss)}", now.w)
        else:
            line = self.bells.plot(f"A flat {self.bells.noun}: RSS {num(now.rss)}", now.w)
        return Panels([line, self.climb.plot(shares, heights, moment.n == self.limit, *extra)], (3, 2))

    def joint_picture(self, moment: Moment[Trial], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, Likelihood):
            return None
        runs = zip((self, rival.lab), (moment.now, rival.moment.now), rival.names)
        return Panels([lab.bells.plot(name, (step or lab.start).w) for lab, step, name in runs])

    def opening(self) -> str:
        return (
            "Noise puts a bell, drawn on its side, round each prediction. Its height at the target says how "
            "likely that target is. RSS is the sum of squared errors."
        )

    def narration(self, moment: Moment[Trial]) -> str:
        if moment.n < self.limit:
            if moment.step.rss < (moment.before or self.start).rss:
                return "The squared errors shrink in total, so the product of the heights grows."
            return f"The {self.bells.noun} has gone too far: RSS grows, so the product of the heights falls."
        N, w, rss, _, dfe = self.best
        if N - dfe < len(w):
            return f"{count(N, 'sample')} cannot fix all {len(w)} weights here: many fits are equally likely."
        words = f"The likelihood peaks at w = {num(w)}, the least-squares fit. "
        if not dfe:
            return words + "It meets every sample, so no residual is left to measure the noise."
        biased, unbiased = noise_variances(rss, N, dfe)
        return (
            words
            + f"For σ², RSS/N gives {num(biased)} and the unbiased RSS/(N − {len(w)}) gives {num(unbiased)}."
        )

    def _log_likelihood(self, rss: float, value: float) -> Calc:
        values = {"N": len(self.t), "s": self.sigma, "rss": rss}
        return Calc(RULE, "-N/2*ln(2*pi*s^2) - rss/(2*s^2)", value, values, "ℓ")

    def working(self, moment: Moment[Trial]) -> Working:
        w, rss, value = moment.step
        if moment.n == self.limit:
            return [self._log_likelihood(self.best.rss, self.best.peak)]
        if not self.bells.few:
            return [self._log_likelihood(rss, value)]
        heights = numbered("h", self.bells.heights(w))
        product = Calc(
            PRODUCT,
            "*".join(heights),
            np.exp(value),
            heights,
            "likelihood",
            dict.fromkeys(heights, "now"),
        )
        return [product, self._log_likelihood(rss, value)]

    def question(self, moment: Moment[Trial]) -> Questions:
        new, old = moment.step, moment.before or self.start

        def with_guess(guess: Vector) -> Chart:
            height = float(self.climb.height(guess[0]))
            panels = self._line_and_climb(moment, Rule(y=height, label="yours", colour="guess"))
            line = self.bells.plot(f"The new {self.bells.noun}: RSS {num(new.rss)}", new.w, old.w)
            return replace(panels, charts=[line, panels.charts[1]])

        ask = "The next fit has RSS = @rss, with N = @N and σ = @s. What is its log-likelihood?"
        calc = self._log_likelihood(new.rss, new.log_likelihood)
        number = Predict(ask, calc, old.log_likelihood, with_guess=with_guess)
        if not self.bells.view.simple or max(new.rss, old.rss) <= 1.3 * min(new.rss, old.rss):
            return [number]
        picture, spots = self.bells.two_lines(old.w, new.w)
        why = f"It has the lower RSS: A has {num(old.rss)}, and B has {num(new.rss)}."
        prompt = "Which line makes these targets more likely?"
        return [Pick(prompt, ["line A", "line B"], [int(new.rss < old.rss)], spots, 0, why, picture), number]

    def track(self, step: Trial | None) -> Tracked:
        _, rss, value = step or self.start
        return {"rss": rss, "log_likelihood": value}

    def result(self, end: Moment[Trial]) -> Result:
        N, w, rss, value, dfe = self.best
        if end.n < self.limit:
            w, rss, value = end.now or self.start
        biased, unbiased = noise_variances(rss, N, dfe)
        return {"w": w, "rss": rss, "log_likelihood": value, "sigma2_ml": biased, "sigma2_unbiased": unbiased}

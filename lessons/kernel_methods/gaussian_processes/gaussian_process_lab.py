"""The Gaussian-process lab."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.kernels.dual_ridge import require_resolvable
from algorithms.kernels.gaussian_process import (
    Belief,
    gaussian_process,
    log_evidence,
    posterior_mean,
    posterior_variance,
    smooth_prior,
    target_covariance,
)
from lessons.kernel_methods.problem import SAMPLES, SINGLY, Problem
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Curve,
    Lab,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Working,
    num,
)
from lessons.views.kernels import SCALING, natural_width, uneven_spreads

LENGTH = Number("length", 0.8, "The kernel's length scale ℓ: how far an observation reaches", 1e-6, 1e9)
AMPLITUDE = Number("amplitude", 0.6, "The prior standard deviation of the function", 1e-9, 1e12)
NOISE = Number("noise", 0.15, "The standard deviation σ of the noise in a target", 1e-9, 1e12)
LEVEL = Number("mean", 0, "The prior mean of the function", -1e12, 1e12)
PRIOR = LEVEL, AMPLITUDE, LENGTH, NOISE
RULE = r"m(x) = k^\top C^{-1} t, \quad v(x) = k(x, x) - k^\top C^{-1} k, \quad C = K + \sigma^2 I"


def _suited(setup: Setup, X: Matrix, t: Vector) -> dict[str, float]:
    """The settings that the learner left alone, chosen for their data by the evidence on up to 150 rows."""
    spread = float(f"{t.std():.2g}") or 1
    guesses = (
        [float(f"{t.mean():.8g}")],
        [spread],
        [float(f"{natural_width(X) * share:.2g}") for share in (1, 0.125, 0.25, 0.5, 2, 4)],
        [float(f"{spread * share:.2g}") for share in (0.03, 0.1, 0.25, 0.5, 0.8)],
    )
    choices = [
        [setup[param]] if param.name in setup.given else np.clip(values, param.low, param.high).tolist()
        for param, values in zip(PRIOR, guesses)
    ]
    X, t = X[:: len(t) // 150 + 1], t[:: len(t) // 150 + 1]

    def evidence(choice: tuple[float, ...]) -> float:
        level, amplitude, length, noise = choice
        return log_evidence(smooth_prior(length, amplitude)(X, X), t - level, max(noise, 1e-6 * amplitude))

    return dict(zip((param.name for param in PRIOR), max(product(*choices), key=evidence)))


PRESETS = [
    Preset(
        "Short memory",
        "With ℓ = 0.1 a sample says nothing about its neighbours: between them the prior returns.",
        {"length": 0.1},
        lambda run: run.result["variance"][20:70].max() > 0.9 * 0.6**2,
    ),
    Preset(
        "Sure and wrong",
        "With ℓ = 5 the prior cannot bend. The band is narrow and misses the data: v ignores the targets.",
        {"length": 5},
        lambda run: run.result["variance"].max() < 0.02 and run.result["log_evidence"] < -30,
    ),
    Preset(
        "A gap in the data",
        "The band swells where there are no samples, and the mean drifts back towards the prior's.",
        {
            "points": "-2,0.5;2,0.9;-1.6,1;1.6,0.4;-1.8,0.9;1.8,0.6;-1.4,-0.2;1.4,-0.6",
            "length": 0.4,
            "noise": 0.15,
            "amplitude": 0.6,
            "mean": 0,
        },
        lambda run: run.result["variance"][45] > 0.3 and abs(run.result["mean"][45]) < 0.05,
    ),
]


class GaussianProcess(Lab[Belief]):
    title = "Gaussian process"
    params = [LENGTH, NOISE, AMPLITUDE, LEVEL, SCALING, SAMPLES, POINTS]
    rules, loops = [posterior_mean, posterior_variance, target_covariance], [gaussian_process, smooth_prior]
    formulas = [RULE]
    file = "table"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.problem = problem = Problem(setup)
        problem.scale(setup, "length" not in setup.given and uneven_spreads(problem.table))
        suited = _suited(setup, problem.X, problem.t) if problem.own else {}
        self.level, self.amplitude, length, self.noise = (suited.get(p.name, setup[p]) for p in PRIOR)
        self.kernel, self.X, self.t = smooth_prior(length, self.amplitude), problem.X, problem.t - self.level
        require_resolvable(len(self.t) * self.amplitude**2, self.noise**2)
        self.drawn = len(problem.Z)
        self.Z = np.vstack([problem.Z, self.X[:SINGLY]])  # the working needs the belief at each new input
        self.prior = Belief(0, np.zeros(len(self.Z)), np.full(len(self.Z), self.amplitude**2))
        if problem.view.simple:  # make room for the prior's band
            band = self.level + self.amplitude * np.array([-2.2, 2.2])
            problem.view.y = Axis.around(problem.table.target, problem.t, band)
        chosen = ", ".join(
            f"{name} = {num(value)}" for name, value in suited.items() if name not in setup.given
        )
        self.notes = [*problem.notes, *([f"Chosen to suit the data: {chosen}."] if chosen else [])]
        self.limit, self.subject = len(problem.sizes), problem.table.name
        self.adjusted, self.editable = {**suited, "scaling": problem.scaling}, problem.view.editable

    def steps(self, rng: Generator) -> Iterator[Belief]:
        return gaussian_process(self.kernel, self.X, self.t, self.noise, self.Z, self.problem.sizes)

    def picture(self, moment: Moment[Belief]) -> list[Chart]:
        belief, x = moment.now or self.prior, self.problem.queries[:, 0]
        mean, deviation = self.level + belief.mean[: self.drawn], np.sqrt(belief.variance[: self.drawn])
        curve = Curve(x, mean, "mean ± 2√v", 1, low=mean - 2 * deviation, high=mean + 2 * deviation)
        charts: list[Chart] = [self.problem.plot("The belief", belief.n, mean, curve)]
        if self.problem.view.simple:
            marks = Rule(y=self.amplitude, label="prior"), Curve(x, deviation, "now", 3)
            charts.append(
                Plot("Uncertainty", self.problem.view.x, Axis("√v", 0, 1.1 * self.amplitude), marks)
            )
        return charts

    def _at_new_input(self, moment: Moment[Belief]) -> dict[str, float]:
        """The belief there before its target t was seen, and the noise variance s."""
        before, row = moment.before or self.prior, moment.step.n - 1
        m, v = self.level + before.mean[self.drawn + row], before.variance[self.drawn + row]
        return {"m": m, "v": v, "s": self.noise**2, "t": self.problem.t[row]}

    def _updates(self, moment: Moment[Belief]) -> tuple[Calc, Calc]:
        """Of the mean and of the variance, at the new input."""
        values, at = self._at_new_input(moment), self.drawn + moment.step.n - 1
        m, v = self.level + moment.step.mean[at], moment.step.variance[at]
        return (
            Calc(r"m \leftarrow m + \frac{v}{v + \sigma^2}(t - m)", "m + v/(v + s)*(t - m)", m, values),
            Calc(r"v \leftarrow \frac{v \sigma^2}{v + \sigma^2}", "v*s/(v + s)", v, values),
        )

    def opening(self) -> str:
        return f"Before any data the function is {num(self.level)} ± {num(2 * self.amplitude)} everywhere."

    def narration(self, moment: Moment[Belief]) -> str:
        if moment.step.n > SINGLY:
            return f"Now {moment.step.n:,} observations. Each doubling costs eight times the work."
        v = self._at_new_input(moment)["v"]
        share = v / (v + self.noise**2)
        why = (
            "little was known there" if share > 0.7 else "earlier samples, or the prior, count for much there"
        )
        return f"At the new input the mean moved {share:.0%} of the way to the target: {why}."

    def working(self, moment: Moment[Belief]) -> Working:
        return [RULE] if moment.step.n > SINGLY else self._updates(moment)

    def question(self, moment: Moment[Belief]) -> Questions:
        if moment.step.n > SINGLY:
            return []
        mean, _ = self._updates(moment)
        ask = (
            "At the next input m = @m and v = @v. The target is @t, and σ² = @s. What is the new mean there?"
        )
        return [Predict(ask, mean, self._at_new_input(moment)["m"])]

    def result(self, end: Moment[Belief]) -> Result:
        n, mean, variance = end.now or self.prior
        queries = self.problem.queries
        return {
            "x": queries[:, 0] if self.problem.view.simple else queries,
            "mean": self.level + mean[: self.drawn],
            "variance": variance[: self.drawn],
            "log_evidence": log_evidence(self.kernel(self.X[:n], self.X[:n]), self.t[:n], self.noise),
        }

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
    posterior_draws,
    posterior_mean,
    posterior_variance,
    smooth_prior,
    target_covariance,
)
from lessons.kernel_methods.gaussian_processes.presets import PRESETS
from lessons.kernel_methods.problem import SAMPLES, SINGLY, Problem
from lessons.kit import (
    POINTS,
    Axis,
    Calc,
    Chart,
    Curve,
    Knob,
    Lab,
    Mark,
    Moment,
    Number,
    Pick,
    Plot,
    Predict,
    Questions,
    Result,
    Rule,
    Setup,
    Working,
    ghost,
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


class GaussianProcess(Lab[Belief]):
    title = "Gaussian process"
    params = [LENGTH, NOISE, AMPLITUDE, LEVEL, SCALING, SAMPLES, POINTS]
    rules, loops = [posterior_mean, posterior_variance, target_covariance], [gaussian_process, smooth_prior]
    formulas = [RULE]
    file = "table"
    presets = PRESETS
    knob = Knob(LENGTH, "ℓ", (0.1, 0.2, 0.4, 0.8, 1.5, 3, 5))

    def __init__(self, setup: Setup) -> None:
        self.problem = problem = Problem(setup)
        problem.scale(setup, "length" not in setup.given and uneven_spreads(problem.table))
        suited = _suited(setup, problem.X, problem.t) if problem.own else {}
        self.level, self.amplitude, length, self.noise = (suited.get(p.name, setup[p]) for p in PRIOR)
        self.kernel, self.X, self.t = smooth_prior(length, self.amplitude), problem.X, problem.t - self.level
        require_resolvable(len(self.t) * self.amplitude**2, self.noise**2)
        self.drawn = len(problem.Z)
        # Functions that change much faster than this would only scribble over the band.
        self.shows_draws = problem.view.simple and bool(length > np.ptp(problem.Z) / 25)
        self.normals = setup.rng(2).standard_normal((self.drawn, 3))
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

    def _belief(self, title: str, belief: Belief, *marks: Mark) -> Plot:
        mean, deviation = self.level + belief.mean[: self.drawn], self._deviation(belief)
        x = self.problem.queries[:, 0]
        band = Curve(x, mean, "mean ± 2√v", 1, low=mean - 2 * deviation, high=mean + 2 * deviation)
        return self.problem.plot(title, belief.n, mean, *marks, band)

    def _deviation(self, belief: Belief) -> Vector:
        return np.sqrt(belief.variance[: self.drawn])

    def _draws(self, n: int) -> list[Curve]:
        """Three functions that the belief allows. They use the same random numbers at every step."""
        if n > SINGLY or not self.shows_draws:
            return []
        some = (
            np.linspace(0, self.drawn - 1, self.drawn // 2).round().astype(int)
        )  # the cost is cubic in these
        Z, x, normals = self.problem.Z[some], self.problem.queries[some, 0], self.normals[some]
        draws = posterior_draws(self.kernel, self.X[:n], self.t[:n], self.noise, Z, normals)
        return [
            Curve(x, self.level + f, label, "muted", dotted=True)
            for f, label in zip(draws.T, ("3 draws", "", ""))
        ]

    def picture(self, moment: Moment[Belief]) -> list[Chart]:
        belief, x = moment.now or self.prior, self.problem.queries[:, 0]
        charts: list[Chart] = [self._belief("The belief", belief, *self._draws(belief.n))]
        if self.problem.view.simple:
            marks: list[Mark] = [Rule(y=self.amplitude, label="prior")]
            if moment.before:
                marks.append(ghost(Curve(x, self._deviation(moment.before))))
            marks.append(Curve(x, self._deviation(belief), "now", "now"))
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
        prior = f"Before any data the function is {num(self.level)} ± {num(2 * self.amplitude)} everywhere."
        return (
            f"{prior} Each grey curve is one function drawn from this belief." if self.shows_draws else prior
        )

    def narration(self, moment: Moment[Belief]) -> str:
        if moment.step.n > SINGLY:
            return f"Now {moment.step.n:,} observations. Each doubling costs eight times the work."
        v = self._at_new_input(moment)["v"]
        share = v / (v + self.noise**2)
        why = "little was known" if share > 0.7 else "much was known"
        return f"The mean moved {share:.0%} of the way to the new target: {why} there."

    def working(self, moment: Moment[Belief]) -> Working:
        return [RULE] if moment.step.n > SINGLY else self._updates(moment)

    def question(self, moment: Moment[Belief]) -> Questions:
        if moment.step.n > SINGLY:
            return []
        mean, _ = self._updates(moment)
        ask = (
            "At the next input m = @m and v = @v. The target is @t, and σ² = @s. What is the new mean there?"
        )
        number = Predict(ask, mean, self._at_new_input(moment)["m"])
        return [*self._where_it_narrows(moment), number]

    def _where_it_narrows(self, moment: Moment[Belief]) -> list[Pick]:
        """Asked only when one of three places is clearly the answer."""
        if not self.problem.view.simple:
            return []
        before, x, row = moment.before or self.prior, self.problem.queries[:, 0], moment.step.n - 1
        places = np.array([1, 3, 5]) * self.drawn // 6
        drops = (self._deviation(before) - self._deviation(moment.step))[places]
        new = self.problem.table.X[row, 0]
        best = int(np.abs(x[places] - new).argmin())
        if drops[best] < max(2 * np.delete(drops, best).max(), 0.05 * self.amplitude):
            return []
        return [
            Pick(
                "A sample arrives at the dashed line. Where does the band narrow most?",
                [f"x = {num(place, 2)}" for place in x[places]],
                [best],
                list(zip(x[places], self.level + before.mean[places])),
                why="A sample informs the inputs within about ℓ of it, whatever its target.",
                picture=self._belief("The belief so far", before, Rule(x=new, label="next", colour="now")),
            )
        ]

    def result(self, end: Moment[Belief]) -> Result:
        n, mean, variance = end.now or self.prior
        queries = self.problem.queries
        return {
            "x": queries[:, 0] if self.problem.view.simple else queries,
            "mean": self.level + mean[: self.drawn],
            "variance": variance[: self.drawn],
            "log_evidence": log_evidence(self.kernel(self.X[:n], self.X[:n]), self.t[:n], self.noise),
        }

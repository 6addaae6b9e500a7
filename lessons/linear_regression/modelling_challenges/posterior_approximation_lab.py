"""The posterior-approximation lab: one weight, under three models."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.regression.approximation import Draw, acceptance, laplace, metropolis, on_grid
from algorithms.regression.likelihood import gaussian_density
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    Integer,
    Knob,
    Lab,
    Moment,
    Number,
    Pick,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
    num,
)
from lessons.linear_regression.modelling_challenges.walk_picture import WEIGHTS, WalkPicture

RULE = r"a = \min(1, p(w')/p(w))"


def conjugate(w: float) -> float:
    """t = w + N(0, 1) noise, with t = 2 and 3 seen, and the prior N(0, 1)."""
    return -((2 - w) ** 2 + (3 - w) ** 2 + w**2) / 2


def positive(w: float) -> float:
    """The same noise, with t = 1.5 seen, and a log-normal prior: ln w ~ N(0, 1)."""
    return -((1.5 - w) ** 2 + math.log(w) ** 2) / 2 - math.log(w) if w > 0 else -math.inf


def conflicting(w: float) -> float:
    """Heavy-tailed (Cauchy) noise of scale 0.2, with t = 0, 0.1, 3 and 3.1 seen, and the prior N(0, 16)."""
    return -sum(math.log1p(((t - w) / 0.2) ** 2) for t in (0, 0.1, 3, 3.1)) - w**2 / 32


POSTERIORS = {
    "skewed": (positive, "w > 0"),
    "gaussian": (conjugate, "conjugate"),
    "two-peaks": (conflicting, "heavy tails"),
}
POSTERIOR = Choice("posterior", "skewed", "The shape of the true posterior", tuple(POSTERIORS))
STRIDE = Number("stride", 1.5, "The standard deviation of a proposed move", 0.01, 50)
W0 = Number("w0", 1, "Where the walk starts", 0.01, 4)
STEPS = Integer("steps", 3000, "Draws to make", 1, 50_000)
PRESETS = [
    Preset(
        "Conjugate",
        "This posterior is Gaussian, so the Laplace curve lies exactly on it.",
        {"posterior": "gaussian"},
        lambda run: np.allclose([run.result["laplace_mean"], run.result["laplace_sd"]], [5 / 3, 3**-0.5]),
    ),
    Preset(
        "Two peaks",
        "Laplace sees one peak and misses the other. A walk with long strides finds both.",
        {"posterior": "two-peaks", "stride": 2.5},
        lambda run: (
            abs(run.result["mean"] - run.result["exact_mean"]) < 0.3
            and run.result["exact_mean"] - run.result["laplace_mean"] > 1
        ),
    ),
    Preset(
        "Timid steps",
        "Nearly every tiny move is accepted, yet the walk never reaches the second peak.",
        {"posterior": "two-peaks", "stride": 0.03, "w0": 0.1},
        lambda run: run.result["accepted"] > 0.85 and run.end.values("w").max() < 2,
    ),
]


def _accepted(moment: Moment[Draw]) -> float:
    return float(np.count_nonzero(np.diff(moment.values("w"))) / max(moment.n, 1))


class PosteriorApproximation(Lab[Draw]):
    title = "Approximating a posterior"
    params = [POSTERIOR, STRIDE, W0, STEPS]
    rules, loops = [acceptance], [metropolis, laplace, on_grid]
    formulas = [RULE]
    presets = PRESETS
    knob = Knob(STRIDE, "stride", (0.03, 0.1, 0.3, 1, 1.5, 2.5, 10, 30))
    colours = {"p(w′)": "now", "w′": "now"}

    def __init__(self, setup: Setup) -> None:
        self.log_p, self.subject = POSTERIORS[setup[POSTERIOR]]
        self.w0, self.stride, self.limit = setup[W0], setup[STRIDE], setup[STEPS]
        grid = np.linspace(-4, 8, 1201)
        exact = on_grid(self.log_p, grid)
        self.mean = float(grid @ exact / exact.sum())
        self.sd = math.sqrt((grid - self.mean) ** 2 @ exact / exact.sum())
        self.mode, self.variance = laplace(self.log_p, grid)
        self.normaliser = math.exp(self.log_p(grid[exact.argmax()])) / float(exact.max())
        self.view = WalkPicture(self._p, lambda w: gaussian_density(w, self.mode, self.variance))

    def _p(self, w: float) -> float:
        """Metropolis needs no normaliser. It is here so that p(w) is the height in the picture."""
        return math.exp(self.log_p(w)) / self.normaliser

    def steps(self, rng: Generator) -> Iterator[Draw]:
        return metropolis(self._p, self.w0, self.stride, rng)

    def picture(self, moment: Moment[Draw]) -> list[Chart]:
        walk = moment.values("w")
        recent = np.arange(max(moment.n - 200, 0), moment.n + 1)
        main: Chart
        if moment.now is None:
            main = self.view.start(self.w0)
        elif moment.stopped:
            main = self.view.end(walk[1:], _accepted(moment))
        else:
            main = self.view.decided(walk[1:], walk[-2], moment.now)
        return [
            main,
            moment.gauge("w", "the walk's w", "draw", optional=True),
            Plot(
                "The walk",
                Axis("draw", recent[0], max(moment.n, 20), whole=True),
                WEIGHTS,
                [Rule(y=self.mean, label="exact mean"), Curve(recent, walk[recent])],
            ),
        ]

    def opening(self) -> str:
        return (
            f"The Laplace approximation is a Gaussian at the mode, {num(self.mode)}; the exact mean is "
            f"{num(self.mean)}. Metropolis starts its walk at w = {num(self.w0)}."
        )

    def narration(self, moment: Moment[Draw]) -> str:
        now = moment.step
        if moment.stopped:
            return (
                f"The draws have mean {num(moment.values('w')[1:].mean())}, and the posterior has mean "
                f"{num(self.mean)}. Laplace's Gaussian is fitted at the peak alone, and has mean {num(self.mode)}."
            )
        proposed = f"The proposal w′ = {num(now.proposal)}"
        if now.chance == 1:
            return f"{proposed} is more probable than w, so the walk moves there."
        if math.isinf(self.log_p(now.proposal)):
            return f"{proposed} is impossible under the prior. The walk stays, and {num(now.w)} counts again."
        draw = f"{proposed} is less probable than w. A random number from 0 to 1 came out as {num(now.u)}"
        if now.u < now.chance:
            return f"{draw}, which is less than a, so the walk still moves there."
        return f"{draw}, more than a, so the walk stays, and {num(now.w)} counts again."

    def _chance(self, moment: Moment[Draw]) -> Calc:
        old = moment.before.w if moment.before else self.w0
        values = {"new": self._p(moment.step.proposal), "old": self._p(old)}
        return Calc(RULE, "min(1, new/old)", moment.step.chance, values, colours={"new": "now"})

    def working(self, moment: Moment[Draw]) -> Working:
        return [] if moment.stopped else [self._chance(moment)]

    def question(self, moment: Moment[Draw]) -> Questions:
        now, walk, chance = moment.step, moment.values("w"), self._chance(moment)
        old = walk[-2]
        sure = Pick(
            "Will the walk move to w′?",
            ["surely", "perhaps", "never"],
            [0 if now.chance == 1 else 2 if now.chance == 0 else 1],
            why="A more probable proposal is always accepted, and any other with the chance p(w′)/p(w).",
            picture=self.view.proposed(walk[1:-1], old, now),
        )
        if not 0.001 < now.chance < 1:
            return [sure] if now.chance in (0, 1) else []
        number = Predict(
            "What is the chance a of moving?",
            chance,
            seen={"new": float(f"{self._p(now.proposal):.3g}"), "old": float(f"{self._p(old):.3g}")},
            with_guess=lambda guess: self.view.guessed(walk[1:], old, now, guess[0]),
        )
        return [sure, number]

    def track(self, step: Draw | None) -> Tracked:
        return {"w": step.w if step else self.w0}

    def result(self, end: Moment[Draw]) -> Result:
        walk = end.values("w")
        draws = walk[1:] if end.n else walk
        return {
            "mean": draws.mean(),
            "sd": draws.std(),
            "accepted": _accepted(end),
            "exact_mean": self.mean,
            "exact_sd": self.sd,
            "laplace_mean": self.mode,
            "laplace_sd": math.sqrt(self.variance),
        }

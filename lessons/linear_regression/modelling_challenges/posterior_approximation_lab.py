"""The posterior-approximation lab: one weight, under three models."""

import math

import numpy as np

from algorithms.regression.approximation import Draw, laplace, metropolis, on_grid
from lessons.kit import (
    Axis,
    Calc,
    Choice,
    Curve,
    Integer,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Result,
    Rule,
    Setup,
    num,
)
from lessons.kit.legacy import Run, View, old_lab

BINS = 30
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


def narrate(now: Draw) -> str:
    proposed = f"The proposal w′ = {num(now.proposal)}"
    if now.rise >= 0:
        return f"{proposed} is more probable than w, so the walk moves there."
    if math.isinf(now.rise):
        return f"{proposed} is impossible under the prior. The walk stays, and {num(now.w)} counts again."
    draw = f"{proposed} is less probable than w. A uniform draw gave {num(now.u)}"
    if now.u < now.chance:
        return f"{draw}, below a, so the walk moves there all the same."
    return f"{draw}, above a, so the walk stays, and {num(now.w)} counts again."


def start(setup: Setup) -> Run[Draw]:
    log_p, subject = POSTERIORS[setup[POSTERIOR]]
    axis, grid = Axis("w", -1, 4), np.linspace(-4, 8, 1201)
    exact = on_grid(log_p, grid)
    mean = float(grid @ exact / exact.sum())
    sd = math.sqrt((grid - mean) ** 2 @ exact / exact.sum())
    mode, variance = laplace(log_p, grid)
    across, edges = axis.across(151), axis.across(BINS + 1)
    bell = np.exp(-((across - mode) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)
    height, width = Axis("density", 0, 1.15 * max(bell.max(), exact.max())), edges[1] - edges[0]
    centres = edges[1:] - width / 2
    curves = Curve(across, np.interp(across, grid, exact), "exact", "text"), Curve(across, bell, "Laplace", 1)

    def show(moment: Moment[Draw]) -> View:
        now, walk = moment.now, moment.values("w")
        bars = np.histogram(walk[1:], edges)[0] / width / max(moment.n, 1)
        recent = np.arange(max(moment.n - 200, 0), moment.n + 1)
        marks: list[Mark] = [
            Curve(centres, np.full(BINS, np.nan), "draws", 0, low=0 * bars, high=bars),
            *curves,
            Points(now.w, 0, "", "warning", "▲"),
        ]
        charts = [
            Plot("Posterior", axis, height, marks),
            Plot(
                "The walk",
                Axis("draw", recent[0], max(moment.n, 20), whole=True),
                axis,
                [Rule(y=mean, label="exact mean"), Curve(recent, walk[recent])],
            ),
        ]
        if moment.n == 0:
            words = (
                f"The Laplace approximation is a Gaussian at the mode, {num(mode)}; the exact mean is {num(mean)}. "
                f"Metropolis starts its walk at w = {num(now.w)}."
            )
            return View(charts, [RULE], words)
        values = {"new": math.exp(log_p(now.proposal)), "old": math.exp(log_p(moment.before.w))}
        chance = Calc(RULE, "min(1, new/old)", now.chance, values, "a")
        ask = "Up to a constant, p(w) = @old and the proposal has p(w′) = @new. What is the chance of moving?"
        return View(charts, [chance], narrate(now), Predict(ask, chance))

    def result(end: Moment[Draw]) -> Result:
        walk = end.values("w")
        draws = walk[1:] if end.n else walk
        return {
            "mean": draws.mean(),
            "sd": draws.std(),
            "accepted": np.count_nonzero(np.diff(walk)) / max(end.n, 1),
            "exact_mean": mean,
            "exact_sd": sd,
            "laplace_mean": mode,
            "laplace_sd": math.sqrt(variance),
        }

    return Run(
        first=Draw(setup[W0], 0, 1, 0, setup[W0]),
        steps=lambda rng: metropolis(log_p, setup[W0], setup[STRIDE], rng),
        limit=setup[STEPS],
        show=show,
        result=result,
        track=lambda step: {"w": step.w},
        subject=subject,
    )


LAB = old_lab(
    "posterior-approximation",
    "Approximating a posterior",
    [POSTERIOR, STRIDE, W0, STEPS],
    start,
    [metropolis, laplace, on_grid],
    [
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
    ],
)

"""The lab in which a hypothesis space grows by one degree a step."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from algorithms.problems.waves import noisy_wave, wave
from algorithms.regression.growing_hypotheses import EVERYWHERE, Hypothesis, features, growing_hypotheses
from lessons.kit import (
    Axis,
    Calc,
    Curve,
    Integer,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    num,
)
from lessons.kit.legacy import Run, View, old_lab

SAMPLES = Integer("samples", 12, "How many noisy samples of f there are, evenly spaced", 2, 2000)
NOISE = Number("noise", 0.3, "The standard deviation σ of the noise", 0, 1)
DEGREE = Integer("degree", 11, "The highest degree to try", 1, 15)
FLOOR = 1e-20  # a loss below this is rounding error


def start(setup: Setup) -> Run[Hypothesis]:
    N, noise, most = setup[SAMPLES], setup[NOISE], setup[DEGREE]
    x, t = noisy_wave(N, noise, setup.rng(), even=True)
    first = next(growing_hypotheses(x, t, wave, noise, most))
    across, height = Axis("x", 0, 1), Axis.around("t", t, [-1.5, 1.5])
    grid, degrees = across.across(), Axis("degree", 0, most, whole=True)
    known: list[Mark] = [
        Curve(grid, wave(grid), "true f", 2, dotted=True),
        Points(x, t, "", 0, "●" if N <= 60 else "·"),
    ]
    loss = Axis("loss", 0, 1.25 * max(first.true_loss, first.sample_loss))

    def narrate(now: Hypothesis, before: Hypothesis) -> str:
        if now.degree == 0:
            return "H holds only the constants. Each step adds one power of x, so H keeps all that it had."
        if now.degree >= N - 1:
            cost = "the noise too" if noise else "yet between them it is only a guess"
            return f"With {now.degree + 1} weights for {N} samples, the curve fits every one exactly: {cost}."
        if now.true_loss > 1.02 * before.true_loss:
            return "The sample loss did not rise, but the true loss did: the new freedom went on the sample's quirks."
        if now.true_loss < 0.98 * before.true_loss:
            return f"The larger space let the fit come nearer to f: the true loss fell from {num(before.true_loss)}."
        return "This power of x made little difference to the true loss. The sample loss can never rise."

    def show(moment: Moment[Hypothesis]) -> View:
        now = moment.now
        fit = Curve(grid, features(grid, now.degree) @ now.w, "fit", 1)
        losses = [moment.curve("sample_loss", "sample", 0), moment.curve("true_loss", "true", 1)]
        ideal = Curve(grid, features(grid, now.degree) @ now.ideal, "best in H", 3)
        charts = (
            Plot(f"The fit of degree {now.degree}", across, height, [*known, fit]),
            Plot("Loss by degree", degrees, loss, [Rule(y=noise**2), *losses]),
            Plot("The best that H holds", across, height, [known[0], ideal]),
        )
        squares = ((features(x, now.degree) @ now.w - t) ** 2).sum() * (now.sample_loss > FLOOR)
        gap = float(np.mean((features(EVERYWHERE, now.degree) @ now.w - wave(EVERYWHERE)) ** 2))
        sample = Calc(
            r"\hat L = \tfrac{1}{N} \sum_n (y_n - t_n)^2",
            "squares/N",
            now.sample_loss * (now.sample_loss > FLOOR),
            {"squares": squares, "N": N},
            "sample loss",
        )
        values = {"gap": gap, "sigma": noise}
        true = Calc(r"L = E[(y - f)^2] + \sigma^2", "gap + sigma^2", now.true_loss, values, "true loss")
        ask = "The next fit's mean squared distance from f is @gap, and σ = @sigma. What is its true loss?"
        return View(charts, [sample, true], narrate(now, moment.before), Predict(ask, true))

    def track(step: Hypothesis) -> dict[str, float]:
        return {"sample_loss": step.sample_loss, "true_loss": step.true_loss, "best_loss": step.best_loss}

    def steps(rng: np.random.Generator) -> Iterator[Hypothesis]:
        return islice(growing_hypotheses(x, t, wave, noise, most), 1, None)

    return Run(
        first=first,
        steps=steps,
        limit=most + 1,
        show=show,
        result=lambda end: {
            "degree": end.now.degree,
            **track(end.now),
            "best_degree": int(end.values("true_loss").argmin()),
        },
        track=track,
        subject="a noisy wave",
    )


LAB = old_lab(
    "growing-hypotheses",
    "Growing the hypothesis space",
    [SAMPLES, NOISE, DEGREE],
    start,
    [growing_hypotheses],
    [
        Preset(
            "Few samples",
            "With 8 samples, degree 7 has no sample loss at all, and a worse true loss than a cubic.",
            {"samples": 8, "degree": 7},
            lambda run: (
                run.result["sample_loss"] < FLOOR and run.result["true_loss"] > run.end.values("true_loss")[3]
            ),
        ),
        Preset(
            "Many samples",
            "With 500 samples the two losses agree, and a large space does almost no harm.",
            {"samples": 500},
            lambda run: run.result["true_loss"] < 1.1 * NOISE.default**2,
        ),
        Preset(
            "No noise",
            "With exact targets there is no noise to follow, and the fit closes in on f.",
            {"noise": 0},
            lambda run: run.result["true_loss"] < 1e-6,
        ),
    ],
)

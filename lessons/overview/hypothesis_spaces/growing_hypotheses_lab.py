"""The lab in which a hypothesis space grows by one degree a step."""

from collections.abc import Iterator
from itertools import islice

from numpy.random import Generator

from algorithms.problems.waves import noisy_wave, wave
from algorithms.regression.growing_hypotheses import (
    EVERYWHERE,
    Hypothesis,
    features,
    growing_hypotheses,
    sample_loss,
    true_loss,
)
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Curve,
    Integer,
    Lab,
    Mark,
    Moment,
    Number,
    Plot,
    Points,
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

SAMPLES = Integer("samples", 12, "How many noisy samples of f there are, evenly spaced", 2, 2000)
NOISE = Number("noise", 0.3, "The standard deviation σ of the noise", 0, 1)
DEGREE = Integer("degree", 11, "The highest degree to try", 1, 15)
FLOOR = 1e-20  # a loss below this is rounding error
SAMPLE_LOSS = r"\hat L = \tfrac{1}{N} \sum_n (y_n - t_n)^2"
TRUE_LOSS = r"L = E[(y - f)^2] + \sigma^2"
PRESETS = [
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
]


class GrowingHypotheses(Lab[Hypothesis]):
    """Step n is the fit of degree n, so step 0 shows the best constant."""

    title = "Growing the hypothesis space"
    params = [SAMPLES, NOISE, DEGREE]
    rules, loops = [sample_loss, true_loss], [growing_hypotheses]
    presets = PRESETS
    subject = "a noisy wave"

    def __init__(self, setup: Setup) -> None:
        self.noise, self.most = setup[NOISE], setup[DEGREE]
        self.x, self.t = noisy_wave(setup[SAMPLES], self.noise, setup.rng(), even=True)
        self.constant = next(self.fits())
        self.formulas = self.losses(self.constant)
        self.limit = self.most + 1

    def fits(self) -> Iterator[Hypothesis]:
        return growing_hypotheses(self.x, self.t, wave, self.noise, self.most)

    def steps(self, rng: Generator) -> Iterator[Hypothesis]:
        return islice(self.fits(), 1, None)

    def track(self, step: Hypothesis | None) -> Tracked:
        fit = step or self.constant
        return {"sample_loss": fit.sample_loss, "true_loss": fit.true_loss, "best_loss": fit.best_loss}

    def picture(self, moment: Moment[Hypothesis]) -> list[Chart]:
        fit, x, t = moment.now or self.constant, Axis("x", 0, 1), Axis.around("t", self.t, [-1.5, 1.5])
        grid = x.across()
        Phi, truth = features(grid, fit.degree), Curve(grid, wave(grid), "true f", 2, dotted=True)
        samples = Points(self.x, self.t, "", 0, "●" if len(self.x) <= 60 else "·")
        loss = Axis("loss", 0, 1.25 * max(self.constant.true_loss, self.constant.sample_loss))
        losses: list[Mark] = [
            Rule(y=self.noise**2),
            moment.curve("sample_loss", "sample", 0),
            moment.curve("true_loss", "true", 1),
        ]
        return [
            Plot(
                f"The fit of degree {fit.degree}", x, t, [truth, samples, Curve(grid, Phi @ fit.w, "fit", 1)]
            ),
            Plot("Loss by degree", Axis("degree", 0, self.most, whole=True), loss, losses),
            Plot("The best that H holds", x, t, [truth, Curve(grid, Phi @ fit.ideal, "best in H", 3)]),
        ]

    def opening(self) -> str:
        return "H holds only the constants. Each step adds one power of x, so H keeps all that it had."

    def narration(self, moment: Moment[Hypothesis]) -> str:
        now, before, N = moment.step, moment.before or self.constant, len(self.x)
        if now.degree >= N - 1:
            cost = "the noise too" if self.noise else "yet between them it is only a guess"
            return f"With {now.degree + 1} weights for {N} samples, the curve fits every one exactly: {cost}."
        if now.true_loss > 1.02 * before.true_loss:
            return "The sample loss did not rise, but the true loss did: the new freedom went on the sample's quirks."
        if now.true_loss < 0.98 * before.true_loss:
            return f"The larger space let the fit come nearer to f: the true loss fell from {num(before.true_loss)}."
        return "This power of x made little difference to the true loss. The sample loss can never rise."

    def losses(self, fit: Hypothesis) -> tuple[Calc, Calc]:
        N, loss = len(self.x), fit.sample_loss if fit.sample_loss > FLOOR else 0.0
        squares = ((features(self.x, fit.degree) @ fit.w - self.t) ** 2).sum() if loss else 0.0
        gap = true_loss(features(EVERYWHERE, fit.degree) @ fit.w, wave(EVERYWHERE), 0)
        return (
            Calc(SAMPLE_LOSS, "squares/N", loss, {"squares": squares, "N": N}, "sample loss"),
            Calc(TRUE_LOSS, "gap + sigma^2", fit.true_loss, {"gap": gap, "sigma": self.noise}, "true loss"),
        )

    def working(self, moment: Moment[Hypothesis]) -> Working:
        return self.losses(moment.step)

    def question(self, moment: Moment[Hypothesis]) -> Questions:
        prompt = "The next fit's mean squared distance from f is @gap, and σ = @sigma. What is its true loss?"
        return [Predict(prompt, self.losses(moment.step)[1])]

    def result(self, end: Moment[Hypothesis]) -> Result:
        return {"degree": end.n, **self.track(end.now), "best_degree": int(end.values("true_loss").argmin())}

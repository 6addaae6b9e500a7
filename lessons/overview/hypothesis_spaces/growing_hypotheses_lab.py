"""The lab in which a hypothesis space grows by one degree a step."""

from collections.abc import Iterator
from itertools import islice

from numpy.random import Generator

from algorithms.arrays import Vector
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
    Calc,
    Chart,
    Gauge,
    Integer,
    Knob,
    Lab,
    Moment,
    Number,
    Panels,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
)
from lessons.overview.hypothesis_spaces.fit_views import SAMPLE, TRUE, fit_plot, ideal_plot, loss_plot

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


def _change(losses: Vector) -> str:
    before, now = losses[-2:]
    if abs(now - before) <= 0.01 * before + FLOOR:
        return "hardly changes"
    return ("falls" if now < before else "rises") + (" a little" if abs(now - before) < 0.1 * before else "")


class GrowingHypotheses(Lab[Hypothesis]):
    """Step n is the fit of degree n, so step 0 shows the best constant."""

    title = "Growing the hypothesis space"
    params = [SAMPLES, NOISE, DEGREE]
    rules, loops = [sample_loss, true_loss], [growing_hypotheses]
    knob = Knob(SAMPLES, "samples", (6, 8, 12, 16, 24, 50, 100, 500))
    colours = {"sample loss": SAMPLE, "true loss": TRUE}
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
        fit = moment.now or self.constant
        return [
            self.both(self.headline(moment), fit, moment.values("sample_loss"), moment.values("true_loss")),
            Gauge("weights in H", fit.degree + 1, optional=True),
            ideal_plot(fit),
        ]

    def both(self, title: str, fit: Hypothesis, sample: Vector, true: Vector) -> Panels:
        return Panels(
            [fit_plot(self.x, self.t, fit), loss_plot(sample, true, self.noise, self.most)],
            (36, 41),
            title=title,
        )

    def headline(self, moment: Moment[Hypothesis]) -> str:
        if moment.now is None:
            return "Sample loss: the fit's error on the points. True loss: its error on new ones"
        sample, true = moment.values("sample_loss"), moment.values("true_loss")
        if moment.stopped and true[-1] > 1.1 * true.min() and sample[-2] > FLOOR:
            return f"Degree {moment.n} has the least sample loss, but degree {true.argmin()} has the least true loss"
        return f"Degree {moment.n}: the sample loss {_change(sample)}, and the true loss {_change(true)}"

    def opening(self) -> str:
        return (
            "The space H holds only the constants. Each step adds one power of x, so H keeps all that it had."
        )

    def narration(self, moment: Moment[Hypothesis]) -> str:
        now, before, N = moment.step, moment.before or self.constant, len(self.x)
        if now.degree >= N - 1:
            cost = "the noise too" if self.noise else "yet between them it is only a guess"
            return f"With {now.degree + 1} weights for {N} samples, the curve fits every one exactly: {cost}."
        if now.true_loss > 1.01 * before.true_loss:
            return "The fit used the new power of x to follow the noise, so the true loss rose."
        if now.true_loss < 0.99 * before.true_loss:
            return (
                "H still holds the old fit, so the sample loss cannot rise. The new fit is also nearer to f."
            )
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
        sample, true = moment.values("sample_loss"), moment.values("true_loss")
        asking = self.both(f"The next fit has degree {moment.n}", moment.step, sample[:-1], true[:-1])
        number = Predict(prompt, self.losses(moment.step)[1], picture=asking)
        if true[-1] < true[-2] / 1.25 or true[-1] > 1.25 * true[-2]:
            old = moment.before or self.constant
            fits = [fit_plot(self.x, self.t, fit) for fit in (old, moment.step)]
            which = Pick(
                "Which of these two fits has the lower true loss?",
                [f"degree {old.degree}", f"degree {moment.n}"],
                [int(true[-1] < true[-2])],
                why="It lies nearer to the true f.",
                picture=Panels(fits),
            )
            return [which, number] if true[-2] > self.noise**2 + 0.01 else [number]
        which = Pick(
            f"H grows to degree {moment.n}. Which of the two losses could rise?",
            ["only the sample loss", "only the true loss", "both", "neither"],
            [1],
            why="H still holds the old fit, so the least sample loss cannot rise.",
        )
        return [which, number]

    def result(self, end: Moment[Hypothesis]) -> Result:
        return {"degree": end.n, **self.track(end.now), "best_degree": int(end.values("true_loss").argmin())}

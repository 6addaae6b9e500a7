"""The lab “Bias and variance”."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.selection.bias_variance import (
    GRID,
    Refit,
    Terms,
    bias_variance,
    data_sets,
    decompose,
    neighbours_learner,
    polynomial_learner,
    squared_bias,
    trade_off,
    variance,
)
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Colour,
    Curve,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Panels,
    Pick,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Rule,
    Setup,
    Tracked,
    Versus,
    Working,
    num,
)
from lessons.model_selection.bias_variance.decomposition import DEGREE, NOISE
from lessons.model_selection.bias_variance.refit_picture import BIAS, FEW, VARIANCE, Model, rounded

MODEL = Choice("model", "polynomial", "What is fitted", ("polynomial", "k-NN"))
K = Integer("k", 3, "How many neighbours are averaged", 1, 12, when={"model": "k-NN"})
SAMPLES = Integer("samples", 15, "Points in each data set", 12, 100)
INPUTS = Choice("inputs", "fixed", "Redraw only the noise, or the inputs too", ("fixed", "random"))
SETS = 200
COUNTS = (0, 1, 2, 6, 20, 60, SETS)  # the data sets fitted after each step
RULE = r"\text{error} = \sigma^2 + \text{bias}^2 + \text{variance}"
ASKED = [
    ("variance", "variance", "Its fits lie further from one another."),
    ("bias2", "bias", "The mean of its fits lies further from the truth."),
]


def larger_part(terms: Terms) -> str:
    return "bias" if terms.bias2 > terms.variance else "variance"


def verdict(terms: Terms) -> str:
    if terms.bias2 > 2 * terms.variance:
        return "bias outweighs variance: the fits agree, but their mean misses the truth."
    if terms.variance > 2 * terms.bias2:
        return "variance outweighs bias: the mean is near the truth, but single fits stray."
    return "bias² and variance are of similar size."


PRESETS = [
    Preset(
        "In between",
        "Degree 3 has little bias and little variance, so its error is below that of degree 9.",
        {"degree": 3},
        lambda run: run.result["error"] < 0.8 * run.other.result["error"],
        Versus({"degree": 9}),
    ),
    Preset(
        "More data",
        "With 100 points a set, the variance of degree 9 almost vanishes. The bias of the line stays.",
        {"samples": 100},
        lambda run: run.result["variance"] < 0.02,
    ),
    Preset(
        "Four neighbours",
        "The variance of k-NN settles at σ²/k = 0.16/4 = 0.04. Raise k, and the bias takes over.",
        {"model": "k-NN", "k": 4},
        lambda run: abs(run.result["variance"] - 0.04) < 0.005,
    ),
]


class BiasVariance(Lab[Refit]):
    title = "Bias and variance"
    params = [MODEL, DEGREE, K, SAMPLES, NOISE, INPUTS]
    rules, loops = [squared_bias, variance], [bias_variance, decompose]
    knob = Knob(DEGREE)
    formulas = [RULE]
    colours = {"bias²": BIAS, "variance": VARIANCE}
    presets = PRESETS
    limit = len(COUNTS) - 1

    def __init__(self, setup: Setup) -> None:
        self.noise, self.N = setup[NOISE], setup[SAMPLES]
        self.dial, family = (
            (DEGREE, polynomial_learner) if setup[MODEL] == "polynomial" else (K, neighbours_learner)
        )
        self.setting = setup[self.dial]
        self.learner = family(self.setting)
        self.x, self.t = data_sets(SETS, self.N, self.noise, setup.rng(), setup[INPUTS] == "fixed")
        self.settings = range(self.dial.low, self.dial.high + 1)
        self.sweep = trade_off(map(family, self.settings), self.x, self.t, self.noise)
        self.subject = "a noisy sine"

        def model(kind: str, setting: int) -> Model:
            name = f"{kind}: {self.called(setting)}"
            return Model(name, family(setting)(self.x, self.t, GRID), self.x, self.t, self.noise)

        # The chosen model stands beside a rigid one or, if it is rigid itself, beside a flexible one.
        rigid, flexible = (1, 9) if self.dial is DEGREE else (8, 1)
        is_rigid = self.setting <= rigid if self.dial is DEGREE else self.setting >= rigid
        rigid, flexible = (self.setting, flexible) if is_rigid else (rigid, self.setting)
        self.models = [model("Rigid", rigid), model("More flexible", flexible)]
        self.chosen = self.models[0 if is_rigid else 1]
        self.reach = 1.1 * max(each.terms(n).error for each in self.models for n in COUNTS)

    def called(self, setting: int) -> str:
        return f"degree {setting}" if self.dial is DEGREE else f"{setting}-NN"

    def steps(self, rng: Generator) -> Iterator[Refit]:
        refits = bias_variance(self.learner, self.x, self.t, self.noise, rng)
        return (refit for refit in refits if len(refit.fits) in COUNTS)

    def _errors(self, step: Refit | None) -> tuple[Terms, float]:
        """The three terms, and the measured error. Before any fit there is only the noise."""
        return (step.terms, step.measured) if step else (Terms(self.noise**2, 0, 0), 0)

    def picture(self, moment: Moment[Refit]) -> list[Chart]:
        gauge = moment.gauge("measured", f"{self.called(self.setting)}, tested", optional=True)
        return [self._pair(COUNTS[moment.n]), gauge, self._trade_off()]

    def _pair(self, n: int, total: str = "") -> Panels:
        """After n data sets. `total` is written in place of the chosen model's error."""
        panels = [each.panel(n, self.reach, total if each is self.chosen else "") for each in self.models]
        return Panels(panels, title=self._title(n))

    def _title(self, n: int) -> str:
        if n == 0:
            return f"A data set is {self.N} noisy points • of the truth. Two models will be fitted"
        if n == 1:
            return "Data set 1: both models are fitted to the same noisy points"
        if n <= FEW:
            return f"Data set {n}: the same truth with new noise. See how far each fit moves"
        rigid, flexible = (larger_part(each.terms(n)) for each in self.models)
        if rigid == flexible:
            return f"{n} data sets: both models err more by {rigid}"
        return f"{n} data sets: the rigid model errs by {rigid}, and the flexible one by {flexible}"

    def _trade_off(self) -> Plot:
        errors = [terms.error for terms in self.sweep]
        marks: list[Mark] = [
            Rule(x=self.setting),
            Curve(self.settings, [terms.bias2 for terms in self.sweep], "bias²", BIAS),
            Curve(self.settings, [terms.variance for terms in self.sweep], "variance", VARIANCE),
            Curve(self.settings, errors, "error", "text"),
        ]
        top = 1.05 * max(min(max(errors), 1 + 2 * self.noise**2), self.reach)
        x = Axis(self.dial.name, self.dial.low, self.dial.high, whole=True)
        return Plot("The trade-off", x, Axis("MSE", 0, top), marks)

    def opening(self) -> str:
        return (
            "Watch which model's fits move from one data set to the next, "
            "and which model's fits all miss the truth in the same way."
        )

    def narration(self, moment: Moment[Refit]) -> str:
        n = COUNTS[moment.n]
        if n == 1:
            return "Both fits miss the truth. One data set cannot tell us whether a miss is bias or variance."
        if n <= FEW:
            return "A miss that comes back with every data set is bias. A miss that changes with the noise is variance."
        if n < 10:
            return (
                f"The {n} fits split each miss into bias² and variance. With so few, "
                "their mean is still rough, so the bias is overstated."
            )
        return f"For {self.called(self.setting)}, {verdict(moment.step.terms)}"

    def _sum(self, step: Refit) -> Calc:
        terms = rounded(step.terms)
        colours: dict[str, Colour] = {"bias2": BIAS, "variance": VARIANCE}
        return Calc(
            RULE,
            "noise + bias2 + variance",
            terms.error,
            terms._asdict(),
            f"{self.called(self.setting)}: error",
            colours,
        )

    def working(self, moment: Moment[Refit]) -> Working:
        return [self._sum(moment.step) if COUNTS[moment.n] > FEW else RULE]

    def question(self, moment: Moment[Refit]) -> Questions:
        n = COUNTS[moment.n]
        if n <= FEW:
            return []
        error = Predict(
            f"What is the expected error of {self.called(self.setting)}, from these fits?",
            self._sum(moment.step),
            seen=rounded(moment.step.terms)._asdict(),
            picture=self._pair(n, total="?"),
            with_guess=lambda guess: self._pair(
                n, total=f"{num(rounded(moment.step.terms).error)}; you said {num(guess[0])}"
            ),
        )
        return [*self._ask_larger(moment.n), error]

    def _ask_larger(self, step: int) -> list[Pick]:
        """It is asked only when the fits leave no doubt."""
        n, (part, name, why) = COUNTS[step], ASKED[step % 2]
        sizes = np.array([getattr(each.terms(n), part) for each in self.models])
        if sizes.max() < 2 * sizes.min() + 0.01:
            return []
        fits = Panels([each.plot(n, measured=False) for each in self.models])
        names = [each.name for each in self.models]
        return [
            Pick(f"Which model has the larger {name}?", names, [int(sizes.argmax())], why=why, picture=fits)
        ]

    def joint_picture(self, moment: Moment[Refit], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, BiasVariance):
            return None
        models = [lab.chosen._replace(name=name) for lab, name in zip((self, rival.lab), rival.names)]
        reach = 1.1 * max(each.terms(SETS).error for each in models)
        return Panels([each.panel(COUNTS[moment.n], reach) for each in models])

    def difference(self, moment: Moment[Refit], rival: Rival) -> str:
        if moment.now is None or not isinstance(rival.lab, BiasVariance):
            return self.opening()
        mine, theirs = (num(rounded(each.step.terms).error) for each in (moment, rival.moment))
        return f"The expected error is {mine} with {rival.names[0]}, and {theirs} with {rival.names[1]}."

    def track(self, step: Refit | None) -> Tracked:
        return {"measured": step.measured} if step else {}

    def result(self, end: Moment[Refit]) -> Result:
        terms, measured = self._errors(end.now)
        return {**terms._asdict(), "error": terms.error, "measured": measured}

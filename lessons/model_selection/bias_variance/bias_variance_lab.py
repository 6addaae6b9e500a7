"""The lab “Bias and variance”."""

from collections.abc import Iterator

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
    Chart,
    Choice,
    Integer,
    Knob,
    Lab,
    Moment,
    Panels,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Working,
    num,
)
from lessons.model_selection.bias_variance.decomposition import DEGREE, NOISE
from lessons.model_selection.bias_variance.pair_picture import Pair, trade_off_plot
from lessons.model_selection.bias_variance.refit_picture import BIAS, FEW, VARIANCE, Model, rounded
from lessons.model_selection.bias_variance.refit_sums import RULE, error_sum, questions

MODEL = Choice("model", "polynomial", "What is fitted", ("polynomial", "k-NN"))
K = Integer("k", 3, "How many neighbours are averaged", 1, 12, when={"model": "k-NN"})
SAMPLES = Integer("samples", 15, "Points in each data set", 12, 100)
INPUTS = Choice("inputs", "fixed", "Redraw only the noise, or the inputs too", ("fixed", "random"))
SHOW = Choice(
    "show", "fits", "Draw the fits of two models, or the error of every model", ("fits", "trade-off")
)
SETS = 200
COUNTS = (0, 1, 2, 6, 20, 60, SETS)  # the data sets fitted after each step


def verdict(terms: Terms) -> str:
    if terms.bias2 > 2 * terms.variance:
        return "bias outweighs variance: the fits agree, but their mean misses the truth."
    if terms.variance > 2 * terms.bias2:
        return "variance outweighs bias: the mean is near the truth, but single fits stray."
    return "bias² and variance are of similar size."


PRESETS = [
    Preset(
        "The trade-off",
        "As the degree rises, the bias falls and the variance grows. The error is least in between, at degree 3.",
        {"degree": 3, "show": "trade-off"},
        lambda run: run.result["bias2"] + run.result["variance"] < 0.06,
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
    params = [MODEL, DEGREE, K, SAMPLES, NOISE, INPUTS, SHOW]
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
        self.subject = "a noisy sine"

        def model(kind: str, setting: int) -> Model:
            fits = family(setting)(self.x, self.t, GRID)
            return Model(f"{kind}: {self.called(setting)}", fits, self.x, self.t, self.noise)

        # The chosen model stands beside a rigid one or, if it is rigid itself, beside a flexible one.
        rigid, flexible = (1, 9) if self.dial is DEGREE else (8, 1)
        is_rigid = self.setting <= rigid if self.dial is DEGREE else self.setting >= rigid
        rigid, flexible = (self.setting, flexible) if is_rigid else (rigid, self.setting)
        models = [model("Rigid", rigid), model("More flexible", flexible)]
        reach = 1.1 * max(each.terms(n).error for each in models for n in COUNTS)
        self.pair, self.name = Pair(models, models[0 if is_rigid else 1], reach), self.called(self.setting)
        swept = range(self.dial.low, self.dial.high + 1) if setup[SHOW] == "trade-off" else []
        self.learners = [family(setting) for setting in swept]
        self.sweeps: dict[int, list[Terms]] = {}

    def called(self, setting: int) -> str:
        return f"degree {setting}" if self.dial is DEGREE else f"{setting}-NN"

    def steps(self, rng: Generator) -> Iterator[Refit]:
        refits = bias_variance(self.learner, self.x, self.t, self.noise, rng)
        return (refit for refit in refits if len(refit.fits) in COUNTS)

    def _errors(self, step: Refit | None) -> tuple[Terms, float]:
        """The three terms, and the measured error. Before any fit there is only the noise."""
        return (step.terms, step.measured) if step else (Terms(self.noise**2, 0, 0), 0)

    def picture(self, moment: Moment[Refit]) -> list[Chart]:
        n = COUNTS[moment.n]
        if n <= FEW or not self.learners:
            return [self.pair.picture(n)]
        if n not in self.sweeps:
            self.sweeps[n] = trade_off(self.learners, self.x[:n], self.t[:n], self.noise)
        return [trade_off_plot(self.dial, self.sweeps[n], self.setting)]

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
        if self.learners:
            return f"Each {self.dial.name} is fitted to the same {n} data sets. The ring is at {self.name}."
        if n < 10:
            return (
                f"With {n} fits, the miss splits into bias² and variance. "
                "The mean of so few fits is still rough, so the estimate of the bias is too high."
            )
        return f"For {self.name}, {verdict(moment.step.terms)}"

    def working(self, moment: Moment[Refit]) -> Working:
        n = COUNTS[moment.n]
        return [error_sum(self.pair.chosen, n, self.name) if n > FEW else RULE]

    def question(self, moment: Moment[Refit]) -> Questions:
        return questions(self.pair, COUNTS[moment.n - 1], COUNTS[moment.n], self.name)

    def joint_picture(self, moment: Moment[Refit], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, BiasVariance):
            return None
        models = [lab.pair.chosen._replace(name=name) for lab, name in zip((self, rival.lab), rival.names)]
        reach = 1.1 * max(each.terms(SETS).error for each in models)
        return Panels([each.panel(COUNTS[moment.n], reach) for each in models])

    def difference(self, moment: Moment[Refit], rival: Rival) -> str:
        if moment.now is None or not isinstance(rival.lab, BiasVariance):
            return self.opening()
        mine, theirs = (num(rounded(each.step.terms).error) for each in (moment, rival.moment))
        return f"The expected error is {mine} with {rival.names[0]}, and {theirs} with {rival.names[1]}."

    def result(self, end: Moment[Refit]) -> Result:
        terms, measured = self._errors(end.now)
        return {**terms._asdict(), "error": terms.error, "measured": measured}

"""The kernel-building lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix
from algorithms.kernels.closure import RULES, Built, build, spectrum
from lessons.kernel_methods.constructing_kernels.picture import Slices, eigenvalue_bars, gram_grid
from lessons.kernel_methods.constructing_kernels.wording import WORDINGS, formula
from lessons.kit import (
    Calc,
    Chart,
    InputError,
    Lab,
    Moment,
    Numbers,
    Panels,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Text,
    Tracked,
    Working,
    num,
    unknown,
)

MOST_BESIDE = 5  # with more inputs, the Gram matrix leaves no room for all its eigenvalues


def read_rules(text: str) -> list[str]:
    names = text.lower().replace(",", " ").split()
    for name in names:
        if name not in RULES:
            raise unknown("rule", name[:40], RULES)
    if len(names) > 20:
        raise InputError("rules may name at most 20 rules.")
    return names


CHAIN = Text(
    "rules",
    "exp,weight,square,plus-linear,minus-one",
    f"Any of: {', '.join(RULES)}",
    "plus-one,square",
    read_rules,
)
INPUTS = Numbers(
    "x", (-1, -0.5, 0, 0.5, 1), "The inputs on which the kernel is tested", "-2,1,3", -100, 100, 10
)


def _verdict(now: Built) -> str:
    if now.eigenvalues[-1] < 0:
        return f"An eigenvalue is {num(now.eigenvalues[-1])}, so this is not a kernel."
    if now.proved:
        return "No eigenvalue is negative, and none could be on any inputs."
    return "No eigenvalue is negative on these inputs, but that alone proves nothing."


PRESETS = [
    Preset(
        "The Gaussian",
        "Two safe rules turn xx′ into exp(−(x − x′)²/2). Its diagonal is 1, and it has full rank.",
        {"rules": "exp,weight"},
        lambda run: (
            np.allclose(run.result["gram"][0], np.exp(-(np.linspace(0, 2, 5) ** 2) / 2))
            and run.result["eigenvalues"][-1] > 0
        ),
    ),
    Preset(
        "Counting features",
        "xx′, 1 + xx′, its square and its fourth power have 1, 2, 3 and 5 features: as many as K's rank.",
        {"rules": "plus-one,square,square", "x": "-1.5,-1,-0.5,0,0.5,1,1.5"},
        lambda run: np.count_nonzero(run.result["eigenvalues"]) == 5,
    ),
    Preset(
        "Positive, yet wrong",
        "The squared distance is symmetric and never negative, but its Gram matrix has a negative eigenvalue.",
        {"rules": "distance"},
        lambda run: run.result["gram"].min() >= 0 > run.result["eigenvalues"][-1],
    ),
]


class KernelBuilder(Lab[Built]):
    title = "Building kernels"
    params = [CHAIN, INPUTS]
    loops = [build]
    formulas = ["k(x, x') = xx'"]
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.x = np.array(setup[INPUTS] or INPUTS.default, dtype=float)
        self.chain, self.names = read_rules(setup[CHAIN]), [num(value) for value in self.x]
        self.linear: Matrix = np.outer(self.x, self.x)
        self.row = max(len(self.x) - 2, 0)  # the working follows the last entry of this row
        self.rules = [*(RULES[name].apply for name in dict.fromkeys(self.chain)), spectrum]
        self.limit = max(len(self.chain), 1)
        self.slices = Slices(self.x, self.chain)

    def steps(self, rng: Generator) -> Iterator[Built]:
        return build(self.x, self.chain)

    def _gram(self, step: Built | None) -> Matrix:
        return step.K if step else self.linear

    def track(self, step: Built | None) -> Tracked:
        return {"least": spectrum(self._gram(step))[-1]}

    def _panels(self, n: int, step: Built | None, title: str) -> Panels:
        K = self._gram(step)
        if spectrum(K)[-1] < 0:
            verdict = "Not a kernel: K has an eigenvalue < 0"
        elif step is None or step.proved:
            verdict = "A kernel, so K has no eigenvalue < 0"
        else:
            verdict = "Unproved, though no eigenvalue is < 0"
        test: Chart = eigenvalue_bars(K, verdict)
        if len(K) <= MOST_BESIDE:
            test = Panels([gram_grid(K, self.names, self.row), test], down=True)
        return Panels([self.slices.plot(n, K, self.row), test], title=title)

    def picture(self, moment: Moment[Built]) -> list[Chart]:
        K, built = self._gram(moment.now), formula(self.chain[: moment.n])
        title = f"Start from the linear kernel, k = {built}"
        if moment.now:
            rule = moment.now.rule
            title = (
                f"{'Safe' if RULES[rule].sound else 'Unsafe'} rule {WORDINGS[rule].text} gives k = {built}"
            )
        return [
            self._panels(moment.n, moment.now, title),
            moment.gauge("least", "least λ", optional=True),
            gram_grid(K, self.names, None),
            eigenvalue_bars(K),
        ]

    def opening(self) -> str:
        return (
            "K holds k for each pair of inputs, and the curve runs through its last column. "
            "A kernel never gives K a negative eigenvalue."
        )

    def narration(self, moment: Moment[Built]) -> str:
        return f"{WORDINGS[moment.step.rule].why} {_verdict(moment.step)}"

    def _entry(self, moment: Moment[Built]) -> Calc:
        words, old, n = WORDINGS[moment.step.rule], self._gram(moment.before), self.row
        operands = {"k": old[n, -1], "x": self.x[n], "z": self.x[-1], "p": old[n, n], "q": old[-1, -1]}
        label = f"k({self.names[n]}, {self.names[-1]})"
        symbols = rf"k \leftarrow {words.latex}"
        return Calc(symbols, words.arithmetic, moment.step.K[n, -1], operands, label, {"result": "now"})

    def working(self, moment: Moment[Built]) -> Working:
        return [self._entry(moment)]

    def question(self, moment: Moment[Built]) -> Questions:
        rule = moment.step.rule
        ask = f"Next, k becomes {WORDINGS[rule].text}. Does that turn every kernel into a kernel?"
        sound = Pick(ask, ["Yes, it is safe", "No, it can fail"], [0 if RULES[rule].sound else 1])
        ask = f"The ringed entry is k = @k{WORDINGS[rule].givens}. What is {WORDINGS[rule].text}?"
        return [sound, Predict(ask, self._entry(moment))]

    def result(self, end: Moment[Built]) -> Result:
        K = self._gram(end.now)
        return {"gram": K, "eigenvalues": spectrum(K), "proved": end.now.proved if end.now else True}

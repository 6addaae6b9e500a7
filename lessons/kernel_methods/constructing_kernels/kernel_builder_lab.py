"""The kernel-building lab."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix
from algorithms.kernels.closure import RULES, Built, build, spectrum
from lessons.kit import (
    Calc,
    Chart,
    Grid,
    InputError,
    Lab,
    Listing,
    Moment,
    Numbers,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tally,
    Text,
    Working,
    num,
    subscript,
    unknown,
)


class Wording(NamedTuple):
    text: str
    latex: str
    arithmetic: str  # over an entry k, its inputs x and z, and their own entries p and q
    why: str
    givens: str = ""  # what a question must state besides k


WORDINGS = {
    "double": Wording("2k", "2k", "2*k", "A positive multiple of a kernel is a kernel."),
    "plus-one": Wording("k + 1", "k + 1", "k + 1", "The constant 1 is a kernel, and so is a sum of kernels."),
    "plus-linear": Wording(
        "k + xx′", "k + xx'", "k + x*z", "A sum of kernels is a kernel.", ", at x = @x and x′ = @z"
    ),
    "square": Wording("k²", "k^2", "k^2", "A product of kernels is a kernel."),
    "exp": Wording("exp(k)", r"\exp(k)", "exp(k)", "exp(k) is a sum of powers of k with positive weights."),
    "weight": Wording(
        "f(x) k f(x′)",
        r"e^{-x^2/2} \, k \, e^{-x'^2/2}",
        "exp(-(x^2)/2)*k*exp(-(z^2)/2)",
        "f(x) k f(x′) only multiplies the features by f(x).",
        ", at x = @x and x′ = @z, and f(x) = exp(−x²/2)",
    ),
    "negate": Wording("−k", "-k", "-k", "Negating k negates every eigenvalue."),
    "minus-one": Wording("k − 1", "k - 1", "k - 1", "No rule allows subtracting a constant."),
    "minus-linear": Wording(
        "k − xx′", "k - xx'", "k - x*z", "No rule allows subtracting a kernel.", ", at x = @x and x′ = @z"
    ),
    "tanh": Wording("tanh(k)", r"\tanh(k)", "tanh(k)", "The series of tanh has negative coefficients."),
    "distance": Wording(
        "k(x,x) + k(x′,x′) − 2k",
        "k(x, x) + k(x', x') - 2k",
        "p + q - 2*k",
        "A squared distance is not an inner product.",
        ", with k(x,x) = @p and k(x′,x′) = @q",
    ),
}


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
        "Two sound rules turn xx′ into exp(−(x − x′)²/2). Its diagonal is 1, and it has full rank.",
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

    def steps(self, rng: Generator) -> Iterator[Built]:
        return build(self.x, self.chain)

    def _gram(self, step: Built | None) -> Matrix:
        return step.K if step else self.linear

    def picture(self, moment: Moment[Built]) -> list[Chart]:
        K = self._gram(moment.now)
        reach, values = float(np.abs(K).max()) or 1, spectrum(K)
        marked = np.zeros(K.shape, dtype=bool)
        marked[self.row, -1] = moment.n > 0
        rules = [[str(step), WORDINGS[name].text] for step, name in enumerate(self.chain, 1)]
        return [
            Grid("Gram matrix K", K, -reach, reach, 2, marked=marked, rows=self.names, columns=self.names),
            Tally(
                "Eigenvalues of K",
                [f"λ{subscript(m + 1)}" for m in range(len(K))],
                values,
                float(np.abs(values).max()) or 1,
                np.flatnonzero(values < 0).tolist(),
                ["bad" if value < 0 else "good" for value in values],
                signed=True,
            ),
            Listing("The rules", ["step", "k becomes"], [["0", "xx′"], *rules], [moment.n], "left"),
        ]

    def opening(self) -> str:
        return "The linear kernel has one feature, so K has rank 1 at most."

    def narration(self, moment: Moment[Built]) -> str:
        return f"{WORDINGS[moment.step.rule].why} {_verdict(moment.step)}"

    def _entry(self, moment: Moment[Built]) -> Calc:
        words, old, n = WORDINGS[moment.step.rule], self._gram(moment.before), self.row
        operands = {"k": old[n, -1], "x": self.x[n], "z": self.x[-1], "p": old[n, n], "q": old[-1, -1]}
        label = f"k({self.names[n]}, {self.names[-1]})"
        return Calc(rf"k \leftarrow {words.latex}", words.arithmetic, moment.step.K[n, -1], operands, label)

    def working(self, moment: Moment[Built]) -> Working:
        return [self._entry(moment)]

    def question(self, moment: Moment[Built]) -> Questions:
        rule = moment.step.rule
        ask = f"Next, k becomes {WORDINGS[rule].text}. Does that turn every kernel into a kernel?"
        sound = Pick(ask, ["Yes, it is a closure rule", "No, it can fail"], [0 if RULES[rule].sound else 1])
        ask = f"The entry is k = @k{WORDINGS[rule].givens}. What is {WORDINGS[rule].text}?"
        return [sound, Predict(ask, self._entry(moment))]

    def result(self, end: Moment[Built]) -> Result:
        K = self._gram(end.now)
        return {"gram": K, "eigenvalues": spectrum(K), "proved": end.now.proved if end.now else True}

"""The kernel-building lab."""

from typing import NamedTuple

import numpy as np

from algorithms.kernels.closure import RULES, Built, build, spectrum
from lessons.kit import (
    Calc,
    Grid,
    InputError,
    Listing,
    Moment,
    Numbers,
    Pick,
    Preset,
    Setup,
    Tally,
    Text,
    num,
    subscript,
    unknown,
)
from lessons.kit.legacy import Run, View, old_lab


class Wording(NamedTuple):
    text: str
    latex: str
    arithmetic: str  # over an entry k, its inputs x and z, and their own entries p and q
    why: str


WORDINGS = {
    "double": Wording("2k", "2k", "2*k", "A positive multiple of a kernel is a kernel."),
    "plus-one": Wording("k + 1", "k + 1", "k + 1", "The constant 1 is a kernel, and so is a sum of kernels."),
    "plus-linear": Wording("k + xx′", "k + xx'", "k + x*z", "A sum of kernels is a kernel."),
    "square": Wording("k²", "k^2", "k^2", "A product of kernels is a kernel."),
    "exp": Wording("exp(k)", r"\exp(k)", "exp(k)", "exp(k) is a sum of powers of k with positive weights."),
    "weight": Wording(
        "f(x) k f(x′)",
        r"e^{-x^2/2} \, k \, e^{-x'^2/2}",
        "exp(-(x^2)/2)*k*exp(-(z^2)/2)",
        "f(x) k f(x′) only multiplies the features by f(x).",
    ),
    "negate": Wording("−k", "-k", "-k", "Negating k negates every eigenvalue."),
    "minus-one": Wording("k − 1", "k - 1", "k - 1", "No rule allows subtracting a constant."),
    "minus-linear": Wording("k − xx′", "k - xx'", "k - x*z", "No rule allows subtracting a kernel."),
    "tanh": Wording("tanh(k)", r"\tanh(k)", "tanh(k)", "The series of tanh has negative coefficients."),
    "distance": Wording(
        "k(x,x) + k(x′,x′) − 2k",
        "k(x, x) + k(x', x') - 2k",
        "p + q - 2*k",
        "A squared distance is not an inner product.",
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


def start(setup: Setup) -> Run[Built]:
    x, rules = np.array(setup[INPUTS] or INPUTS.default, dtype=float), read_rules(setup[CHAIN])
    names, n = [num(value) for value in x], max(len(x) - 2, 0)
    chain = [["0", "xx′"], *([str(step), WORDINGS[name].text] for step, name in enumerate(rules, 1))]

    def show(moment: Moment[Built]) -> View:
        now, old = moment.now, moment.before.K
        reach, values = float(np.abs(now.K).max()) or 1, now.eigenvalues
        marked = np.zeros(now.K.shape, dtype=bool)
        marked[n, -1] = moment.n > 0
        charts = (
            Grid("Gram matrix K", now.K, -reach, reach, 2, marked=marked, rows=names, columns=names),
            Tally(
                "Eigenvalues of K",
                [f"λ{subscript(m + 1)}" for m in range(len(x))],
                values,
                float(np.abs(values).max()) or 1,
                np.flatnonzero(values < 0).tolist(),
                ["bad" if value < 0 else "good" for value in values],
                signed=True,
            ),
            Listing("The rules", ["step", "k becomes"], chain, [moment.n], "left"),
        )
        if moment.n == 0:
            return View(
                charts, ["k(x, x') = xx'"], "The linear kernel has one feature, so K has rank 1 at most."
            )
        words = WORDINGS[now.rule]
        operands = {"k": old[n, -1], "x": x[n], "z": x[-1], "p": old[n, n], "q": old[-1, -1]}
        calc = Calc(
            rf"k \leftarrow {words.latex}",
            words.arithmetic,
            now.K[n, -1],
            operands,
            f"k({names[n]}, {names[-1]})",
        )
        ask = Pick(
            f"Next, k becomes {words.text}. Does that turn every kernel into a kernel?",
            ["Yes, it is a closure rule", "No, it can fail"],
            [0 if RULES[now.rule].sound else 1],
        )
        return View(charts, [calc], f"{words.why} {_verdict(now)}", ask)

    return Run(
        first=Built("", np.outer(x, x), spectrum(np.outer(x, x)), True),
        steps=lambda rng: build(x, rules),
        limit=max(len(rules), 1),
        show=show,
        result=lambda end: {"gram": end.now.K, "eigenvalues": end.now.eigenvalues, "proved": end.now.proved},
    )


LAB = old_lab(
    "kernel-builder",
    "Building kernels",
    [CHAIN, INPUTS],
    start,
    [build, spectrum],
    [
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
    ],
)

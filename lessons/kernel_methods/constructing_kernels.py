"""The kernel-building lab, and its drills."""

from random import Random
from typing import NamedTuple

import numpy as np

from algorithms.kernels.closure import RULES, Built, build, is_gram, spectrum
from algorithms.kernels.functions import polynomial, polynomial_features
from lessons.kit.charts import Grid, Listing, Tally
from lessons.kit.drill import Drill, Redraw
from lessons.kit.errors import InputError, unknown
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, View
from lessons.kit.params import Numbers, Text
from lessons.kit.questions import Choose, Compute, Mistake, Option, Question
from lessons.kit.working import Calc, Pick, num, subscript, tex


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


LABS = [
    Lab(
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
]

# In each form, #c stands for a whole number of at least 2.
ALWAYS = {
    "#c k_1 + k_2": "a positive multiple, then a sum",
    "k_1 k_2 + #c": "a product, plus a positive constant",
    r"\exp(#c k_1)": "the exponential of a positive multiple",
    "(k_1 + 1)^#c": "a polynomial with non-negative coefficients",
    r"\cos(x) \, k_1 \cos(x')": "$f(x) k f(x')$, which allows any $f$",
    "k_1(x^#c, x'^#c)": "a kernel of transformed inputs",
}
NOT_ALWAYS = {
    "k_1 - #c k_2": "With $k_2 = k_1$ it is a negative multiple of $k_1$.",
    "k_1 k_2 - #c": "With $k_1 = xx'$ it is negative at $x = x' = 0$.",
    r"\exp(-#c k_1)": "With $k_1 = xx'$, the inputs 0 and 1 give a negative determinant.",
    "k_1 + #c x": "It is not symmetric.",
    "k_1 + #c (x - x')^2": "With $k_1 = 0$, the diagonal is 0 and the other entries are not.",
    r"\ln(#c k_1)": "With $k_1 = 0.1$ it is negative on the diagonal.",
}


def valid_kernel(random: Random) -> Question:
    a, d, b = random.randint(1, 6), random.randint(1, 6), random.choice([-4, -3, -2, -1, 1, 2, 3, 4, 5])
    A, c = np.array([[a, b], [b, d]], dtype=float), str(random.randint(2, 5))
    det, valid, sound = a * d - b * b, is_gram(A), random.randint(1, 3)
    good, bad = random.sample(sorted(ALWAYS), sound), random.sample(sorted(NOT_ALWAYS), 4 - sound)
    shown = {form: f"${form.replace('#c', c)}$" for form in good + bad}
    why = f"The diagonal is positive, so the determinant decides. It is ${det}$."
    return Question(
        f"Take this matrix.\n\n$$A = {tex(A)}$$",
        [
            Choose(
                r"Is $k(x, x') = x^\top A x'$ a valid kernel?",
                [Option("Yes", valid, why), Option("No", not valid, why)],
                shuffle=False,
            ),
            Choose(
                "Now let $k_1$ and $k_2$ be any kernels on the real line. Which of these are sure to be kernels?",
                [
                    *(Option(shown[form], True) for form in good),
                    *(Option(shown[f], False, NOT_ALWAYS[f]) for f in bad),
                ],
                several=True,
            ),
        ],
        f"$A$ is symmetric with a positive diagonal, and its determinant is ${a * d} - {b * b} = {det}$. So it "
        + (
            "is positive semi-definite: a kernel.\n\n"
            if valid
            else "has a negative eigenvalue: not a kernel.\n\n"
        )
        + "\n".join(
            [
                *(f"- {shown[form]} is one: {ALWAYS[form]}." for form in good),
                *(f"- {shown[form]} can fail. {NOT_ALWAYS[form]}" for form in bad),
            ]
        ),
        "A symmetric 2×2 matrix is positive semi-definite when its diagonal and its determinant are not negative.",
    )


def feature_map(random: Random) -> Question:
    x, z = (np.array([[random.choice([-2, -1, 1, 2, 3]) for _ in range(2)]], dtype=float) for _ in range(2))
    c, d = random.choice([1, 2, 3, 4]), random.choice([3, 4, 5])
    if (x == z).all():
        raise Redraw
    phi, value = polynomial_features(x, 2, c)[0], polynomial(2, c)(x, z)[0, 0]
    M, dot = polynomial_features(np.ones((1, d)), 2, c).shape[1], (x @ z.T)[0, 0]
    why = r"The features are multiplied in pairs, so each takes the root of its coefficient."
    return Question(
        rf"Take $k(x, z) = ({c} + x^\top z)^2$ in two dimensions, with $x = {tex(x[0])}$ and $z = {tex(z[0])}$.",
        [
            Compute(
                "What is $k(x, z)$?",
                value,
                None,
                [Mistake("squared each term apart", c**2 + dot**2, "Add, then square.")],
            ),
            Compute(
                r"The kernel's features are $\phi(x) = (A, B x_1, B x_2, x_1^2, D x_1 x_2, x_2^2)$. "
                "What are the positive numbers $A$, $B$ and $D$? You may type `sqrt(2)`.",
                polynomial_features(np.ones((1, 2)), 2, c)[0, [0, 1, 4]],
                2,
                [Mistake("left out the square root", [c**2, 2 * c, 2], why)],
            ),
            Compute(
                f"With {d} inputs, how many distinct monomials does it use, the constant included?",
                M,
                None,
                [
                    Mistake(
                        "counted each cross term twice",
                        1 + d + d * d,
                        "$x_1 x_2$ and $x_2 x_1$ are one feature.",
                    )
                ],
            ),
        ],
        rf"$x^\top z = {tex(dot)}$, so $k = ({tex(c + dot)})^2 = {tex(value)}$. Expanding the square gives"
        f"\n\n$${c * c} + {2 * c} x_1 z_1 + {2 * c} x_2 z_2 + x_1^2 z_1^2 + 2 x_1 x_2 z_1 z_2 + x_2^2 z_2^2$$\n\n"
        rf"So $A = {c}$, $B = \sqrt{{{2 * c}}}$ and $D = \sqrt{{2}}$, and $\phi(x) = {tex(phi, 3)}$."
        f"\n\nWith {d} inputs: 1 constant, {d} linear terms, {d} squares and {M - 1 - 2 * d} cross terms, so {M}.",
        "Expand the square, and split each term into a factor in $x$ and an equal one in $z$.",
    )


DRILLS = [
    Drill("valid-kernel", "Is it a kernel?", valid_kernel),
    Drill("feature-map", "A kernel's features", feature_map),
]

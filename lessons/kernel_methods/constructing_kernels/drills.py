"""The drills of “Constructing kernels”."""

from random import Random

import numpy as np

from algorithms.kernels.closure import is_gram
from algorithms.kernels.functions import polynomial, polynomial_features
from lessons.kit import Choose, Compute, Drill, Mistake, Option, Question, Redraw, tex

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

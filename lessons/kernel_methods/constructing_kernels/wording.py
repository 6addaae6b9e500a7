"""How each rule is written, and the formula that a chain of rules builds."""

from collections.abc import Sequence
from typing import NamedTuple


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
        r"f(x) \, k \, f(x'), \quad f(x) = \exp(-x^2/2)",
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


# What each rule makes of a formula k. A factor is k, in brackets if it is a sum or has a sign.
TEMPLATES = {
    "double": "2·{factor}",
    "plus-one": "{k} + 1",
    "plus-linear": "{k} + xx′",
    "square": "({k})²",
    "exp": "exp({k})",
    "weight": "f(x) {factor} f(x′)",
    "negate": "−{factor}",
    "minus-one": "{k} − 1",
    "minus-linear": "{k} − xx′",
    "tanh": "tanh({k})",
    "distance": "distance²[{k}]",
}
SUMS = {"plus-one", "plus-linear", "negate", "minus-one", "minus-linear"}
SIMPLER = {
    "f(x) exp(xx′) f(x′)": "exp(−(x − x′)²/2)",
    "(exp(−(x − x′)²/2))²": "exp(−(x − x′)²)",
    "distance²[xx′]": "(x − x′)²",
}


def formula(chain: Sequence[str]) -> str:
    """The function that these rules make of the linear kernel."""
    k = factor = "xx′"
    for name in chain:
        k = TEMPLATES[name].format(k=k, factor=factor)
        k = SIMPLER.get(k, k)
        factor = f"({k})" if name in SUMS else k
    return k

"""What the drills on naive Bayes share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.arrays import Vector
from algorithms.classification.naive_bayes import Model, fit, ln, posterior
from algorithms.problems.messages import tokenise
from lessons.kit import Carry, Mistake, csv, tex

WORDS = ("win", "cash", "free", "lunch", "exam", "today", "click", "notes")
LABELS = ("ham", "spam")


def trained(texts: Sequence[str], t: Sequence[int], bernoulli: bool, smoothing: float) -> Model:
    return fit(tokenise(texts), np.array(t), bernoulli, smoothing)


def spam_chance(score: Vector) -> float:
    return float(posterior(score)[1])


def corpus_file(texts: Sequence[str], t: Sequence[int]) -> str:
    return csv(["label", "text"], [(LABELS[c], text or "-") for c, text in zip(t, texts)])


def _as_fraction(top: float, bottom: float) -> str:
    return rf"\tfrac{{{top:g}}}{{{bottom:g}}}"


def by_hand(carry: Carry, factors: Any) -> Any:
    """The chance of spam from a row of factors for each class, multiplied in turn from the prior."""
    joint, *others = carry(factors).T
    for other in others:
        joint = carry(joint * other)
    return joint[1] / joint.sum()


def worked_solution(fractions: Any, score: Vector) -> str:
    """`fractions` holds a row of (top, bottom) pairs for each class."""
    products = [[_as_fraction(top, bottom) for top, bottom in row] for row in fractions]
    ham, spam = np.exp(score)
    times = r" \cdot "
    lines = [f"- {LABELS[c]}: ${times.join(products[c])} = {tex(np.exp(score[c]), 4)}$" for c in (1, 0)]
    ratio = f"{tex(spam, 4)}/({tex(spam, 4)} + {tex(ham, 4)})"
    return (
        "\n\n"
        + "\n".join(lines)
        + rf"""

So $p(\text{{spam}} \mid x) = {ratio} = {spam_chance(score):.3f}$."""
    )


def without_prior(model: Model, score: Vector) -> Mistake:
    why = "Multiply each class's likelihood by its share of the messages."
    return Mistake("left out the prior", spam_chance(score - ln(model.prior)), why)

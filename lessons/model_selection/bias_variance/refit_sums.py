"""The decomposition in a run's numbers, and the questions about it."""

import numpy as np

from lessons.kit import Calc, Colour, Panels, Pick, Predict, num
from lessons.model_selection.bias_variance.pair_picture import Pair
from lessons.model_selection.bias_variance.refit_picture import BIAS, FEW, VARIANCE, Model, rounded

RULE = r"\text{error} = \sigma^2 + \text{bias}^2 + \text{variance}"


def error_sum(model: Model, n: int, name: str) -> Calc:
    terms = rounded(model.terms(n))
    colours: dict[str, Colour] = {"bias2": BIAS, "variance": VARIANCE}
    return Calc(RULE, "noise + bias2 + variance", terms.error, terms._asdict(), f"error of {name}", colours)


def questions(pair: Pair, before: int, n: int, name: str) -> list[Pick | Predict]:
    """About the step from `before` data sets to n. `name` is that of the chosen model."""
    if n <= FEW:
        return []
    calc = error_sum(pair.chosen, n, name)
    error = Predict(
        f"What is the expected error of {name}, from these fits?",
        calc,
        seen=calc.values,
        picture=pair.picture(n, total="?"),
        with_guess=lambda guess: pair.picture(n, total=f"{num(calc.result)}; you said {num(guess[0])}"),
    )
    return [*(_ask_variance(pair, n) if before <= FEW else _ask_shrinking(pair, before, n, name)), error]


def _ask_variance(pair: Pair, n: int) -> list[Pick]:
    """It is asked before any variance has been written, and only when the fits leave no doubt."""
    sizes = np.array([each.terms(n).variance for each in pair.models])
    if sizes.max() < 2 * sizes.min() + 0.01:
        return []
    pick = Pick(
        "Which model has the larger variance?",
        [each.name for each in pair.models],
        [int(sizes.argmax())],
        why="Its fits lie further from one another.",
        picture=Panels([each.plot(n, measured=False) for each in pair.models]),
    )
    return [pick]


def _ask_shrinking(pair: Pair, before: int, n: int, name: str) -> list[Pick]:
    """It is asked only when the bias² so far was mostly the roughness of the mean."""
    old, new = rounded(pair.chosen.terms(before)), rounded(pair.chosen.terms(n))
    fall, other_fall = old.bias2 - new.bias2, old.variance - new.variance
    if old.bias2 < 0.01 or fall < 0.4 * old.bias2 or other_fall > min(fall / 2, 0.1 * old.variance):
        return []
    pick = Pick(
        f"The parts are estimates. With {n} data sets, which estimate for {name} will shrink most?",
        ["bias²", "variance", "noise"],
        [0],
        why="The model's bias is the same, but more fits estimate it better.",
        picture=pair.picture(before),
    )
    return [pick]

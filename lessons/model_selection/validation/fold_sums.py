"""The two sums of cross-validation in a run's numbers, and the questions about a fold."""

from functools import partial

import numpy as np

from algorithms.arrays import Vector
from algorithms.selection.validation import Fold
from lessons.kit import Calc, Pick, Predict, num, numbered, subscript
from lessons.model_selection.validation.fold_picture import MISS_DIGITS, MOST_BY_HAND, FoldPicture

FOLD_RULE = r"E_i = \mathrm{mean}\, (t - y)^2"
CV_RULE = r"\mathrm{CV} = \tfrac{1}{k} \sum_i E_i"
CLEAR_LEAD = 1 / 8  # of the y axis: a line of a small window


def _sum(terms: list[str]) -> str:
    return terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"


def error_sum(misses: Vector, errors: Vector) -> Calc:
    """The last of the folds' errors, from that fold's misses."""
    if len(misses) <= MOST_BY_HAND:
        terms = numbered("miss", misses)
        total = _sum([f"{name}^2" for name in terms])
    else:
        terms, total = {"squares": float(misses @ misses)}, "squares"
    colours = dict.fromkeys([*terms, "result"], "now")
    return Calc(FOLD_RULE, f"{total}/{len(misses)}", errors[-1], terms, f"E{subscript(len(errors))}", colours)


def cv_sum(errors: Vector, estimate: float) -> Calc:
    k = len(errors)
    terms = numbered("E", errors) if k <= MOST_BY_HAND else {"total": float(errors.sum())}
    return Calc(CV_RULE, f"{_sum(list(terms))}/{k}", estimate, terms, colours={"result": "target"})


def questions(picture: FoldPicture, fold: Fold, errors: Vector) -> list[Pick | Predict]:
    """`errors` end with this fold's."""
    asked: list[Pick | Predict] = []
    if len(fold.held) <= MOST_BY_HAND:
        asked += [*_ask_worst_miss(picture, fold, errors), _ask_error(picture, fold, errors)]
    if len(errors) == len(picture.folds):
        asked.append(_ask_cv(picture, fold, errors))
    return asked


def _ask_worst_miss(picture: FoldPicture, fold: Fold, errors: Vector) -> list[Pick]:
    """It is asked only when the picture leaves no doubt."""
    sizes = np.abs(picture.misses(fold))
    close = sizes > sizes.max() - CLEAR_LEAD * (picture.y.high - picture.y.low)
    x, t = picture.places[fold.held], picture.t[fold.held]
    if not picture.view.simple or close.sum() > 1 or len(set(x)) < len(x):
        return []
    pick = Pick(
        "The curve was fitted without the ▲. Which of them adds most to the error?",
        [f"the ▲ at {picture.x.label} = {num(at)}" for at in x],
        [int(sizes.argmax())],
        [(-1, at, height) for at, height in zip(x, t)],
        why="It is the furthest above or below the curve.",
        picture=picture.asking(fold, len(errors), errors[:-1], measured=False),
    )
    return [pick]


def _ask_error(picture: FoldPicture, fold: Fold, errors: Vector) -> Predict:
    misses = picture.misses(fold)
    return Predict(
        "The number at each ▲ is its miss, t − y. What is this fold's error?",
        error_sum(misses, errors),
        seen=numbered("miss", [float(f"{miss:.{MISS_DIGITS}g}") for miss in misses]),
        picture=picture.asking(fold, len(errors), errors[:-1]),
        with_guess=partial(picture.guessed, fold, errors, f"E{subscript(len(errors))}"),
    )


def _ask_cv(picture: FoldPicture, fold: Fold, errors: Vector) -> Predict:
    in_view = len(errors) <= MOST_BY_HAND
    known = "Every fold has its error." if in_view else f"The {len(errors):,} errors add up to @total."
    return Predict(
        f"{known} What is CV?",
        cv_sum(errors, fold.estimate[picture.column]),
        seen=numbered("E", [float(f"{error:.3g}") for error in errors]) if in_view else {},
        picture=picture.asking(fold, len(errors), errors),
        with_guess=partial(picture.guessed, fold, errors, "CV"),
    )

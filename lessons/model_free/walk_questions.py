"""What the prediction labs ask on the picture of the walk."""

from collections.abc import Mapping
from dataclasses import replace

from lessons.kit import Calc, Pick, Points, Predict, Rows, num
from lessons.model_free.walk_picture import ASIDE, WalkPicture


def which_way(walk: WalkPicture, picture: Rows, s: int, rises: bool, why: str) -> Pick:
    prompt = f"Which way does the value of {walk.name(s)} move?"
    return Pick(prompt, ["up", "down"], [0 if rises else 1], why=why, picture=picture)


def which_state(walk: WalkPicture, picture: Rows, prompt: str, right: list[int], why: str) -> Pick:
    row = [each.name for each in picture.rows].index("state")
    return Pick(prompt, walk.names, right, [(row, s) for s in range(walk.size)], why=why, picture=picture)


def guessed(after: Rows, s: int, guess: float) -> Rows:
    """The picture of an update, with the learner's answer beside the bar."""
    assert after.top
    height = min(max(guess, after.top.y.low), after.top.y.high)
    mark = Points(s - ASIDE, height, f"yours {num(guess)}", "guess", "▶")
    return replace(after, top=replace(after.top, marks=[*after.top.marks, mark]))


def new_value(
    given: str, calc: Calc, s: int, seen: Mapping[str, float], before: Rows, after: Rows
) -> Predict:
    """`given` names the numbers that the picture lacks."""
    return Predict(
        f"With {given}, what does {calc.label} become?",
        calc,
        calc.values.get("V", calc.values.get("old")),
        seen,
        before,
        lambda guess: guessed(after, s, guess[0]),
    )

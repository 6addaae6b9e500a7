"""Turns a lab's question about its next step into a part that the marker knows."""

import re

import numpy as np

from lessons.kit.working import Pick, Predict
from lessons.questions import Choose, Compute, Mistake, Option, flatten
from tutor.quiz.calculator import operand, worked

MOST_DECIMALS = 5


def as_part(ask: Predict | Pick | None) -> Choose | Compute | None:
    """None when there is nothing to ask, or the step changes too little to be worth asking about.

    The prompt of the part is literal text.
    """
    if ask is None:
        return None
    if isinstance(ask, Pick):
        options = [Option(text, index in ask.right) for index, text in enumerate(ask.options)]
        return Choose(ask.prompt, options, shuffle=False, literal=True)
    calc, answer = ask.calc, flatten(ask.calc.result)
    if not np.isfinite(answer).all() or len(answer) > 6:
        return None
    before = None if ask.before is None or np.allclose(answer, flatten(ask.before), 0, 1e-12) else ask.before
    for decimals in range(2, MOST_DECIMALS + 1):
        part = Compute("", answer, decimals)
        digits = next((n for n in range(3, 10) if part.near(flatten(worked(calc, n)), answer)), 10)
        unchanged = [Mistake("left it unchanged", before, "This step does change it.")] * (before is not None)
        part = Compute(_filled(ask, digits), answer, decimals, unchanged, [worked(calc, digits)])
        if part.places > MOST_DECIMALS + 1:
            return None
        if before is None:
            return part
        old = flatten(before)
        if not part.accepts(old) and not part.accepts(tuple(round(value, part.places) for value in old)):
            return part
    return None


def _filled(ask: Predict, digits: int) -> str:
    values = ask.calc.values
    return re.sub(
        r"@(\w+)", lambda m: operand(values[m[1]], digits, 8) if m[1] in values else m[0], ask.prompt
    )

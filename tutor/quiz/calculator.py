"""How many digits of a step's operands a calculator needs to reach the result that is shown."""

import numpy as np

from algorithms.arrays import Array
from lessons.kit.working import Calc, num
from tutor.quiz.arithmetic import Unreadable, evaluate

SHOWN_ENTRIES = 3
RESULT_DIGITS = 4  # at most


def rounded(value: object, digits: int) -> Array:
    entries = np.ravel(np.asarray(value, dtype=float)).tolist()
    return np.array([round(x) if 10**digits <= abs(x) < 1e9 else float(f"{x:.{digits}g}") for x in entries])


def worked(calc: Calc, digits: int, entries: int | None = None, decimals: int | None = None) -> Array:
    """What the expression gives from values of so many digits, with each step to `decimals`. NaN where it fails."""
    values = {
        name: rounded(np.ravel(value)[:entries], digits).tolist() for name, value in calc.values.items()
    }
    results = []
    for index in range(np.ravel(calc.result)[:entries].size):
        try:
            results.append(
                evaluate(calc.expression, {name: x[index % len(x)] for name, x in values.items()}, decimals)
            )
        except Unreadable:
            results.append(np.nan)
    return np.array(results, dtype=float)


def digits_needed(calc: Calc) -> int:
    """The fewest digits for the operands from which a calculator gives the result as it is shown.

    A result on the edge between two roundings gets one digit more than brings it within half a unit.
    """
    result = np.ravel(np.asarray(calc.result, dtype=float))[:SHOWN_ENTRIES]
    near = False
    with np.errstate(all="ignore"):
        unit = np.maximum(10 ** (np.floor(np.log10(np.abs(result))) - 2), 1e-7)
        for digits in range(3, 8):
            found, shown = worked(calc, digits, SHOWN_ENTRIES), min(digits, RESULT_DIGITS)
            if near or np.allclose(rounded(found, shown), rounded(result, shown), rtol=0, atol=5e-8):
                return digits
            near = not (np.abs(found - result) > 0.5 * unit).any()
    return 8


def operand(value: object, digits: int, entries: int = SHOWN_ENTRIES) -> str:
    array = np.asarray(value, dtype=float)
    if not array.ndim:
        return num(array, digits)
    shown = [num(entry, digits) for entry in array.ravel()[:entries]]
    if array.size > entries:
        shown.append("…")
    return f"({', '.join(shown)})"

"""Works out how far a right method can move an answer when the learner rounds along the way."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit.drill import Redraw
from lessons.questions import ROUNDING, Compute

# Past both of these limits a guess could pass, so other numbers are drawn.
MOST_UNITS = 3  # of the last decimal asked for
MOST_SHARE = 0.02  # of the answer


class Carry(Protocol):
    def __call__(self, value: Any, decimals: int | None = None) -> Any:
        """Marks a number or an array that a learner may write down rounded, and returns it.

        Give `decimals` for a value that the question shows rounded, or that answers an earlier part.
        """


Method = Callable[[Carry], Any]
Step = tuple[Vector, int | None]


def carried(part: Compute, *methods: Method) -> Compute:
    """The part, with room for each method rounded to one more decimal than the answer, at any of its steps."""
    leeway = np.max([_leeway(part, method) for method in methods], axis=0)
    if not (leeway <= np.maximum(MOST_UNITS * 10.0**-part.places, MOST_SHARE * np.abs(part.values))).all():
        raise Redraw
    return replace(part, leeway=tuple(leeway.tolist()))


def _leeway(part: Compute, method: Method) -> Vector:
    """Moves each rounded number in turn by as much as rounding can, and adds up the effects on the result."""
    exact, steps = _run(method)
    if not np.allclose(exact, part.values):
        raise ValueError(f"a method by hand gives {exact}, but the answer is {part.values}")
    total = np.zeros_like(exact)
    disturbed = [np.zeros(values.shape, dtype=bool) for values, _ in steps]
    for index, (values, decimals) in enumerate(steps):
        unit = 10.0 ** -(part.places + 1 if decimals is None else decimals)
        errors = np.abs(values - np.round(values / unit) * unit)
        # Near a half, or after an earlier rounding, the number may go either way.
        errors[disturbed[index] | (errors >= (1 - ROUNDING) * unit)] = ROUNDING * unit
        for nudge in np.diag(errors)[errors > 1e-12]:
            (up, later), (down, _) = _run(method, index, nudge), _run(method, index, -nudge)
            total += np.maximum(np.abs(up - exact), np.abs(down - exact))
            for flags, (before, _), (after, _) in zip(disturbed, steps, later):
                flags |= before != after
    return total


def _run(method: Method, nudged: int = -1, nudge: Vector | float = 0) -> tuple[Vector, list[Step]]:
    """The result and the steps of the method, with the nudge added to one step."""
    steps: list[Step] = []

    def carry(value: Any, decimals: int | None = None) -> Any:
        array = np.asarray(value, dtype=float)
        values = array.ravel() + (nudge if len(steps) == nudged else 0)
        steps.append((values, decimals))
        return values.reshape(array.shape)

    return np.ravel(method(carry)).astype(float), steps


def solving(A: Matrix, y: Vector) -> list[Method]:
    """The usual ways to solve Ax = y by hand, for two unknowns."""
    (a, b), (c, d) = A
    adjugate = np.array([[d, -b], [-c, a]])

    def determinant(carry: Carry) -> Any:
        return carry(a * d) - carry(b * c)

    def substitution(carry: Carry) -> Any:
        start, slope = carry(y[0] / a), carry(b / a)
        second = carry(carry(y[1] - c * start) / carry(d - c * slope))
        return [start - carry(slope * second), second]

    def elimination(carry: Carry) -> Any:
        ratio = carry(c / a)
        second = carry(carry(y[1] - ratio * y[0]) / carry(d - ratio * b))
        return [carry(y[0] - b * second) / a, second]

    return [
        lambda carry: carry(adjugate * y).sum(axis=1) / determinant(carry),
        lambda carry: carry(carry(adjugate / determinant(carry)) * y).sum(axis=1),
        lambda carry: carry(np.ones(2) / determinant(carry)) * (adjugate @ y),
        substitution,
        elimination,
    ]


def then(methods: list[Method], rest: Callable[[Carry, Any], Any]) -> list[Method]:
    """Each method, continued from its result."""

    def continued(method: Method) -> Method:
        return lambda carry: rest(carry, method(carry))

    return [continued(method) for method in methods]

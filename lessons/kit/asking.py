"""What a lab asks about its next step: a decision made on the picture, and a number."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from algorithms.arrays import Vector
from lessons.kit.charts import Chart
from lessons.kit.working import Calc

# A place in a chart: (x, y) in a Plot; (row, column) or (row, column, action) in a Grid; (row, column) in a
# Tape; (row,) in a Listing or a Tally; and in Rows, (row,), (row, x), or (-1, x, y) for the plot on top.
Spot = Sequence[float]


@dataclass(frozen=True, eq=False)
class Pick:
    """Asks which option the step takes. Every tied option is listed as right. All text is literal."""

    prompt: str
    options: Sequence[str]
    right: Collection[int]
    spots: Sequence[Spot] = ()  # where each option lies in the picture, so that it is picked there
    panel: int = 0  # the panel of the picture that holds the spots, counted in reading order
    why: str = ""  # said after the answer
    picture: Chart | None = None  # shown while it is asked; by default the picture of the step before


@dataclass(frozen=True, eq=False)
class Predict:
    """Asks for the result of a Calc. In the literal prompt, @name stands for that value of the Calc.

    It is not asked when the answer is the old value, or can be read on the screen.
    """

    prompt: str
    calc: Calc
    before: ArrayLike | None = None  # the old value, which must not pass for the new one
    # Values of the Calc that the learner reads off the picture, rounded as they are written there.
    seen: Mapping[str, ArrayLike] = field(default_factory=dict)
    picture: Chart | None = None  # shown while it is asked; by default that of the question before
    with_guess: Callable[[Vector], Chart] | None = None  # the step's picture, with the learner's answer in it

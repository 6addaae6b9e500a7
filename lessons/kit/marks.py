"""The marks that go on a pair of axes, as plain data. Their text is literal, so it may hold a file's names.

A colour is a series number (0 blue, 1 orange, 2 green, 3 pink, 4 yellow, 5 cyan, 6 red, 7 violet) or a role.
Each has one meaning across the course:

    0, 1      the two classes; 0 is also plain data, and 1 a fitted curve
    'now'     what this step works on or has changed
    'target'  what it is being moved towards, or the truth
    'ghost'   the state before this step
    'guess'   the learner's own answer
    'rival'   the second run of a comparison, which is also dotted
    'text', 'muted', 'faint', 'good', 'bad'

A label is written beside its mark, in the mark's colour. Only series of points or bars, and crowds of curves,
go in a legend. Marks may hold any floats: what is not finite or lies outside the axes is left out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Array, Matrix

Colour = int | str
Field = Callable[[Matrix], ArrayLike]  # from n points of the plane, n×2, to n values
GLYPHS = "●▲■◆▼✚○✱"  # series n is drawn with GLYPHS[n], so that it differs by more than colour


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False  # ticks only at whole numbers
    names: Sequence[str] = ()  # tick labels for 0, 1, 2, …

    @classmethod
    def around(cls, label: str, *values: ArrayLike, margin: float = 0.06) -> "Axis":
        """An axis that holds all these values. Compute it once a run, so that it holds still."""
        every = np.concatenate([np.ravel(np.asarray(value, dtype=float)) for value in values])
        every = every[np.isfinite(every)]
        low, high = (float(every.min()), float(every.max())) if len(every) else (0.0, 1.0)
        pad = margin * (high - low) if high > low else max(abs(low) / 10, 1)
        return cls(label, low - pad, high + pad)

    @classmethod
    def of(cls, label: str, names: Sequence[str]) -> "Axis":
        """An axis of named categories at 0, 1, 2, …"""
        return cls(label, -0.6, len(names) - 0.4, names=names)

    @classmethod
    def steps(cls, reached: int, limit: int, label: str = "step") -> "Axis":
        """A time axis that widens in a few jumps, so that early steps are visible and it seldom moves."""
        high = 20
        while high < reached:
            high *= 5
        return cls(label, 0, max(limit if limit < 2 * high else high, 1), whole=True)

    def across(self, count: int = 120) -> Array:
        """Evenly spaced values, to draw a function over."""
        return (np.geomspace if self.log else np.linspace)(self.low, self.high, count, dtype=float)


@dataclass(frozen=True, eq=False)
class Curve:
    """Connected points, broken wherever one is NaN, with an optional band from `low` to `high`."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: Colour = 0
    dotted: bool = False
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    trace: str = ""  # set by Moment.curve; a comparison overlays the curves that share it


@dataclass(frozen=True, eq=False)
class Points:
    """A cell that several series share shows the one with most points there. A large cloud is drawn as dots."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: Colour = 0
    glyph: str = ""  # one character, by default the series' own; '·' asks for fine dots
    size: ArrayLike | None = None  # each point's weight from 0 to 1, shown in four sizes
    names: Sequence[str] = ()  # text beside each point


@dataclass(frozen=True, eq=False)
class Rings:
    """A ring round each of these points, which stay as they were drawn."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: Colour = "now"


@dataclass(frozen=True, eq=False)
class Stems:
    """A straight line from each (x, y) to its (to_x, to_y): residuals, spokes or slacks."""

    x: ArrayLike
    y: ArrayLike
    to_x: ArrayLike
    to_y: ArrayLike
    label: str = ""
    colour: Colour = "muted"
    dotted: bool = False


@dataclass(frozen=True, eq=False)
class Arrow:
    """From one point of the plane to another."""

    tail: ArrayLike
    tip: ArrayLike
    label: str = ""
    colour: Colour = "now"
    dotted: bool = False


@dataclass(frozen=True, eq=False)
class Bars:
    """Upright bars from zero (or the foot of the axis). To stack bars, draw the taller ones first."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: Colour = 0
    width: float = 0.7


@dataclass(frozen=True, eq=False)
class Span:
    """A level bar from `low` to `high`. A light one is drawn hatched, as a bonus or an interval may be."""

    low: float
    high: float
    y: float = 0
    label: str = ""
    colour: Colour = 0
    light: bool = False


@dataclass(frozen=True, eq=False)
class Hill:
    """The filled area under a curve, such as a density. x rises."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: Colour = 0
    dim: bool = False


@dataclass(frozen=True, eq=False)
class Whiskers:
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    label: str = ""
    colour: Colour = 0


@dataclass(frozen=True)
class Rule:
    """A dashed line across the plot, at this x or at this y."""

    x: float | None = None
    y: float | None = None
    label: str = ""
    colour: Colour = "muted"


@dataclass(frozen=True)
class Label:
    """Text centred on a point or, with `beside`, in the nearest free space."""

    x: float
    y: float
    text: str
    colour: Colour = "text"
    beside: bool = False


@dataclass(frozen=True, eq=False)
class Contour:
    """The curve on which a field equals `level`: a decision boundary, a margin, an ellipse."""

    field: Field
    level: float = 0
    label: str = ""
    colour: Colour = "text"
    dotted: bool = False


@dataclass(frozen=True, eq=False)
class Regions:
    """Tints the background with the series colour of the class that the field gives; -1 leaves it bare."""

    field: Field


@dataclass(frozen=True, eq=False)
class Shade:
    """Tints the background, from bare where the field is 0 to full where it is 1.

    With `opposite`, the field is a probability: bare at ½, and fully that other colour at 0.
    """

    field: Field
    colour: Colour = 0
    bands: int = 16
    opposite: Colour | None = None
    label: str = ""  # what the field is, for plain mode


Stroke = Curve | Contour | Stems | Arrow
Mark = Stroke | Points | Rings | Bars | Span | Hill | Whiskers | Rule | Label | Regions | Shade
M = TypeVar("M", bound=Stroke)


def ghost(line: M, label: str = "before") -> M:
    """The line as a faint trace of the state before this step."""
    return replace(line, label=label, colour="ghost", dotted=True)


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> tuple[Array, Array]:
    """The x and y of one Curve that draws many separate segments, such as residuals."""
    ends = np.broadcast_arrays(*(np.atleast_1d(np.asarray(end, dtype=float)) for end in (x0, y0, x1, y1)))
    gap = np.full(ends[0].shape, np.nan)
    return np.column_stack([ends[0], ends[2], gap]).ravel(), np.column_stack([ends[1], ends[3], gap]).ravel()

"""Charts as plain data. All text in them is literal, so it may hold names from the learner's files.

A colour is a series number (0 blue, 1 orange, 2 green, 3 pink, 4 yellow, 5 cyan, 6 red, 7 violet) or a
role: 'text', 'muted', 'faint', 'accent', 'good', 'bad' or 'warning'. Marks may hold any floats: what is
not finite or lies outside the axes is left out.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.arrays import Array, Mask, Matrix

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
    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: Colour = 0
    glyph: str = ""  # one character; by default the series' own


@dataclass(frozen=True, eq=False)
class Bars:
    """Upright bars from zero (or the foot of the axis)."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: Colour = 0
    width: float = 0.7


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
    """Text centred on a point."""

    x: float
    y: float
    text: str
    colour: Colour = "text"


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
    """Tints the background in bands, from bare where the field is 0 to full where it is 1."""

    field: Field
    colour: Colour = 0
    bands: int = 8


Mark = Curve | Points | Bars | Whiskers | Rule | Label | Contour | Regions | Shade


@dataclass(frozen=True, eq=False)
class Plot:
    """Marks on two axes. Points and labels lie over curves; otherwise later marks lie over earlier ones."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    equal: bool = False  # widen one axis so that circles are round and right angles are right
    bare: bool = False  # no axes: a diagram


@dataclass(frozen=True, eq=False)
class Grid:
    """Coloured cells: a grid world, a matrix or an image. Numbers are printed when there is room."""

    title: str
    values: Matrix  # NaN for a cell with no number
    low: float  # the range of the colours: orange below zero, blue above
    high: float
    decimals: int = 1
    arrows: NDArray[np.str_] | None = None  # a few characters a cell, such as '←↑'
    tags: NDArray[np.str_] | None = None  # '#' wall, 'G' goal, 'X' pit; any other letter is just shown
    marked: Mask | None = None  # the cells to draw the eye to
    agent: tuple[int, int] | None = None
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Listing:
    """A table of text. It scrolls to keep the first marked row in view."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: Collection[int] = ()
    align: Literal["left", "right"] = "right"  # of every column but the first


@dataclass(frozen=True, eq=False)
class Tally:
    """Named horizontal bars, to the left for negative values, each with its number."""

    title: str
    names: Sequence[str]
    values: ArrayLike
    reach: float  # the size of a value whose bar is full
    marked: Collection[int] = ()
    colours: Sequence[Colour] = ()  # by default blue, and orange when negative
    signed: bool = False  # keep zero in the middle even while no value is negative


Chart = Plot | Grid | Listing | Tally


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> tuple[Array, Array]:
    """The x and y of one Curve that draws many separate segments, such as residuals."""
    ends = np.broadcast_arrays(*(np.atleast_1d(np.asarray(end, dtype=float)) for end in (x0, y0, x1, y1)))
    gap = np.full(ends[0].shape, np.nan)
    return np.column_stack([ends[0], ends[2], gap]).ravel(), np.column_stack([ends[1], ends[3], gap]).ravel()

"""Charts as plain data. All text in them is literal, so it may hold names from the learner's files."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.arrays import Array, Mask, Matrix
from lessons.kit.marks import Axis, Colour, Curve, Mark

Words = str | Sequence[tuple[str, Colour]]  # a line of text, or its pieces with their colours


@dataclass(frozen=True, eq=False)
class Plot:
    """Marks on two axes. Points and labels lie over lines; otherwise later marks lie over earlier ones."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    equal: bool = False  # widen one axis so that circles are round and right angles are right
    bare: bool = False  # no axes: a diagram


@dataclass(frozen=True)
class Route:
    """A line through these cells of a Grid, with an arrowhead at its end."""

    cells: Sequence[tuple[int, int]]
    colour: Colour = "now"
    dashed: bool = False  # it runs beside a solid route, so that neither hides the other


@dataclass(frozen=True, eq=False)
class Grid:
    """Coloured cells: a grid world, a matrix or an image. A cell shows as much as it has room for."""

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
    caption: Words = ""
    actions: Array | None = None  # rows × columns × 4: the values of ←, ↑, ↓ and →, or NaN
    notes: Mapping[tuple[int, int], str] = field(default_factory=dict)  # a cell's own words: 'cliff −10'
    # Colours for the text of a cell, by (row, column), or of one action, by (row, column, action).
    lit: Mapping[tuple[int, ...], Colour] = field(default_factory=dict)
    trail: Sequence[tuple[int, int]] = ()  # the cells walked through, the latest last
    lit_part: Literal["all", "number", "arrows"] = "all"  # what lights up in a marked cell
    routes: Sequence[Route] = ()
    # A word beside the value of an action, by (row, column, action).
    action_notes: Mapping[tuple[int, ...], str] = field(default_factory=dict)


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


@dataclass(frozen=True, eq=False)
class Row:
    """One arm or fold: its name, a strip of marks, and words to the right."""

    name: str
    marks: Sequence[Mark]
    y: tuple[float, float] = (-1, 1)  # the strip's range, so by default y = 0 is its middle
    under: Sequence[Mark] = ()  # points and labels, with y = 0, on a line beneath the strip
    notes: Sequence[Words] = ()  # a line each
    bar: float | None = None  # from 0 to 1, drawn before the first note
    colour: Colour = "text"  # of the name and the bar


@dataclass(frozen=True, eq=False)
class Rows:
    """Strips that share an x axis, perhaps under a plot that shares it too. It keeps `marked` in view."""

    title: str
    x: Axis
    rows: Sequence[Row]
    marked: int | None = None
    heading: str = ""  # over the notes
    top: Plot | None = None
    caption: Words = ""


@dataclass(frozen=True)
class Cell:
    text: str = ""
    colour: Colour = "text"
    fill: Colour | None = None
    strength: float = 0.4  # of the fill, from 0 to 1


@dataclass(frozen=True, eq=False)
class Tape:
    """Named rows of cells over time: a trajectory or, with a character a cell, a raster. It keeps `now` in view."""

    title: str
    names: Sequence[str]
    cells: Sequence[Sequence[Cell]]
    now: int | None = None
    bracket: tuple[int, int, str] | None = None  # its first column, its last, and its label
    first: int = 1  # the number of the first column
    label: str = "step"  # what the columns count
    caption: Words = ""


@dataclass(frozen=True, eq=False)
class Panels:
    """Small multiples, side by side or one under another. A panel may be Panels itself."""

    charts: Sequence["Chart"]
    shares: Sequence[float] = ()  # of the room; equal by default
    down: bool = False
    marked: int | None = None  # its title is lit
    title: str = ""


@dataclass(frozen=True, eq=False)
class Gauge:
    """A number beside the picture. Its curve is a sparkline, and becomes a chart where there is room."""

    title: str  # at most 18 characters
    value: float | str | None
    before: float | None = None  # shown as 'before → value'
    curves: Sequence[Curve] = ()  # one, or in a comparison one for each run
    counts: str = "step"  # what a curve's x is
    log: bool = False
    optional: bool = False  # left out of a small window, whose whole width the picture needs


@dataclass(frozen=True, eq=False)
class Shares:
    """One bar beside the picture, split into named parts."""

    title: str
    parts: Sequence[tuple[str, float, Colour]]
    reach: float  # the total at which the bar is full


@dataclass(frozen=True, eq=False)
class Notes:
    """A few short lines beside the picture, such as what its sizes mean."""

    title: str
    lines: Sequence[Words]


Instrument = Gauge | Shares | Notes  # these stand in a column of 18 characters beside the picture
Chart = Plot | Grid | Listing | Tally | Rows | Tape | Panels | Instrument


def leaves(chart: Chart) -> Iterator[Chart]:
    """The chart itself or, in reading order, its panels."""
    if isinstance(chart, Panels):
        for panel in chart.charts:
            yield from leaves(panel)
    else:
        yield chart

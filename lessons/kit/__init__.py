"""Everything that a lab or a drill is written with, in one import."""

from lessons.band import Band
from lessons.errors import InputError, unknown
from lessons.kit.charts import (
    Axis,
    Bars,
    Chart,
    Colour,
    Contour,
    Curve,
    Field,
    Grid,
    Label,
    Listing,
    Mark,
    Plot,
    Points,
    Regions,
    Rule,
    Shade,
    Tally,
    Whiskers,
    segments,
)
from lessons.kit.drill import Drill, Redraw, csv, table
from lessons.kit.editing import (
    LABELLED_POINTS,
    MOST_POINTS,
    POINTS,
    EditArms,
    EditGrid,
    EditPoints,
    read_points,
    write_points,
)
from lessons.kit.lab import Lab, Moves, Questions, Tracked, Working
from lessons.kit.moment import Moment
from lessons.kit.params import RUNS, Choice, Integer, Number, Numbers, Param, Text
from lessons.kit.presets import Preset, Result, Versus
from lessons.kit.rounding import Carry, Method, carried, solving, then
from lessons.kit.setup import Setup
from lessons.kit.usage import Usage
from lessons.kit.working import Calc, Pick, Predict, count, factor, num, numbered, subscript, tex
from lessons.questions import Choose, Compute, LabLink, Mistake, Option, Question, Satisfy

__all__ = [
    "LABELLED_POINTS", "MOST_POINTS", "POINTS", "RUNS", "Axis", "Band", "Bars", "Calc", "Carry", "Chart",
    "Choice", "Choose", "Colour", "Compute", "Contour", "Curve", "Drill", "EditArms", "EditGrid",
    "EditPoints", "Field", "Grid", "InputError", "Integer", "Lab", "LabLink", "Label", "Listing", "Mark",
    "Method", "Mistake", "Moment", "Moves", "Number", "Numbers", "Option", "Param", "Pick", "Plot", "Points",
    "Predict", "Preset", "Question", "Questions", "Redraw", "Regions", "Result", "Rule", "Satisfy", "Setup",
    "Shade", "Tally", "Text", "Tracked", "Usage", "Versus", "Whiskers", "Working", "carried", "count", "csv",
    "factor", "num", "numbered", "read_points", "segments", "solving", "subscript", "table", "tex", "then",
    "unknown", "write_points",
]  # fmt: skip

"""Everything that a lab or a drill is written with, in one import."""

from lessons.band import Band
from lessons.errors import InputError, unknown
from lessons.kit.asking import Pick, Predict, Spot
from lessons.kit.charts import (
    Cell,
    Chart,
    Gauge,
    Grid,
    Listing,
    Notes,
    Panels,
    Plot,
    Route,
    Row,
    Rows,
    Shares,
    Tally,
    Tape,
    Words,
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
from lessons.kit.knob import Knob
from lessons.kit.lab import Lab, Moves, Questions, Rival, Tracked, Working
from lessons.kit.marks import (
    Arrow,
    Axis,
    Bars,
    Colour,
    Contour,
    Curve,
    Field,
    Hill,
    Label,
    Mark,
    Points,
    Regions,
    Rings,
    Rule,
    Shade,
    Span,
    Stems,
    Whiskers,
    ghost,
    segments,
)
from lessons.kit.modes import LabWithModes
from lessons.kit.moment import Moment
from lessons.kit.params import RUNS, Choice, Integer, Number, Numbers, Param, Text
from lessons.kit.presets import Outcome, Preset, Result, Versus
from lessons.kit.rounding import Carry, Method, carried, solving, then
from lessons.kit.setup import Setup
from lessons.kit.usage import Usage
from lessons.kit.working import Calc, count, factor, num, numbered, subscript, tex
from lessons.questions import Choose, Compute, LabLink, Mistake, Option, Question, Satisfy

__all__ = [
    "LABELLED_POINTS", "MOST_POINTS", "POINTS", "RUNS", "Arrow", "Axis", "Band", "Bars", "Calc", "Carry",
    "Cell", "Chart", "Choice", "Choose", "Colour", "Compute", "Contour", "Curve", "Drill", "EditArms",
    "EditGrid", "EditPoints", "Field", "Gauge", "Grid", "Hill", "InputError", "Integer", "Knob", "Lab",
    "LabLink", "LabWithModes", "Label", "Listing", "Mark", "Method", "Mistake", "Moment", "Moves", "Notes",
    "Number", "Numbers", "Option", "Outcome", "Panels", "Param", "Pick", "Plot", "Points", "Predict",
    "Preset", "Question", "Questions", "Redraw", "Regions", "Result", "Rings", "Rival", "Route", "Row", "Rows", "Rule",
    "Satisfy", "Setup", "Shade", "Shares", "Span", "Spot", "Stems", "Tally", "Tape", "Text", "Tracked",
    "Usage", "Versus", "Whiskers", "Words", "Working", "carried", "count", "csv", "factor", "ghost", "num",
    "numbered", "read_points", "segments", "solving", "subscript", "table", "tex", "then", "unknown",
    "write_points",
]  # fmt: skip

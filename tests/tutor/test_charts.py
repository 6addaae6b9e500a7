"""The guarded adapter, and the drawing around it."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rich.color import ColorSystem

from lessons.kit import (
    Arrow,
    Axis,
    Bars,
    Cell,
    Contour,
    Curve,
    Gauge,
    Grid,
    Hill,
    Label,
    Listing,
    Notes,
    Panels,
    Plot,
    Points,
    Regions,
    Rings,
    Row,
    Rows,
    Rule,
    Shade,
    Shares,
    Span,
    Stems,
    Tally,
    Tape,
    Whiskers,
)
from tutor.render.charts.chart import draw_chart
from tutor.render.charts.curves import draw, outline, visible_segments
from tutor.render.charts.layout import draw_charts
from tutor.render.charts.scales import Scale, ticks
from tutor.render.charts.summary import describe
from tutor.render.lines import text_of, width_of
from tutor.render.palette import DARK, LIGHT, for_terminal

number = st.floats() | st.floats(-3, 3)
pairs = st.lists(st.tuples(number, number), max_size=12).map(lambda rows: np.array(rows).reshape(-1, 2).T)
sizes = st.tuples(st.integers(0, 130), st.integers(0, 40))
axes = st.builds(Axis, st.text(max_size=6), number, number, st.booleans(), st.booleans()) | st.just(
    Axis("x", -2, 2)
)


def assert_exact(lines, width, height):
    assert [width_of(line) for line in lines] == [width] * height
    assert "\x1b" not in text_of(lines)


@settings(max_examples=150)
@given(axes, axes, pairs, number, sizes, st.booleans())
def test_any_floats_draw_at_any_size(x, y, points, value, size, flag):
    def field(plane):
        return plane[:, 0] * value

    marks = [
        Curve(*points, "a"), Curve(*points[::-1], dotted=flag, low=points[0], high=points[1]), Points(*points),
        Bars(*points), Whiskers(points[0], *points), Rule(value, value), Label(value, 0, "\x1b[2J"),
        Contour(field, dotted=flag), Regions(field), Shade(field), Shade(field, opposite=1),
        Points(*points, "p", 1, size=points[0]), Points(*points, glyph="·"), Points(*points, names="漢\x1bc"),
        Rings(*points, "r"), Stems(*points, value, 0, "s"), Arrow([0, value], [value, 1], "w"),
        Span(value, 1), Hill(*points, "h"), Label(0, value, "near", beside=True),
    ]  # fmt: skip
    plot = Plot("t", x, y, marks, equal=flag)
    rows = Rows(
        "r", x, [Row("a", marks, under=marks[:3], notes=["n"], bar=value)] * 3, 2, top=plot if flag else None
    )
    gauge = Gauge("g", value, 1, [Curve(np.arange(len(points[0])), points[1])], log=flag)
    for charts in ([plot, gauge, Shares("s", [("a", value, 0)], 1)], [Panels([rows, gauge], down=flag)]):
        assert_exact(draw_charts(charts, *size, DARK), *size)
        assert all(map(describe, charts))


@settings(max_examples=100)
@example(np.zeros((2, 2)), (17, 6), "00\x1f\x1f⺀", 0)
@given(pairs, sizes, st.text(max_size=8), st.integers(0, 5))
def test_other_charts_take_any_floats_and_text(points, size, text, turn):
    names = [text] * points.shape[1]
    charts = [
        Grid(text, points, -1, 1, rows=[text] * 2, columns=names, caption=text),
        Tally(text, names, points[0], 1, [0]),
        Listing(text, [text, text], [[text, "1"]] * 30, [20]),
        Tape(text, [text], [[Cell(text, fill=0)] * 40], turn, (0, turn, text)),
        Grid(text, points, -1, 1, actions=np.dstack([points] * 4), notes={(0, 0): text}, caption=text),
        Notes(text, [text, [(text, 1)]]),
    ]
    assert_exact(draw_charts(charts[turn:] + charts[:turn], *size, LIGHT), *size)


def test_a_far_point_keeps_the_direction_of_its_segment():
    ends = visible_segments(np.array([0.0, 2e200]), np.array([0.0, 1e200]), 100, 100)
    assert ends[0] == pytest.approx([0, 0, 100, 50], abs=0.02)


def test_a_gap_stays_a_gap_and_each_curve_owns_its_cells():
    broken = visible_segments(np.array([0, 5, np.nan, 15, 19.0]), np.array([1, 1, np.nan, 1, 1.0]), 20, 8)
    upper = visible_segments(np.array([0, 19.0]), np.array([6, 6.0]), 20, 8)
    bits, owners = draw([broken, upper], 10, 2)
    assert (bits[1] > 0).tolist() == [True] * 3 + [False] * 4 + [True] * 3
    assert owners.tolist() == [[1] * 10, [0] * 10]


def test_thinning_keeps_a_spike():
    y = np.ones(100_000)
    y[54_321] = 30
    ends = visible_segments(np.linspace(0, 100, len(y))[outline(y)], y[outline(y)], 100, 40)
    assert len(ends) <= 110 and ends[:, 1::2].max() == 30


def test_ticks_are_round_and_points_land_on_them():
    assert [label for _, label in ticks(Scale(-0.13, 1.07, False), 6)] == [
        "0",
        "0.2",
        "0.4",
        "0.6",
        "0.8",
        "1",
    ]
    plot = Plot("t", Axis("x", 0, 10), Axis("y", 0, 4), [Points(5, 2)])
    rows = text_of(draw_chart(plot, 30, 16, DARK).lines).split("\n")
    row = next(row for row in rows if "●" in row)
    assert row.startswith(" 2┤") and rows[-1][row.index("●")] == "5"


def test_without_colour_regions_and_curves_still_differ():
    x = np.linspace(0, 1, 30)
    marks = [Regions(lambda plane: plane[:, 0] > 0.5), Curve(x, x, "up", 0), Curve(x, 1 - x, "down", 1)]
    text = text_of(
        draw_chart(
            Plot("t", Axis("x", 0, 1), Axis("y", 0, 1), marks), 40, 14, DARK._replace(depth="none")
        ).lines
    )
    assert "up" in text.split("\n")[1] and "down" in "".join(text.split("\n")[-4:])
    assert min(map(text.count, "-/")) > 2


def in_16_colours(chart, theme):
    """The glyphs that can be seen, each with the number of its colour, as Rich would send them."""
    seen = set()
    for line in draw_chart(chart, 40, 14, for_terminal(theme, "standard", False)).lines:
        for text, style, _ in line:
            ink, paper = (
                each.downgrade(ColorSystem.STANDARD).number for each in (style.color, style.bgcolor)
            )
            seen |= {(glyph, ink) for glyph in text if ink != paper}
    return seen


@pytest.mark.parametrize("theme", [DARK, LIGHT], ids=["dark", "light"])
def test_in_16_colours_walls_regions_shades_and_bands_can_be_seen(theme):
    def colours(glyph, chart):
        return {ink for each, ink in in_16_colours(chart, theme) if each == glyph}

    def plot(mark):
        return Plot("t", Axis("x", 0, 10), Axis("y", 0, 10), [mark])

    assert colours("░", Grid("t", np.zeros((2, 2)), 0, 1, 0, None, np.array([["#", "."], [".", "G"]])))
    regions = plot(Regions(lambda plane: plane[:, 0] > 5))
    assert len(colours("-", regions) | colours("/", regions)) == 2
    assert colours("░", plot(Shade(lambda plane: plane[:, 0] / 10)))
    x = np.linspace(0, 10, 30)
    assert colours(".", plot(Curve(x, x, low=x - 3, high=x + 3)))

"""What each mark shows: in colour, without it, and in words."""

import numpy as np
import pytest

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
    Panels,
    Plot,
    Points,
    Rings,
    Route,
    Row,
    Rows,
    Rule,
    Shade,
    Span,
    Stems,
    Tape,
    ghost,
)
from tutor.playback.overlay import overlay
from tutor.render.charts.area import Area
from tutor.render.charts.canvas import Canvas
from tutor.render.charts.chart import draw_chart
from tutor.render.charts.layout import draw_charts
from tutor.render.charts.scales import Scale
from tutor.render.charts.solids import paint_span
from tutor.render.charts.summary import describe
from tutor.render.lab.linking import linked
from tutor.render.lines import span, text_of
from tutor.render.palette import DARK, LIGHT

UNIT = Axis("x", 0, 1), Axis("y", 0, 1)
X = np.linspace(0, 1, 20)
NO_COLOUR = DARK._replace(depth="none")
MARKS = {
    "shade": Shade(lambda plane: plane[:, 0], 1, opposite=0),
    "arrow": Arrow([0.2, 0.2], [0.8, 0.7]),
    "stems": Stems(X, 0, X, X),
    "rings": Rings(0.5, 0.5),
    "sized points": Points(X, X, "pull", size=X),
    "ghost": ghost(Contour(lambda plane: plane @ [1, -1])),
    "cloud": Points(X, X**2, "cloud", glyph="·"),
    "span": Span(0.1, 0.6, 0.5),
    "hill": Hill(X, X * (1 - X)),
    "band": Curve(X, X * np.nan, low=X / 2, high=X),
}


def text(chart, width=60, height=17, palette=DARK):
    return text_of(draw_chart(chart, width, height, palette).lines)


@pytest.mark.parametrize("name", MARKS)
def test_a_mark_shows_in_both_themes_without_colour_and_in_words(name):
    marked, bare = Plot("t", *UNIT, [MARKS[name]]), Plot("t", *UNIT, [])
    for palette in (DARK, LIGHT):
        assert draw_chart(marked, 60, 17, palette).lines != draw_chart(bare, 60, 17, palette).lines
    assert text(marked, palette=NO_COLOUR) != text(bare, palette=NO_COLOUR)
    assert len(describe(marked)) == 2


def test_a_band_gives_its_width_in_words():
    assert "0 wide at 0, and 0.5 at 1" in describe(Plot("t", *UNIT, [MARKS["band"]]))[1]


@pytest.mark.parametrize("height", range(8, 34))
def test_equal_tick_intervals_get_equal_rows(height):
    rows = text(Plot("t", UNIT[0], Axis("y", -2.7, 3.4), []), height=height).split("\n")
    assert len(set(np.diff([row for row, line in enumerate(rows) if "┤" in line]))) == 1


def test_a_crowded_cell_shows_its_majority():
    marks = [Points([0.5] * 3, [0.5] * 3, colour=0), Points([0.5], [0.5], colour=1)]
    assert "●" in text(Plot("t", *UNIT, marks)) and "▲" not in text(Plot("t", *UNIT, marks))


def test_a_ring_keeps_its_point_and_a_label_stands_beside_it():
    assert "(▲) wrong" in text(
        Plot("t", *UNIT, [Points(0.5, 0.5, colour=1), Rings(0.5, 0.5, "wrong")])
    ).replace("  ", " ")


def test_a_line_does_not_erase_the_top_of_a_bar():
    bars = Bars([0.5], [0.52], width=0.2)
    tops = [
        sum(map(text(Plot("t", *UNIT, marks)).count, "▁▂▃▄▅▆▇"))
        for marks in ([bars], [bars, Curve(X, 0 * X + 0.52)])
    ]
    assert tops[0] == tops[1] > 0


def test_a_gauge_is_a_sparkline_until_there_is_room_for_a_chart():
    charts = [Plot("t", *UNIT, []), Gauge("loss", 0.4, 0.5, [Curve([0, 1, 2], [1, 0.5, 0.4])])]
    small, large = (text_of(draw_charts(charts, *size, DARK)) for size in ((78, 17), (118, 29)))
    assert "0.5 → 0.4" in small and "█" in small and "step →" not in small
    assert "0.5 → 0.4" in large and "step →" in large


def test_a_grid_grows_to_show_each_action_and_falls_back_to_one_value():
    Q = np.arange(24.0).reshape(2, 3, 4) / -10
    grid = Grid("", Q.max(axis=2), -3, 0, actions=Q, trail=[(0, 0), (0, 1)], agent=(0, 1))
    assert all(part in text(grid) for part in ("← −0.4", "↑−0.5", "↓−0.6", "−0.7 →", "◉"))
    assert "−0.4" in text(grid, 24, 5) and "−0.5" not in text(grid, 24, 5)
    assert "left −0.4" in describe(grid)[1]


def test_a_grid_draws_routes_side_by_side_and_names_an_action():
    Q, cells = np.arange(24.0).reshape(2, 3, 4) / -10, [(1, 0), (0, 0), (0, 2)]
    routes = [Route(cells), Route(cells, "rival", dashed=True)]
    grid = Grid("", Q.max(axis=2), -3, 0, actions=Q, routes=routes, action_notes={(1, 1, 1): "best"})
    assert all(part in text(grid) for part in ("┏━", "╌", "▶", "↑−1.7 best", "↓−0.2"))
    assert "up −1.7 best" in describe(grid)[2]
    assert "A dashed route runs 1,0, then 0,0, then 0,2." in describe(grid)


def test_rows_and_tapes_keep_the_present_in_view():
    rows = Rows("t", UNIT[0], [Row(f"arm {n}", [Span(0, n / 50)]) for n in range(50)], marked=40)
    tape = Tape("t", ["state"], [[Cell(f"s{n}") for n in range(500)]], 400, (398, 400, "3 steps"))
    assert "arm 40" in text(rows) and "arm 2\n" not in text(rows)
    assert "s400" in text(tape) and "3 steps" in text(tape)


def test_each_panel_can_be_pointed_at():
    panels = Panels([Plot("a", *UNIT, []), Plot("b", *UNIT, [Points(0.3, 0.6)])])
    lines, places = draw_chart(panels, 70, 17, DARK)
    row, column, _ = places[1].locate((0.3, 0.6))
    assert text_of(lines).split("\n")[row][column] == "●"


def test_two_runs_are_overlaid_only_on_the_same_data():
    def fit(slope, t):
        return Plot("t", *UNIT, [Points(X, t), Curve(X, slope * X, "fit", 1)])

    joint = overlay(fit(1, X), fit(0.5, X), ("A", "B"))
    assert [(mark.label, mark.dotted) for mark in joint.marks[1:]] == [("A", False), ("B", True)]
    assert overlay(fit(1, X), fit(0.5, X**2), ("A", "B")) is None


def test_a_term_takes_its_marks_colour_but_not_inside_a_word():
    line = linked([span("the new w is αw", DARK.ink())], {"w": "now"}, DARK)
    assert [part.text for part in line if part.style == DARK.ink("now", bold=True)] == ["w", "w"]


def test_a_hill_narrower_than_a_cell_is_still_drawn():
    spike = Hill([0.5001, 0.5002, 0.5003], [0, 1, 0])
    assert "█" in text(Plot("t", *UNIT, [spike]))


def test_a_rule_leaves_the_top_of_a_hill_whole():
    hill = Hill([0, 1], [0.47, 0.47])
    plain, ruled = (text(Plot("t", *UNIT, marks)) for marks in ([hill], [hill, Rule(x=0.5)]))
    tops = [sum(map(each.count, "▁▂▃▄▅▆▇")) for each in (plain, ruled)]
    assert "┊" in ruled and tops[0] == tops[1] > 0


def test_a_stacked_span_leaves_no_gap_at_its_tip():
    canvas = Canvas(10, 1, DARK)
    area = Area(canvas, Scale.of(UNIT[0]), Scale.of(UNIT[1]))
    for bar in (Span(0, 1, 0.5, colour=1), Span(0, 0.45, 0.5, colour=0)):
        paint_span(area, bar)
    assert (canvas.glyphs[0, 4], canvas.paper[0, 4]) == ("▌", DARK.colour(1))

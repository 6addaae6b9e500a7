"""Shows two runs at once: one picture if they can share it, their gauges in pairs, and one narration."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lessons.kit.charts import Chart, Gauge, Grid, Panels, Plot, leaves
from lessons.kit.lab import Rival
from lessons.kit.marks import Curve, Mark
from lessons.kit.working import count, num
from tutor.playback.overlay import Names, as_rival, both, overlay
from tutor.playback.timeline import Timeline
from tutor.playback.view import View, view_of

APART = "  "  # between a reading and the name of its run, which is the part to lose in a narrow column
WIDE_GRID = 7  # columns; two such grids keep their numbers only one above the other


def compared(first: Timeline, second: Timeline, n: int, names: Names) -> View:
    mine, theirs = view_of(first, n), view_of(second, n)
    moment, rival = first.moment(n), Rival(second.run, second.moment(n), names)
    with np.errstate(all="ignore"):
        joint = first.run.joint_picture(moment, rival) or overlay(mine.charts[0], theirs.charts[0], names)
        difference = first.run.difference(moment, rival)
    gauges = _paired_gauges(mine.charts, theirs.charts, names)
    plots = _paired_plots(mine.charts[1:], theirs.charts, names)
    troubles = [
        f"With {name}: {line.trouble}"
        for name, line in zip(names, (first, second))
        if line.trouble and line.moment(n).stopped
    ]
    narration = " ".join([difference or _difference(first, second, n, names, gauges, plots), *troubles[:1]])
    if joint:
        drawn = {name for panel in leaves(joint) for name in _traced(panel)}
        plots = [plot for plot in plots if drawn.isdisjoint(_traced(plot))]
        return View([joint, *gauges, *plots], mine.working, narration)
    apart = _apart(mine.charts[0], theirs.charts[0], names)
    if apart.down:
        return View([apart, *gauges, *plots], mine.working, narration)
    # Two pictures side by side need the whole width of a small window.
    gauges = [replace(gauge, optional=True) for gauge in gauges or map(_as_gauge, plots)]
    return View([apart, *gauges, *plots], mine.working, narration)


def _apart(first: Chart, second: Chart, names: Names) -> Panels:
    if isinstance(first, Grid):
        down = first.values.shape[1] >= WIDE_GRID
    else:
        down = (isinstance(first, Panels) and not first.down) or (isinstance(first, Plot) and not first.equal)
    titled = [
        replace(chart, title=f"{name}: {chart.title}" if chart.title else name)
        for chart, name in zip((first, second), names)
    ]
    return Panels(titled, down=down)


def _shown(value: float | str | None) -> str:
    return "–" if value is None else value if isinstance(value, str) else num(value)


def _paired_gauges(mine: Sequence[Chart], theirs: Sequence[Chart], names: Names) -> list[Gauge]:
    others = {chart.title: chart for chart in theirs if isinstance(chart, Gauge)}
    paired = []
    for gauge in mine:
        if isinstance(gauge, Gauge) and (other := others.get(gauge.title)):
            readings = [f"{_shown(each.value)}{APART}{name}" for name, each in zip(names, (gauge, other))]
            curves = [*gauge.curves, *(replace(curve, colour="rival", dotted=True) for curve in other.curves)]
            paired.append(replace(gauge, value="\n".join(readings), before=None, curves=curves))
    return paired


def _traced(chart: Chart) -> dict[str, Curve]:
    marks = chart.marks if isinstance(chart, Plot) else ()
    return {mark.trace: mark for mark in marks if isinstance(mark, Curve) and mark.trace}


def _paired_plots(mine: Sequence[Chart], theirs: Sequence[Chart], names: Names) -> list[Plot]:
    """Every plot in which both runs draw the same tracked value."""
    others = {name: chart for chart in theirs if isinstance(chart, Plot) for name in _traced(chart)}
    plots = []
    for chart in mine:
        name = next((name for name in _traced(chart) if name in others), None)
        if name and isinstance(chart, Plot):
            other = others[name]
            marks: list[Mark] = [mark for mark in chart.marks if mark not in _traced(chart).values()]
            marks.append(replace(_traced(chart)[name], label=names[0], colour=1, dotted=False))
            marks.append(as_rival(replace(_traced(other)[name], label=names[1])))
            plots.append(replace(chart, x=both(chart.x, other.x), y=both(chart.y, other.y), marks=marks))
    return plots


def _as_gauge(plot: Plot) -> Gauge:
    curves = [mark for mark in plot.marks[-2:] if isinstance(mark, Curve)]
    return Gauge(
        plot.y.label,
        "\n".join(f"{_latest(curve)}{APART}{curve.label}" for curve in curves),
        curves=curves,
        counts=plot.x.label,
        log=plot.y.log,
    )


def _latest(curve: Curve) -> str:
    return num(np.ravel(curve.y)[-1]) if np.size(curve.y) else "–"


def _difference(
    first: Timeline, second: Timeline, n: int, names: Names, gauges: Sequence[Gauge], plots: Sequence[Plot]
) -> str:
    """For a lab with no words of its own: what both runs measure, and which has ended."""
    if n == 0:
        return f"Two runs on the same problem and seed: {names[0]}, and {names[1]}."
    sentences = []
    for gauge in (gauges or [_as_gauge(plot) for plot in plots])[:2]:
        mine, theirs = (line.partition(APART)[0] for line in str(gauge.value).split("\n"))
        readings = (
            f"{mine} in both runs"
            if mine == theirs
            else f"{mine} with {names[0]}, and {theirs} with {names[1]}"
        )
        sentences.append(f"{gauge.title}: {readings}.")
    for name, moment in zip(names, (first.moment(n), second.moment(n))):
        if moment.stopped and moment.n < n:
            verb = {"finished": "finished", "limit": "was cut off", "diverged": "diverged"}[moment.stopped]
            sentences.append(f"The run with {name} {verb} after {count(moment.n, 'step')}.")
    return " ".join(sentences) or f"With {names[0]}: {view_of(first, n).narration}"

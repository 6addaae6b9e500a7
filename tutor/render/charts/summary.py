"""A chart in words, for screen readers and pipes."""

import numpy as np

from lessons.kit.charts import (
    Bars,
    Chart,
    Contour,
    Curve,
    Grid,
    Label,
    Listing,
    Mark,
    Plot,
    Points,
    Rule,
    Whiskers,
)
from lessons.kit.working import count, num
from tutor.render.charts.grid import cell_text

MOST_ROWS = 12


def describe(chart: Chart) -> list[str]:
    heading = f"Chart: {chart.title}."
    if isinstance(chart, Plot):
        axes = "" if chart.bare else f" Across: {chart.x.label}. Up: {chart.y.label}."
        return [heading + axes, *filter(None, map(_mark, chart.marks))]
    if isinstance(chart, Grid):
        total = len(chart.values)
        rows = [f"Columns: {', '.join(chart.columns)}"] * bool(len(chart.columns))
        rows += [_grid_row(chart, row) for row in range(min(total, MOST_ROWS))]
    elif isinstance(chart, Listing):
        total = len(chart.rows)
        rows = ["; ".join(row) for row in (chart.header, *chart.rows[:MOST_ROWS]) if row]
    else:
        total = len(chart.names)
        rows = [
            f"{name}: {num(value)}" for name, value in zip(chart.names[:MOST_ROWS], np.ravel(chart.values))
        ]
    return [heading, *rows, *[f"And {count(total - MOST_ROWS, 'more row')}."] * (total > MOST_ROWS)]


def _grid_row(grid: Grid, row: int) -> str:
    cells = []
    for column, value in enumerate(grid.values[row, :20].tolist()):
        extras = [
            str(layer[row, column]).strip(".") for layer in (grid.tags, grid.arrows) if layer is not None
        ]
        cells.append(" ".join(filter(None, [cell_text(value, grid.decimals), *extras])) or "empty")
    return f"{grid.rows[row] if len(grid.rows) else f'Row {row + 1}'}: {', '.join(cells)}"


def _mark(mark: Mark) -> str:
    if isinstance(mark, Label):
        return f"'{mark.text}' is at {num([mark.x, mark.y])}."
    if isinstance(mark, Rule) and mark.label:
        return f"{mark.label}: a line at {num(mark.x or mark.y or 0)} {'up' if mark.x is None else 'across'}."
    if isinstance(mark, Contour) and mark.label:
        return f"{mark.label}: a boundary."
    if isinstance(mark, Whiskers):
        spans = [
            f"{num(low)} to {num(high)}" for low, high in zip(np.ravel(mark.low)[:10], np.ravel(mark.high))
        ]
        return f"{mark.label or 'Intervals'}: {', '.join(spans)}."
    if not isinstance(mark, Curve | Points | Bars) or not (mark.label or getattr(mark, "trace", "")):
        return ""
    band_only = isinstance(mark, Curve) and mark.high is not None and not np.isfinite(mark.y).any()
    y = np.ravel(getattr(mark, "high" if band_only else "y"))
    points = np.column_stack(np.broadcast_arrays(np.ravel(mark.x), y)).astype(float)
    points = points[np.isfinite(points).all(axis=1)]
    name = mark.label or getattr(mark, "trace", "")
    if len(points) <= (2 if isinstance(mark, Curve) else 10):
        return f"{name}: {', '.join(map(num, points)) or 'nothing yet'}."
    if isinstance(mark, Curve):
        low, high = points[points[:, 1].argmin()], points[points[:, 1].argmax()]
        return f"{name}: from {num(points[0])} to {num(points[-1])}; lowest {num(low)}, highest {num(high)}."
    low, high = points.min(axis=0), points.max(axis=0)
    return f"{name}: {len(points)} points around {num(points.mean(axis=0))}, from {num(low)} to {num(high)}."

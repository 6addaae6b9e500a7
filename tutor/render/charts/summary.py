"""A chart in words, for screen readers and pipes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Matrix
from lessons.kit.charts import (
    Chart,
    Gauge,
    Grid,
    Listing,
    Notes,
    Panels,
    Plot,
    Row,
    Rows,
    Shares,
    Tally,
    Tape,
)
from lessons.kit.marks import (
    Arrow,
    Bars,
    Contour,
    Curve,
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
)
from lessons.kit.working import count, num
from tutor.render.charts.canvas import plain_words
from tutor.render.charts.cells import cell_text
from tutor.render.charts.instruments import reading
from tutor.render.charts.scales import Scale
from tutor.render.charts.tints import sample

MOST_ROWS = 12
Scales = tuple[Scale, Scale]


def describe(chart: Chart) -> list[str]:
    heading = f"Chart: {chart.title}." if chart.title else "Chart."
    match chart:
        case Panels():
            title = [heading] if chart.title else []
            return [*title, *(line for panel in chart.charts for line in describe(panel))]
        case Plot():
            axes = "" if chart.bare else f" Across: {chart.x.label}. Up: {chart.y.label}."
            return [heading + axes, *_marks(chart.marks, (Scale.of(chart.x), Scale.of(chart.y)))]
        case Gauge():
            return [f"{chart.title}: {reading(chart)}.".replace("\n", "; ")]
        case Shares():
            return [f"{chart.title}: {', '.join(f'{name} {num(size)}' for name, size, _ in chart.parts)}."]
        case Notes():
            return [" ".join([chart.title, *map(plain_words, chart.lines)]).strip()]
        case Rows():
            above = describe(chart.top)[1:] if chart.top else []
            rows = [_row(row, chart) for row in chart.rows[:MOST_ROWS]]
            return [f"{heading} Across: {chart.x.label}.", *above, *_cut(rows, len(chart.rows))]
        case Tape():
            columns = (
                slice(-20, None)
                if chart.now is None
                else slice(max(chart.now - 19, 0), max(chart.now + 1, 20))
            )
            rows = [
                f"{name}: {', '.join(cell.text or 'blank' for cell in cells[columns])}."
                for name, cells in zip(chart.names, chart.cells[:MOST_ROWS])
            ]
            if chart.bracket:
                begin, end, label = chart.bracket
                rows.append(f"{label}: {chart.label} {chart.first + begin} to {chart.first + end}.")
            return [heading, *_cut(rows, len(chart.cells))]
        case Grid():
            return [heading, *_grid(chart)]
        case Listing():
            rows = ["; ".join(row) for row in (chart.header, *chart.rows[:MOST_ROWS]) if row]
            return [heading, *_cut(rows, len(chart.rows))]
        case Tally():
            pairs = zip(chart.names[:MOST_ROWS], np.ravel(chart.values))
            return [heading, *_cut([f"{name}: {num(value)}" for name, value in pairs], len(chart.names))]


def _cut(rows: list[str], total: int) -> list[str]:
    return [*rows, f"And {count(total - MOST_ROWS, 'more row')}."] if total > MOST_ROWS else rows


def _row(row: Row, chart: Rows) -> str:
    marks = _marks([*row.marks, *row.under], (Scale.of(chart.x), Scale(*row.y, False)))
    return " ".join([f"{row.name}:", *(f"{plain_words(note)}." for note in row.notes), *marks])


def _grid(grid: Grid) -> list[str]:
    rows = [_grid_row(grid, row) for row in range(min(len(grid.values), MOST_ROWS))]
    rows = [f"Columns: {', '.join(grid.columns)}", *rows] if len(grid.columns) else rows
    walked = [f"The trail ends {_cells(grid.trail[-6:])}."]
    routes = [
        f"A {'dashed' if route.dashed else 'solid'} route runs {_cells(route.cells)}."
        for route in grid.routes
    ]
    return [*_cut(rows, len(grid.values)), *(walked if grid.trail else []), *routes]


def _cells(cells: Sequence[tuple[int, int]]) -> str:
    return ", then ".join(f"{row},{column}" for row, column in cells)


def _grid_row(grid: Grid, row: int) -> str:
    cells = []
    for column, value in enumerate(grid.values[row, :20].tolist()):
        words = [cell_text(value, grid.decimals), grid.notes.get((row, column), "")]
        words += [
            str(layer[row, column]).strip(".") for layer in (grid.tags, grid.arrows) if layer is not None
        ]
        if grid.actions is not None and np.isfinite(values := grid.actions[row, column]).any():
            named = [
                f"{name} {cell_text(q, grid.decimals)} {grid.action_notes.get((row, column, action), '')}".strip()
                for action, (name, q) in enumerate(zip(("left", "up", "down", "right"), values))
            ]
            words.append(f"({'; '.join(named)})")
        cells.append(" ".join(filter(None, words)) or "empty")
    return f"{grid.rows[row] if len(grid.rows) else f'Row {row + 1}'}: {', '.join(cells)}"


def _marks(marks: Sequence[Mark], scales: Scales) -> list[str]:
    with np.errstate(all="ignore"):
        return [sentence for mark in marks if (sentence := _mark(mark, scales))]


def _pairs(x: ArrayLike, y: ArrayLike) -> Matrix:
    points = np.column_stack(np.broadcast_arrays(np.ravel(x), np.ravel(y))).astype(float)
    return np.asarray(points[np.isfinite(points).all(axis=1)])


def _mark(mark: Mark, scales: Scales) -> str:
    match mark:
        case Label():
            return f"'{mark.text}' is at {num([mark.x, mark.y])}."
        case Regions():
            classes = sample(mark.field, *scales, 30, 20, False)
            return f"The plane is coloured by class, in {count(len(set(classes[classes >= 0].tolist())), 'colour')}."
        case Shade():
            values = np.nan_to_num(sample(mark.field, *scales, 30, 20, False))
            row, column = divmod(int(values.argmax()), 30)
            peak = (
                scales[0].value(np.array((column + 0.5) / 30)),
                scales[1].value(np.array(1 - (row + 0.5) / 20)),
            )
            return f"{mark.label or 'The shading'} is greatest near {num(peak, 2)}."
        case Arrow():
            return f"{mark.label or 'An arrow'}: from {num(mark.tail)} to {num(mark.tip)}."
        case Span():
            return f"{mark.label or 'A bar'}: from {num(mark.low)} to {num(mark.high)}."
        case Stems():
            lengths = np.ravel(np.hypot(np.subtract(mark.to_x, mark.x), np.subtract(mark.to_y, mark.y)))
            longest = f", the longest {num(lengths.max())}" if len(lengths) else ""
            return f"{mark.label or 'Stems'}: {count(len(lengths), 'line')}{longest}."
        case Rings():
            ringed = _pairs(mark.x, mark.y)
            return f"{mark.label or 'Ringed'}: {_scatter(ringed)}." if len(ringed) else ""
        case Hill():
            points = _pairs(mark.x, mark.y)
            if not len(points) or np.ptp(points[:, 1]) < 1e-9:
                return f"{mark.label or 'The filled curve'} is flat."
            return (
                f"{mark.label or 'The filled curve'} is highest at {num(points[points[:, 1].argmax(), 0])}."
            )
        case Whiskers():
            spans = [
                f"{num(low)} to {num(high)}"
                for low, high in zip(np.ravel(mark.low)[:10], np.ravel(mark.high))
            ]
            return f"{mark.label or 'Intervals'}: {', '.join(spans)}."
        case Rule() if mark.label:
            return f"{mark.label}: a line at {num(mark.x or mark.y or 0)} {'up' if mark.x is None else 'across'}."
        case Contour() if mark.label:
            return f"{mark.label}: a boundary."
        case Curve() if mark.label or mark.trace or mark.high is not None:
            return _curve(mark)
        case Points() if mark.label or mark.names:
            return _points(mark)
        case Bars() if mark.label:
            return f"{mark.label}: {_scatter(_pairs(mark.x, mark.y))}."
    return ""


def _scatter(points: Matrix) -> str:
    if len(points) <= 10:
        return ", ".join(map(num, points)) or "nothing yet"
    low, high = points.min(axis=0), points.max(axis=0)
    return f"{len(points)} points around {num(points.mean(axis=0))}, from {num(low)} to {num(high)}"


def _points(mark: Points) -> str:
    x, y = np.broadcast_arrays(np.ravel(mark.x), np.ravel(mark.y))
    named = ", ".join(f"{name} at {num(point)}" for name, *point in zip(mark.names[:MOST_ROWS], x, y))
    text = f"{mark.label or 'Points'}: {named or _scatter(_pairs(x, y))}."
    if mark.size is not None and len(x):
        largest = np.argmax(mark.size)
        text += f" The largest is at {num([x[largest], y[largest]])}."
    return text


def _curve(curve: Curve) -> str:
    name, points = curve.label or curve.trace or "A band", _pairs(curve.x, curve.y)
    text = _scatter(points)
    if len(points) > 2:
        low, high = points[points[:, 1].argmin()], points[points[:, 1].argmax()]
        text = f"from {num(points[0])} to {num(points[-1])}; lowest {num(low)}, highest {num(high)}"
    if (
        curve.low is None
        or curve.high is None
        or not len(widths := _pairs(curve.x, np.subtract(curve.high, curve.low)))
    ):
        return f"{name}: {text}."
    (narrow_at, narrow), (wide_at, wide) = widths[widths[:, 1].argmin()], widths[widths[:, 1].argmax()]
    band = f"{num(narrow)} wide at {num(narrow_at)}, and {num(wide)} at {num(wide_at)}"
    return f"{name}: {text}. Its band is {band}." if len(points) else f"{name}: {band}."

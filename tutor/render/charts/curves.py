"""The one adapter over plotext, which draws connected curves in braille dots.

plotext's kernel aborts the process on a NaN or a far-off point, and takes time for every point. So each
curve is thinned, broken at its gaps and clipped to the view before the library sees it.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Array, Indices, Matrix

MOST_SEGMENTS = 400
FAR = 1e7
_RUN = re.compile("38;5;(\\d+)[^\u2800-\u28ff]*((?:[^\x1b]|\x1b(?!\\[38))*)")


def outline(y: Array) -> Indices | slice:
    """Which points of a very long curve to look at: its ends, and the extremes of each short stretch."""
    stretch = len(y) // MOST_SEGMENTS
    if stretch < 8 or np.isnan(y).any():
        return slice(None)
    stretches = np.append(y, np.full(-len(y) % stretch, y[-1])).reshape(-1, stretch)
    extremes = np.sort([stretches.argmin(axis=1), stretches.argmax(axis=1)], axis=0)
    return np.concatenate([[0], (extremes + np.arange(0, len(y), stretch)).T.ravel(), [len(y) - 1]])


def visible_segments(x: Array, y: Array, width: int, height: int) -> Matrix:
    """The parts of a curve that lie in a view of this many dots, as rows of x₀, y₀, x₁, y₁."""
    points = np.column_stack([x, y])
    points[~np.isfinite(points).all(axis=1)] = np.nan
    points *= FAR / np.maximum(np.abs(points).max(axis=1, keepdims=True), FAR)
    points = _straighten(_thin(points, width))
    if len(points) == 1:
        points = np.vstack([points, points])
    start, change = points[:-1], np.diff(points, axis=0)
    corner = np.array([width, height])
    with np.errstate(all="ignore"):  # Liang–Barsky; a NaN fails every comparison, which drops its segments
        safe = np.where(change == 0, 1e-12, change)
        near, far = (-1e-6 - start) / safe, (corner + 1e-6 - start) / safe
        enter = np.maximum(np.minimum(near, far).max(axis=1, keepdims=True), 0)
        leave = np.minimum(np.maximum(near, far).min(axis=1, keepdims=True), 1)
        ends = np.hstack([start + enter * change, start + leave * change])[(enter <= leave).ravel()]
    return np.asarray(np.clip(ends, 0.01, np.tile(corner, 2) - 0.01))


def _thin(points: Matrix, width: int) -> Matrix:
    """A long curve that runs left to right keeps its lowest and highest point in each column of cells."""
    if len(points) <= 2 * width:
        return points
    if (np.diff(points[:, 0]) >= 0).all():
        column = np.clip(points[:, 0], -2, width + 2) // 2
        starts = np.flatnonzero(np.diff(column, prepend=-9))
        lasts = np.append(starts[1:], len(points)) - 1
        low, high = np.minimum.reduceat(points[:, 1], starts), np.maximum.reduceat(points[:, 1], starts)
        rising = points[starts, 1] <= points[lasts, 1]
        first, second = np.where(rising, low, high), np.where(rising, high, low)
        return np.column_stack([points[starts, 0], first, points[lasts, 0], second]).reshape(-1, 2)
    points = points[np.append(True, (np.diff(np.floor(points), axis=0) != 0).any(axis=1))]
    keep = np.ones(len(points), dtype=bool)
    gaps = np.isnan(points[:, 0])
    if len(points) > MOST_SEGMENTS and gaps.sum() > 20:  # many separate pieces: keep some of them whole
        keep = np.cumsum(gaps) % (len(points) // (2 * MOST_SEGMENTS) + 1) == 0
    elif len(points) > MOST_SEGMENTS:
        keep = gaps | (np.arange(len(points))[::-1] % (len(points) // MOST_SEGMENTS + 1) == 0)
    return np.asarray(points[keep])


def _straighten(points: Matrix) -> Matrix:
    """Drops the points that lie on the way between their neighbours."""
    for _ in range(5):
        if len(points) < 8:
            break
        before, after = points[1:-1:2] - points[:-2:2], points[2::2] - points[1:-1:2]
        area = np.abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])
        keep = np.ones(len(points), dtype=bool)
        keep[1:-1:2] = ~((area <= 0.25 * np.hypot(*(before + after).T)) & ((before * after).sum(axis=1) >= 0))
        points = points[keep]
    return points


@cache
def _plotext() -> Any:
    import plotext  # slow to import, and not every screen has a curve

    plotext.terminal.limit(False, False)
    return plotext


@lru_cache(maxsize=1)
def _figure(columns: int, rows: int) -> Any:
    """plotext's one global figure, as a bare canvas whose units are dots."""
    figure = _plotext().figure
    figure.plot_size(columns, rows)
    figure.axes(False)
    for axis, size in (("x", 2 * columns), ("y", 4 * rows)):
        figure.ruler(axis).frequency(0).lim(0, size).alignment(lim="edge")
    return figure


@cache
def _marker(number: int) -> Any:
    return _plotext().marker("braille", _plotext().pixel(number))


def draw(curves: Sequence[Matrix], columns: int, rows: int) -> tuple[NDArray[np.uint8], Indices]:
    """Draws results of `visible_segments`. Gives each cell's braille dots, and whose they are."""
    return _draw(tuple(curve.tobytes() for curve in curves[:256]), columns, rows)


@lru_cache(maxsize=32)
def _draw(curves: tuple[bytes, ...], columns: int, rows: int) -> tuple[NDArray[np.uint8], Indices]:
    figure = _figure(columns, rows)
    figure.clear.data()
    for number, packed in enumerate(curves):
        ends = np.frombuffer(packed).reshape(-1, 2, 2)
        lifted = np.append(True, np.abs(ends[1:, 0] - ends[:-1, 1]).max(axis=1) > 1e-6)
        kept = np.column_stack([lifted, np.ones(len(ends), dtype=bool)])
        signal = figure.signal(*ends[kept].T.tolist(), marker=_marker(number)).lines()
        for index in np.flatnonzero(np.nonzero(kept)[1] == 0).tolist():
            signal.line(index, False)
        figure.draw(signal)
    built = figure.build()
    codes = np.frombuffer(built.string(colorless=True).replace("\n", "").encode("utf-32-le"), dtype=np.uint32)
    drawn = codes >= 0x2800
    owners = np.zeros(len(codes), dtype=np.intp)
    if len(curves) > 1:
        runs = _RUN.findall(built.string())
        # A braille character is the only kind here that takes three bytes.
        sizes = [(len(text.encode()) - len(text)) // 2 for _, text in runs]
        owners[drawn] = np.repeat([int(number) for number, _ in runs], sizes)
    return np.where(drawn, codes, 0).astype(np.uint8).reshape(rows, columns), owners.reshape(rows, columns)


def warm_up() -> None:
    _plotext()

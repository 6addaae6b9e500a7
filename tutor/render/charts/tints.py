"""Marks that colour the background: regions, shading and bands. Without faint colours they are textures."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.arrays import Indices, Mask, Matrix
from lessons.kit.marks import Curve, Field, Regions, Shade
from tutor.render.charts.area import Area
from tutor.render.charts.canvas import UNSPLIT, Canvas
from tutor.render.charts.scales import Scale
from tutor.render.palette import Palette, blend

HATCHES = np.array(list("-/'\\:=,~"))
STIPPLES = np.array(list("..:░"))
TEXTURES = "".join([*HATCHES, *STIPPLES])


@lru_cache(maxsize=32)
def sample(field: Field, x: Scale, y: Scale, columns: int, rows: int, corners: bool) -> Matrix:
    """A field on a lattice, top row first: at the centres of cells, or from edge to edge."""
    across, down = (np.linspace(0, 1, n) if corners else (np.arange(n) + 0.5) / n for n in (columns, rows))
    lattice = np.column_stack([np.tile(x.value(across), rows), np.repeat(y.value(1 - down), columns)])
    return np.asarray(field(lattice), dtype=float).reshape(rows, columns)


@lru_cache(maxsize=64)
def _ramp(palette: Palette, colour: int, bands: int) -> list[int]:
    return [blend(palette.background, colour, 0.42 * band / (bands - 1)) for band in range(bands)]


def _lay(canvas: Canvas, colours: NDArray[np.int64], shown: Mask) -> None:
    """Both arrays have two rows for each of the canvas."""
    upper = np.where(canvas.upper == UNSPLIT, canvas.paper, canvas.upper)
    canvas.upper[:] = np.where(shown[::2], colours[::2], upper)
    canvas.paper[:] = np.where(shown[1::2], colours[1::2], canvas.paper)


def _hatch(canvas: Canvas, classes: Indices, every: int | Indices = 4) -> None:
    palette, (row, column) = canvas.palette, np.indices(classes.shape)
    lit = (classes >= 0) & ((column + 2 * row) % every == 0)
    inks = np.array(
        [blend(palette.background, ink, 0.5 if palette.shows_tints else 1) for ink in palette.series]
    )
    canvas.glyphs[lit], canvas.ink[lit] = HATCHES[classes[lit]], inks[classes[lit]]


def _stipple(canvas: Canvas, cells: Mask, colour: int, strength: ArrayLike = 0) -> None:
    weight = np.round(np.asarray(strength) * (len(STIPPLES) - 1)).astype(int)
    canvas.glyphs[cells], canvas.ink[cells] = STIPPLES[weight], colour


def paint_regions(area: Area, mark: Regions) -> None:
    canvas, palette = area.canvas, area.canvas.palette
    values = sample(mark.field, area.x, area.y, canvas.width, 2 * canvas.height, False)
    shown = np.isfinite(values) & (values >= 0)
    classes = np.where(shown, values % len(palette.series), -1).astype(np.intp)
    if palette.depth != "full":
        _hatch(canvas, classes[::2])
    if palette.shows_tints:
        _lay(
            canvas, np.array([blend(palette.background, ink, 0.17) for ink in palette.series])[classes], shown
        )


def paint_shade(area: Area, mark: Shade) -> None:
    canvas, palette = area.canvas, area.canvas.palette
    values = sample(mark.field, area.x, area.y, canvas.width, 2 * canvas.height, False)
    colour, bands = palette.colour(mark.colour), max(mark.bands, 2)
    if mark.opposite is None:
        sides = [(colour, values)]
    else:
        sides, bands = (
            [(colour, 2 * values - 1), (palette.colour(mark.opposite), 1 - 2 * values)],
            bands // 2 + 1,
        )
    for number, (ink, strength) in enumerate(sides):
        band = np.minimum(np.clip(np.nan_to_num(strength), 0, 1) * bands, bands - 1).astype(np.intp)
        shown = band > 0
        if palette.shows_tints:
            _lay(canvas, np.array(_ramp(palette, ink, bands))[band], shown)
        elif mark.opposite is None:
            _stipple(canvas, shown[::2], ink, band[::2][shown[::2]] / (bands - 1))
        else:  # the surer the probability, the closer the hatching
            _hatch(canvas, np.where(shown[::2], 1 - number, -1), np.where(band[::2] > bands // 2, 3, 7))


def paint_band(area: Area, curve: Curve, low: ArrayLike, high: ArrayLike) -> None:
    canvas, across = area.canvas, area.x.share(curve.x)
    if not len(across):
        return
    order = np.argsort(across, kind="stable")
    centres = (np.arange(canvas.width) + 0.5) / canvas.width
    bottom, top = (
        np.interp(centres, across[order], area.y.share(edge)[order], np.nan, np.nan) * 2 * canvas.height
        for edge in (low, high)
    )
    level = np.arange(2 * canvas.height)[::-1, None] + 0.5
    inside = (level >= bottom - 0.25) & (level <= top + 0.25) & (top - bottom > 0.4)
    colour = canvas.palette.colour(curve.colour)
    if canvas.palette.shows_tints:
        halves = np.stack(
            [np.where(canvas.upper == UNSPLIT, canvas.paper, canvas.upper), canvas.paper], axis=1
        )
        _lay(canvas, blend(halves.reshape(inside.shape), colour, 0.2), inside)
    else:
        _stipple(canvas, inside[::2] | inside[1::2], colour)

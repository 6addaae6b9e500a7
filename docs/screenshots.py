"""Regenerates the screenshots from the running app: python docs/screenshots.py"""

import asyncio
import os
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from tutor.course.contents import find_lesson
from tutor.progress.store import Store
from tutor.ui.app import Tutor
from tutor.ui.common.requests import OpenLab, OpenLesson

SHOTS = {
    "lab": (lambda tutor: tutor.open(OpenLab("gradient-descent")), ["right"] * 2, (100, 28)),
    "lesson": (lambda tutor: tutor.open(OpenLesson(find_lesson("ucb"), 1)), [], (80, 24)),
    "grid": (lambda tutor: tutor.open(OpenLab("policy-iteration")), ["end"], (80, 24)),
}
WIDE, TALL = 9, 19
DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def shapes(segment, x, y):
    """One run of cells. Braille and half blocks are drawn as shapes, because fonts lack or misplace them."""
    ink, paper = (colour.get_truecolor().hex for colour in (segment.style.color, segment.style.bgcolor))
    yield f'<rect x="{x}" y="{y}" width="{segment.cell_length * WIDE}" height="{TALL}" fill="{paper}"/>'
    weight = ' font-weight="bold"' if segment.style.bold else ""
    letters = ""
    for cell in segment.text:
        if "\u2800" <= cell <= "\u28ff":
            for across, down in (dot for bit, dot in enumerate(DOTS) if ord(cell) >> bit & 1):
                yield f'<circle cx="{x + 2 + 4.5 * across}" cy="{y + 2 + 4.75 * down}" r="1.4" fill="{ink}"/>'
        elif cell == "▀":
            yield f'<rect x="{x}" y="{y}" width="{WIDE}" height="{TALL / 2}" fill="{ink}"/>'
        elif "\u0300" <= cell <= "\u036f":
            letters = letters.removesuffix("</tspan>") + f"{cell}</tspan>"
            continue
        elif cell != " ":
            letters += f'<tspan x="{x}">{escape(cell)}</tspan>'
        x += WIDE
    if letters:
        yield f'<text y="{y + 14}" fill="{ink}"{weight}>{letters}</text>'


async def shoot(first, keys, size):
    with TemporaryDirectory() as home:
        async with Tutor(Store(Path(home)), first, strict=True).run_test(size=size) as pilot:
            await pilot.press(*keys)
            await pilot.pause(0.3)
            strips = pilot.app.screen._compositor.render_strips()
    drawn = []
    for row, strip in enumerate(strips):
        column = 0
        for segment in strip.simplify():
            drawn += shapes(segment, column * WIDE, row * TALL)
            column += segment.cell_length
    drawn.sort(key=lambda shape: not shape.startswith("<rect"))
    font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15"'
    frame = f'viewBox="0 0 {size[0] * WIDE} {size[1] * TALL}" {font}'
    style = "<style>rect{shape-rendering:crispEdges}</style>"
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{style}{"".join(drawn)}</svg>\n'


if __name__ == "__main__":
    os.environ["COLORTERM"] = "truecolor"
    for name, shot in SHOTS.items():
        (Path(__file__).parent / "images" / f"{name}.svg").write_text(asyncio.run(shoot(*shot)), "utf-8")

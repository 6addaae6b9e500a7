"""Draws routes over a grid, as lines from the middle of one cell to the middle of the next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lessons.kit.charts import Route
from tutor.render.charts.canvas import Canvas

Place = tuple[int, int]  # a line and a column of characters
HEADS = {(0, -1): "◀", (-1, 0): "▲", (1, 0): "▼", (0, 1): "▶"}
BITS = {way: 1 << index for index, way in enumerate(HEADS)}
# Indexed by the sum of the bits of the sides that a line touches.
SOLID, DASHED = " ━┃┛┃┓┃┫━━┗┻┏┳┣╋", " ╌╎┘╎┐╎┤╌╌└┴┌┬├┼"


def _walk(corners: Sequence[Place]) -> Iterator[Place]:
    """Every character from the first corner to the last, going across before up or down."""
    yield from corners[:1]
    for (line, column), (to_line, to_column) in pairwise(corners):
        while (line, column) != (to_line, to_column):
            if column != to_column:
                column += 1 if column < to_column else -1
            else:
                line += 1 if line < to_line else -1
            yield line, column


def draw_route(route: Route, corners: Sequence[Place], area: Canvas) -> None:
    """It passes under text, and has an arrowhead on the last free character."""
    sides: dict[Place, int] = defaultdict(int)
    heading = {}
    for here, there in pairwise(_walk(corners)):
        down, across = there[0] - here[0], there[1] - here[1]
        sides[here] |= BITS[down, across]
        sides[there] |= BITS[-down, -across]
        heading[there] = HEADS[down, across]
    free = [
        (line, column)
        for line, column in sides
        if line in range(area.height) and column in range(area.width) and area.glyphs[line, column] in " ─│┼"
    ]
    for place in free:
        area.glyphs[place] = (DASHED if route.dashed else SOLID)[sides[place]]
        area.ink[place] = area.palette.colour(route.colour)
    if free and free[-1] in heading:
        area.glyphs[free[-1]] = heading[free[-1]]

"""The Markdown of a lesson or a question, with its figures drawn."""

from functools import lru_cache

from tutor.render.lines import Line
from tutor.render.palette import Palette
from tutor.render.prose.blocks import prose


@lru_cache(maxsize=256)
def markdown(text: str, width: int, palette: Palette, flat: bool = False) -> list[Line]:
    """Prose with its figures. The result is shared, so do not change it."""

    def figure(content: str, room: int) -> list[Line]:
        from tutor.render.figure import figure_lines  # only a text with a figure needs NumPy

        return figure_lines(content, room, palette, flat)

    return prose(text, max(width, 1), palette, figure=figure, flat=flat)

"""The widget that shows ready-made lines, whose text the mouse can select."""

from collections.abc import Callable
from textwrap import dedent
from typing import NamedTuple, cast

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.selection import Selection
from textual.strip import Strip
from textual.widget import Widget

from tutor.render.lines import SEAM, Line
from tutor.ui.common.host import Host


class Surface(Widget):
    """Asks for its lines only when a frame is due, so a held-down key never queues frames."""

    def __init__(self, paint: Callable[[int, int], list[Line]], id: str, selectable: bool = True) -> None:
        super().__init__(id=id)
        self._paint, self._selectable = paint, selectable
        self._strips: list[Strip] = []
        self._painted_for: tuple[int, int] | None = None
        self._in_frame = False
        self.auto_links = False

    @property
    def allow_select(self) -> bool:
        return self._selectable

    def redraw(self) -> None:
        self._painted_for = None
        self.refresh()

    def painted(self) -> list[Strip]:
        if self._painted_for != self.size and self.size.area:
            self._painted_for = width, height = self.size
            self._strips = [Strip(line, width) for line in self._paint(width, height)]
        return self._strips

    def render_lines(self, crop: Region) -> list[Strip]:
        self._in_frame = True
        try:
            return super().render_lines(crop)
        finally:
            self._in_frame = False

    def render_line(self, y: int) -> Strip:
        strips = self.painted()
        strip = strips[y] if y < len(strips) else Strip.blank(self.size.width)
        if not self._in_frame:
            # Textual is looking for the character under the mouse. A frame does without these
            # offsets, since a chart has thousands of segments to put them on.
            return strip.apply_offsets(0, y)
        if self._selectable and (selection := self.text_selection):
            # Reversed, so that it shows without colour too.
            style = cast(Host, self.app).palette.ink("accent") + Style(reverse=True)
            return _highlighted(strip, _selected(strip, selection, y), style)
        return strip

    def get_selection(self, selection: Selection) -> tuple[str, str] | None:
        """The selected text without its margin. Code keeps its indents, and a fraction its alignment."""
        if not self._selectable:  # a drag that ends here is still offered to it
            return None
        lines = []
        for y, strip in enumerate(self.painted()):
            margin, start, end = _selected(strip, selection, y)
            lines.append(" " * margin + strip.text[start:end] if start < end else "")
        return dedent("\n".join(lines)).strip("\n"), "\n"

    def on_click(self, event: events.Click) -> None:
        event.chain = 1  # two quick clicks are two clicks, and do not select the whole screen
        if self.text_selection:  # Textual reports the end of a drag as a click
            event.prevent_default().stop()


class _Selected(NamedTuple):
    """Positions in one line, counted in characters."""

    margin: int  # where its text begins
    start: int
    end: int


def _block_at(strip: Strip, x: int) -> tuple[int, int]:
    """Where the block round this position begins and ends, in a line of blocks side by side."""
    begins = position = 0
    for segment in strip:
        if segment is SEAM:
            if position > x:
                break
            begins = position
        position += len(segment.text)
    return begins, position


def _selected(strip: Strip, selection: Selection, y: int) -> _Selected:
    """It keeps to the block that it starts in, and leaves out blanks and the pointer at a line of source."""
    left, right = _block_at(strip, selection.start.x if selection.start else 0)
    text = strip.text[left:right]
    first, last = right - len(text.lstrip(" ▸")), left + len(text.rstrip())
    start, end = selection.get_span(y) or (0, 0)
    return _Selected(first, max(start, first), last if end == -1 else min(end, last))


def _highlighted(strip: Strip, selected: _Selected, style: Style) -> Strip:
    if selected.start >= selected.end:
        return strip
    left, right = cell_len(strip.text[: selected.start]), cell_len(strip.text[: selected.end])
    chosen = Strip(Segment.apply_style(strip.crop(left, right), post_style=style))
    return Strip.join([strip.crop(0, left), chosen, strip.crop(right)])

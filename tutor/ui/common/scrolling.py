"""Scrolls the part of a screen that is taller than its room, with Textual's scrollbar beside it."""

from collections.abc import Sequence

from textual.scrollbar import ScrollBar, ScrollTo

from tutor.render.lines import Line
from tutor.ui.common.page import Key, Page


class TextScrollBar(ScrollBar):
    """Its page does the scrolling, as it does for the wheel."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page

    def _scroll_by(self, rows: int) -> None:
        self._page.perform(lambda: self._page.scrolled(rows))

    def action_scroll_up(self) -> None:
        self._scroll_by(1 - self.window_size)

    def action_scroll_down(self) -> None:
        self._scroll_by(self.window_size - 1)

    def on_scroll_to(self, event: ScrollTo) -> None:
        event.stop()
        if event.y is not None:
            self._scroll_by(round(event.y - self.position))


class Scroll:
    """The page yields `bar` among its widgets."""

    def __init__(self, page: Page) -> None:
        self.top, self.height, self.length = 0, 1, 0
        self.bar = TextScrollBar(page)

    @property
    def at_end(self) -> bool:
        return self.top + self.height >= self.length

    def move(self, rows: int) -> None:
        self.bar.position = self.top = max(min(self.top + rows, self.length - self.height), 0)

    def reveal(self, first: int, last: int, height: int) -> None:
        self.top = max(min(max(self.top, last + 1 - height), first), 0)

    def window(self, lines: Sequence[Line], height: int) -> list[Line]:
        """The lines that are in view, with blank ones to make up the height."""
        self.height, self.length = max(height, 1), len(lines)
        self.move(0)
        self.bar.window_size, self.bar.window_virtual_size = self.height, self.length
        return [lines[row] if row < len(lines) else [] for row in range(self.top, self.top + height)]

    def keys(self) -> list[Key]:
        hint = "" if self.at_end else "more"
        rows = [Key("down", "↓", lambda: self.move(1), hint, "Scroll"), Key("up", "", lambda: self.move(-1))]
        return [
            *rows,
            Key("pagedown", "pgdn", lambda: self.move(self.height - 1), help="Scroll by a screen"),
            Key("pageup", "", lambda: self.move(1 - self.height)),
        ]

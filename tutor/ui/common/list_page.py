"""A screen built round a list: two lines above it, the list, and whatever lies below."""

from textual.app import ComposeResult
from textual.widget import Widget

from tutor.render.lines import Line, block
from tutor.ui.common.menu import Menu
from tutor.ui.common.page import Page
from tutor.ui.common.surface import Surface


class ListPage(Page):
    """`paint` gives the two lines above the list."""

    DEFAULT_CLASSES = "list"
    widest: int | None = 100  # the list's greatest width

    def __init__(self) -> None:
        super().__init__()
        self.menu = Menu()
        self.menu.styles.max_width = self.widest
        self._lower_lines: list[Line] = []
        self._lower = Surface(lambda width, height: self._lower_lines, "lower")

    def compose(self) -> ComposeResult:
        yield self._body
        yield self.middle()
        yield self._lower
        yield from self.between()
        yield self._footer

    def middle(self) -> Widget:
        """The list, or a container that holds it."""
        return self.menu

    def below(self, width: int, height: int) -> list[Line]:
        """Lines under the list. The two share `height`."""
        return []

    def on_mount(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        if self.is_active:  # and the first click of two has not already opened something
            self.perform(self.menu.choose)

    def redraw(self) -> None:
        """The lower lines are made at once, since the list's height depends on them."""
        width, height = self.app.size
        room = max(height - 3 - (1 if self.editor else 0), 0)
        lines: list[Line] = []
        with self.guarded():
            lines = self.below(width, room)
        alerts = [*self.message_lines(width), *self.size_notice(width)]
        lines = [*lines, *alerts][:room]
        self._lower_lines = block(lines, width, len(lines), self.palette)
        self._lower.styles.height = len(lines)
        self._lower.redraw()
        super().redraw()

    def _paint_body(self, width: int, height: int) -> list[Line]:
        before, lines = self._message, self.painted(width, height)
        if self._message != before:  # painting has failed, or found a warning from the store
            self.call_later(self.redraw)
        return lines

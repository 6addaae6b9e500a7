"""The widget that shows ready-made lines."""

from collections.abc import Callable

from textual.strip import Strip
from textual.widget import Widget

from tutor.render.lines import Line


class Surface(Widget):
    """Asks for its lines only when a frame is due, so a held-down key never queues frames."""

    ALLOW_SELECT = False

    def __init__(self, paint: Callable[[int, int], list[Line]], id: str) -> None:
        super().__init__(id=id)
        self._paint = paint
        self._strips: list[Strip] = []
        self._painted_for: tuple[int, int] | None = None
        self.auto_links = False

    def redraw(self) -> None:
        self._painted_for = None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._painted_for != self.size and self.size.area:
            self._painted_for = width, height = self.size
            self._strips = [Strip(line, width) for line in self._paint(width, height)]
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

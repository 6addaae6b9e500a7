"""The screens that are only read: a text, a notice and the help."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult

from tutor.render.lines import Line, indent, span
from tutor.render.palette import Palette
from tutor.render.wrap import sentence
from tutor.ui.common.page import Key, Page
from tutor.ui.common.scrolling import Scroll


class TextPage(Page):
    def __init__(self, heading: str, draw: Callable[[int, Palette], list[Line]]) -> None:
        super().__init__()
        self.heading, self.draw, self.scroll = heading, draw, Scroll(self)
        self._drawn: tuple[object, list[Line]] = None, []

    def between(self) -> ComposeResult:
        yield from super().between()
        yield self.scroll.bar

    def paint(self, width: int, height: int) -> list[Line]:
        if self._drawn[0] != (width, self.palette):
            lines = self.draw(max(min(width - 4, 112), 1), self.palette)
            self._drawn = (width, self.palette), indent(lines, [span("  ", self.palette.ink())])
        shown = self.scroll.window(self._drawn[1], height - 2)
        return [self.title_bar(self.heading, width), [], *shown]

    def keys(self) -> list[Key]:
        return [
            *self.scroll.keys(),
            Key("space right", "", lambda: self.scroll.move(self.scroll.height - 1)),
            Key("left", "", lambda: self.scroll.move(1 - self.scroll.height)),
            Key("home", "", lambda: self.scroll.move(-self.scroll.length)),
            Key("end", "", lambda: self.scroll.move(self.scroll.length)),
        ]

    def scrolled(self, rows: int) -> None:
        self.scroll.move(rows)


class NoticePage(Page):
    """Interrupts the learner, so it takes none of the keys that they were in the middle of typing."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def paint(self, width: int, height: int) -> list[Line]:
        return [[], *self.note(self.text, width, "warning")]

    def all_keys(self) -> list[Key]:
        return [Key("escape", "esc", self.leave, "go on")]


class HelpPage(TextPage):
    def __init__(self, keys: Sequence[tuple[str, str]]) -> None:
        def draw(width: int, palette: Palette) -> list[Line]:
            lines = []
            for label, meaning in keys:
                text = sentence(meaning, max(width - 8, 1), palette)
                first = span(label.ljust(8), palette.ink("accent", bold=True))
                lines += indent(text, [first], [span(" " * 8, palette.ink())])
            return lines

        super().__init__("Keys", draw)

    def show_help(self) -> None:
        self.leave()

"""The two plainest screens: a menu, and a text to read."""

from collections.abc import Callable, Sequence
from functools import partial

from tutor.render.lines import Line, indent, span
from tutor.render.palette import Palette
from tutor.render.wrap import sentence
from tutor.ui.page import Key, Page
from tutor.ui.scrolling import ClicksMenu, Menu, Row, Scroll

Entry = tuple[str, str, Callable[[], object]]  # a name, a sentence about it, and what choosing it does


def entry_row(name: str, about: str, action: Callable[[], object]) -> Row:
    def draw(width: int, palette: Palette) -> list[Line]:
        return [
            [span(name, palette.ink(bold=True))],
            *(sentence(about, width, palette, "muted") if about else []),
        ]

    return Row(draw, action)


class MenuPage(ClicksMenu, Page):
    """Closes when an entry is chosen, and then does what it says."""

    def __init__(self, heading: str, entries: Sequence[Entry]) -> None:
        super().__init__()
        self.heading = heading
        self.menu = Menu(
            [entry_row(name, about, partial(self._choose, then)) for name, about, then in entries]
        )

    def _choose(self, action: Callable[[], object]) -> None:
        self.tutor.back(action)

    def paint(self, width: int, height: int) -> list[Line]:
        return [
            self.title_bar(self.heading, width),
            [],
            *self.menu.lines(min(width, 100), height - 2, self.palette),
        ]

    def keys(self) -> list[Key]:
        return self.menu.keys("choose")

    def scrolled(self, rows: int) -> None:
        self.menu.move(rows // 2)


class TextPage(Page):
    def __init__(self, heading: str, draw: Callable[[int, Palette], list[Line]]) -> None:
        super().__init__()
        self.heading, self.draw, self.scroll = heading, draw, Scroll()
        self._drawn: tuple[object, list[Line]] = None, []

    def paint(self, width: int, height: int) -> list[Line]:
        if self._drawn[0] != (width, self.palette):
            lines = self.draw(max(min(width - 4, 112), 1), self.palette)
            self._drawn = (width, self.palette), indent(lines, [span("  ", self.palette.ink())])
        shown = self.scroll.window(self._drawn[1], width, height - 2, self.palette)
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
    def __init__(self, keys: Sequence[Key]) -> None:
        def draw(width: int, palette: Palette) -> list[Line]:
            lines = []
            for key in keys:
                if key.label and (key.help or key.short):
                    text = sentence(key.help or key.short.capitalize(), max(width - 8, 1), palette)
                    label = span(key.label.ljust(8), palette.ink("accent", bold=True))
                    lines += indent(text, [label], [span(" " * 8, palette.ink())])
            return lines

        super().__init__("Keys", draw)

    def show_help(self) -> None:
        self.leave()

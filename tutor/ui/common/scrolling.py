"""Two helpers for content that is taller than the screen: a scrolling text, and a list with a cursor."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tutor.render.lines import Line, block, span, spread
from tutor.render.palette import Palette
from tutor.ui.common.page import Key


class Scroll:
    def __init__(self) -> None:
        self.top, self.height, self.length = 0, 1, 0

    @property
    def at_end(self) -> bool:
        return self.top + self.height >= self.length

    def move(self, rows: int) -> None:
        self.top = max(min(self.top + rows, self.length - self.height), 0)

    def reveal(self, first: int, last: int, height: int) -> None:
        self.top = max(min(max(self.top, last + 1 - height), first), 0)

    def window(self, lines: Sequence[Line], width: int, height: int, palette: Palette) -> list[Line]:
        """The visible lines, with a scroll bar down the right when there are more."""
        self.height, self.length = max(height, 1), len(lines)
        self.move(0)
        shown = block(lines[self.top :], width, height, palette)
        if len(lines) <= height:
            return shown
        size = max(height * height // len(lines), 1)
        first = round(self.top / (len(lines) - height) * (height - size))
        thumb, track = [span("┃", palette.ink("accent"))], [span("│", palette.ink("panel"))]
        return [
            spread(line, thumb if first <= row < first + size else track, width, palette)
            for row, line in enumerate(shown)
        ]

    def keys(self, arrows: bool = True) -> list[Key]:
        hint = "more" * (not self.at_end)
        rows = [Key("down", "↓", lambda: self.move(1), hint, "Scroll"), Key("up", "", lambda: self.move(-1))]
        return [
            *(rows if arrows else []),
            Key("pagedown", "pgdn", lambda: self.move(self.height - 1), help="Scroll by a screen"),
            Key("pageup", "", lambda: self.move(1 - self.height)),
        ]


class Row(NamedTuple):
    draw: Callable[[int, Palette], list[Line]]  # from a width and the colours to use
    action: Callable[[], object] | None = None  # None for a heading


def text_row(text: str, detail: str = "", action: Callable[[], object] | None = None) -> Row:
    def draw(width: int, palette: Palette) -> list[Line]:
        right = [span(f" {detail} " if detail else "", palette.ink("muted"))]
        return [spread([span(text, palette.ink(bold=action is None))], right, width, palette)]

    return Row(draw, action)


class Menu:
    def __init__(self, rows: Sequence[Row] = ()) -> None:
        self.scroll, self.index = Scroll(), 0
        self._owners: list[int] = []
        self.replace(rows)

    def replace(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self._live = [index for index, row in enumerate(rows) if row.action]
        self.index = next((index for index in self._live if index >= self.index), max(self._live, default=0))

    def move(self, count: int) -> None:
        if self._live:
            self.index = self._live[max(min(self._live.index(self.index) + count, len(self._live) - 1), 0)]

    def choose(self) -> None:
        if self._live and (action := self.rows[self.index].action):
            action()

    def click(self, y: int) -> None:
        if (
            y >= 0
            and y + self.scroll.top < len(self._owners)
            and self._owners[y + self.scroll.top] in self._live
        ):
            self.index = self._owners[y + self.scroll.top]
            self.choose()

    def lines(self, width: int, height: int, palette: Palette) -> list[Line]:
        lines: list[Line] = []
        self._owners = []
        for index, row in enumerate(self.rows):
            chosen = index == self.index and row.action is not None
            colours = palette._replace(background=palette.panel) if chosen else palette
            drawn = row.draw(max(width - 4, 1), colours)
            for offset, line in enumerate(block(drawn, width - 4, len(drawn), colours)):
                lines.append([span(" ▸ " if chosen and not offset else "   ", colours.ink("accent")), *line])
            self._owners += [index] * len(drawn)
        if self._live:
            first = 0 if self.index == self._live[0] else self._owners.index(self.index) - 1
            self.scroll.reveal(first, len(self._owners) - self._owners[::-1].index(self.index), height)
        return self.scroll.window(lines, width, height, palette)

    def keys(self, verb: str = "open", ends: bool = True) -> list[Key]:
        far = [Key("home", "", lambda: self.move(-(10**6))), Key("end", "", lambda: self.move(10**6))]
        return [
            Key("enter", "enter", self.choose, verb, "Choose"),
            Key("down", "↑↓", lambda: self.move(1), "move", "Move; also page up and page down"),
            Key("up", "", lambda: self.move(-1)),
            Key("pagedown", "", lambda: self.move(10)),
            Key("pageup", "", lambda: self.move(-10)),
            *(far if ends else []),
        ]


class ClicksMenu:
    """For a screen whose menu starts under its title bar and one more line."""

    menu: Menu

    def clicked(self, x: int, y: int, button: int) -> None:
        self.menu.click(y - 2)

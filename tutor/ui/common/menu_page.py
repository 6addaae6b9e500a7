"""A screen that offers a short list of choices."""

from collections.abc import Callable, Sequence
from functools import partial

from tutor.render.lines import Line, span
from tutor.render.palette import Palette
from tutor.render.wrap import sentence
from tutor.ui.common.page import Key, Page
from tutor.ui.common.scrolling import ClicksMenu, Menu, Row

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

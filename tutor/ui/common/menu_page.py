"""A screen that offers a short list of choices."""

from collections.abc import Callable, Sequence
from functools import partial

from tutor.render.lines import Line, span
from tutor.render.palette import Palette
from tutor.render.wrap import sentence
from tutor.ui.common.list_page import ListPage
from tutor.ui.common.menu import Row
from tutor.ui.common.page import Key

Entry = tuple[str, str, Callable[[], object]]  # a name, a sentence about it, and what choosing it does


def entry_row(name: str, about: str, action: Callable[[], object]) -> Row:
    def draw(width: int, palette: Palette) -> list[Line]:
        return [
            [span(name, palette.ink(bold=True))],
            *(sentence(about, width, palette, "muted") if about else []),
        ]

    return Row(draw, action, height=None)


class MenuPage(ListPage):
    """Closes when an entry is chosen, and then does what it says."""

    def __init__(self, heading: str, entries: Sequence[Entry]) -> None:
        super().__init__()
        self.heading = heading
        self.menu.fill([entry_row(name, about, partial(self._choose, then)) for name, about, then in entries])

    def _choose(self, action: Callable[[], object]) -> None:
        self.tutor.back(action)

    def paint(self, width: int, height: int) -> list[Line]:
        return [self.title_bar(self.heading, width)]

    def keys(self) -> list[Key]:
        return self.menu.keys("choose")

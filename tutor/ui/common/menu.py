"""A list with a cursor: Textual's OptionList, with rows that are drawn as styled lines."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, cast

from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tutor.render.lines import Line, block, indent, span, spread
from tutor.render.palette import Palette
from tutor.ui.common.host import Host
from tutor.ui.common.page import Key

CURSOR = " ▸ "


class Row(NamedTuple):
    draw: Callable[[int, Palette], list[Line]]  # from a width and the colours to use
    action: Callable[[], object] | None = None  # None for a heading
    height: int | None = 1  # None if the row must be drawn to find it


def text_row(text: str, detail: str = "", action: Callable[[], object] | None = None) -> Row:
    def draw(width: int, palette: Palette) -> list[Line]:
        right = [span(f" {detail} " if detail else "", palette.ink("muted"))]
        return [spread([span(text, palette.ink(bold=action is None))], right, width, palette)]

    return Row(draw, action)


class Menu(OptionList, can_focus=False):
    """It takes no focus, because the app hands each key to the screen, and the screen calls `keys`."""

    def __init__(self) -> None:
        super().__init__(compact=True)
        self.rows: Sequence[Row] = ()
        self._choosable: list[int] = []

    @property
    def index(self) -> int:
        return self.highlighted or 0

    def fill(self, rows: Sequence[Row], from_top: bool = False) -> None:
        """Replaces the rows. The cursor and the view stay where they were, unless `from_top`."""
        index, top = (0, 0.0) if from_top else (self.index, self.scroll_y)
        self.rows = rows
        self._choosable = [number for number, row in enumerate(rows) if row.action]
        self.set_options(
            Option(_DrawnRow(self, row, number), disabled=row.action is None)
            for number, row in enumerate(rows)
        )
        self.scroll_target_y = self.scroll_y = top
        self.go_to(index)

    def go_to(self, index: int) -> None:
        """Puts the cursor on this row, or on the next that can be chosen."""
        last = max(self._choosable, default=None)
        self.highlighted = next((number for number in self._choosable if number >= index), last)
        self.scroll_to_highlight()  # the wheel may have taken it out of view

    def move(self, count: int) -> None:
        """Stops at either end, where OptionList would go round."""
        if self._choosable:
            place = self._choosable.index(self.index) + count
            self.go_to(self._choosable[max(min(place, len(self._choosable) - 1), 0)])

    def choose(self) -> None:
        if self._choosable and (action := self.rows[self.index].action):
            action()

    def on_resize(self) -> None:
        self.call_later(self.scroll_to_highlight)  # once OptionList has measured the rows again

    def keys(self, verb: str = "open", ends: bool = True) -> list[Key]:
        far = [Key("home", "", partial(self.go_to, 0)), Key("end", "", partial(self.go_to, len(self.rows)))]
        return [
            Key("enter", "enter", self.choose, verb, "Choose"),
            Key("down", "↑↓", partial(self.move, 1), "move", "Move; also page up and page down"),
            Key("up", "", partial(self.move, -1)),
            Key("pagedown", "", partial(self.move, 10)),
            Key("pageup", "", partial(self.move, -10)),
            *(far if ends else []),
        ]


class _DrawnRow(Visual):
    def __init__(self, menu: Menu, row: Row, number: int) -> None:
        self.menu, self.row, self.number = menu, row, number

    def _lines(self, width: int) -> list[Line]:
        palette, chosen = cast(Host, self.menu.app).palette, self.menu.highlighted == self.number
        colours = palette._replace(background=palette.panel) if chosen else palette
        blank = [span(" " * len(CURSOR), colours.ink())]
        drawn = self.row.draw(max(width - len(CURSOR), 1), colours)
        lines = indent(drawn, [span(CURSOR, colours.ink("accent"))] if chosen else blank, blank)
        return block(lines, width, len(lines), colours)

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        return [Strip(line, width) for line in self._lines(width)]

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return self.row.height or len(self._lines(width))

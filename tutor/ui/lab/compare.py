"""Chooses what a lab's run is compared with."""

from dataclasses import replace
from functools import partial
from typing import Any

from lessons.kit.params import Choice, Integer, Number, Param
from lessons.kit.presets import Versus
from tutor.course.modules import find_lab
from tutor.playback.session import Session
from tutor.render.lines import Line
from tutor.ui.common.list_page import ListPage
from tutor.ui.common.menu import text_row
from tutor.ui.common.page import Key
from tutor.ui.common.typing_page import TypingPage


class ComparePage(ListPage, TypingPage):
    widest = 80

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, recipe = session, session.recipe
        self._param: Param[Any] | None = None
        rows = [text_row("Stop comparing", "", partial(self._compare, None))] if recipe.versus else []
        for name in recipe.lab.rivals:
            rows.append(
                text_row(find_lab(name).title, "another algorithm", partial(self._compare, Versus(lab=name)))
            )
        for param in recipe.lab.params:
            value = session.player.shown_value(param)
            if isinstance(param, Choice) and len(param.options) <= 4:
                for option in (option for option in param.options if option != value):
                    action = partial(self._compare, Versus({param.name: option}))
                    rows.append(text_row(f"{param.name} = {option}", f"now {value}", action))
            elif param.role not in ("drawn", "runs"):
                rows.append(
                    text_row(f"{param.name} = …", f"now {value[:20] or '–'}", partial(self._ask, param))
                )
        self.menu.fill(rows)

    def _compare(self, versus: Versus | None) -> None:
        n = self.session.n
        self.session.restart(replace(self.session.recipe, versus=versus))
        self.session.head_for(n)
        self.tutor.back()

    def _ask(self, param: Param[Any]) -> None:
        self._param = param
        self.start_typing(placeholder=self._suggestion(param))

    def _suggestion(self, param: Param[Any]) -> str:
        if not isinstance(param, Number | Integer | Choice):
            return ""
        nudged: Param[Any] = param
        value = nudged.parse(self.session.player.shown_value(param))
        other = nudged.nudge(value, -1)
        return nudged.write(nudged.nudge(value, 1) if other == value else other)

    def submitted(self, text: str) -> None:
        if self._param:
            self._compare(Versus({self._param.name: text.strip() or self._suggestion(self._param)}))

    def paint(self, width: int, height: int) -> list[Line]:
        return [self.title_bar("Compare, on the same problem and seed, with…", width)]

    def below(self, width: int, height: int) -> list[Line]:
        if not (self.typing and self._param):
            return []
        text = f"{self._param.name}: {self._param.help}. The second run takes {self._param.allowed()}."
        return self.note(text, width, "warning")

    def leave(self) -> None:
        if self.typing:
            self.stop_typing()
        else:
            super().leave()

    def keys(self) -> list[Key]:
        return [Key("enter", "enter", self.submit, "compare")] if self.typing else self.menu.keys("choose")

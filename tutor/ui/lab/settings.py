"""Edits a lab's settings beside its charts, which follow each change at the same step."""

from dataclasses import replace
from functools import partial
from typing import Any

from lessons.kit.params import Choice, Integer, Number, Param
from tutor.playback.recipe import MOST_SEED, Recipe
from tutor.playback.session import Session
from tutor.render.lab.frame import SIDEBAR, lab_frame
from tutor.render.lines import Line, shorten
from tutor.render.wrap import sentence
from tutor.ui.common.page import Key
from tutor.ui.lab.base import SessionPage

SEED = Integer("seed", 0, "Fixes everything random, so that a run can be repeated", 0, MOST_SEED)


class SettingsPage(SessionPage):
    leaving = "done"

    def __init__(self, session: Session, selected: int = 0) -> None:
        super().__init__(session)
        self.params: list[Param[Any]] = [*session.recipe.lab.params, SEED]
        self.selected = min(selected, len(self.params) - 1)
        self._step = session.place

    @property
    def param(self) -> Param[Any]:
        return self.params[self.selected]

    def _value(self) -> str:
        return (
            str(self.session.recipe.seed)
            if self.param is SEED
            else self.session.player.shown_value(self.param)
        )

    def paint(self, width: int, height: int) -> list[Line]:
        room = max(width - 2, 1)
        below = [
            *sentence(f"{self.param.name}: {self.param.help}.", room, self.palette),
            *sentence(self.param.allowed(), room, self.palette, "muted"),
            *sentence(shorten(self.session.recipe.command(), 2 * room - 20), room, self.palette, "maths"),
        ]
        return lab_frame(self.session, width, height, self.palette, below=below, selected=self.selected).lines

    def _restart(self, recipe: Recipe) -> None:
        self.session.restart(recipe)
        self.go_to(self._step)

    def _set(self, text: str) -> None:
        recipe, name = self.session.recipe, self.param.name
        if self.param is SEED:
            self._restart(replace(recipe, seed=SEED.parse(text)))
            return
        if self.param.role == "problem":  # a chosen problem takes the place of one drawn by hand
            recipe = recipe.unset(recipe.named("drawn"))
        self._restart(recipe.set({name: text}))

    def _nudge(self, direction: int) -> None:
        if self.param is SEED:
            self._set(str(max(self.session.recipe.seed + direction, 0)))
        elif isinstance(self.param, Number | Integer | Choice):
            param: Param[Any] = self.param
            self._set(param.write(param.nudge(param.parse(self._value()), direction)))
        else:
            self.start_typing(self._value())

    def _reset(self) -> None:
        recipe = self.session.recipe
        kept = {name: value for name, value in recipe.settings.items() if name != self.param.name}
        self._restart(replace(recipe, settings=kept, seed=0 if self.param is SEED else recipe.seed))

    def _undo(self) -> None:
        self.session.undo()
        self.go_to(self._step)

    def _edit(self) -> None:
        if isinstance(self.param, Number | Integer | Choice):
            self.start_typing(placeholder=self._value())
        else:
            self.start_typing(self._value())

    def paste(self, text: str) -> None:
        if not self.typing:
            self.start_typing()
        super().paste(text)

    def submitted(self, text: str) -> None:
        if text.strip() or not isinstance(self.param, Number | Integer | Choice):
            self._set(text)
        self.stop_typing()

    def leave(self) -> None:
        if self.typing:
            self.stop_typing()
        else:
            super().leave()

    def scrolled(self, rows: int) -> None:
        if not self.typing:
            self.selected = (self.selected + (1 if rows > 0 else -1)) % len(self.params)

    def clicked(self, x: int, y: int, button: int) -> None:
        if x >= self.size.width - SIDEBAR and 0 <= y - 2 < len(self.params):
            self.selected = y - 2
            self._edit()

    def keys(self) -> list[Key]:
        if self.typing:
            return [Key("enter", "enter", self.submit, "set")]
        return [
            Key("down tab", "↑↓", partial(self.scrolled, 1), "choose", "Choose a setting"),
            Key("up", "", partial(self.scrolled, -1)),
            Key("right + space", "←→", partial(self._nudge, 1), "change", "Its next value down or up"),
            Key("left", "", partial(self._nudge, -1)),
            Key("enter", "enter", self._edit, "type a value", "Type a value"),
            Key("backspace delete", "del", self._reset, "default", "Back to its default"),
            Key("u", "u", self._undo, "undo", "Undo the last change"),
            Key("e", "", self.leave),
            *(Key(digit, "", partial(self.start_typing, digit)) for digit in "0123456789.-"),
        ]

"""The app: its themes, its store and its stack of screens."""

import gc
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from threading import Thread

from textual.app import App
from textual.driver import Driver
from textual.events import Callback, Event, Paste
from textual.events import Key as KeyEvent
from textual.geometry import Size
from textual.screen import Screen
from textual.theme import Theme

from tutor.progress.store import Store
from tutor.progress.summary import Summary, summarise
from tutor.render.palette import DARK, LIGHT, Palette, for_terminal
from tutor.ui.common.page import Page
from tutor.ui.common.requests import Request
from tutor.ui.course.home import Home
from tutor.ui.keyboard import deliver
from tutor.ui.preload import preloads
from tutor.ui.routes import resolve


def _theme(palette: Palette) -> Theme:
    def hexed(role: str) -> str:
        return f"#{palette.colour(role):06x}"

    roles = {"primary": "accent", "foreground": "text", "background": "background", "panel": "panel"}
    colours = {name: hexed(role) for name, role in roles.items()}
    return Theme(palette.name, surface=hexed("panel"), dark=palette is DARK, **colours)  # type: ignore[arg-type]


class Tutor(App[None]):
    CSS_PATH = "style.tcss"
    TITLE = "mltutor"
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self, store: Store, first: Callable[["Tutor"], object] | None = None, strict: bool = False
    ) -> None:
        """`first` opens a screen over the home screen. With `strict`, an unexpected error ends the app."""
        super().__init__()
        self.store, self.strict, self._first = store, strict, first
        self._opening: Awaitable[None] | None = None
        self.warm = False
        self.size_accepted: Size | None = None  # the window's size at the last key
        self._warming = Thread(target=self._warm_up, daemon=True)
        for palette in (DARK, LIGHT):
            self.register_theme(_theme(palette))
        self._use(LIGHT if store.get("theme") == "light" else DARK)

    def _use(self, palette: Palette) -> None:
        self.palette = for_terminal(palette, self.console.color_system, self.no_color)
        self.theme = palette.name

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from tutor.ui.driver import PosixDriver

        return PosixDriver

    def get_default_screen(self) -> Home:
        self.home = Home()
        return self.home

    def on_mount(self) -> None:
        if first := self._first:
            self.warm = True
            self.home.perform(lambda: first(self))
        else:
            self.set_timer(0.25, self._start_warming)

    def _start_warming(self) -> None:
        if not self.warm:
            self._warming.start()

    def _warm_up(self) -> None:
        """Loads, while the learner reads the home screen, what the next screen will need."""
        for load in preloads():
            if self.warm:  # a screen is waiting, and will load the rest of what it needs itself
                return
            with suppress(Exception):  # a fault is reported when the screen that needs it is opened
                load()
        gc.freeze()  # or a later collection walks all of it, and stalls a key press
        self.warm = True
        self.post_message(Callback(self.home.reload))

    def summary(self) -> Summary:
        """At start-up, from the store alone; later, allowing for questions that have moved or gone."""
        if not self.warm:
            return summarise(self.store)
        from tutor.quiz.items import current_summary

        return current_summary(self.store)

    def _end_warming(self) -> None:
        """Two threads must not import one module."""
        self.warm = True
        if self._warming.is_alive():
            self._warming.join()

    def open(self, wanted: Screen[None] | Request) -> None:
        if isinstance(wanted, Screen):
            self._opening = self.push_screen(wanted)
        else:
            self._end_warming()
            resolve(self, wanted)

    def say(self, text: str, colour: str) -> None:
        if isinstance(self.screen, Page):
            self.screen.say(text, colour)

    async def on_event(self, event: Event) -> None:
        """Keys are acted on one at a time, so one typed ahead reaches the screen that the last one opened."""
        if not isinstance(event, KeyEvent | Paste):
            await super().on_event(event)
            return
        while opening := self._opening:
            self._opening = None
            await opening
        if isinstance(self.screen, Page):
            self.size_accepted = self.size
            await deliver(event, self.screen)

    def back(self, then: Callable[[], object] | None = None) -> None:
        """Closes the top screen, and does something on the one that this uncovers."""
        if len(self.screen_stack) > 1:
            self.pop_screen()
        if then and isinstance(self.screen, Page):
            self.screen.perform(then)

    def switch_theme(self) -> None:
        self._use(LIGHT if self.palette.name == DARK.name else DARK)
        self.store.put("theme", self.palette.name)

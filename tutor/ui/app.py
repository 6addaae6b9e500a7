"""The app: its themes, its store, and the ways from one screen to another.

Screens are imported when they are first opened, so that the home screen waits for neither NumPy nor plotext.
"""

import gc
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from threading import Thread
from typing import TYPE_CHECKING

from textual.app import App
from textual.driver import Driver
from textual.events import Callback, Event, Paste
from textual.events import Key as KeyEvent
from textual.geometry import Size
from textual.theme import Theme

from lessons.kit.errors import InputError
from tutor.course.contents import Lesson, find_lesson
from tutor.progress.store import Store
from tutor.progress.summary import Summary, summarise
from tutor.render.palette import DARK, LIGHT, Palette, for_terminal
from tutor.ui.home import Home
from tutor.ui.keyboard import deliver
from tutor.ui.page import Key, Page
from tutor.ui.preload import preloads
from tutor.ui.simple import HelpPage, MenuPage

if TYPE_CHECKING:
    from lessons.kit.questions import LabLink
    from tutor.playback.recipe import Recipe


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
        from tutor.course.items import current_summary

        return current_summary(self.store)

    def ready(self) -> None:
        """Ends the warm-up, since two threads must not import one module."""
        self.warm = True
        if self._warming.is_alive():
            self._warming.join()

    def open(self, page: Page) -> None:
        self._opening = self.push_screen(page)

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

    def follow(self, link: str) -> None:
        kind, _, name = link.partition(":")
        if kind == "lab":
            self.open_lab(name)
        else:
            self.open_lesson(find_lesson(name))

    def open_help(self, keys: Sequence[Key]) -> None:
        self.open(HelpPage(keys))

    def open_lesson(self, lesson: Lesson, page: int | None = None) -> None:
        self.ready()
        from tutor.ui.lesson import LessonPage

        self.open(LessonPage(lesson, page))

    def open_lab(self, lab: "str | Recipe | LabLink") -> None:
        self.ready()
        from tutor.playback.links import recipe_for
        from tutor.playback.session import Session
        from tutor.ui.lab import LabPage

        self.open(LabPage(Session(recipe_for(lab))))

    def open_labs(self, lesson: Lesson) -> None:
        """The lesson's lab, or a choice when it has several."""
        self.ready()
        from tutor.course.modules import labs_of

        self._pick("Labs", {lab.id: lab.title for lab in labs_of(lesson).values()}, self.open_lab)

    def open_drills(self, lesson: Lesson) -> None:
        self.ready()
        from tutor.course.modules import drills_of

        if not lesson.drills:
            raise InputError("This lesson has no computation to drill; t takes its quiz.")
        self._pick("Drills", {drill.id: drill.title for drill in drills_of(lesson).values()}, self.open_quiz)

    def _pick(self, heading: str, titles: dict[str, str], then: Callable[[str], object]) -> None:
        if len(titles) == 1:
            then(*titles)
        else:
            self.open(MenuPage(heading, [(title, "", partial(then, name)) for name, title in titles.items()]))

    def open_quiz(self, name: str, seed: int | None = None) -> None:
        self.ready()
        from tutor.quiz.picking import quiz_for
        from tutor.ui.quiz import QuizPage

        self.open(QuizPage(*quiz_for(name, seed, self.store.items())))

    def open_page(self, module: str, *arguments: object) -> None:
        """Opens the screen of a module in this package, through that module's `show`."""
        self.ready()
        import_module(f"tutor.ui.{module}").show(self, *arguments)

    def open_search(self) -> None:
        self.open_page("search")

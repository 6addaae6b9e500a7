"""What a screen may ask of the app."""

from collections.abc import Callable
from typing import Protocol

from textual.geometry import Size
from textual.screen import Screen

from tutor.progress.store import Store
from tutor.progress.summary import Summary
from tutor.render.palette import Palette
from tutor.ui.common.requests import Request


class Host(Protocol):
    """The app imports the screens, so they know it only by this description."""

    store: Store
    palette: Palette
    strict: bool
    warm: bool
    size_accepted: Size | None

    def open(self, wanted: Screen[None] | Request) -> None: ...

    def back(self, then: Callable[[], object] | None = None) -> None: ...

    def say(self, text: str, colour: str) -> None: ...

    def summary(self) -> Summary: ...

    def switch_theme(self) -> None: ...

    def copy_to_clipboard(self, text: str) -> None: ...

    def exit(self) -> None: ...

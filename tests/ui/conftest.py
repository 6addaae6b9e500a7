from contextlib import ExitStack, asynccontextmanager

import pyperclip
import pytest

from tutor.progress.store import Store
from tutor.ui.app import Tutor
from tutor.ui.common.requests import OpenLab


class User:
    """Presses keys and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
        await self.settle()

    async def type(self, text):
        await self.press(*text, "enter")

    async def click(self, x, y, button=1):
        await self.pilot.click(offset=(x, y), button=button)
        await self.settle()

    async def settle(self):
        await self.pilot.pause()
        while getattr(getattr(self.app.screen, "session", None), "busy", False):
            await self.pilot.pause()

    @property
    def page(self):
        return self.app.screen

    @property
    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.page._compositor.render_strips())

    def find(self, text):
        """The column and row at which some text is shown."""
        row = next(row for row, line in enumerate(self.screen.split("\n")) if text in line)
        return self.screen.split("\n")[row].index(text), row


@pytest.fixture(autouse=True)
def clipboard(monkeypatch):
    """Keeps every test away from the real clipboard."""
    held = [""]
    monkeypatch.setattr(pyperclip, "copy", held.append)
    monkeypatch.setattr(pyperclip, "paste", lambda: held[-1])
    return held


@pytest.fixture
def launch():
    @asynccontextmanager
    async def launch(first=lambda tutor: None, size=(80, 24), strict=True, **options):
        with Store(**options) as store:
            async with Tutor(store, first, strict).run_test(size=size) as pilot:
                await pilot.pause()
                yield User(pilot)

    return launch


@pytest.fixture
def lab(launch):
    return lambda name, **options: launch(lambda tutor: tutor.open(OpenLab(name)), **options)


@pytest.fixture
def terminal():
    """Starts `mltutor WORDS` in a pseudo-terminal, and ends it after the test."""
    pytest.importorskip("termios")
    from tests.terminal import Terminal

    with ExitStack() as started:
        yield lambda *words, **options: started.enter_context(Terminal(*words, **options))

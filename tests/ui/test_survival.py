"""Random keys, clicks and resizes on every screen. FUZZ=N makes it N times as long."""

import asyncio
import os
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from textual import events

from tutor.course.contents import all_lessons, lab_lessons
from tutor.progress.store import Store
from tutor.ui.app import Tutor
from tutor.ui.common.requests import (
    OpenLab,
    OpenLesson,
    OpenPaper,
    OpenPractice,
    OpenProgress,
    OpenQuiz,
    OpenSearch,
)

LABS, LESSONS = list(lab_lessons()), list(all_lessons().values())
OPENERS = [
    lambda tutor, n: None,
    lambda tutor, n: tutor.open(OpenLab(LABS[n % len(LABS)])),
    lambda tutor, n: tutor.open(OpenLesson(LESSONS[n % len(LESSONS)])),
    lambda tutor, n: tutor.open(OpenQuiz(LESSONS[n % len(LESSONS)].id, n)),
    lambda tutor, n: tutor.open(OpenPaper(n)),
    lambda tutor, n: tutor.open(OpenPractice()),
    lambda tutor, n: tutor.open(OpenProgress()),
    lambda tutor, n: tutor.open(OpenSearch()),
    *(
        lambda tutor, n, key=key: (
            tutor.open(OpenLab(LABS[n % len(LABS)])),
            tutor.screen.handle(events.Key(key, key)),
        )
        for key in "pecmo"
    ),
]
STRAY = [
    "enter",
    "escape",
    "tab",
    "backspace",
    "space",
    "up",
    "down",
    "shift+left",
    "ctrl+x",
    "ctrl+v",
    "ctrl+z",
    *"aZ19-.,[/]é",
]


class Session(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.loop = TemporaryDirectory(), asyncio.new_event_loop()
        self.elsewhere = chdir(self.folder.name)  # a paper may be saved
        self.elsewhere.__enter__()
        self.orders = asyncio.Queue()

    async def serve(self, first):
        """Textual needs one task to own the app, so the rules send it their work."""
        self.app = Tutor(Store(Path(self.folder.name) / "home"), first, strict=True)
        async with self.app.run_test() as self.pilot:
            while order := await self.orders.get():
                await order[0]()
                await self.pilot.pause(0)
                order[1].set_result(None)

    def do(self, work):
        done = self.loop.create_future()
        self.orders.put_nowait((work, done))
        self.loop.run_until_complete(asyncio.wait([done, self.server], return_when=asyncio.FIRST_COMPLETED))
        if self.server.done():
            self.server.result()

    @initialize(opener=st.sampled_from(OPENERS), n=st.integers(0, 500))
    def start(self, opener, n):
        self.server = self.loop.create_task(self.serve(lambda tutor: opener(tutor, n)))
        self.do(lambda: self.pilot.pause(0))

    @rule(picks=st.lists(st.integers(0, 999), min_size=1, max_size=4))
    def press(self, picks):
        for pick in picks:
            keys = [key.names.split()[0] for key in self.app.screen.all_keys() if key.names != "q"] + STRAY
            key = keys[pick % len(keys)]
            event = events.Key(key, " " if key == "space" else None)
            self.do(lambda event=event: self.app.on_event(event))

    @rule(text=st.text("1,.-a \t\r\n\x07\u2028é[", max_size=12))
    def paste(self, text):
        self.do(lambda: self.app.on_event(events.Paste(text)))

    @rule(x=st.floats(0, 0.99), y=st.floats(0, 0.9), button=st.sampled_from([1, 3]))
    def click(self, x, y, button):
        width, height = self.app.size
        self.do(lambda: self.pilot.click(offset=(int(x * width), int(y * (height - 1))), button=button))

    @rule(size=st.sampled_from([(20, 5), (37, 11), (80, 24), (130, 40)]))
    def resize(self, size):
        page = self.app.screen
        typed = page.box.value if hasattr(page, "box") else page.area.text if hasattr(page, "area") else None
        self.do(lambda: self.pilot.resize_terminal(*size))
        assert typed is None or typed == (page.box.value if hasattr(page, "box") else page.area.text)

    @invariant()
    def is_running_and_draws(self):
        if hasattr(self, "pilot"):
            self.app.screen.paint(*self.app.size)
            assert self.app.is_running

    def teardown(self):
        if hasattr(self, "server"):
            self.orders.put_nowait(None)
            self.loop.run_until_complete(self.server)
        self.loop.close()
        self.elsewhere.__exit__()
        self.folder.cleanup()


TestSurvival = Session.TestCase
TestSurvival.settings = settings(
    max_examples=25 * int(os.environ.get("FUZZ", 1)), stateful_step_count=12, phases=["generate"]
)

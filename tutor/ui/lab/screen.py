"""The lab screen: steps, plays and jumps, and opens the lab's other tools."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from textual import events
from textual.timer import Timer

from lessons.errors import InputError
from lessons.kit.presets import Preset
from tutor.course.contents import lab_lessons
from tutor.playback.drawn_problems import last_drawn
from tutor.playback.player import END
from tutor.playback.recipe import MOST_SEED
from tutor.playback.session import Place, Session
from tutor.render.lab.frame import lab_frame
from tutor.render.lines import Line, shorten
from tutor.ui.common.clipboard import copy
from tutor.ui.common.menu_page import MenuPage
from tutor.ui.common.page import Key
from tutor.ui.common.requests import OpenCompare, OpenEditor, OpenFiles, OpenLesson, OpenPredict, OpenSettings
from tutor.ui.lab.base import SessionPage

SPEEDS = (1, 2, 5, 10, 20, 100, 1000, 10_000)  # steps a second
FRAME_RATE = 20


class LabPage(SessionPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._speed = 2
        self._playing: Timer | None = None
        self._scroll = self._hidden = 0

    def on_mount(self) -> None:
        drawn = last_drawn(self.tutor.store, self.session.recipe.lab)
        if drawn and drawn != self.session.recipe:
            self.session.earlier.insert(
                0, Place(drawn, caption="The problem that you last drew in this lab.")
            )

    def paint(self, width: int, height: int) -> list[Line]:
        state = f"playing {SPEEDS[self._speed]:,}/s" if self._playing else ""
        frame = lab_frame(self.session, width, height, self.palette, state=state, scroll=self._scroll)
        self._hidden = frame.hidden
        return frame.lines

    def handle(self, event: events.Key) -> bool:
        # Any key interrupts a long run, and does nothing else unless it moves or quits.
        turning = event.key in ("up", "down")  # the knob keeps the step that the run is heading for
        if (
            not (self._playing or turning)
            and self.session.interrupt()
            and event.key not in ("q", "home", "right", "left")
        ):
            self.keep_working()
            return True
        return super().handle(event)

    def on_screen_suspend(self) -> None:
        self._pause()

    def _move(self, n: int) -> None:
        self._pause()
        self._scroll = 0
        self.go_to(n)

    def _forward(self) -> None:
        self._pause()
        self._scroll = 0
        self.session.head_for_change()
        self.keep_working()

    def _back(self) -> None:
        self._move(self.session.player.change_before(self.session.n))

    def _turn_knob(self, direction: int) -> None:
        self.session.turn_knob(direction)
        self.keep_working()

    def _pause(self) -> None:
        if self._playing:
            self._playing.stop()
            self._playing = None
            self.session.interrupt()

    def _play(self) -> None:
        self._pause()
        if self.session.player.stopped(self.session.n):
            self.go_to(0)
        self._playing = self.set_interval(1 / min(SPEEDS[self._speed], FRAME_RATE), self._tick)

    def _tick(self) -> None:
        if self.session.player.stopped(self.session.n):
            self._pause()
            self.redraw()
        elif self._playing and not self.session.busy:
            if (stride := SPEEDS[self._speed] // FRAME_RATE) > 1:
                self.session.head_for(self.session.n + stride)
            else:
                self.session.head_for_change()
            self.keep_working()

    def _change_speed(self, change: int) -> None:
        self._speed = max(min(self._speed + change, len(SPEEDS) - 1), 0)
        if self._playing:
            self._play()
        else:
            self.say(f"Space plays at {SPEEDS[self._speed]:,} a second.", "text")

    def _milestone(self) -> None:
        self._pause()
        self.session.head_for_milestone()
        self.keep_working()

    def _ask_for_step(self) -> None:
        self._pause()
        self.start_typing(placeholder="Go to step…")

    def submitted(self, text: str) -> None:
        digits = text.strip().replace(",", "")
        if not digits.isdecimal() or len(digits) > 12:
            raise InputError("Type the number of a step, or press esc.")
        self.stop_typing()
        self._move(int(digits))

    def leave(self) -> None:
        if self.typing:
            self.stop_typing()
        elif self.session.source:
            self.session.source = ""
        else:
            super().leave()

    def _load(self, preset: Preset) -> None:
        self._pause()
        self.session.restart(self.session.recipe.preset(preset))
        self.session.caption = f"{preset.title}. {preset.text}"

    def _defaults(self) -> None:
        self._pause()
        self.session.restart(type(self.session.recipe)(self.session.recipe.lab))
        if self.session.earlier:
            self.say("These are the defaults; u undoes the last change.", "text")

    def _revisit(self, step: Callable[[], None]) -> None:
        self._pause()
        step()
        self.keep_working()

    def _presets(self) -> None:
        entries = [
            (each.title, each.text, partial(self._load, each)) for each in self.session.recipe.lab.presets
        ]
        self.tutor.open(
            MenuPage("Try this", [*entries, ("Defaults", "The lab as it opens.", self._defaults)])
        )

    def _reseed(self) -> None:
        session, n = self.session, self.session.n
        session.restart(replace(session.recipe, seed=(session.recipe.seed + 1) % MOST_SEED))
        self._move(n)

    def _act(self, param: str, key: str) -> None:
        recipe, caption = self.session.recipe, self.session.caption
        self.session.restart(recipe.set({param: recipe.text(recipe.param(param)) + key}))
        self.session.caption = caption
        self._move(END)

    def _toggle_source(self) -> None:
        """The rule, then the loop round it, then neither."""
        session, self._scroll = self.session, 0
        if session.source == "rule" and session.player.run.loops:
            session.source = "loop"
        else:
            session.source = "" if session.source else "rule"
        self.keep_working()

    def _turn(self) -> None:
        self.session.turn += 1

    def _zoom(self) -> None:
        self.session.zoom, self.session.turn = not self.session.zoom, 0

    def _copy(self) -> None:
        command = self.session.recipe.command()
        if copy(self.tutor, command):
            self.say(f"Copied: {shorten(command, 400)}", "text")
        else:
            self.say(
                f"Your terminal was asked to copy this. If nothing pastes, select it here:\n{command}", "text"
            )

    def scrolled(self, rows: int) -> None:
        if self.session.source:
            self._scroll = max(min(self._scroll + rows, 60), -60)
        elif rows > 0:
            self._forward()
        else:
            self._back()

    def _arrows(self) -> list[Key]:
        """↑ and ↓ turn the knob, except where there is code to scroll."""
        knob, source = self.session.recipe.lab.knob, self.session.source
        if source == "loop" or (source and not knob):
            return [
                Key("down", "↑↓", partial(self.scrolled, 2), "scroll"),
                Key("up", "", partial(self.scrolled, -2)),
            ]
        if knob is None:
            return []
        return [
            Key(
                "up",
                "↑↓",
                partial(self._turn_knob, 1),
                knob.symbol or knob.param.name,
                f"Turn the knob. {knob.param.help}",
            ),
            Key("down", "", partial(self._turn_knob, -1)),
        ]

    def keys(self) -> list[Key]:
        if self.typing:
            return [Key("enter", "enter", self.submit, "go")]
        session, lab = self.session, self.session.recipe.lab
        own = []
        if moves := lab.moves:
            own = [Key(key, "", partial(self._act, moves.param, key)) for key in moves.keys]
            own[0] = own[0]._replace(label=moves.keys if moves.keys.isalpha() else "1–9", short=moves.help)
        milestone = session.player.run.milestone
        source = {"": "source", "rule": "loop" if session.player.run.loops else "close", "loop": "close"}[
            session.source
        ]
        return [
            *own,
            Key("right", "→", self._forward, "step", "The next step that changes something"),
            Key("left", "←", self._back, help="The previous one"),
            *self._arrows(),
            Key("space", "space", self._pause if self._playing else self._play, "play", "Play or pause"),
            Key("p", "p", partial(self.tutor.open, OpenPredict(session)), "predict", "Predict the next step"),
            Key("tab", "tab", self._turn, "charts" if self._hidden else "", "Bring in the next chart"),
            Key(
                "s",
                "s",
                self._toggle_source,
                source,
                "The rule as code, with this step's values; again, the loop round it",
            ),
            Key(
                "e",
                "e",
                partial(self.tutor.open, OpenSettings(session)),
                "edit",
                "Edit the settings and the seed",
            ),
            Key(
                "t",
                "t",
                self._presets,
                "try",
                "Things to try; their numbers load them directly, and 0 the defaults",
            ),
            Key(
                "c",
                "c",
                partial(self.tutor.open, OpenCompare(session)),
                "compare",
                "Compare with another setting or algorithm",
            ),
            *([Key("n", "n", self._milestone, f"next {milestone[0]}")] if milestone else []),
            Key(
                "m",
                "m",
                partial(self.tutor.open, OpenEditor(session)),
                "modify" if session.player.run.editable else "",
                "Modify the problem",
            ),
            Key(
                "u",
                "u",
                partial(self._revisit, session.undo),
                help="Undo the last change to the problem or the settings",
            ),
            Key("U", "U", partial(self._revisit, session.redo), help="Redo it"),
            Key(
                "o",
                "o",
                partial(self.tutor.open, OpenFiles(session)),
                "file" if lab.file else "",
                "Open your own CSV file",
            ),
            Key(
                ".",
                ", .",
                lambda: self._move(session.n + 1),
                help="Back or on by one step, even if it changes nothing",
            ),
            Key(",", "", lambda: self._move(session.n - 1)),
            Key("end", "end", partial(self._move, END), help="Run to the end; any key interrupts"),
            Key("home", "home", partial(self._move, 0), help="Step 0"),
            Key("g", "g", self._ask_for_step, help="Go to a step by its number"),
            Key("+ =", "+ -", partial(self._change_speed, 1), help="Play faster or slower"),
            Key("-", "", partial(self._change_speed, -1)),
            Key("z", "z", self._zoom, help="Zoom in on one chart; tab changes which"),
            Key("r", "r", self._reseed, help="The same step with the next seed"),
            Key("y", "y", self._copy, help="Show and copy the command that reproduces this run"),
            Key(
                "b",
                "b",
                partial(self.tutor.open, OpenLesson(lab_lessons()[lab.id])),
                help="Read this lab's lesson",
            ),
            *(Key(str(number), "", partial(self._load, each)) for number, each in enumerate(lab.presets, 1)),
            Key("0", "", self._defaults),
        ]

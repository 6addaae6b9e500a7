"""The lab screen: its knob, presets and source, and the ways to its other tools."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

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
from tutor.ui.common.requests import (
    OpenCompare,
    OpenEditor,
    OpenFiles,
    OpenLesson,
    OpenPredict,
    OpenSettings,
    Request,
)
from tutor.ui.lab.stepping import SteppingPage


class LabPage(SteppingPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._hidden = 0

    def on_mount(self) -> None:
        drawn = last_drawn(self.tutor.store, self.session.recipe.lab)
        if drawn and drawn != self.session.recipe:
            self.session.earlier.insert(
                0, Place(drawn, caption="The problem that you last drew in this lab.")
            )

    def paint(self, width: int, height: int) -> list[Line]:
        frame = lab_frame(
            self.session, width, height, self.palette, state=self.state, scroll=self.source_scroll
        )
        self._hidden = frame.hidden
        return frame.lines

    def _turn_knob(self, direction: int) -> None:
        self.session.turn_knob(direction)
        self.keep_working()

    def leave(self) -> None:
        if self.typing:
            self.stop_typing()
        elif self.session.source:
            self.session.source = ""
        else:
            super().leave()

    def _load(self, preset: Preset) -> None:
        self.pause()
        self.session.restart(self.session.recipe.preset(preset))
        self.session.caption = f"{preset.title}. {preset.text}"

    def _defaults(self) -> None:
        self.pause()
        self.session.restart(type(self.session.recipe)(self.session.recipe.lab))
        if self.session.earlier:
            self.say("These are the defaults; u undoes the last change.", "text")

    def _revisit(self, step: Callable[[], None]) -> None:
        self.pause()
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
        self.move_to(n)

    def _act(self, param: str, key: str) -> None:
        recipe, caption = self.session.recipe, self.session.caption
        self.session.restart(recipe.set({param: recipe.text(recipe.param(param)) + key}))
        self.session.caption = caption
        self.move_to(END)

    def _toggle_source(self) -> None:
        """The rule, then the loop round it, then neither."""
        session, self.source_scroll = self.session, 0
        if session.source == "rule":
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
            self.source_scroll = max(min(self.source_scroll + rows, 60), -60)
        elif rows > 0:
            self.forward()
        else:
            self.backward()

    def _arrows(self) -> list[Key]:
        """↑ and ↓ turn the knob, except where there is code to scroll."""
        knob, source = self.session.player.knob, self.session.source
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

    def _tools(self) -> list[Key]:
        session, run = self.session, self.session.player.run

        def tool(key: str, request: Request, short: str, help: str) -> Key:
            return Key(key, key, partial(self.tutor.open, request), short, help)

        source = {"": "source", "rule": "loop", "loop": "close"}[session.source]
        return [
            tool("p", OpenPredict(session), "predict", "Predict the next step"),
            Key("tab", "tab", self._turn, "charts" if self._hidden else "", "Bring in the next chart"),
            Key(
                "s",
                "s",
                self._toggle_source,
                source,
                "The rule as code, with its values; again, the loop round it",
            ),
            Key("t", "t", self._presets, "try", "Things to try; their numbers load them, and 0 the defaults"),
            tool("e", OpenSettings(session), "edit", "Edit the settings and the seed"),
            tool("c", OpenCompare(session), "compare", "Compare with another setting or algorithm"),
            tool("m", OpenEditor(session), "modify" if run.editable else "", "Modify the problem"),
            tool("o", OpenFiles(session), "file" if run.file else "", "Open your own file"),
            tool("b", OpenLesson(lab_lessons()[run.id]), "", "Read this lab's lesson"),
        ]

    def _own_moves(self) -> list[Key]:
        """Of a lab in which the learner acts."""
        if (moves := self.session.recipe.lab.moves) is None:
            return []
        first, *rest = (Key(key, "", partial(self._act, moves.param, key)) for key in moves.keys)
        return [first._replace(label=moves.keys if moves.keys.isalpha() else "1–9", short=moves.help), *rest]

    def keys(self) -> list[Key]:
        if self.typing:
            return [Key("enter", "enter", self.submit, "go")]
        session, presets = self.session, self.session.recipe.lab.presets
        forward, *stepping = self.stepping_keys()
        return [
            *self._own_moves(),
            forward,
            *self._arrows(),
            *stepping,
            *self._tools(),
            Key(
                "u",
                "u",
                partial(self._revisit, session.undo),
                help="Undo the last change to the problem or a setting",
            ),
            Key("U", "U", partial(self._revisit, session.redo), help="Redo it"),
            Key("z", "z", self._zoom, help="Zoom in on one chart; tab changes which"),
            Key("r", "r", self._reseed, help="The same step with the next seed"),
            Key("y", "y", self._copy, help="Show and copy the command that reproduces this run"),
            *(Key(str(number), "", partial(self._load, each)) for number, each in enumerate(presets, 1)),
            Key("0", "", self._defaults),
        ]

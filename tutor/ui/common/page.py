"""What every screen shares: a body of lines, a row of keys, an optional answer box, and messages."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from textual import events
from textual.app import ComposeResult
from textual.geometry import Size
from textual.screen import Screen
from textual.timer import Timer

from lessons.errors import InputError
from tutor.course.contents import find_lesson
from tutor.pasting import as_entries
from tutor.render.lines import Line, block, indent, span, spread, width_of
from tutor.render.palette import Palette
from tutor.render.wrap import sentence
from tutor.ui.common.host import Host
from tutor.ui.common.requests import OpenHelp, OpenLab, OpenLesson, OpenSearch
from tutor.ui.common.surface import Surface

if TYPE_CHECKING:
    from tutor.ui.common.boxes import EssayBox, LineBox

FULL_SIZE, LEAST_SIZE = Size(80, 24), Size(60, 16)


class Key(NamedTuple):
    names: str  # Textual's names for the keys, or their characters, with spaces between
    label: str  # the key as shown; empty to leave it out of the help
    action: Callable[[], object]
    short: str = ""  # for the bottom row; empty to leave it out
    help: str = ""


class Page(Screen[None]):
    AUTO_FOCUS = ""
    leaving = "back"

    def __init__(self) -> None:
        super().__init__()
        self._body = Surface(self._paint_body, "body")
        self._footer = Surface(self._paint_footer, "footer", selectable=False)
        self._message = "", "warning"
        self._covered = False
        self._idle: Timer | None = None
        self._buttons: list[tuple[int, Key]] = []

    @property
    def tutor(self) -> Host:
        return cast(Host, self.app)

    @property
    def palette(self) -> Palette:
        return self.tutor.palette

    @property
    def editor(self) -> "LineBox | EssayBox | None":
        """The box that letters go to, if one is open."""
        return None

    def compose(self) -> ComposeResult:
        yield self._body
        yield from self.between()
        yield self._footer

    def between(self) -> ComposeResult:
        """Widgets between the body and the row of keys."""
        return ()

    def paint(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def keys(self) -> list[Key]:
        return []

    def clicked(self, x: int, y: int, button: int) -> None:
        """A click in the body."""

    def scrolled(self, rows: int) -> None:
        """A turn of the mouse wheel."""

    def edited(self) -> None:
        """The text in the editor may have changed."""

    def write(self, text: str) -> None:
        if self.editor:
            self.editor.put(text)
            self.edited()

    def as_typed(self, text: str) -> str:
        """What pasted text becomes in this screen's editor."""
        return as_entries(text)

    def paste(self, text: str) -> None:
        if self.editor and len(text) > (limit := self.editor.LONGEST_PASTE):
            raise InputError(f"That is too long to paste here; the limit is {limit:,} characters.")
        if self.editor and (typed := self.as_typed(text)):
            self.write(typed)

    def leave(self) -> None:
        self.tutor.back()

    def all_keys(self) -> list[Key]:
        last = [Key("escape", "esc", self.leave, self.leaving, "Go back")]
        if self.editor:  # letters typed in an answer box are never commands
            return [*self.keys(), Key("f1", "f1", self.show_help, "help", "This help"), *last]
        return [
            *self.keys(),
            Key("/", "/", partial(self.tutor.open, OpenSearch()), help="Search lessons, labs and terms"),
            Key("D", "D", self.tutor.switch_theme, help="Switch between the dark and the light theme"),
            Key("q", "q", self.tutor.exit, help="Quit; everything is already saved"),
            Key("? f1", "?", self.show_help, "help", "This help"),
            *last,
        ]

    def show_help(self) -> None:
        described = [key for key in self.all_keys() if key.label and (key.help or key.short)]
        self.tutor.open(OpenHelp([(key.label, key.help or key.short.capitalize()) for key in described]))

    def when_idle(self, prepare: Callable[[], object]) -> None:
        """Does some work ahead of need, unless other work is asked for within a moment."""

        def quietly() -> None:
            with suppress(Exception):  # a failure is reported if and when the result is needed
                prepare()

        if self._idle:
            self._idle.stop()
        self._idle = self.set_timer(0.4, quietly)

    def redraw(self) -> None:
        self._body.redraw()
        self._footer.redraw()

    def say(self, text: str, colour: str = "warning") -> None:
        """Shows literal text until the next key."""
        self._message = text, colour
        self.redraw()

    def title_bar(self, title: str, width: int, right: str = "") -> Line:
        left = [span(f" {title}", self.palette.ink("accent", bold=True))]
        return spread(left, [span(f" {right} ", self.palette.ink("muted"))], width, self.palette)

    def note(self, text: str, width: int, colour: str = "text") -> list[Line]:
        """Literal text, wrapped inside the margins."""
        return indent(
            sentence(text, max(width - 2, 1), self.palette, colour), [span(" ", self.palette.ink())]
        )

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A failure becomes a message, and the app goes on."""
        try:
            yield
        except InputError as error:
            self._message = str(error), "bad"
        except Exception as error:
            if self.tutor.strict:
                raise
            self._message = f"That went wrong, and your progress is safe: {error!r}", "bad"

    def perform(self, action: Callable[[], object]) -> None:
        self._message = "", "warning"
        if self.selections:  # the text under it is about to change
            self.clear_selection()
        with self.guarded():
            action()
        self.redraw()

    def handle(self, event: events.Key) -> bool:
        """Acts on a key, and says whether it was one of this screen's."""
        for key in self.all_keys():
            if {event.key, event.character} & set(key.names.split()):
                self.perform(key.action)
                return True
        return False

    def on_click(self, event: events.Click) -> None:
        if event.screen_y == self.size.height - 1:
            key = next((key for end, key in self._buttons if event.screen_x < end), None)
            self.perform(key.action if key else lambda: None)
        elif event.screen_y < self._body.size.height and "@click" not in event.style.meta:
            self.perform(lambda: self.clicked(event.screen_x, event.screen_y, event.button))

    def on_text_selected(self) -> None:
        """Text is copied as soon as the button is released, so that copying needs no Ctrl chord."""
        if not (text := self.get_selected_text()):
            return
        from tutor.ui.common.clipboard import copy

        if copy(self.tutor, text):
            self.say("Copied.", "text")
        else:
            self.say(
                "Your terminal was asked to copy this. If nothing pastes, hold shift and select.", "text"
            )

    def on_mouse_scroll_down(self) -> None:
        self.perform(lambda: self.scrolled(2))

    def on_mouse_scroll_up(self) -> None:
        self.perform(lambda: self.scrolled(-2))

    def on_screen_suspend(self) -> None:
        self._covered = True

    def on_screen_resume(self) -> None:
        if self._covered:  # and not when it first opens, which would paint it twice
            self.redraw()

    def action_follow(self, link: str) -> None:
        kind, _, name = link.partition(":")
        self.perform(
            lambda: self.tutor.open(OpenLab(name) if kind == "lab" else OpenLesson(find_lesson(name)))
        )

    def size_notice(self, width: int) -> list[Line]:
        """Shown until the next key in a window that is merely tight, and for good in a smaller one."""
        size = self.app.size
        enough = LEAST_SIZE if size == self.tutor.size_accepted else FULL_SIZE
        if size.width >= enough.width and size.height >= enough.height:
            return []
        wanted = f"{FULL_SIZE.width}×{FULL_SIZE.height}"
        text = f"The window is too small to show everything. Make it {wanted}."
        return self.note(
            text if width > len(text) + 1 else f"Window too small: use {wanted}.", width, "warning"
        )

    def message_lines(self, width: int) -> list[Line]:
        text, colour = self._message
        if not text:
            return []
        raised = self.palette._replace(background=self.palette.panel)
        lines = indent(sentence(text, max(width - 2, 1), raised, colour), [span(" ", raised.ink())])
        return block(lines, width, len(lines), raised)

    def painted(self, width: int, height: int) -> list[Line]:
        """What `paint` gives, at exactly this size."""
        lines: list[Line] = []
        with self.guarded():
            lines = self.paint(width, height)
        if warning := self.tutor.store.take_warning():
            self._message = warning, "bad"
        return block(lines, width, height, self.palette)

    def _paint_body(self, width: int, height: int) -> list[Line]:
        notice = self.size_notice(width)[:height]
        room = height - len(notice)
        content = self.painted(width, room) if room else []
        message = self.message_lines(width)[:room]
        return [*content[: room - len(message)], *message, *block(notice, width, len(notice), self.palette)]

    def _paint_footer(self, width: int, height: int) -> list[Line]:
        self._body.painted()  # the keys on offer depend on how the body is laid out
        bar = self.palette._replace(background=self.palette.panel)
        shown = [key for key in self.all_keys() if key.short]
        if len(shown) > 8 and _row_width(shown) > width:
            shown = [key for key in shown if key.label != "esc"]  # the one key that needs no telling
        while len(shown) > 2 and _row_width(shown) > width:
            del shown[[key.short for key in shown].index("help") - 1]
        line: Line = []
        self._buttons = []
        for key in shown:
            line += [
                span(f" {key.label}", bar.ink("accent", bold=True)),
                span(f" {key.short} ", bar.ink("muted")),
            ]
            self._buttons.append((width_of(line), key))
        return block([line], width, height, bar)


def _row_width(keys: Sequence[Key]) -> int:
    return sum(len(key.label) + len(key.short) + 3 for key in keys) - 1

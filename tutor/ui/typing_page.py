"""Screens with a one-line answer box."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.widgets import Input

from tutor.render.lines import printable
from tutor.ui.page import Page


class TypingPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.box = Input(select_on_focus=False)
        self.box.cursor_blink = False  # an idle app does no work
        self.box.display = False

    def on_descendant_blur(self) -> None:
        if self.typing:  # a click beside the box
            self.set_focus(self.box)

    def between(self) -> ComposeResult:
        yield self.box

    @property
    def typing(self) -> bool:
        return bool(self.box.display)

    def start_typing(self, text: str = "", placeholder: str = "") -> None:
        self.box.display = True
        with self.box.prevent(Input.Changed):
            self.box.value, self.box.placeholder = printable(text), printable(placeholder)
        self.box.cursor_position = len(text)
        self.set_focus(self.box)

    def stop_typing(self) -> None:
        self.set_focus(None)
        self.box.display = False

    def submitted(self, text: str) -> None:
        raise NotImplementedError

    def typed(self, text: str) -> None:
        """The text in the box has changed."""

    def submit(self) -> None:
        self.submitted(self.box.value)

    def handle(self, event: events.Key) -> bool:
        # Typed here and now, so that enter never overtakes the letters before it.
        if self.typing and event.is_printable and event.character:
            self.perform(partial(self.box.replace, event.character, *self.box.selection))
        elif self.typing and event.key == "backspace":
            self.perform(self.box.action_delete_left)
        else:
            return super().handle(event)
        return True

    def on_input_changed(self, event: Input.Changed) -> None:
        if printable(event.value) != event.value:  # pasted control characters
            self.box.value = printable(self.box.value)
        elif self.typing:
            with self.guarded():
                self.typed(self.box.value)
            self.redraw()

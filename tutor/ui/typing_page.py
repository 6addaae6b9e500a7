"""Screens with a one-line answer box."""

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

    def on_input_changed(self, event: Input.Changed) -> None:
        if printable(event.value) != event.value:  # pasted control characters
            self.box.value = printable(self.box.value)
        elif self.typing:
            self.perform(lambda: self.typed(self.box.value))

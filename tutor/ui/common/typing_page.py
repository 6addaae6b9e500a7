"""Screens with a one-line answer box."""

from textual.app import ComposeResult

from tutor.render.lines import printable
from tutor.ui.common.boxes import LineBox
from tutor.ui.common.page import Page


class TypingPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.box, self._text = LineBox(), ""
        self.box.display = False

    def on_descendant_blur(self) -> None:
        if self.typing:  # a click beside the box
            self.set_focus(self.box)

    def between(self) -> ComposeResult:
        yield self.box

    @property
    def typing(self) -> bool:
        return bool(self.box.display)

    @property
    def editor(self) -> LineBox | None:
        return self.box if self.typing else None

    def start_typing(self, text: str = "", placeholder: str = "") -> None:
        self.box.display = True
        self.box.value = self._text = printable(text)
        self.box.placeholder = printable(placeholder)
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

    def edited(self) -> None:
        if self.box.value != self._text:
            self._text = self.box.value
            self.typed(self._text)

"""The two widgets that are typed in. The app edits them itself, so that no key overtakes another."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Offset
from textual.widgets import Input, TextArea


class LineBox(Input):
    LONGEST_PASTE = 20_000
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+backspace,alt+backspace", "delete_left_word")  # Input's own deletes to the right
    ]

    def __init__(self) -> None:
        super().__init__(select_on_focus=False)
        self.cursor_blink = False  # an idle app does no work

    def put(self, text: str) -> None:
        self.replace(text, *self.selection)


class EssayBox(TextArea):
    LONGEST_PASTE = 100_000

    def __init__(self, text: str) -> None:
        super().__init__(text, placeholder="Write from memory. Plain text is fine for formulas.")
        self.cursor_blink = False

    def put(self, text: str) -> None:
        self.replace(text, *self.selection, maintain_selection_offset=False)

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        """An undo that removes the scroll bar asks for this while the cursor is still on a line that has gone."""
        if self.cursor_location > self.document.end:
            return Offset()
        return super().scroll_cursor_visible(center, animate)

"""The one path that letters, editing keys and pastes take.

Textual sends these through the queues of different widgets, where a later one can finish first. Here
each has had its whole effect before the next is looked at.
"""

import re
from functools import partial

from textual.events import Key, Paste

from tutor.ui.common.page import Page

# The kitty keyboard protocol reports much that other terminals keep to themselves.
_SILENT = re.compile(
    r"(.*\+)?((left|right)_(shift|control|alt|super|hyper|meta)|iso_level\d_shift|\w+_lock|media_\w+|\w+_volume)"
)
_UNSHIFTED = {f"shift+{name}": name for name in ("backspace", "delete", "enter", "escape", "space")}
_KEYPAD = {"decimal": ".", "separator": ",", "add": "+", "subtract": "-", "multiply": "*", "divide": "/"}


def _ordinary(key: Key) -> Key:
    """The key as a terminal without the kitty protocol would have sent it."""
    name = _UNSHIFTED.get(key.key, key.key)
    return Key(name, key.character or (" " if name == "space" else _KEYPAD.get(name)))


async def deliver(event: Key | Paste, page: Page) -> None:
    if isinstance(event, Paste):
        page.perform(partial(page.paste, event.text))
    elif not _SILENT.fullmatch(event.key):
        await _press(_ordinary(event), page)


async def _press(key: Key, page: Page) -> None:
    editor = page.editor
    if key.key == "ctrl+c" and page.selections:
        page.clear_selection()  # it was copied when it was made, and this habit must not end the app
    elif key.key == "ctrl+q" or (key.key == "ctrl+c" and not (editor and editor.selected_text)):
        page.tutor.exit()
    elif editor is None:
        page.handle(key)
    elif key.is_printable and key.character:
        page.perform(partial(page.write, key.character))
    elif key.key == "ctrl+v":
        page.perform(partial(page.paste, page.app.clipboard))
    elif not page.handle(key):
        page.set_focus(editor)  # which it lacks while the window is not the active one
        bound = page.active_bindings.get(key.key)
        if bound and bound.node is editor:
            await editor.run_action(bound.binding.action)
            page.perform(page.edited)

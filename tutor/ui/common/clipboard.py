"""Copies text, and finds out whether that worked."""

import pyperclip

from tutor.ui.common.host import Host


def copy(tutor: Host, text: str) -> bool:
    """Whether the system's clipboard now holds the text.

    The terminal is asked too, which is the only way over SSH, but it never says whether it took anything.
    """
    tutor.copy_to_clipboard(text)
    try:
        pyperclip.copy(text)
        return pyperclip.paste() == text
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        return False

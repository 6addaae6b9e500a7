"""Joins words into a command line for the shell of this system."""

import re
import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _for_windows(word: str) -> str:
    """cmd knows only double quotes. `subprocess.list2cmdline` would leave & < > ^ and ; outside them."""
    if re.fullmatch(r"[\w.:=/\\+-]+", word):
        return word
    # A backslash is an escape only before a quote, and a doubled quote keeps cmd inside the quotation.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'

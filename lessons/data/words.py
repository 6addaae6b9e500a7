"""Names taken from a file: made safe to show, compared, sorted and put into sentences."""

import re
from collections.abc import Sequence
from unicodedata import normalize

# Control codes, the marks that reverse the direction of text, and the stand-ins for undecodable
# bytes in a file name.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_LISTED = 5


def plain(text: str) -> str:
    """The text on one line, with nothing that a terminal would act on."""
    return _UNSAFE.sub("\ufffd", " ".join(normalize("NFC", _INVISIBLE.sub("", text)).split()))


def quoted(text: str) -> str:
    """A cell or name as a message shows it."""
    text = plain(text)
    return f"'{text}'" if len(text) <= 40 else f"'{text[:39]}…'"


def key(name: str) -> str:
    """What `Next State`, `next-state` and `'NextState'` have in common."""
    return re.sub(r"[\s_'-]", "", plain(name)).casefold()


def natural(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """A sort key that ignores case and puts `arm2` before `arm10`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    # Digits are compared by length and then as text, since int() refuses very long runs of them.
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if place % 2 else part for place, part in enumerate(parts)
    ], name


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(noun: str, items: Sequence[object]) -> str:
    """`line 4` or `lines 4, 9`, cut short when there are many."""
    rest = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return f"{noun}{'' if len(items) == 1 else 's'} {', '.join(map(str, items[:_LISTED]))}{rest}"


def is_prose(cells: Sequence[str]) -> bool:
    """Whether most of the cells hold several words, and most differ."""
    return (
        2 * len({cell for cell in cells if " " in cell and any(map(str.isalpha, cell))}) > len(set(cells)) > 2
    )

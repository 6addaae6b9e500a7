"""Takes the result from an answer that has names or working, such as `w0=1.5, w1=-2` or `3/8 = 0.375`."""

import re

from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.brackets import is_bracketed, outside, split_at

_NAME = r"[^\W\d][\w*'^]*(?:\([^()]*\))?"
_NEXT_EQUATION = rf"[,;\s]+(?={_NAME}\s*=)"
_ORDER = "Type the numbers without their names, in the order that the question asks for them."


def result_of(text: str) -> str:
    """The last side of each equation, with ';' between them."""
    if "=" not in text:
        return text
    text = text[1:-1].strip() if is_bracketed(text) else text
    signs = outside("=", text)
    if not signs:
        return text
    cuts = [
        cut
        for cut in outside(_NEXT_EQUATION, text)
        if cut.start() > signs[0].start() and text[cut.start() - 1] not in "=+-*/^"
    ]
    equations = [split_at(outside("=", equation), equation) for equation in split_at(cuts, text)]
    names = [name for sides in equations for name in _names(sides[0])]
    # Names are not matched with the question's, so only their own order can show that of the numbers.
    indexed = len({name[:1] for name in names}) == 1 or set(names) <= set("xyz")
    if (indexed and names != sorted(names)) or (cuts and not indexed):
        raise Unreadable(_ORDER)
    return ";".join(sides[-1] for sides in equations)


def _names(side: str) -> list[str]:
    side = side[1:-1] if is_bracketed(side) else side
    return [name for name in split_at(outside("[,;]", side), side) if re.match(_NAME, name)]

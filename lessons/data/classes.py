"""The classes of a target, and which of two is the positive one."""

import re
from collections.abc import Sequence

import numpy as np

from lessons.data.meaning import Column
from lessons.data.numerals import NO_LABEL
from lessons.data.sheet import Sheet
from lessons.data.words import key, listed, quoted
from lessons.errors import InputError, unknown

MOST_CLASSES = 30  # a column with more is hardly a list of classes

# Labels that say that the thing looked for is not there.
_NEGATIVE = re.compile(
    r"(no|not|non)\b.*|none|false|neg|negative|absent|absence|healthy|normal|benign|control|ham|legit|legitimate"
)


def positive_last(target: Column, positive: str | None) -> Column:
    """With `positive`, that class against the rest. Of two classes, the positive one is numbered 1."""
    levels = target.levels
    if positive is not None:
        chosen = find_level(positive, levels, f"{quoted(target.name)} class")
    elif len(levels) == 2 and _is_negative(levels[1]) and not _is_negative(levels[0]):
        chosen = 0
    else:
        return target
    if len(levels) == 1:
        return target
    rest = levels[1 - chosen] if len(levels) == 2 else f"not {levels[chosen]}"
    return Column(target.name, np.where(target.values == chosen, 1.0, 0.0), (rest, levels[chosen]))


def with_absent_class(label: str, positive: str | None) -> tuple[str, str]:
    """The two classes of a file that shows only one, as an exercise of a single row does."""
    negative = positive is None and (_is_negative(label) or _spelling(label) in (0, -1))
    return (label, f"not {label}") if negative else (f"not {label}", label)


def too_many_classes(sheet: Sheet, target: str, classes: Sequence[str], most: int) -> InputError:
    wanted = "two" if most == 2 else f"at most {most}"
    fault = f"This lab takes {wanted} classes, and {quoted(target)} in {sheet.name} has {len(classes):,}"
    fitting = [
        name
        for place, name in enumerate(sheet.header)
        if name != target and 2 <= len({cell.lower() for cell in sheet.sample(place)} - NO_LABEL) <= most
    ]
    remedy = another_target(fitting)
    if len(classes) <= MOST_CLASSES:
        remedy = f"set one class against the rest with --positive {quoted(classes[0])}, or {remedy}"
    return InputError(f"{fault}; {remedy}.")


def another_target(fitting: Sequence[str]) -> str:
    """The remedy for a target of the wrong kind, given the names of the columns of the right kind."""
    hint = f" (the {listed('column', list(map(quoted, fitting)))} would fit)" if fitting else ""
    return f"choose another column with --target{hint}"


def _is_negative(label: str) -> bool:
    return bool(_NEGATIVE.fullmatch(label.lower().replace("_", " ")))


def find_level(label: str, levels: Sequence[str], what: str) -> int:
    """The place of a label that the learner typed, perhaps in another letter case or as `1.0` for `1`."""
    if label in levels:
        return levels.index(label)
    alike = [place for place, level in enumerate(levels) if _spelling(level) == _spelling(label)]
    if len(alike) != 1:
        raise unknown(what, label, levels)
    return alike[0]


def _spelling(label: str) -> str | float:
    try:
        return float(label.replace("−", "-"))
    except ValueError:
        return key(label)

"""What is stored of one sitting of a paper."""

from collections.abc import Iterator
from contextlib import suppress
from secrets import token_hex

import msgspec

from tutor.exam.drawing import Item
from tutor.progress.store import Store


class Script(msgspec.Struct):
    """The questions are drawn again from the items and the seed."""

    seed: int
    items: list[list[Item]]
    # Its own key, so that neither a resit nor an import replaces another sitting of the same paper.
    key: str = msgspec.field(default_factory=lambda: f"paper:{token_hex(6)}")
    answers: dict[str, str] = {}  # by essay id, or by question id and part
    seconds: float = 0
    timed: bool = True
    handed_in: bool = False
    ticked: dict[str, list[int]] = {}  # the rubric points of each essay that has been marked


def stored(store: Store, key: str) -> Script | None:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(store.get(key), Script)
    return None


def scripts(store: Store) -> Iterator[Script]:
    return filter(None, (stored(store, key) for key in store.keys("paper:")))


def absorb(ours: Script, before: Script, theirs: Script) -> None:
    """Takes in what another copy of the app has stored, wherever this one has changed nothing since `before`."""
    ours.answers |= {k: v for k, v in theirs.answers.items() if ours.answers.get(k) == before.answers.get(k)}
    ours.ticked |= {k: v for k, v in theirs.ticked.items() if ours.ticked.get(k) == before.ticked.get(k)}
    ours.timed = theirs.timed if ours.timed == before.timed else ours.timed
    ours.seconds, ours.handed_in = max(ours.seconds, theirs.seconds), ours.handed_in or theirs.handed_in

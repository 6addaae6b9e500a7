"""What is stored of one sitting of a paper."""

from collections.abc import Iterator
from contextlib import suppress
from secrets import token_hex

import msgspec

from tutor.exam.exercise import Exercise, Topic
from tutor.exam.first_papers import with_questions
from tutor.progress.store import Store
from tutor.quiz.marking import Verdict


class Marked(msgspec.Struct):
    """What a question earned when the paper was handed in."""

    answers: list[str]  # one for each part; empty if it was blank or could not be read
    verdicts: list[Verdict | None]
    score: float


class StoredPaper(msgspec.Struct):
    """Everything that a paper needs in order to be resumed, marked and reported on without the course."""

    seed: int
    exercises: list[Exercise]
    topics: dict[str, Topic]  # by lesson id
    # Its own key, so that neither a resit nor an import replaces another sitting of the same paper.
    key: str = msgspec.field(default_factory=lambda: f"paper:{token_hex(6)}")
    answers: dict[str, str] = {}  # by essay id, or by question id and part
    seconds: float = 0
    timed: bool = True
    handed_in: bool = False
    ticked: dict[str, list[int]] = {}  # the rubric points of each essay that has been marked
    marked: dict[str, Marked] = {}  # by question id


def load_paper(store: Store, key: str) -> StoredPaper | None:
    fields = store.get(key)
    with suppress(msgspec.ValidationError):
        if isinstance(fields, dict) and "exercises" not in fields:
            fields = with_questions(fields)
        return msgspec.convert(fields, StoredPaper)
    return None


def stored_papers(store: Store) -> Iterator[StoredPaper]:
    return filter(None, (load_paper(store, key) for key in store.keys("paper:")))


def absorb(ours: StoredPaper, before: StoredPaper, theirs: StoredPaper) -> None:
    """Takes in what another copy of the app has stored, wherever this one has changed nothing since `before`."""
    ours.answers |= {k: v for k, v in theirs.answers.items() if ours.answers.get(k) == before.answers.get(k)}
    ours.ticked |= {k: v for k, v in theirs.ticked.items() if ours.ticked.get(k) == before.ticked.get(k)}
    ours.marked |= theirs.marked
    ours.timed = theirs.timed if ours.timed == before.timed else ours.timed
    ours.seconds, ours.handed_in = max(ours.seconds, theirs.seconds), ours.handed_in or theirs.handed_in

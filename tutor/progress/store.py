"""The learner's progress: answers, what is due, and small pieces of state."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple, Self

from tutor.progress import log
from tutor.progress.changes import Changes, Edit, decode_state, encode_state, stored_state
from tutor.progress.files import default_home
from tutor.progress.schedule import before_exam, microseconds, now, study_day
from tutor.progress.storage import Storage
from tutor.progress.upkeep import Upkeep

EXAM_DATE = "exam_date"


class Attempt(NamedTuple):
    item: str  # a permanent id; a rubric point is "essay-id/3"
    lesson: str
    kind: str  # "question", "drill", "prediction" or "essay"
    score: float  # from 0 to 1; only 1 is correct
    mistake: str = ""
    hinted: bool = False


class ItemState(NamedTuple):
    lesson: str
    kind: str
    attempts: int
    correct: int
    last_score: float
    last_seen: date  # a study day
    due: date | None  # None for what is not scheduled


def _one_line(name: str) -> str:
    return "".join(character if character.isprintable() else " " for character in name)


def _item_states(connection: Connection, exam_day: int | None) -> dict[str, ItemState]:
    query = "SELECT item, lesson, kind, attempts, correct, last_score, first_seen, last_seen, due FROM items"
    day = date.fromordinal
    states = {}
    for item, lesson, kind, attempts, correct, score, first_seen, last_seen, due in connection.execute(query):
        if kind == "essay" and correct == attempts:
            due = None  # only a point that was once missed comes back
        if due is not None:
            due = day(before_exam(item, due, first_seen, last_seen, exam_day) if exam_day else due)
        states[item] = ItemState(lesson, kind, int(attempts), int(correct), float(score), day(last_seen), due)
    return states


class Store:
    """Never raises for a failing disk or file: the learner goes on, and `take_warning` says what is wrong."""

    def __init__(self, home: Path | None = None, clock: Callable[[], datetime] = now) -> None:
        self.home = home or default_home()
        self.clock = clock
        self.storage = Storage(self.home)
        self._upkeep = Upkeep(self.storage)
        # State as last read or written here, which tells this copy's changes from another's.
        self._seen: dict[str, str | None] = {}

    def __enter__(self) -> Self:
        """Until `close`, held changes are retried and the backup is renewed in the background."""
        self._upkeep.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Saves what is held, and backs up any new work. May leave a warning."""
        if self._upkeep.is_alive():
            self._upkeep.stop()
        self.storage.close()

    def take_warning(self) -> str | None:
        return self.storage.take_warning()

    def today(self) -> date:
        return study_day(self.clock())

    def record(self, *attempts: Attempt) -> None:
        """Saves the attempts in one transaction. Call it before showing the feedback."""
        moment = self.clock()
        at, day = microseconds(moment), study_day(moment).toordinal()
        entries = []
        for item, lesson, kind, score, mistake, hinted in attempts:
            # Marks summed over parts can miss 1 by a rounding error.
            score = round(float(score), 9)
            if kind not in log.KINDS or not 0 <= score <= 1:
                raise ValueError(f"{item} has kind {kind!r} and score {score}")
            what = _one_line(item), _one_line(lesson), kind, score, _one_line(mistake), bool(hinted)
            entries.append(log.Entry(os.urandom(12).hex(), at, day, *what))
        if entries:
            self.storage.write(Changes(entries))

    def get(self, key: str, default: Any = None) -> Any:
        self._seen[key] = self.storage.read(lambda connection: stored_state(connection, key))
        value = decode_state(self._seen[key])
        return default if value is None else value

    def put(self, key: str, value: object) -> None:
        """What another copy has written in a draft or a paper since this one's last `get` is kept too."""
        self._edit(key, encode_state(value))

    def delete(self, key: str) -> None:
        self._edit(key, None)

    def _edit(self, key: str, after: str | None) -> None:
        edit = Edit(self._seen.get(key), after, microseconds(self.clock()))
        self._seen[key] = after
        self.storage.write(Changes(edits={key: edit}))

    def keys(self, prefix: str = "") -> list[str]:
        """The whole keys that start with the prefix, sorted."""
        query = "SELECT key FROM state WHERE substr(key, 1, length(:prefix)) = :prefix ORDER BY key"
        return self.storage.read(
            lambda connection: [key for (key,) in connection.execute(query, {"prefix": prefix})]
        )

    def exam_date(self) -> date | None:
        with suppress(TypeError, ValueError):
            return date.fromisoformat(self.get(EXAM_DATE))
        return None

    def items(self) -> dict[str, ItemState]:
        """Every item ever answered."""
        exam = self.exam_date()
        exam_day = exam.toordinal() if exam and exam >= self.today() else None
        return self.storage.read(lambda connection: _item_states(connection, exam_day))

    def due(self) -> list[str]:
        """The items due today. Lessons take turns, and within a turn the most overdue comes first."""
        today = self.today()
        waiting = [(s.due, item, s.lesson) for item, s in self.items().items() if s.due and s.due <= today]
        turns: Counter[str] = Counter()
        order = []
        for due, item, lesson in sorted(waiting):
            turns[lesson] += 1
            order.append((turns[lesson], due, item))
        return [item for *_, item in sorted(order)]

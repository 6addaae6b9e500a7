"""The learner's progress: answers, what is due, and small pieces of state."""

import json
import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple, Self

from tutor.progress import log
from tutor.progress.database import SET_STATE
from tutor.progress.files import default_home
from tutor.progress.keeper import Keeper
from tutor.progress.schedule import before_exam, microseconds, now, study_day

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


def encode_state(value: object) -> str:
    # Undecodable bytes from a terminal arrive as lone surrogates, which no file can hold.
    return json.dumps(value, allow_nan=False, ensure_ascii=False).encode(errors="replace").decode()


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
        self.keeper = Keeper(self.home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Saves what is held, and backs up if anything was answered. May leave a warning."""
        self.keeper.close()

    def take_warning(self) -> str | None:
        return self.keeper.take_warning()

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
            self.keeper.write(lambda connection: log.append(connection, entries))
            self.keeper.since_backup += entries

    def get(self, key: str, default: Any = None) -> Any:
        query = "SELECT value FROM state WHERE key = ?"
        row = self.keeper.read(lambda connection: connection.execute(query, [key]).fetchone())
        with suppress(ValueError):  # SQLite does not notice damage inside a value.
            return json.loads(row[0]) if row else default
        return default

    def put(self, key: str, value: object) -> None:
        row = key, encode_state(value), microseconds(self.clock())
        self.keeper.write(lambda connection: connection.execute(SET_STATE, row))

    def delete(self, key: str) -> None:
        self.keeper.write(lambda connection: connection.execute("DELETE FROM state WHERE key = ?", [key]))

    def keys(self, prefix: str = "") -> list[str]:
        """The whole keys that start with the prefix, sorted."""
        query = "SELECT key FROM state WHERE substr(key, 1, length(:prefix)) = :prefix ORDER BY key"
        return self.keeper.read(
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
        return self.keeper.read(lambda connection: _item_states(connection, exam_day))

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

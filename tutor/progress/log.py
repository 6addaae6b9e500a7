"""The log of attempts, and the table of items that is derived from it."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from tutor.progress.schedule import Memory, review

KINDS = ("question", "drill", "prediction", "essay")


class Entry(NamedTuple):
    """A row of the log. The random `id` makes adding it twice harmless."""

    id: str
    at: int  # microseconds since 1970, UTC
    day: int  # the ordinal of the study day, fixed where and when the answer was given
    item: str
    lesson: str
    kind: str
    score: float
    mistake: str
    hinted: bool


class _Tally(NamedTuple):
    """A row of the derived table."""

    item: str
    lesson: str
    kind: str
    attempts: int = 0
    correct: int = 0
    last_score: float = 0
    first_seen: int = 0
    last_seen: int = 0
    stability: float = 0
    difficulty: float = 0
    due: int | None = None


COLUMNS = ", ".join(Entry._fields)
_ADD_ENTRY = f"INSERT OR IGNORE INTO attempts ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
_SET_TALLY = "REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


def _after(tally: _Tally | None, entry: Entry) -> _Tally:
    tally = tally or _Tally(entry.item, entry.lesson, entry.kind, first_seen=entry.day)
    memory = None if tally.due is None else Memory(tally.stability, tally.difficulty, tally.due)
    return _Tally(
        entry.item,
        entry.lesson,
        entry.kind,
        tally.attempts + 1,
        tally.correct + (entry.score == 1),
        entry.score,
        tally.first_seen,
        entry.day,
        *(
            (0, 0, None)
            if entry.kind == "prediction"
            else review(memory, tally.last_seen, entry.day, entry.score, entry.hinted)
        ),
    )


def append(connection: Connection, entries: Iterable[Entry]) -> None:
    """Adds answers just given."""
    for entry in entries:
        if connection.execute(_ADD_ENTRY, entry).rowcount:
            row = connection.execute("SELECT * FROM items WHERE item = ?", [entry.item]).fetchone()
            connection.execute(_SET_TALLY, _after(row and _Tally(*row), entry))


def merge(connection: Connection, entries: Iterable[Entry]) -> int:
    """Adds answers from any time, and says how many were new."""
    added = connection.executemany(_ADD_ENTRY, entries).rowcount
    if added:
        rebuild(connection)
    return added


def history(connection: Connection) -> Iterable[Entry]:
    return map(Entry._make, connection.execute(f"SELECT {COLUMNS} FROM attempts ORDER BY at, rowid"))


def rebuild(connection: Connection) -> None:
    """Derives the table of items afresh."""
    tallies: dict[str, _Tally] = {}
    for entry in history(connection):
        tallies[entry.item] = _after(tallies.get(entry.item), entry)
    connection.execute("DELETE FROM items")
    connection.executemany(_SET_TALLY, tallies.values())

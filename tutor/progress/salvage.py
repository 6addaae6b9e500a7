"""Rescues from a damaged store what its backup lacks."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from tutor.progress import database, log
from tutor.progress.document import LoggedAttempt

# A page holds far fewer rows than this, so the search crosses several damaged pages in a row.
LONGEST_GAP = 5000


def rescue(damaged: Path, target: sqlite3.Connection) -> None:
    """Copies every valid attempt and piece of state that can still be read."""
    entries = []
    for row in _readable_rows(damaged, f"{log.COLUMNS} FROM attempts"):
        with suppress(msgspec.ValidationError, *database.GARBLED):
            fields = msgspec.to_builtins(LoggedAttempt.of(log.Entry(*row)))
            entries.append(msgspec.convert(fields, LoggedAttempt).entry())
    log.merge(target, entries)
    for row in _readable_rows(damaged, "key, value, at FROM state"):
        with suppress(sqlite3.IntegrityError):
            target.execute(database.SET_STATE, row)


def _readable_rows(damaged: Path, selection: str) -> list[list[Any]]:
    """The rows of a table in order. It is read from both ends, in case a gap is too long to cross."""
    rows = {}
    with suppress(*database.FAILURES), database.transaction(damaged) as connection:
        # Lets SQLite read a file that is shorter than its header says.
        connection.execute("PRAGMA writable_schema = ON")
        for forwards in (True, False):
            for position, *row in _walk(connection, selection, forwards):
                if position in rows:
                    break
                rows[position] = row
    return [rows[position] for position in sorted(rows)]


def _walk(connection: sqlite3.Connection, selection: str, forwards: bool) -> Iterator[tuple[Any, ...]]:
    """One query a row: a cursor reads a row ahead, and drops the row in hand when the next is damaged."""
    onwards = ">= ? ORDER BY rowid" if forwards else "<= ? ORDER BY rowid DESC"
    query = f"SELECT rowid, {selection} WHERE rowid {onwards} LIMIT 1"
    position, step = (0, 1) if forwards else (2**62, -1)
    misses = 0
    while misses < LONGEST_GAP:
        try:
            row = connection.execute(query, [position]).fetchone()
        except (sqlite3.Error, *database.GARBLED) as error:
            if database.is_locked(error):
                raise
            misses += 1
        else:
            if row is None:
                return
            yield row
            # A garbled row number must not turn the walk back.
            position, misses = max(position, row[0]) if forwards else min(position, row[0]), 0
        position += step

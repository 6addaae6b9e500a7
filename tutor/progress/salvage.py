"""Rescues from a damaged store what its backup lacks."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from tutor.progress import database, log
from tutor.progress.document import LoggedAttempt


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
    """The rows of a table in order, read from each end as far as the damage."""
    rows = {}
    for direction in ("ASC", "DESC"):
        with suppress(sqlite3.Error, *database.GARBLED), database.transaction(damaged) as connection:
            # Lets SQLite read a file that is shorter than its header says.
            connection.execute("PRAGMA writable_schema = ON")
            for position, *row in connection.execute(f"SELECT rowid, {selection} ORDER BY rowid {direction}"):
                if position in rows:
                    break
                rows[position] = row
    return [rows[position] for position in sorted(rows)]

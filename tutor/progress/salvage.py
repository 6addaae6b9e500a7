"""Rescues from a damaged store the answers that its backup lacks."""

import sqlite3
from contextlib import suppress
from pathlib import Path

import msgspec

from tutor.progress import database, log
from tutor.progress.document import LoggedAttempt


def readable_entries(damaged: Path) -> list[log.Entry]:
    """The valid rows of the log, read from each end as far as the damage."""
    rows = {}
    for direction in ("ASC", "DESC"):
        with suppress(sqlite3.Error, ValueError), database.transaction(damaged) as connection:
            # Lets SQLite read a file that is shorter than its header says.
            connection.execute("PRAGMA writable_schema = ON")
            query = f"SELECT rowid, {log.COLUMNS} FROM attempts ORDER BY rowid {direction}"
            for position, *row in connection.execute(query):
                if position in rows:
                    break
                rows[position] = log.Entry(*row)
    entries = []
    for position in sorted(rows):
        with suppress(msgspec.ValidationError, ValueError, TypeError, OverflowError):
            fields = msgspec.to_builtins(LoggedAttempt.of(rows[position]))
            entries.append(msgspec.convert(fields, LoggedAttempt).entry())
    return entries

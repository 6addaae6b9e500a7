"""Rebuilds a store that is damaged, empty or missing."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from tutor.progress import backups, database
from tutor.progress.changes import Changes
from tutor.progress.database import FAILURES, STORE_NAME, NewerStore


def repair(home: Path, recent: Changes) -> str:
    """Replaces the store, and says so in a sentence. `recent` is what this copy saved since its backup."""
    path = home / STORE_NAME
    fault = "missing" if not path.exists() else "damaged" if path.stat().st_size else "empty"
    backup = backups.newest_sound(home)
    home.mkdir(parents=True, exist_ok=True)
    with closing(_rebuilt(path, backup, recent)) as copy:
        aside = backups.put_back(home, copy)
    base = f"the backup of {backups.made(backup):%Y-%m-%d %H:%M}" if backup else "a new one"
    outcome = f"{base} has taken its place"
    if fault == "damaged":
        fault += f" and is kept as {aside}"
        outcome += ", with every answer that could still be read"
    return f"Your progress file was {fault}; {outcome}." + ("" if backup else " There was no sound backup.")


def best_copy(home: Path, recent: Changes) -> sqlite3.Connection:
    """The nearest thing to the store that can be had at once, in memory. It changes no file."""
    path = home / STORE_NAME
    try:
        with suppress(sqlite3.Error, OSError, *database.GARBLED):
            return database.despite_locks(path)
    except NewerStore:
        return database.in_memory(None)
    with suppress(*FAILURES):
        return _rebuilt(path, backups.newest_sound(home), recent)
    return database.in_memory(None)


def _rebuilt(path: Path, backup: Path | None, recent: Changes) -> sqlite3.Connection:
    # Imported here because msgspec would slow every start-up.
    from tutor.progress.salvage import rescue

    copy = database.in_memory(backup)
    copy.execute("BEGIN")
    recent.apply(copy)
    rescue(path, copy)
    copy.commit()
    return copy

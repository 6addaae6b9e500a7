"""The SQLite file: its schema, its version, and what its errors mean."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

STORE_NAME = "progress.sqlite3"
LOCK_WAIT_SECONDS = 10.0

# Entry N takes a store from version N to N + 1. A released entry is never edited.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE attempts (
            id TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, day INTEGER NOT NULL, item TEXT NOT NULL,
            lesson TEXT NOT NULL, kind TEXT NOT NULL, score REAL NOT NULL, mistake TEXT NOT NULL,
            hinted INTEGER NOT NULL)""",
        """CREATE TABLE items (
            item TEXT PRIMARY KEY, lesson TEXT NOT NULL, kind TEXT NOT NULL, attempts INTEGER NOT NULL,
            correct INTEGER NOT NULL, last_score REAL NOT NULL, first_seen INTEGER NOT NULL,
            last_seen INTEGER NOT NULL, stability REAL NOT NULL, difficulty REAL NOT NULL, due INTEGER
        ) WITHOUT ROWID""",
        "CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL, at INTEGER NOT NULL)",
    ),
]


class NewerStore(Exception):
    """A later release wrote the store."""


class DamagedStore(sqlite3.DatabaseError):
    """SQLite can read the file, but it does not hold a sound store."""


def is_damage(error: Exception) -> bool:
    """Whether the error may be the file's fault, rather than the disk's or another copy's."""
    if isinstance(error, OSError | NewerStore):
        return False
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """Commits if the block ends well. Only writing creates the file.

    Each transaction has its own connection, so none goes on writing to a file that another copy of the
    app has replaced with a backup.
    """
    address = f"{path.absolute().as_uri()}?mode={'rwc' if write else 'rw'}"
    with closing(sqlite3.connect(address, LOCK_WAIT_SECONDS, isolation_level=None, uri=True)) as connection:
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield connection
        connection.commit()


def version(connection: sqlite3.Connection) -> int:
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > len(MIGRATIONS):
        raise NewerStore
    return found


def migrate(connection: sqlite3.Connection) -> None:
    """Brings the schema up to date, inside the caller's transaction."""
    for statements in MIGRATIONS[version(connection) :]:
        for statement in statements:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def is_sound(path: Path) -> bool:
    """Whether the file is a whole store. Raises if the disk or a lock prevents a verdict."""
    try:
        with transaction(path) as connection:
            if version(connection) < 1:
                return False
            connection.execute("SELECT 1 FROM attempts, items, state LIMIT 1")
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if is_damage(error):
            return False
        raise


def in_memory(path: Path | None) -> sqlite3.Connection:
    """A private, up-to-date copy of the store at `path`, or an empty store."""
    copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    if path is not None:
        with transaction(path) as connection:
            version(connection)  # Takes the read lock, for which the backup API would wait without end.
            connection.backup(copy)
    migrate(copy)
    return copy

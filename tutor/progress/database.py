"""The SQLite file: its schema, its version, and what its errors mean."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

STORE_NAME = "progress.sqlite3"
TABLES = ("attempts", "items", "state")
SET_STATE = "REPLACE INTO state VALUES (?, ?, ?)"
# SQLite does not notice damage inside a row, which shows as one of these when the row is used.
GARBLED = (ValueError, TypeError, OverflowError)

# Entry N takes a store from version N to N + 1. A released entry is never edited.
# The constraints are what lets the integrity check find a garbled row.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE attempts (
            id TEXT NOT NULL UNIQUE CHECK (typeof(id) = 'text'),
            at INTEGER NOT NULL CHECK (at BETWEEN -3e15 AND 2.3e17),
            day INTEGER NOT NULL CHECK (day BETWEEN 600000 AND 3300000),
            item TEXT NOT NULL CHECK (typeof(item) = 'text'),
            lesson TEXT NOT NULL CHECK (typeof(lesson) = 'text'),
            kind TEXT NOT NULL CHECK (typeof(kind) = 'text'),
            score REAL NOT NULL CHECK (score BETWEEN 0 AND 1),
            mistake TEXT NOT NULL CHECK (typeof(mistake) = 'text'),
            hinted INTEGER NOT NULL CHECK (hinted IN (0, 1))
        )""",
        """CREATE TABLE items (
            item TEXT PRIMARY KEY CHECK (typeof(item) = 'text'),
            lesson TEXT NOT NULL CHECK (typeof(lesson) = 'text'),
            kind TEXT NOT NULL CHECK (typeof(kind) = 'text'),
            attempts INTEGER NOT NULL CHECK (typeof(attempts) = 'integer'),
            correct INTEGER NOT NULL CHECK (correct BETWEEN 0 AND attempts),
            last_score REAL NOT NULL CHECK (last_score BETWEEN 0 AND 1),
            first_seen INTEGER NOT NULL CHECK (first_seen BETWEEN 600000 AND 3300000),
            last_seen INTEGER NOT NULL CHECK (last_seen BETWEEN 600000 AND 3300000),
            stability REAL NOT NULL CHECK (stability >= 0 AND typeof(stability) = 'real'),
            difficulty REAL NOT NULL CHECK (difficulty BETWEEN 0 AND 10),
            due INTEGER CHECK (due BETWEEN 600000 AND 3300000)
        ) WITHOUT ROWID""",
        """CREATE TABLE state (
            key TEXT NOT NULL PRIMARY KEY CHECK (typeof(key) = 'text'),
            value TEXT NOT NULL CHECK (typeof(value) = 'text'),
            at INTEGER NOT NULL CHECK (at BETWEEN -3e15 AND 2.3e17)
        )""",
    ),
]


class NewerStore(Exception):
    """A later release wrote the store."""


class DamagedStore(sqlite3.DatabaseError):
    """SQLite can read the file, but it does not hold a sound store."""


FAILURES = (sqlite3.Error, OSError, NewerStore, *GARBLED)


def is_locked(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def is_damage(error: Exception) -> bool:
    """Whether the error may be the file's fault, rather than the disk's or another copy's."""
    if isinstance(error, OSError | NewerStore):
        return False
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
        sqlite3.SQLITE_ERROR,
        sqlite3.SQLITE_CONSTRAINT,
    )


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """Commits if the block ends well. Only writing creates the file, and a lock fails it at once.

    Each transaction has its own connection, so none goes on writing to a file that another copy of the
    app has replaced with a backup.
    """
    if not write:
        path.stat()  # Raises if there is no file. A URI could say "do not create", but not for a UNC path.
    with closing(sqlite3.connect(path.absolute(), timeout=0, isolation_level=None)) as connection:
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
            _check(connection)
    except FileNotFoundError:
        return False
    except (sqlite3.Error, *GARBLED) as error:
        if is_damage(error):
            return False
        raise
    return True


def _check(connection: sqlite3.Connection) -> None:
    found = version(connection)
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(";".join(chain(*MIGRATIONS[:found])))
        whole = found >= 1 and _schema(model) <= _schema(connection)
    if not whole or connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise DamagedStore("the store is damaged")
    for table in TABLES:
        deque(connection.execute(f"SELECT * FROM {table}"), maxlen=0)  # Is all the text UTF-8?


def _schema(connection: sqlite3.Connection) -> set[tuple[str, str]]:
    tables = "sqlite_master AS tables, pragma_table_info(tables.name) AS columns"
    return set(connection.execute(f"SELECT tables.name, columns.name FROM {tables}"))


def _blank() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)


def copied(connection: sqlite3.Connection) -> sqlite3.Connection:
    """A private copy, in memory, of what a read transaction sees."""
    version(connection)  # Takes the read lock, for which the backup API would wait without end.
    copy = _blank()
    connection.backup(copy)
    return copy


def in_memory(path: Path | None) -> sqlite3.Connection:
    """A private, up-to-date copy of the store at `path`, or an empty store."""
    if path is None:
        copy = _blank()
    else:
        with transaction(path) as connection:
            copy = copied(connection)
    migrate(copy)
    return copy


def despite_locks(path: Path) -> sqlite3.Connection:
    """Like `in_memory`, but from the file's bytes. Raises if they are unsound, as in the middle of a commit."""
    copy = _blank()
    if contents := path.read_bytes():
        copy.deserialize(contents)
    _check(copy)
    migrate(copy)
    return copy

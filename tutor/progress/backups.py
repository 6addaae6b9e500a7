"""Rotated copies of the store, and putting one back."""

import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from lessons.kit.errors import InputError, unknown
from tutor.progress import database
from tutor.progress.database import STORE_NAME, DamagedStore, NewerStore
from tutor.progress.files import default_home, reason, replacing

KEPT_PER_OCCASION = 5
NEWER = "Your progress was saved by a newer mltutor and is left untouched; upgrade to use it."


def list_backups(home: Path) -> list[Path]:
    """Newest first. They are numbered, because a clock can be set back."""
    return sorted((home / "backups").glob("[0-9]" * 6 + "-*.sqlite3"), reverse=True)


def back_up(home: Path, occasion: str) -> None:
    """Copies the store. Each occasion rotates alone, so daily use never displaces the copy from a reset."""
    earlier = list_backups(home)
    number = int(earlier[0].name[:6]) + 1 if earlier else 1
    (home / "backups").mkdir(exist_ok=True)
    with replacing(home / "backups" / f"{number:06}-{occasion}.sqlite3") as draft:
        with database.transaction(home / STORE_NAME) as store, closing(sqlite3.connect(draft)) as copy:
            database.version(store)  # Takes the read lock, for which the backup API would wait without end.
            store.backup(copy)
        if not database.is_sound(draft):
            raise DamagedStore("the store is damaged")
    for old in [path for path in earlier if path.stem.endswith(occasion)][KEPT_PER_OCCASION - 1 :]:
        old.unlink(missing_ok=True)


def newest_sound(home: Path) -> Path | None:
    return next(filter(_is_usable, list_backups(home)), None)


def _is_usable(backup: Path) -> bool:
    with suppress(sqlite3.Error, NewerStore):
        return database.is_sound(backup)
    return False


def put_back(home: Path, source: sqlite3.Connection) -> Path | None:
    """Replaces the store with the source. Returns where the old one is kept."""
    store = home / STORE_NAME
    aside = None
    with replacing(store) as draft:
        with closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
        if store.exists():
            aside = next(path for n in count(1) if not (path := home / f"kept-aside-{n}.sqlite3").exists())
            # A copy, not a move: a kill between two moves would leave no store, which looks like a new start.
            with replacing(aside) as kept:
                shutil.copyfile(store, kept)
        # SQLite would play a journal left by the old file into the new one.
        journal = Path(f"{store}-journal")
        if aside and journal.exists():
            journal.replace(f"{aside}-journal")
        journal.unlink(missing_ok=True)
    return aside


def restore(home: Path | None = None, name: str | None = None) -> Path:
    """Puts back the newest sound backup, or the one named, and returns it. The store is kept aside."""
    home = home or default_home()
    try:
        if _claims_to_be_newer(home / STORE_NAME):
            raise InputError(NEWER)
        named = {path.stem: path for path in list_backups(home)}
        if name and named and Path(name).stem not in named:
            raise unknown("backup", name, named)
        backup = named[Path(name).stem] if name and named else newest_sound(home)
        if backup is None:
            raise InputError(f"There is no sound backup in {home / 'backups'}, so nothing was changed.")
        if not _is_usable(backup):
            raise InputError(f"The backup {backup.name} cannot be read, so nothing was changed.")
        with closing(database.in_memory(backup)) as source:
            put_back(home, source)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"Progress in {home} could not be restored: {reason(error)}.") from None
    return backup


def _claims_to_be_newer(store: Path) -> bool:
    """Reads the version from the header, because SQLite may write to a damaged file that it opens."""
    if not store.exists():
        return False
    with store.open("rb") as file:
        header = file.read(64)
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[60:]) > len(database.MIGRATIONS)

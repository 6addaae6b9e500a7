"""Rotated copies of the store, and putting one back."""

import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lessons.errors import InputError, unknown
from tutor.progress import database
from tutor.progress.database import STORE_NAME, DamagedStore, NewerStore
from tutor.progress.files import DRAFTS, default_home, reason, replacing

KEPT_PER_OCCASION = 5
DAYS_KEPT = 7
WEEKS_KEPT = 8
ROUTINE = ("studying", "leaving")  # These rotate as one occasion.
NEWER = "Your progress was saved by a newer mltutor and is left untouched; upgrade to use it."


def list_backups(home: Path) -> list[Path]:
    """Newest first. They are numbered, because a clock can be set back."""
    return sorted((home / "backups").glob("[0-9]" * 6 + "-*.sqlite3"), reverse=True)


def made(backup: Path) -> datetime:
    return datetime.fromtimestamp(backup.stat().st_mtime).astimezone()


def back_up(home: Path, occasion: str) -> None:
    with database.transaction(home / STORE_NAME) as store:
        copy = database.copied(store)
    with closing(copy):
        write(home, copy, occasion)


def write(home: Path, source: sqlite3.Connection, occasion: str, superseded: Path | None = None) -> Path:
    """Keeps the source as a backup, if it is sound, in place of an earlier one from the same sitting."""
    earlier = list_backups(home)
    number = int(earlier[0].name[:6]) + 1 if earlier else 1
    path = home / "backups" / f"{number:06}-{occasion}.sqlite3"
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft:
        with closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
        if not database.is_sound(draft):
            raise DamagedStore("the store is damaged")
    with suppress(OSError):  # Another copy may be rotating them too; the next backup finishes the job.
        _rotate(home, None if superseded == path else superseded)
    return path


def _rotate(home: Path, superseded: Path | None) -> None:
    present = list_backups(home)
    by_occasion: dict[str, list[Path]] = {}
    for path in present:
        occasion = path.stem.partition("-")[2]
        if path != superseded:
            by_occasion.setdefault("routine" if occasion in ROUTINE else occasion, []).append(path)
    # Each occasion rotates alone, so daily use never displaces the copy from a reset.
    kept = {path for paths in by_occasion.values() for path in paths[:KEPT_PER_OCCASION]}
    # Only days and weeks that have a backup are counted, so a long break or a wrong clock deletes nothing.
    for period, number in (("%F", DAYS_KEPT), ("%G-%V", WEEKS_KEPT)):
        newest: dict[str, Path] = {}
        for path in present:
            newest.setdefault(made(path).strftime(period), path)
        kept.update(list(newest.values())[:number])
    kept.add(max(present, key=_answers_in))
    for path in set(present) - kept:
        path.unlink(missing_ok=True)
    for draft in [*home.glob(DRAFTS), *(home / "backups").glob(DRAFTS)]:  # left by a kill
        if made(draft) < made(present[0]) - timedelta(days=1):
            draft.unlink(missing_ok=True)


def _answers_in(backup: Path) -> int:
    with suppress(*database.FAILURES), database.transaction(backup) as connection:
        return int(connection.execute("SELECT count(*) FROM attempts").fetchone()[0])
    return 0


def newest_sound(home: Path) -> Path | None:
    return next(filter(_is_usable, list_backups(home)), None)


def _is_usable(backup: Path) -> bool:
    with suppress(sqlite3.Error, OSError, NewerStore):
        return database.is_sound(backup)
    return False


def put_back(home: Path, source: sqlite3.Connection) -> Path | None:
    """Replaces the store with the source. Returns where the old one is kept."""
    store = home / STORE_NAME
    aside = None
    with replacing(store) as draft:
        with closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
        if store.exists() and store.stat().st_size:
            aside = next(path for n in count(1) if not (path := home / f"kept-aside-{n}.sqlite3").exists())
            # A copy, not a move: a kill between two moves would leave no store.
            with replacing(aside) as kept:
                shutil.copyfile(store, kept)
        # SQLite would play a journal left by the old file into the new one.
        journal = Path(f"{store}-journal")
        if aside and journal.exists():
            journal.replace(f"{aside}-journal")
        journal.unlink(missing_ok=True)
    return aside


class Restored(NamedTuple):
    backup: Path
    kept_aside: Path | None  # the store that it replaced, if there was one


def restore(home: Path | None = None, name: str | None = None) -> Restored:
    """Puts back the newest sound backup, or the one named."""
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
            return Restored(backup, put_back(home, source))
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"Progress in {home} could not be restored: {reason(error)}.") from None


def _claims_to_be_newer(store: Path) -> bool:
    """Reads the version from the header, because SQLite may write to a damaged file that it opens."""
    if not store.exists():
        return False
    with store.open("rb") as file:
        header = file.read(64)
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[60:]) > len(database.MIGRATIONS)

"""Gets changes on to the disk, and keeps the learner studying when the disk or the file fails."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from threading import RLock
from typing import TypeVar

from lessons.kit.errors import InputError
from tutor.progress import backups, database, log
from tutor.progress.database import STORE_NAME, DamagedStore, NewerStore
from tutor.progress.files import reason

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]
FAILURES = (sqlite3.Error, OSError, NewerStore, *database.GARBLED)
_HELD = "you can go on, and your answers will be saved if that is put right before you leave."


class Keeper:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / STORE_NAME
        # The answers that no backup has yet, in case the file is destroyed under a running app.
        self.since_backup: list[log.Entry] = []
        self._lock = RLock()
        self._unsaved: list[Work[object]] = []
        # While anything is unsaved, reads go to this copy, which has it all.
        self._stand_in: sqlite3.Connection | None = None
        self._warnings: list[str] = []
        self._warned: set[str] = set()

    def read(self, work: Work[T], *, strict: bool = False) -> T:
        """If the store cannot be read, `strict` raises InputError; otherwise the best copy answers."""
        with self._lock:
            if strict:
                # An export must not pass off a stand-in that started empty as the learner's progress.
                self._insist(lambda: self._read_disk(database.version))
            if self._stand_in is not None:
                return work(self._stand_in)
            if strict:
                return self._insist(lambda: self._read_disk(work))
            try:
                return self._mending(lambda: self._read_disk(work))
            except FAILURES as error:
                self._warn_of(error, "read")
                with closing(self._best_copy()) as copy:
                    return work(copy)

    def write(self, change: Work[object]) -> None:
        """Commits the change, after any that are waiting; failing that, holds it for the next try."""
        with self._lock:
            self._unsaved.append(change)
            try:
                self._mending(self._save)
            except FAILURES as error:
                self._warn_of(error, "saved")
                self._stand_in = self._stand_in or self._best_copy()
                change(self._stand_in)

    def overhaul(self, work: Work[T]) -> T:
        """Commits a change that the learner asked for by name, or raises InputError with nothing changed."""

        def commit() -> T:
            self._save()
            with database.transaction(self.path, write=True) as connection:
                return work(connection)

        with self._lock:
            return self._insist(commit)

    def close(self) -> None:
        with self._lock:
            try:
                if self._unsaved:
                    self._mending(self._save)
            except FAILURES as error:
                cause = "a newer mltutor owns it" if isinstance(error, NewerStore) else reason(error)
                self._warn(f"Your latest progress was not saved in {self.home}: {cause}.")
                return
            try:
                if self.since_backup:
                    self._mending(lambda: self.back_up("leaving"))
            except FAILURES as error:
                self._warn(f"Your progress is saved, but no backup could be made: {reason(error)}.")

    def back_up(self, occasion: str) -> None:
        backups.back_up(self.home, occasion)
        # So leaving makes no later backup, and a restore undoes the import or reset that comes next.
        self.since_backup.clear()

    def take_warning(self) -> str | None:
        with self._lock:
            waiting, self._warnings = self._warnings, []
        return " ".join(waiting) or None

    def _read_disk(self, work: Work[T]) -> T:
        if self.path.exists():
            with database.transaction(self.path) as connection:
                found = self._version(connection)
                if found == len(database.MIGRATIONS):
                    return work(connection)
            if found:
                with database.transaction(self.path, write=True) as connection:
                    self._upgrade(connection)
                return self._read_disk(work)
        with closing(database.in_memory(None)) as empty:
            return work(empty)

    def _version(self, connection: sqlite3.Connection) -> int:
        """0 for a store not yet set up. To SQLite, a file cut to nothing looks the same."""
        found = database.version(connection)
        if found < 1 and (
            connection.execute("SELECT 1 FROM sqlite_master").fetchone() or backups.list_backups(self.home)
        ):
            raise DamagedStore("the store is damaged")
        return found

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        found = database.version(connection)
        if found < len(database.MIGRATIONS):
            if found > 0:
                backups.back_up(self.home, "migration")
            database.migrate(connection)

    def _save(self) -> None:
        self.home.mkdir(parents=True, exist_ok=True)
        existed = self.path.exists()
        with database.transaction(self.path, write=True) as connection:
            if existed:
                self._version(connection)
            self._upgrade(connection)
            for change in self._unsaved:
                change(connection)
        self._unsaved.clear()
        if self._stand_in is not None:
            self._stand_in.close()
            self._stand_in = None
            self._warned.clear()
            self._warnings = [warning for warning in self._warnings if not warning.endswith(_HELD)]

    def _mending(self, action: Callable[[], T]) -> T:
        """Runs the action, and again after a repair if it meets damage."""
        try:
            return action()
        except FAILURES as error:
            if not database.is_damage(error):
                raise
        # Another copy may have mended it meanwhile, and a sound store is never replaced.
        if not database.is_sound(self.path):
            self._mend()
        return action()

    def _mend(self) -> None:
        with closing(self._mended_copy()) as copy:
            aside = backups.put_back(self.home, copy)
        base = "the latest backup" if backups.newest_sound(self.home) else "a new one, as there is no backup,"
        self._warn(
            f"Your progress file was damaged and is kept as {aside}; {base} has taken its place, "
            "with every answer that could still be read."
        )

    def _mended_copy(self) -> sqlite3.Connection:
        # Imported here because msgspec would slow every start-up.
        from tutor.progress.salvage import rescue

        copy = database.in_memory(backups.newest_sound(self.home))
        copy.execute("BEGIN")
        rescue(self.path, copy)
        log.merge(copy, self.since_backup)
        copy.commit()
        return copy

    def _insist(self, action: Callable[[], T]) -> T:
        try:
            return self._mending(action)
        except NewerStore:
            raise InputError(backups.NEWER) from None
        except FAILURES as error:
            raise InputError(f"Progress in {self.home} cannot be used: {reason(error)}.") from None

    def _best_copy(self) -> sqlite3.Connection:
        with suppress(*FAILURES):
            if self.path.exists():
                return database.in_memory(self.path) if database.is_sound(self.path) else self._mended_copy()
        return database.in_memory(None)

    def _warn_of(self, error: Exception, verb: str) -> None:
        if isinstance(error, NewerStore):
            self._warn(f"{backups.NEWER} You can study meanwhile, but nothing is saved.")
        else:
            self._warn(f"Progress cannot be {verb} in {self.home} ({reason(error)}); {_HELD}")

    def _warn(self, sentence: str) -> None:
        if sentence not in self._warned:
            self._warned.add(sentence)
            self._warnings.append(sentence)

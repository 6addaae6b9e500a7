"""Gets changes on to the disk, and keeps the learner studying when the disk or the file fails."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from threading import RLock
from time import monotonic, sleep
from typing import TypeVar

from lessons.errors import InputError
from tutor.progress import backups, database
from tutor.progress.changes import Changes, read_waiting, write_waiting
from tutor.progress.database import FAILURES, STORE_NAME, DamagedStore, NewerStore
from tutor.progress.files import reason
from tutor.progress.notices import Notices
from tutor.progress.repair import best_copy, repair

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]
LOCK_WAIT_SECONDS = 5.0  # before a command gives up, or the app mentions the lock
LEAVING_WAIT_SECONDS = 0.5


class Storage:
    """Reading and writing never wait for a lock: a copy in memory stands in until the store is free."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / STORE_NAME
        self._lock = RLock()
        self._unsaved = Changes()
        # What is saved but in no backup yet, in case the file is destroyed under a running app.
        self._since_backup = Changes()
        self._own_backup: Path | None = None
        self._stand_in: sqlite3.Connection | None = None
        self._refused_since: float | None = None
        self._notices = Notices(home)
        self._waiting_files: list[Path] = []
        for path, changes in read_waiting(home).items():
            self._waiting_files.append(path)
            self._unsaved.add(changes)

    def read(self, work: Work[T], *, strict: bool = False) -> T:
        """If the store cannot be read, `strict` raises InputError; otherwise the best copy answers."""
        with self._lock:
            if strict:
                # An export must not pass off a stand-in that started empty as the learner's progress.
                self._insist(lambda: self._read_disk(database.version))
            if strict or self._stand_in is None:
                self.retry()
            if self._unsaved:
                return work(self._best_copy())
            if strict:
                return self._insist(lambda: self._read_disk(work))
            try:
                found = self._mending(lambda: self._read_disk(work))
            except FAILURES as error:
                if not database.is_locked(error):
                    self._notices.failing(error, "read")
                return work(self._best_copy())
            self._recovered()
            return found

    def write(self, changes: Changes) -> None:
        """Commits the changes, after any that are waiting; failing that, holds them for the next try."""
        with self._lock:
            self._unsaved.add(changes)
            try:
                self._mending(self._save)
            except FAILURES as error:
                if self._stand_in is not None:
                    changes.apply(self._stand_in)
                in_a_file = self._set_aside(error)
                self._refused_since = self._refused_since or monotonic()
                # Another copy's commit is over in a moment, and is not worth a warning.
                if not database.is_locked(error) or monotonic() - self._refused_since >= LOCK_WAIT_SECONDS:
                    self._notices.failing(error, "saved", in_a_file=in_a_file)

    def retry(self) -> None:
        """Commits whatever is held, if the store will now take it."""
        with self._lock, suppress(*FAILURES):
            if self._unsaved:
                self._mending(self._save)

    def overhaul(self, work: Work[T]) -> T:
        """Commits a change that the learner asked for by name, or raises InputError with nothing changed."""

        def commit() -> T:
            self._save()
            with database.transaction(self.path, write=True) as connection:
                # A second try at the commit would repeat the work, and its backup.
                connection.execute(f"PRAGMA busy_timeout = {int(LOCK_WAIT_SECONDS * 1000)}")
                return work(connection)

        with self._lock:
            return self._insist(commit)

    def close(self) -> None:
        with self._lock:
            try:
                if self._unsaved:
                    self._patiently(self._save, LEAVING_WAIT_SECONDS)
            except FAILURES as error:
                self._notices.withdraw_failing()
                if self._set_aside(error):
                    self._notices.failing(error, "saved", in_a_file=True)
                else:
                    self._notices.lost(error)
            self.back_up_work("leaving")

    def back_up_work(self, occasion: str) -> bool:
        """Renews this sitting's backup if it lacks some work, and says whether it tried to.

        The slow part holds no lock, so the learner goes on while another thread runs this.
        """
        with self._lock:
            if not self._since_backup.worth_a_backup:
                return False
            try:
                copy = self._snapshot()
            except FAILURES as error:
                self._notices.no_backup(error)
                return True
            covered, self._since_backup = self._since_backup, Changes()
        try:
            with closing(copy):
                self._own_backup = backups.write(self.home, copy, occasion, self._own_backup)
        except FAILURES as error:
            with self._lock:
                covered.add(self._since_backup)
                self._since_backup = covered
                self._after_failed_backup(error, occasion)
        return True

    def back_up(self, occasion: str) -> None:
        backups.back_up(self.home, occasion)
        # So leaving makes no later backup, and a restore undoes the import or reset that comes next.
        self._since_backup = Changes()

    def take_warning(self) -> str | None:
        with self._lock:
            return self._notices.take()

    def _snapshot(self) -> sqlite3.Connection:
        try:
            return self._mending(lambda: self._read_disk(database.copied))
        except sqlite3.OperationalError as error:
            if not database.is_locked(error):
                raise
            return database.despite_locks(self.path)

    def _after_failed_backup(self, error: Exception, occasion: str) -> None:
        """Checking a backup finds damage in parts of the store that nothing else reads."""
        try:
            if not database.is_damage(error):
                raise error
            self._mending(lambda: self.back_up(occasion))
        except FAILURES as failure:
            self._notices.no_backup(failure)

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
        self._refuse_a_new_start()
        with closing(database.in_memory(None)) as empty:
            return work(empty)

    def _version(self, connection: sqlite3.Connection) -> int:
        """0 for a store not yet set up. To SQLite, a file cut to nothing looks the same."""
        found = database.version(connection)
        if found < 1:
            if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise DamagedStore("the store is damaged")
            self._refuse_a_new_start()
        return found

    def _refuse_a_new_start(self) -> None:
        """Having no store is a loss if there are signs that there was one."""
        if self._since_backup or backups.list_backups(self.home):
            raise DamagedStore("the store is missing or empty")

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        found = database.version(connection)
        if found < len(database.MIGRATIONS):
            if found > 0:
                backups.back_up(self.home, "migration")
            database.migrate(connection)

    def _save(self) -> None:
        self.home.mkdir(parents=True, exist_ok=True)
        if not self.path.exists():
            self._refuse_a_new_start()
        with database.transaction(self.path, write=True) as connection:
            self._version(connection)
            self._upgrade(connection)
            self._unsaved.apply(connection)
        self._since_backup.add(self._unsaved)
        self._unsaved = Changes()
        self._replace_waiting_files([])
        self._recovered()

    def _set_aside(self, error: Exception) -> bool:
        """Puts what is unsaved where the next start will find it, and says whether that worked."""
        with suppress(OSError):
            if not isinstance(error, NewerStore):
                self._replace_waiting_files([write_waiting(self.home, self._unsaved)])
                return True
        return False

    def _replace_waiting_files(self, newer: list[Path]) -> None:
        for path in self._waiting_files:
            with suppress(OSError):
                path.unlink()
        self._waiting_files = newer

    def _best_copy(self) -> sqlite3.Connection:
        if self._stand_in is None:
            self._stand_in = best_copy(self.home, self._since_backup)
            self._unsaved.apply(self._stand_in)
        return self._stand_in

    def _recovered(self) -> None:
        if self._stand_in is not None:
            self._stand_in.close()
        self._stand_in = self._refused_since = None
        self._notices.withdraw_failing()

    def _mending(self, action: Callable[[], T]) -> T:
        """Runs the action, and again after a repair if it meets damage."""
        try:
            return action()
        except FAILURES as error:
            if not database.is_damage(error):
                raise
        # Another copy may have mended it meanwhile, and a sound store is never replaced.
        if not database.is_sound(self.path):
            self._notices.add(repair(self.home, self._since_backup))
        return action()

    def _patiently(self, action: Callable[[], T], seconds: float) -> T:
        deadline = monotonic() + seconds
        while True:
            try:
                return self._mending(action)
            except sqlite3.OperationalError as error:
                if not database.is_locked(error) or monotonic() > deadline:
                    raise
            sleep(0.02)

    def _insist(self, action: Callable[[], T]) -> T:
        try:
            return self._patiently(action, LOCK_WAIT_SECONDS)
        except NewerStore:
            raise InputError(backups.NEWER) from None
        except FAILURES as error:
            raise InputError(f"Progress in {self.home} cannot be used: {reason(error)}.") from None

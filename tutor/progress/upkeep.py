"""The background thread that saves held changes and renews the backup, since a kill gives no notice."""

from threading import Event, Thread
from time import monotonic

from tutor.progress.storage import Storage

TICK_SECONDS = 0.5
SECONDS_BETWEEN_BACKUPS = 3.0
# A large store is backed up less often, so that copying it takes at most this share of the time.
BACKUP_SHARE = 0.02


class Upkeep(Thread):
    def __init__(self, storage: Storage) -> None:
        super().__init__(name="progress upkeep", daemon=True)
        self._storage = storage
        self._stopping = Event()

    def run(self) -> None:
        next_backup = monotonic()
        while not self._stopping.wait(TICK_SECONDS):
            self._storage.retry()
            started = monotonic()
            if started >= next_backup and self._storage.back_up_work("studying"):
                next_backup = started + max(SECONDS_BETWEEN_BACKUPS, (monotonic() - started) / BACKUP_SHARE)

    def stop(self) -> None:
        self._stopping.set()
        self.join()

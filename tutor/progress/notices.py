"""What the learner is told about a failing store: each thing once, and only while it is true."""

from pathlib import Path

from tutor.progress.backups import NEWER
from tutor.progress.database import NewerStore
from tutor.progress.files import reason

_IN_MEMORY = "you can go on, and your answers will be saved if that is put right before you leave."
_IN_A_FILE = "your work is kept in a file beside the store, and is added as soon as that is possible."


class Notices:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._unread: list[str] = []
        self._given: set[str] = set()

    def take(self) -> str | None:
        unread, self._unread = self._unread, []
        return " ".join(unread) or None

    def add(self, sentence: str) -> None:
        self._unread.append(sentence)

    def failing(self, error: Exception, verb: str, *, in_a_file: bool = False) -> None:
        if isinstance(error, NewerStore):
            self._once(f"{NEWER} You can study meanwhile, but nothing is saved.")
        else:
            outlook = _IN_A_FILE if in_a_file else _IN_MEMORY
            self._once(f"Progress cannot be {verb} in {self._home} ({reason(error)}); {outlook}")

    def withdraw_failing(self) -> None:
        outdated = {sentence for sentence in self._given if sentence.endswith((_IN_MEMORY, _IN_A_FILE))}
        self._given -= outdated
        self._unread = [sentence for sentence in self._unread if sentence not in outdated]

    def lost(self, error: Exception) -> None:
        cause = "a newer mltutor owns it" if isinstance(error, NewerStore) else reason(error)
        self._once(f"Your latest progress was not saved in {self._home}: {cause}.")

    def no_backup(self, error: Exception) -> None:
        if not isinstance(error, NewerStore):
            self._once(f"Your progress is saved, but no backup could be made: {reason(error)}.")

    def _once(self, sentence: str) -> None:
        if sentence not in self._given:
            self._given.add(sentence)
            self.add(sentence)

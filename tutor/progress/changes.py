"""Changes on their way to the store, and the files in which they wait while it refuses them."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from tutor.progress import log
from tutor.progress.database import GARBLED, SET_STATE
from tutor.progress.files import replacing
from tutor.progress.merging import edited

# Merely looking round the app sets these. A backup of that would keep `restore` from undoing a reset.
INCIDENTAL = {"place", "plan", "paper", "theme"}


def encode_state(value: object) -> str:
    # Undecodable bytes from a terminal arrive as lone surrogates, which no file can hold.
    return json.dumps(value, allow_nan=False, ensure_ascii=False).encode(errors="replace").decode()


def decode_state(text: str | None) -> Any:
    with suppress(ValueError):  # SQLite does not notice damage inside a value.
        return None if text is None else json.loads(text)
    return None


def stored_state(connection: Connection, key: str) -> str | None:
    row = connection.execute("SELECT value FROM state WHERE key = ?", [key]).fetchone()
    return row[0] if row else None


class Edit(NamedTuple):
    """A change to one piece of state. The values are JSON, or None for no value."""

    before: str | None  # as this copy of the app last read or wrote it
    after: str | None
    at: int

    def applied_to(self, key: str, stored: str | None) -> str | None:
        if stored == self.before:
            return self.after
        value = edited(key, *map(decode_state, (self.before, self.after, stored)))
        return None if value is None else encode_state(value)


@dataclass
class Changes:
    entries: list[log.Entry] = field(default_factory=list)
    edits: dict[str, Edit] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.entries or self.edits)

    @property
    def worth_a_backup(self) -> bool:
        return bool(self.entries or self.edits.keys() - INCIDENTAL)

    def add(self, later: "Changes") -> None:
        self.entries += later.entries
        for key, edit in later.edits.items():
            if first := self.edits.get(key):
                edit = Edit(first.before, edit.applied_to(key, first.after), edit.at)
            self.edits[key] = edit

    def apply(self, connection: Connection) -> None:
        """Doing it twice is harmless."""
        log.append(connection, self.entries)
        for key, edit in self.edits.items():
            value = edit.applied_to(key, stored_state(connection, key))
            if value is None:
                connection.execute("DELETE FROM state WHERE key = ?", [key])
            else:
                connection.execute(SET_STATE, [key, value, edit.at])


def write_waiting(home: Path, changes: Changes) -> Path:
    """The name is always new, so a copy that has taken in a file can delete it safely."""
    path = home / f"waiting-{os.urandom(6).hex()}.json"
    with replacing(path) as draft:
        draft.write_text(json.dumps([changes.entries, changes.edits]), "utf-8")
    return path


def read_waiting(home: Path) -> dict[Path, Changes]:
    """What other copies could not save. A file that cannot be read is left where it is."""
    found = {}
    with suppress(OSError):
        for path in home.glob("waiting-*.json"):
            # Imported here because msgspec would slow every start-up.
            import msgspec

            with suppress(OSError, msgspec.DecodeError, *GARBLED):
                parts = msgspec.json.decode(path.read_bytes(), type=tuple[list[log.Entry], dict[str, Edit]])
                found[path] = Changes(*parts)
    return found

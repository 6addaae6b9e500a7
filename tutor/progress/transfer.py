"""Export, import and reset."""

import json
import re
from datetime import date
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import msgspec

from lessons.errors import InputError
from tutor.progress import log
from tutor.progress.changes import encode_state
from tutor.progress.database import SET_STATE, STORE_NAME, TABLES
from tutor.progress.document import FORMAT, VERSION, Document, Header, LoggedAttempt, Setting, moment
from tutor.progress.files import reason, replacing
from tutor.progress.merging import combined
from tutor.progress.schedule import microseconds
from tutor.progress.store import EXAM_DATE, Store

LARGEST_FILE_MEGABYTES = 200
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def export_progress(store: Store, path: Path) -> int:
    """Writes everything as JSON, and says how many attempts that was."""
    document = store.storage.read(_document, strict=True)
    try:
        if path.name == STORE_NAME or (path.exists() and not _may_overwrite(path)):
            raise InputError(
                f"{path} is not a progress export and will not be overwritten; choose another name."
            )
        with replacing(path) as draft:
            draft.write_bytes(msgspec.json.encode(document) + b"\n")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {reason(error)}.") from None
    return len(document.attempts)


def import_progress(store: Store, path: Path) -> int:
    """Merges an export into the store, and says how many attempts were new."""
    document = _load(path)

    def merge(connection: Connection) -> int:
        known = {entry_id for (entry_id,) in connection.execute("SELECT id FROM attempts")}
        entries = [attempt.entry() for attempt in document.attempts if attempt.id not in known]
        ours = _state(connection)
        merged = {key: _merged(key, ours.get(key), theirs) for key, theirs in document.state.items()}
        changed = {key: new for key, new in merged.items() if key not in ours or new.value != ours[key].value}
        if not entries and not changed:
            return 0  # With no backup either, so that a restore still undoes the first import.
        store.storage.back_up("import")
        rows = [(key, encode_state(new.value), microseconds(new.at)) for key, new in changed.items()]
        connection.executemany(SET_STATE, rows)
        return log.merge(connection, entries)

    return store.storage.overhaul(merge)


def reset(store: Store) -> None:
    """Forgets everything, after a backup. The caller asks the learner first."""

    def clear(connection: Connection) -> None:
        # A backup of nothing would hide the one from the reset before.
        answered = connection.execute("SELECT 1 FROM attempts").fetchone()
        if answered or connection.execute("SELECT 1 FROM state").fetchone():
            store.storage.back_up("reset")
        for table in TABLES:
            connection.execute(f"DELETE FROM {table}")

    store.storage.overhaul(clear)


def _state(connection: Connection) -> dict[str, Setting]:
    rows = connection.execute("SELECT key, value, at FROM state WHERE json_valid(value) ORDER BY key")
    return {key: Setting(json.loads(value), moment(at)) for key, value, at in rows}


def _document(connection: Connection) -> Document:
    return Document(FORMAT, VERSION, list(map(LoggedAttempt.of, log.history(connection))), _state(connection))


def _merged(key: str, ours: Setting | None, theirs: Setting) -> Setting:
    if ours is None:
        return theirs
    earlier, later = (ours, theirs) if theirs.at > ours.at else (theirs, ours)
    return Setting(combined(key, earlier.value, later.value), later.at)


def _contents(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    if path.stat().st_size > LARGEST_FILE_MEGABYTES * 1_000_000:
        raise InputError(f"{path} is over {LARGEST_FILE_MEGABYTES} MB, too large for a progress export.")
    return path.read_bytes()


def _text(contents: bytes) -> str:
    """As the json module reads bytes, so the byte-order mark of a Windows editor is understood."""
    return contents.decode(json.detect_encoding(contents))


def _header(contents: bytes) -> Header | None:
    try:
        header = msgspec.json.decode(_text(contents), type=Header)
    except _UNDECODABLE:
        return None
    return header if header.format == FORMAT and header.version >= 1 else None


def _may_overwrite(path: Path) -> bool:
    contents = _contents(path)
    return not contents or _header(contents) is not None


def _load(path: Path) -> Document:
    try:
        contents = _contents(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {reason(error)}.") from None
    header = _header(contents)
    if header is None:
        raise InputError(f"{path} is not a whole progress export, so nothing was imported.")
    if header.version > VERSION:
        raise InputError(f"{path} was exported by a newer mltutor; upgrade to import it.")
    try:
        document = msgspec.json.decode(_text(contents), type=Document)
        for setting in document.state.values():
            setting.value = _without_escapes(setting.value)
        if EXAM_DATE in document.state:
            msgspec.convert(document.state[EXAM_DATE].value, date | None)
    except _UNDECODABLE as error:
        fault = _CONTROL.sub("", str(error))[:160]
        raise InputError(f"{path} is damaged ({fault}), so nothing was imported.") from None
    return document


def _without_escapes(value: Any, depth: int = 0) -> Any:
    """State includes drafts that are shown again, and the file could be anyone's."""
    if depth > 32:
        raise RecursionError("state is nested too deeply")
    if isinstance(value, str):
        return _CONTROL.sub("", value)
    if isinstance(value, list):
        return [_without_escapes(part, depth + 1) for part in value]
    if isinstance(value, dict):
        return {_without_escapes(key): _without_escapes(part, depth + 1) for key, part in value.items()}
    return value

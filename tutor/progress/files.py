"""Where progress lives, and how a file there is replaced whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFTS = f".{'[0-9a-f]' * 16}.draft*"  # matches what `replacing` writes, and its journal


def default_home() -> Path:
    if chosen := os.environ.get("MLTUTOR_HOME"):
        return Path(os.path.expanduser(chosen))
    from platformdirs import user_data_path

    return user_data_path("mltutor", appauthor=False)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` once it is safely on the disk."""
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def reason(error: Exception) -> str:
    """What went wrong, to go inside a sentence."""
    return (error.strerror or "it cannot be used").lower() if isinstance(error, OSError) else str(error)

"""Picks the learner's file, with a preview."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from lessons.data.corpus import is_corpus, read_corpus
from lessons.data.sheet import SUFFIXES, read_sheet
from lessons.errors import InputError
from lessons.kit.lab import Lab
from tutor.playback.session import Session
from tutor.render.charts.chart import draw_chart
from tutor.render.lines import Line, block
from tutor.ui.common.list_page import ListPage
from tutor.ui.common.menu import text_row
from tutor.ui.common.page import Key
from tutor.ui.common.typing_page import TypingPage
from tutor.ui.lab.columns import PREVIEW_ROWS, ColumnsPage, preview

COLUMNS = {
    "table": "a table: features, and any target last",
    "corpus": "a label and a message",
    "mdp": "columns state, action, next_state, probability, reward",
    "episodes": "columns episode, state, action, reward",
    "pulls": "columns arm, reward",
}
PREVIEW_BYTES, MOST_ENTRIES = 300_000, 300


def _offers_choices(lab: type[Lab[Any]], path: Path) -> bool:
    """A table has columns to choose, and a corpus of many labels needs a positive one."""
    if lab.file == "table" or (lab.also_tables and not is_corpus(path)):
        return True
    return lab.file == "corpus" and len(set(read_corpus(path).labels)) > 2


class FilePage(ListPage, TypingPage):
    """The box holds a path; the list shows what in its folder matches the rest of it."""

    widest = None

    def __init__(self, session: Session) -> None:
        super().__init__()
        if session.recipe.lab.file is None:
            raise InputError("This lab makes its own problem and takes no file.")
        self.session = session
        self._paths: list[Path] = []

    def on_mount(self) -> None:
        self.start_typing(placeholder="Type to filter, or a path")
        self.typed("")

    def typed(self, text: str) -> None:
        folder, start = os.path.split(os.path.expanduser(text.strip().strip("'\"")))
        try:
            found = [path for path in Path(folder or ".").iterdir() if start.lower() in path.name.lower()]
            found = [path for path in found if start.startswith(".") or not path.name.startswith(".")]
            folders = {path for path in found if path.is_dir()}
        except (OSError, ValueError):
            found, folders = [], set()
        kept = [p for p in found if p in folders or p.name == start or p.suffix.lower() in SUFFIXES]
        kept.sort(key=lambda path: (path.name != start, path in folders, path.name.lower()))
        self._paths = kept[:MOST_ENTRIES]
        if start in ("", ".."):
            self._paths.append(Path(folder, ".."))
            folders.add(Path(folder, ".."))
        rows = [
            text_row(path.name + os.sep if path in folders else path.name, "", partial(self._open, path))
            for path in self._paths
        ]
        self.menu.fill(rows or [text_row("No file matches.")], from_top=True)

    def _open(self, path: Path) -> None:
        if path.is_dir():
            self.start_typing(os.path.normpath(path) + os.sep)
            self.typed(self.box.value)
        elif _offers_choices(self.session.recipe.lab, path):
            self.tutor.open(ColumnsPage(self.session, path))
        else:
            self.session.restart(self.session.recipe.with_file(path))
            self.tutor.back()

    def _peek(self, width: int, height: int) -> list[Line]:
        path = self._paths[self.menu.index] if self._paths else None
        try:
            if path is None or not path.is_file():
                return []
            if path.stat().st_size > PREVIEW_BYTES:
                return self.note("A large file: enter opens it.", width, "muted")
            return draw_chart(preview(read_sheet(path)), width, height, self.palette).lines
        except (InputError, OSError) as error:
            return self.note(str(error), width, "bad")

    def paint(self, width: int, height: int) -> list[Line]:
        lab = self.session.recipe.lab
        wanted = COLUMNS[lab.file or "table"] + (", or a table" if lab.also_tables else "")
        return [self.title_bar("Open a file", width, wanted)]

    def below(self, width: int, height: int) -> list[Line]:
        room = min(PREVIEW_ROWS + 3, height // 2 + 1)
        return block(self._peek(width, room), width, room, self.palette)

    def keys(self) -> list[Key]:
        return self.menu.keys(ends=False)

"""Picks the learner's CSV file, with a preview, and then its columns."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lessons.data.sheet import Sheet, read_sheet
from lessons.kit.charts import Listing
from lessons.kit.errors import InputError
from tutor.playback.session import Session
from tutor.render.charts.chart import draw_chart
from tutor.render.lines import Line, shorten
from tutor.ui.page import Key, Page
from tutor.ui.scrolling import ClicksMenu, Menu, text_row
from tutor.ui.typing_page import TypingPage

if TYPE_CHECKING:
    from tutor.ui.app import Tutor

COLUMNS = {
    "table": "a table: features, and any target last",
    "corpus": "columns label, text",
    "mdp": "columns state, action, next_state, probability, reward",
    "episodes": "columns episode, state, action, reward",
    "pulls": "columns arm, reward",
}
PREVIEW_ROWS, PREVIEW_BYTES, MOST_ENTRIES = 5, 300_000, 300


def _preview(sheet: Sheet) -> Listing:
    rows = [[shorten(cell, 30) for cell in row[:12]] for row in sheet.preview(PREVIEW_ROWS)]
    title = f"{sheet.name}: {len(sheet.lines):,} rows, {len(sheet.header)} columns"
    return Listing(title, sheet.header[:12], rows)


def _load(
    session: Session, path: Path, target: str | None = None, features: tuple[str, ...] | None = None
) -> None:
    kept = {name: text for name, text in session.recipe.settings.items() if name not in ("points", "map")}
    session.restart(replace(session.recipe, settings=kept, data=path, target=target, features=features))


class FilePage(ClicksMenu, TypingPage):
    """The box holds a path; the list shows what in its folder matches the rest of it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.menu = session, Menu()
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
        kept = [
            p
            for p in found
            if p in folders or p.name == start or p.suffix.lower() in (".csv", ".tsv", ".txt")
        ]
        kept.sort(key=lambda path: (path.name != start, path in folders, path.name.lower()))
        self._paths = kept[:MOST_ENTRIES] + [Path(folder, "..")] * (start in ("", ".."))
        rows = [
            text_row(
                path.name + os.sep * (path in folders or path.name == ".."), "", partial(self._open, path)
            )
            for path in self._paths
        ]
        self.menu = Menu(rows or [text_row("No file matches.")])

    def _open(self, path: Path) -> None:
        if path.is_dir():
            self.start_typing(os.path.normpath(path) + os.sep)
            self.typed(self.box.value)
        elif self.session.recipe.lab.file == "table":
            self.tutor.open(ColumnsPage(self.session, path))
        else:
            _load(self.session, path)
            self.tutor.back()

    def _peek(self, width: int, height: int) -> list[Line]:
        path = self._paths[self.menu.index] if self._paths else None
        try:
            if path is None or not path.is_file():
                return []
            if path.stat().st_size > PREVIEW_BYTES:
                return self.note("A large file: enter opens it.", width, "muted")
            return draw_chart(_preview(read_sheet(path)), width, height, self.palette).lines
        except (InputError, OSError) as error:
            return self.note(str(error), width, "bad")

    def paint(self, width: int, height: int) -> list[Line]:
        room = min(PREVIEW_ROWS + 3, height // 2)
        title = self.title_bar("Open a file", width, COLUMNS[self.session.recipe.lab.file or "table"])
        return [title, [], *self.menu.lines(width, height - 2 - room, self.palette), *self._peek(width, room)]

    def keys(self) -> list[Key]:
        return self.menu.keys(ends=False)

    def scrolled(self, rows: int) -> None:
        self.menu.move(rows // 2)


class ColumnsPage(ClicksMenu, Page):
    """With nothing chosen, the lab uses its usual columns."""

    def __init__(self, session: Session, path: Path) -> None:
        super().__init__()
        self.session, self.path, self.sheet = session, path, read_sheet(path)
        self.target: str | None = None
        self.features: list[str] = []
        self.menu = Menu()

    def _toggle(self) -> None:
        name = self.sheet.header[self.menu.index]
        self.features = [each for each in self.sheet.header if (each in self.features) != (each == name)]
        self.target = None if self.target == name else self.target

    def _aim(self) -> None:
        name = self.sheet.header[self.menu.index]
        self.target = None if self.target == name else name
        self.features = [each for each in self.features if each != name]

    def _run(self) -> None:
        _load(self.session, self.path, self.target, tuple(self.features) or None)
        self.tutor.back(self.tutor.back)

    def paint(self, width: int, height: int) -> list[Line]:
        def role(name: str) -> str:
            return (
                "◆ target " if name == self.target else "■ feature" if name in self.features else "□        "
            )

        self.menu.replace([text_row(f"{role(name)}  {name}", "", self._toggle) for name in self.sheet.header])
        usual = (
            "Unless you choose, any target is the last column and the features are the other numeric ones."
        )
        note, room = self.note(usual, width, "muted"), min(PREVIEW_ROWS + 3, height // 2)
        return [
            self.title_bar("Choose the columns", width),
            [],
            *self.menu.lines(width, height - 2 - room - len(note), self.palette),
            *note,
            *draw_chart(_preview(self.sheet), width, room, self.palette).lines,
        ]

    def keys(self) -> list[Key]:
        return [
            Key("enter", "enter", self._run, "run"),
            Key("space f", "space", self._toggle, "feature"),
            Key("t", "t", self._aim, "target"),
            *self.menu.keys()[1:],
        ]


def show(tutor: "Tutor", session: Session) -> None:
    if session.recipe.lab.file is None:
        raise InputError("This lab makes its own problem and takes no file.")
    tutor.open(FilePage(session))

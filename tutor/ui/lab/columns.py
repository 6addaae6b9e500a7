"""Shows what a lab would use of a table, and lets the learner change that."""

import re
from dataclasses import replace
from pathlib import Path

from lessons.data.classes import MOST_CLASSES
from lessons.data.meaning import as_categories
from lessons.data.sheet import Sheet, read_sheet
from lessons.errors import InputError
from lessons.kit.charts import Listing
from lessons.kit.usage import Usage
from tutor.playback.recipe import Recipe
from tutor.playback.session import Session
from tutor.render.charts.chart import draw_chart
from tutor.render.lines import Line, shorten
from tutor.ui.common.list_page import ListPage
from tutor.ui.common.menu import text_row
from tutor.ui.common.page import Key

PREVIEW_ROWS = 5
_KEYS = {"target": "t", "features": "space", "without": "x", "positive": "p"}
_OPTION = re.compile(rf"--({'|'.join(_KEYS)})\b(?: '.*?'(?=[,.]))?")


def _with_keys(message: str) -> str:
    """A refusal names options of the command line, and here each of them is a key."""
    return _OPTION.sub(lambda option: f"the {_KEYS[option[1]]} key", message)


def preview(sheet: Sheet) -> Listing:
    rows = [[shorten(cell, 30) for cell in row[:12]] for row in sheet.preview(PREVIEW_ROWS)]
    title = f"{sheet.name}: {sheet.rows:,} rows, {len(sheet.header)} columns"
    return Listing(title, sheet.header[:12], rows)


class ColumnsPage(ListPage):
    widest = None

    def __init__(self, session: Session, path: Path) -> None:
        super().__init__()
        self.session, self.sheet = session, read_sheet(path)
        recipe = session.recipe.with_file(path)
        # A name from the command line may be in another letter case than the header's.
        self._choose(
            replace(
                recipe,
                target=recipe.target and self._titles((recipe.target,))[0],
                features=self._titles(recipe.features or ()) or None,
                without=self._titles(recipe.without),
            )
        )

    def _titles(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self.sheet.header[self.sheet.find(name)] for name in names)

    def _choose(self, recipe: Recipe) -> None:
        self.recipe, self.trouble = recipe, ""
        self.usage: Usage | None = None
        try:
            self.usage = recipe.usage()
        except InputError as error:
            self.trouble = _with_keys(str(error))
        self._list()

    @property
    def _column(self) -> str:
        return self.sheet.header[self.menu.index]

    def _freed(self) -> Recipe:
        """The recipe with no choice made about the column under the cursor."""
        recipe, name = self.recipe, self._column
        if recipe.target == name:
            recipe = replace(recipe, target=None, positive=None)
        features = tuple(each for each in recipe.features or () if each != name)
        return replace(
            recipe, features=features or None, without=tuple(each for each in recipe.without if each != name)
        )

    def _pick_feature(self) -> None:
        picked = {*(self.recipe.features or ())} ^ {self._column}
        features = tuple(name for name in self.sheet.header if name in picked)
        self._choose(replace(self._freed(), features=features or None))

    def _leave_out(self) -> None:
        left_out = {*self.recipe.without} ^ {self._column}
        self._choose(
            replace(self._freed(), without=tuple(name for name in self.sheet.header if name in left_out))
        )

    def _pick_target(self) -> None:
        target = None if self.recipe.target == self._column else self._column
        self._choose(replace(self._freed(), target=target, positive=None))

    def _next_positive(self) -> None:
        if self.usage is None or not self.usage.target:
            self._choose(replace(self.recipe, positive=None))
            raise InputError("A positive class needs a target that holds classes.")
        classes = as_categories(self.sheet, self.sheet.find(self.usage.target)).levels
        if len(classes) > MOST_CLASSES:
            raise InputError("The target has too many values to be classes; press t on another column.")
        # Two classes always have a positive one; more may have none.
        turns = [*classes] if len(classes) == 2 else [None, *classes]
        now = turns.index(self.usage.positive) if self.usage.positive in turns else 0
        self._choose(replace(self.recipe, positive=turns[(now + 1) % len(turns)]))

    def _run(self) -> None:
        try:
            self.session.restart(self.recipe)
        except InputError as error:
            raise InputError(_with_keys(str(error))) from None
        self.tutor.back(self.tutor.back)

    def _role(self, name: str) -> tuple[str, str]:
        """What the column is used as, and a detail. The learner's own choices have a filled mark."""
        recipe, usage = self.recipe, self.usage
        positive = f"positive class {usage.positive}" if usage and usage.positive else ""
        if name == recipe.target:
            return "◆ target", positive
        if name in (recipe.features or ()):
            return "■ feature", ""
        if name in recipe.without:
            return "✗ left out", ""
        if usage is None:
            return "", ""
        if name == usage.target:
            return "◇ target", positive
        return ("□ feature", "") if name in usage.features else ("· left out", usage.left_out.get(name, ""))

    def _list(self) -> None:
        roles = {name: self._role(name) for name in self.sheet.header}
        self.menu.fill(
            [
                text_row(f"{role:10}  {name}", detail, self._pick_feature)
                for name, (role, detail) in roles.items()
            ]
        )

    def paint(self, width: int, height: int) -> list[Line]:
        return [self.title_bar("Choose the columns", width)]

    def below(self, width: int, height: int) -> list[Line]:
        advice = "If you pick features with space, only those are used."
        if self.usage and self.usage.rows < self.sheet.rows:
            advice = f"{self.usage.rows:,} of the {self.sheet.rows:,} rows have no blank in these columns. {advice}"
        note = self.note(self.trouble or advice, width, "bad" if self.trouble else "muted")
        room = min(PREVIEW_ROWS + 3, height // 2 + 1, max(height - len(note) - len(self.sheet.header), 5))
        return [*note, *draw_chart(preview(self.sheet), width, room, self.palette).lines]

    def keys(self) -> list[Key]:
        return [
            Key("enter", "enter", self._run, "run"),
            Key("t", "t", self._pick_target, "target", "Predict this column (--target)"),
            Key(
                "space f", "space", self._pick_feature, "feature", "Use only the picked columns (--features)"
            ),
            Key("x", "x", self._leave_out, "leave out", "Leave this column out (--without)"),
            Key(
                "p", "p", self._next_positive, "positive", "Make the next class the positive one (--positive)"
            ),
            *self.menu.keys()[1:],
        ]

"""The picture of a search: a table of every trial, round by round, beside the error of each round's subset."""

from collections.abc import Collection, Sequence

import numpy as np

from algorithms.selection.subsets import Move, Subset
from lessons.kit import Axis, Cell, Colour, Curve, Label, Mark, Plot, Points, Rings, Tape, num

Path = tuple[Move, ...]  # the subset at the start, and then every move so far
MOST_ROWS = 11  # features in view at once
MOST_OPTIONS = 6  # the best trials, which are always in view
MEANINGS = {
    "forward": "the error if that feature is added",
    "backward": "the error if that feature is dropped",
    "exhaustive": "the least error with that feature",
    "filter": "the error once that feature is added",
}


class SearchPicture:
    """`useful` are the features on which the target is known to depend. `scale` is a typical error."""

    def __init__(self, method: str, names: Sequence[str], useful: Collection[int], scale: float) -> None:
        self.method, self.names, self.useful, self.scale = method, names, useful, scale
        self.decimals = 2 if scale < 10 else 1 if scale < 100 else 0

    def written(self, error: float) -> str:
        return f"{error:.{self.decimals}f}" if self.scale >= 0.5 and error < 1e5 else num(error)

    def trials(self, old: Subset, move: Move) -> dict[int, float]:
        """The error that stands against each feature in a round."""
        errors: dict[int, float] = {}
        for subset, error in move.tried.items():
            for j in subset if self.method == "exhaustive" else set(subset) ^ set(old):
                errors[j] = min(error, errors.get(j, np.inf))
        return errors

    def in_view(self, path: Path) -> list[int]:
        """Of many features, those with the best trials in the last round, and then those in use."""
        errors = self.trials(path[-2].kept, path[-1]) if len(path) > 1 else {}
        ranked = sorted(range(len(self.names)), key=lambda j: errors.get(j, np.inf))
        wanted = dict.fromkeys([*ranked[: min(len(errors), MOST_OPTIONS)], *path[-1].kept, *ranked])
        return sorted(list(wanted)[:MOST_ROWS])

    def _column(self, old: Subset, move: Move, latest: bool, decided: bool) -> list[Cell]:
        errors = self.trials(old, move)
        chosen = set(move.kept) if self.method == "exhaustive" else set(move.kept) ^ set(old)
        cells = []
        for j in range(len(self.names)):
            if j in chosen and decided:
                cells.append(Cell(self.written(errors[j]), "text", "now" if latest else 0, 0.4))
            elif j in errors:
                cells.append(Cell(self.written(errors[j]), "text" if latest else "muted"))
            elif j in move.kept:
                cells.append(Cell("in", 0, 0, 0.15))
            else:
                cells.append(Cell("out" if self.method == "backward" else "", "faint"))
        return cells

    def table(self, path: Path, decided: bool = True, lit: Move | None = None) -> Tape:
        """Unless it is `decided`, the last round shows its trials without its choice. `lit` is the last by default."""
        M, last = len(self.names), len(path) - 1
        now = path.index(lit) if lit else last
        shown = self.in_view(path[: now + 1])
        columns = [[Cell("in", 0, 0, 0.15) if path[0].kept else Cell()] * M]
        for n in range(1, last + 1):
            columns.append(self._column(path[n - 1].kept, path[n], n == now, decided or n < last))
        waiting = [Cell("·", "faint")] * (M - last)
        rows = [[*(column[j] for column in columns), *waiting] for j in shown]
        errors = [Cell(self.written(move.error), "now" if move is path[now] else 0) for move in path]
        names = [self.names[j][:10] + (" useful" if j in self.useful else "") for j in shown]
        among = f"{len(shown)} of {M}: " if len(shown) < M else "Each cell: "
        return Tape(
            "",
            [*names, "error"],
            [*rows, errors if decided else errors[:-1]],
            now=now,
            first=0,
            label="round",
            caption=[(among + MEANINGS[self.method], "text")],
        )

    def curve(self, path: Path, colour: Colour = 0, label: str = "") -> list[Mark]:
        sizes, errors = [len(move.kept) for move in path], [move.error for move in path]
        return [
            Curve(sizes, errors, label, colour, dotted=colour == "rival"),
            Points(sizes, errors, colour=colour, glyph="●"),
        ]

    def errors(self, title: str, marks: Sequence[Mark]) -> Plot:
        across = Axis("features", -0.5, len(self.names) + 0.5, whole=True)
        return Plot(title, across, Axis("error", 0, 1.15 * self.scale or 1), marks)

    def progress(self, path: Path, ringed: Move, note: str = "", *extra: Mark) -> Plot:
        x, y = len(ringed.kept), ringed.error
        marks = [*self.curve(path), Rings(x, y), Label(x, y, note, "now", beside=True), *extra]
        return self.errors("Validation", marks)

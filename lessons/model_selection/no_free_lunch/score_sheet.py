"""The No Free Lunch picture: a column for each target, with a learner's hits and misses on the unseen inputs."""

from collections.abc import Sequence

from algorithms.selection.no_free_lunch import INPUTS, Trial
from lessons.kit import Cell, Panels, Tape, num

HEADINGS = ("“Nearest” copies the closest seen inputs", "“Contrary” says the opposite")
BITS = ["".join(f"{bit:g}" for bit in x) for x in INPUTS]
MOST_COLUMNS = 16
MOST_ROWS = 4  # with more unseen inputs, the second learner shows only its scores


class ScoreSheet:
    def __init__(self, trials: Sequence[Trial], seen: int, one_sample: bool) -> None:
        self.trials, self.seen, self.one_sample = trials, seen, one_sample
        self.unseen = len(INPUTS) - seen

    def right(self, learner: int, n: int) -> int:
        """How many guesses the learner got right on the first n targets."""
        return round(self.trials[n - 1].average[learner] * n * self.unseen) if n else 0

    def chart(self, title: str, n: int, asking: bool = False) -> Panels:
        """The first n targets, scored. While asking, the next one shows its labels but no score."""
        tapes = [self._tape(learner, n, asking) for learner in (0, 1)]
        return Panels(tapes, [len(tape.cells) + 3 for tape in tapes], down=True, title=title)

    def _tape(self, learner: int, n: int, asking: bool) -> Tape:
        shown = n + asking
        first = max(shown - 1, 0) // MOST_COLUMNS * MOST_COLUMNS
        page = range(first, min(first + MOST_COLUMNS, len(self.trials)))
        columns = [self._column(learner, index, n, shown) for index in page]
        names = [*(self._name(learner, row) for row in range(self.unseen)), f"right, of {self.unseen}"]
        cells = list(zip(*columns))
        if learner and self.unseen > MOST_ROWS:
            names, cells = names[-1:], cells[-1:]
        title = HEADINGS[learner]
        if n:
            average = num(self.trials[n - 1].average[learner])
            title += f": {self.right(learner, n)} of {n * self.unseen} right = {average}"
        now = shown - 1 - first if shown else None
        caption = self._caption(shown) if learner else ""
        return Tape(title, names, cells, now, first=first + 1, label="possible target", caption=caption)

    def _name(self, learner: int, row: int) -> str:
        bits = BITS[self.seen + row]
        return (
            f"guess f({bits})={self.trials[0].guesses[learner, row]:g}" if self.one_sample else f"f({bits})"
        )

    def _caption(self, shown: int) -> str:
        labels = self.trials[max(shown - 1, 0)].target
        sample = " ".join(f"f({bits})={label:g}" for bits, label in zip(BITS[: self.seen], labels))
        return f"Seen: {sample}" + ("   Cells: the true unseen labels" if self.seen <= MOST_ROWS else "")

    def _column(self, learner: int, index: int, n: int, shown: int) -> list[Cell]:
        trial = self.trials[index]
        labels = trial.target[self.seen :]
        if index >= n:
            colour = "now" if index < shown else "muted"
            return [*(Cell(f"{label:g} ", colour) for label in labels), Cell()]
        hits = trial.guesses[learner] == labels
        strength = 0.5 if index == shown - 1 else 0.25
        cells = [
            Cell(f"{label:g}{'✓' if hit else '✗'}", fill="good" if hit else "bad", strength=strength)
            for label, hit in zip(labels, hits)
        ]
        return [*cells, Cell(str(hits.sum()), "now" if index == shown - 1 else "text")]

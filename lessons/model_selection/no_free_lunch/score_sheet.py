"""The No Free Lunch picture: a column for each target, with a learner's hits and misses on the unseen inputs."""

from collections.abc import Sequence

from algorithms.selection.no_free_lunch import INPUTS, Trial
from lessons.kit import Cell, Notes, Panels, Tape, Words, num

CONTRARY, NEAREST = 1, 2  # their places among the learners of a trial
HABITS = {NEAREST: "“Nearest” copies the closest seen inputs", CONTRARY: "“Contrary” guesses the opposite"}
BITS = ["".join(f"{bit:g}" for bit in x) for x in INPUTS]
MOST_COLUMNS = 16
MOST_ROWS = 4  # with more unseen inputs, there is no room to show each guess


class ScoreSheet:
    def __init__(self, trials: Sequence[Trial], seen: int, one_sample: bool) -> None:
        self.trials, self.seen, self.one_sample = trials, seen, one_sample
        self.unseen = len(INPUTS) - seen
        self.guessed = range(self.unseen if self.unseen <= MOST_ROWS else 0)  # the guesses on show

    def right(self, learner: int, n: int) -> int:
        """How many guesses the learner got right on the first n targets."""
        return round(self.trials[n - 1].average[learner] * n * self.unseen) if n else 0

    def chart(self, title: str, n: int, asking: bool = False) -> Panels:
        """The first n targets, scored. While asking, the next one shows its labels but no score."""
        shown = n + asking
        labels = self.trials[max(shown - 1, 0)].target
        sample = "  ".join(f"f({bits})={label:g}" for bits, label in zip(BITS[: self.seen], labels))
        notes = Notes("", [f"Seen: {sample}", *(self._average(learner, n) for learner in HABITS)])
        return Panels([notes, self._tape(n, shown)], (3, 13), down=True, title=title)

    def _average(self, learner: int, n: int) -> Words:
        if not n:
            return HABITS[learner]
        score = f"{self.right(learner, n)} of {n * self.unseen} right = {num(self.trials[n - 1].average[learner])}"
        return [(f"{HABITS[learner] + ':':<43}", "text"), (score, "now")]

    def _tape(self, n: int, shown: int) -> Tape:
        first = max(shown - 1, 0) // MOST_COLUMNS * MOST_COLUMNS
        page = range(first, min(first + MOST_COLUMNS, len(self.trials)))
        columns = [[*self._labels(index, shown), Cell(), *self._scores(index, n)] for index in page]
        bits, guesses = BITS[self.seen :], self.trials[0].guesses[NEAREST]
        names = [
            *(f"true f({x}) is" for x in bits),
            "",
            *(
                f"nearest: f({bits[row]})" + (f"={guesses[row]:g}" if self.one_sample else "")
                for row in self.guessed
            ),
            "nearest's score",
            "sum for the twins" if self.one_sample else "",
            "contrary's score",
        ]
        now = shown - 1 - first if shown else None
        return Tape("", names, list(zip(*columns)), now, first=first + 1, label="if the target is")

    def _labels(self, index: int, shown: int) -> list[Cell]:
        """A target's unseen labels. Every other pair of twins is tinted, so that the pairs stand apart."""
        colour = "now" if index == shown - 1 else "text" if index < shown else "muted"
        fill = 0 if self.one_sample and index % 4 < 2 else None
        return [Cell(f"{label:g} ", colour, fill, 0.2) for label in self.trials[index].target[self.seen :]]

    def _scores(self, index: int, n: int) -> list[Cell]:
        if index >= n:
            return [Cell()] * (len(self.guessed) + 3)
        trial, colour = self.trials[index], "now" if index == n - 1 else "text"
        hits = trial.guesses == trial.target[self.seen :]
        marks = [
            Cell("✓", fill="good") if hits[NEAREST, row] else Cell("✗", fill="bad") for row in self.guessed
        ]
        pair = Cell()
        if self.one_sample and index % 2:
            pair = Cell(f"={self.right(NEAREST, index + 1) - self.right(NEAREST, index - 1)}", colour)
        return [
            *marks,
            Cell(str(hits[NEAREST].sum()), colour),
            pair,
            Cell(str(hits[CONTRARY].sum()), "muted"),
        ]

"""The picture of an error analysis: the mistakes counted by cause, above the messages themselves."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from algorithms.classification.error_analysis import error_after_fix
from lessons.kit import Axis, Chart, Colour, Notes, Panels, Row, Rows, Span, Words

COLOURS: dict[str, Colour] = {"misspelt": 3, "new words": 5, "other": 7}
MOST_LISTED = 6


class Mistake(NamedTuple):
    text: Sequence[tuple[str, bool]]  # each piece of the message, and whether training held its words
    outcome: str  # such as 'spam → ham'
    cause: str


class MistakeBoard:
    def __init__(self, mistakes: Sequence[Mistake], held_out: int) -> None:
        self.mistakes, self.held_out = mistakes, held_out
        self.most = max(Counter(mistake.cause for mistake in mistakes).values(), default=1)

    def chart(self, title: str, n: int, asking: bool = False) -> Panels:
        """The first n mistakes, sorted. While asking, the next is marked, and no gain is worked out."""
        charts: list[Chart] = [self.counts(n, "", self.most, asking), self._messages(n, n - 1 + asking)]
        return Panels(charts, down=True, title=title)

    def counts(self, n: int, title: str, most: int, asking: bool = False) -> Rows:
        """A bar for each cause, on an axis that holds `most` mistakes."""
        counts, rows = Counter(mistake.cause for mistake in self.mistakes[:n]), []
        for cause, colour in COLOURS.items():
            size = counts[cause]
            latest = not asking and 0 < n < len(self.mistakes) and self.mistakes[n - 1].cause == cause
            marks = [Span(0, size - latest, colour=colour)] if size > latest else []
            if latest:
                marks.append(Span(size - 1, size, colour=colour, light=True))
            before, after = (error_after_fix(len(self.mistakes), fixed, self.held_out) for fixed in (0, size))
            gain = f"{before:.1%} → {after:.1%}" if size and not asking else ""
            rows.append(Row(f"{cause:<9} {size:>2}", marks, notes=[gain], colour=colour))
        x = Axis("mistakes", 0, most + 1, whole=True)
        return Rows(title, x, rows, heading="best error, if fixed")

    def _messages(self, n: int, now: int) -> Notes:
        first = max(now + 1 - MOST_LISTED, 0)
        lines = [
            self._line(index, n, now) for index in range(first, min(first + MOST_LISTED, len(self.mistakes)))
        ]
        key: Words = [
            ("  cause      true → said  message (", "muted"),
            ("coloured", "text"),
            (": a word never seen in training)", "muted"),
        ]
        return Notes("", [key, *lines])

    def _line(self, index: int, n: int, now: int) -> Words:
        mistake = self.mistakes[index]
        plain = "text" if index <= now else "muted"
        colour = COLOURS[mistake.cause] if index < n else "now" if index == now else "muted"
        return [
            ("▸ " if index == now else "  ", "now"),
            (f"{mistake.cause if index < n else '?':<11}", colour),
            (f"{mistake.outcome:<11}  ", "now" if index == now else plain),
            *((piece, plain if known else colour) for piece, known in mistake.text),
        ]

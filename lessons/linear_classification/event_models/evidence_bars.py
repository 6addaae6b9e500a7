"""One event model's half of the picture: a bar for the evidence of each word, and their sum."""

from collections.abc import Sequence

import numpy as np

from algorithms.classification.naive_bayes import Evidence
from lessons.kit import Axis, Colour, Label, Mark, Row, Rows, Rule, Span
from lessons.linear_classification.spam_filter import chance, log_odds, short, signed, winner

ZERO = Rule(x=0, colour="faint")


class EvidenceBars:
    def __init__(self, title: str, steps: Sequence[Evidence], classes: Sequence[str], reach: float) -> None:
        """The steps start with the prior. A bar of size `reach` is full."""
        self.title, self.steps, self.classes, self.reach = title, steps, classes, reach

    def chart(self, n: int, asking: bool = False) -> Rows:
        """The first n words, read. While asking, the next one is marked."""
        now, score = n + asking, self.steps[n].score
        rows = [self._row(index, n, now) for index in range(len(self.steps))]
        total = log_odds(score)
        rows.append(Row("SUM", self._bar(total), notes=[signed(total)]))
        spam = short(self.classes[1])
        colour: Colour = int(total > 0)
        caption = [(f" Says {winner(self.classes, score)}: P({spam}) is {chance(score)}", colour)]
        x = Axis("", -self.reach, self.reach)
        return Rows(self.title, x, rows, now, caption=caption)

    def _row(self, index: int, n: int, now: int) -> Row:
        step = self.steps[index]
        name = short(step.word) or step.kind.upper()
        colour = "now" if index == now else "text" if index <= n else "muted"
        if index > n:
            return Row(name, [ZERO], notes=["?" if index == now else ""], colour=colour)
        if step.kind in ("repeat", "unknown") or (step.kind == "absent" and not step.log_factor.any()):
            why = {"repeat": "repeat: ignored", "unknown": "unknown: skipped", "absent": "not counted"}
            return Row(name, [Label(0, 0, why[step.kind], colour)], notes=["0"], colour=colour)
        weight = log_odds(step.log_factor)
        marks = self._bar(weight)
        if step.kind == "prior":
            ham, spam = map(short, self.classes)
            marks += [Label(-0.7 * self.reach, 0, f"← {ham}", 0), Label(0.7 * self.reach, 0, f"{spam} →", 1)]
        return Row(name, marks, notes=[signed(weight)], colour=colour)

    def _bar(self, weight: float) -> list[Mark]:
        if np.isnan(weight):
            return [ZERO]
        end, side = float(np.clip(weight, -self.reach, self.reach)), int(weight > 0)
        return [ZERO, Span(min(end, 0), max(end, 0), colour=side)]

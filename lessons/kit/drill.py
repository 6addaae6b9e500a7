"""A drill: a question with fresh, calculator-free numbers, answered by the code in `algorithms`."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from lessons.questions import Choose, Compute, Part, Question, flatten


class Redraw(Exception):
    """Raised by a drill whose numbers came out unclear, as with a tie. It is then drawn again."""


@dataclass(frozen=True, eq=False)
class Drill:
    id: str
    title: str
    make: Callable[[Random], Question]

    def draw(self, seed: int) -> Question:
        """The first draw from this seed on which every wrong method gives an answer of its own."""
        random = Random(f"{self.id} {seed}")
        for _ in range(2000):
            try:
                question = self.make(random)
            except Redraw:
                continue
            if all(map(_tells_methods_apart, question.parts)):
                return replace(question, id=self.id)
        raise RuntimeError(f"drill {self.id} never tells its wrong methods apart")


def _tells_methods_apart(part: Part) -> bool:
    if isinstance(part, Choose):
        return len({option.text for option in part.options}) == len(part.options)
    if not isinstance(part, Compute):
        return True
    wrong = [flatten(mistake.value) for mistake in part.mistakes]
    if not all(math.isfinite(entry) for values in (part.values, *wrong) for entry in values):
        return False
    typed = [tuple(round(entry, part.places) for entry in values) for values in wrong]
    # A wrong method is rounded along the way too, so it must stay clear by as much again.
    widened = replace(part, leeway=[2 * extra for extra in part.leeway])
    if any(widened.accepts(values) for values in (*wrong, *typed)):
        return False
    pairs = combinations(range(len(wrong)), 2)
    return not any(part.near(typed[i], wrong[j]) or part.near(typed[j], wrong[i]) for i, j in pairs)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, set off by blank lines."""
    lines = [header, ["--:"] * len(header), *rows]
    cells = ([_cell(entry) for entry in line] for line in lines)
    return "\n\n" + "\n".join("| " + " | ".join(line) + " |" for line in cells) + "\n\n"


def _cell(entry: object) -> str:
    return entry if isinstance(entry, str) else f"{entry:g}".replace("-", "−")


def csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A drill's numbers as the text of a file, for a LabLink."""
    return "".join(",".join(map(str, line)) + "\n" for line in (header, *rows))

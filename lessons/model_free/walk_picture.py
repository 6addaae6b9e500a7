"""The random walk as the prediction labs draw it: a bar for each value, over the row of states."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.experience import TERMINAL, Transition
from lessons.kit import Axis, Bars, Colour, Label, Mark, Plot, Points, Row, Rows, Stems, Words, num
from lessons.model_free.charts import widened
from lessons.model_free.prediction import Evaluation

Values = Sequence[float] | Vector
FEW_STATES = 7  # more have no room for their numbers
WIDTH = 0.42  # of a bar
CLEAR = 0.28  # from the middle of a bar to a line that passes behind it
ASIDE = 0.33  # from the middle of a bar to the arrow beside it


def shown(value: float) -> float:
    """A value as the picture writes it, with a half rounded away from zero."""
    return round(float(value) * (1 + 1e-12), 2) + 0.0


def written(value: float) -> str:
    return f"{shown(value):.2f}".replace("-", "−") if abs(value) < 10 else num(value)


class WalkPicture:
    """State s stands at x = s, and the two exits at −1 and at `size`."""

    def __init__(self, task: Evaluation) -> None:
        assert task.truth is not None
        self.size = int(task.live.sum())
        self.names, self.truth = task.states[: self.size], task.truth[: self.size]
        self.small = self.size <= FEW_STATES
        self.left_reward = 0 if self.small else -1
        margin = 1.4 if self.small else 2.6
        self.x = Axis("", -margin, self.size - 1 + margin, names=[""])
        self.y = Axis("", min(self.left_reward, *task.V), max(1, *task.V))

    def arrival(self, move: Transition) -> int:
        """Where a move ends."""
        if move.s_next != TERMINAL:
            return move.s_next
        return -1 if move.s == 0 else self.size

    def name(self, x: int) -> str:
        return self.names[x] if 0 <= x < self.size else "exit"

    def moved(self, move: Transition) -> str:
        return f"{self.name(move.s)} → {self.name(self.arrival(move))}"

    def chart(
        self, title: str, V: Values, marks: Sequence[Mark], rows: Sequence[Row], caption: Words = ""
    ) -> Rows:
        """The marks on axes that hold V, over these rows."""
        y = widened(self.y, min(V), max(V))
        return Rows(title, self.x, rows, top=Plot("", self.x, y, marks), caption=caption)

    def bars(self, V: Values, old: Mapping[int, float] | None = None) -> list[Mark]:
        """The values. Those in `old` have just been updated, and show what they gained or lost."""
        old = old or {}
        marks: list[Mark] = []
        for s, was in old.items():
            if abs(was) > abs(V[s]) or was * V[s] < 0:
                marks.append(Bars([s], [was], colour="faint", width=WIDTH))
        for s in range(self.size):
            marks.append(Bars([s], [V[s]], colour="now" if s in old else 0, width=WIDTH))
        return marks

    def pull(self, s: int, old: float, new: float) -> list[Mark]:
        """An arrow beside a bar, from its old height to its new one."""
        if not self.small or shown(old) == shown(new):
            return []
        x = s + ASIDE
        return [Stems(x, old, x, new, colour="now"), Points(x, new, "", "now", "▲" if new > old else "▼")]

    def target(self, V: Values, s: int, source: int, value: float, label: str = "target") -> list[Mark]:
        """A level line from the place that gives the target to the state that it pulls, behind the bars."""
        places = range(min(s, source), max(s, source) + 1)
        pieces = [(x + CLEAR, x + 1 - CLEAR) for x in places[:-1]]
        pieces += [
            (x - CLEAR, x + CLEAR) for x in places if not (0 <= x < self.size and self.covers(V[x], value))
        ]
        starts, ends = zip(*pieces or [(s - 0.5, s + 0.5)])
        line = Stems(starts, value, ends, value, colour="target")
        return [line, Label(source, value, f"{label} {written(value)}", "target", beside=True)]

    @staticmethod
    def covers(bar: float, height: float) -> bool:
        return bar != 0 and min(bar, 0) <= height <= max(bar, 0)

    def true_values(self) -> list[Mark]:
        x = np.arange(self.size) + (ASIDE if self.small else 0)
        return [Points(x, self.truth, "", "target", "◀" if self.small else "•")]

    def numbers(self, name: str, texts: Mapping[int, tuple[str, Colour]]) -> list[Row]:
        """A line of text under each bar, if there is room."""
        return [Row(name, [Label(s, 0, *text) for s, text in texts.items()])] if self.small else []

    def changed_values(self, V: Values, old: Mapping[int, float]) -> list[Row]:
        """The values, and what each update added, for a step that updates many."""
        values: dict[int, tuple[str, Colour]] = {
            s: (written(V[s]), "now" if s in old else "text") for s in range(self.size)
        }
        added = {s: shown(V[s]) - shown(was) for s, was in old.items()}  # so that the written numbers add up
        changes: dict[int, tuple[str, Colour]] = {
            s: (("+" if amount > 0 else "") + written(amount), "now") for s, amount in added.items()
        }
        return [*self.numbers("value", values), *self.numbers("change", changes)]

    def value_row(self, V: Values, old: Mapping[int, float] | None = None, source: int = -1) -> list[Row]:
        texts: dict[int, tuple[str, Colour]] = {}
        for s in range(self.size):
            if old and s in old:
                texts[s] = f"{written(old[s])}→{written(V[s])}", "now"
            else:
                texts[s] = written(V[s]), "target" if s == source else "text"
        return self.numbers("value", texts)

    def state_row(self, agent: int | None = None, left: int | None = None, lit: Collection[int] = ()) -> Row:
        """The states and exits, with the agent and the arrow of its move from `left`."""
        marks: list[Mark] = []
        if self.small and agent is not None and left is not None:
            marks.append(Label((agent + left) / 2, 0, "──▶" if agent > left else "◀──", "text"))
        for x in range(-1, self.size + 1):
            is_exit = x in (-1, self.size)
            text = self.name(x)
            if is_exit:
                reward = num(self.left_reward) if x < 0 else "+1"
                text = f"exit {reward}" if self.small else reward
            if x == agent:
                text = f"◉ {text}" if self.small else "◉"
            colour = "now" if x in lit else "text" if x == agent else "muted"
            outwards = np.sign(x) * (0.15 if self.small else 0.6) if is_exit else 0
            marks.append(Label(x + outwards, 0, text, colour))
        return Row("state", marks)

    def start(self, V: Values, gamma: float) -> Rows:
        rows = [*self.value_row(V), self.state_row(self.size // 2)]
        caption = f"The agent ◉ steps left or right at random. Only an exit pays. γ = {num(gamma)}."
        return self.chart(
            "Each bar is a first guess at a state's value: the return to expect from it",
            V,
            self.bars(V),
            rows,
            caption,
        )

    def against_truth(self, title: str, V: Values, updated: Collection[int] = ()) -> Rows:
        true = self.numbers("true", {s: (written(value), "target") for s, value in enumerate(self.truth)})
        rows = [*self.value_row(V), *true, self.state_row(lit=updated)]
        marks = [*self.bars(V, {s: V[s] for s in updated}), *self.true_values()]
        key = [(f"{'◀' if self.small else '•'} the true value", "target")]
        return self.chart(title, V, marks, rows, key)

    def both(self, V: Values, other: Values, names: tuple[str, str]) -> Rows:
        """Two learners' values, side by side."""
        x, width = np.arange(self.size), 0.3
        marks: list[Mark] = [
            Bars(x - 0.17, V[: self.size], names[0], 1, width),
            Bars(x + 0.17, other[: self.size], names[1], "rival", width),
            *([Points(x + 0.44, self.truth, "true", "target", "◀")] if self.small else []),
        ]
        rows = [
            *self.numbers("first", {s: (written(V[s]), 1) for s in range(self.size)}),
            *self.numbers("second", {s: (written(other[s]), "rival") for s in range(self.size)}),
            self.state_row(),
        ]
        return self.chart("The values of each run", [*V, *other], marks, rows)

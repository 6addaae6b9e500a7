"""Two streams of rewards as bars: each reward, the part of it that counts, and the sum of those parts."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import (
    Axis,
    Chart,
    Colour,
    Curve,
    Label,
    Mark,
    Pick,
    Plot,
    Row,
    Rows,
    Rule,
    Span,
    num,
    subscript,
)

ROOM = 10  # rows for the rewards of both paths
GAMMAS = np.linspace(0, 1, 60)


def _bar(length: float, colour: Colour) -> list[Mark]:
    return [Span(0, length, colour=colour)] if length else []


class Streams:
    def __init__(self, rewards: Matrix, gamma: float) -> None:
        """`rewards` has a row for each step and a column for each path."""
        self.rewards, self.gamma = rewards, gamma
        self.lengths = [max(len(np.trim_zeros(path, "b")), 1) for path in rewards.T]
        self.weights = gamma ** np.arange(len(rewards))
        self.counted = rewards * self.weights[:, None]
        self.powers = GAMMAS[:, None] ** np.arange(len(rewards))
        self.axis = Axis.around("", rewards, self.counted.cumsum(axis=0), 0, margin=0.01)

    def lines(self, lit: int) -> list[tuple[int | None, int]]:
        """The rows in view, as (reward, path), where None is the sum. A path's last zeros are left out."""
        lines: list[tuple[int | None, int]] = []
        for path, length in enumerate(self.lengths):
            shown = length if sum(self.lengths) <= ROOM else min(length, ROOM // 2)
            first = max(min(lit + 1, length) - shown, 0)
            lines += [(k, path) for k in (*range(first, first + shown), None)]
        return lines

    def which_counts_more(self, path: int, k: int, picture: Chart) -> list[Pick]:
        """Sets reward k of a path against the earlier one in view that counts most nearly the same."""
        lines = self.lines(k)
        earlier = [(j, p) for j, p in lines if j is not None and j < k]
        if not earlier or (k, path) not in lines:
            return []
        nearest = min(earlier, key=lambda other: abs(self.counted[other] - self.counted[k, path]))
        pair = [nearest, (k, path)]
        names = [f"r{subscript(j + 1)} of {'AB'[p]}" for j, p in pair]
        worth = np.array([self.counted[each] for each in pair])
        right = np.flatnonzero(np.isclose(worth, worth.max(), rtol=0.005)).tolist()
        spots = [(lines.index(each),) for each in pair]
        why = f"{names[0]} adds {num(worth[0])}, and {names[1]} adds {num(worth[1])}."
        prompt = f"Which adds more to its return: {names[0]} or {names[1]}?"
        return [Pick(prompt, names, right, spots, 0, why, picture)]

    def chart(self, n: int, v: Vector, brief: bool = False, asked: bool = False) -> Rows:
        """After n rewards, whose returns are v. When `asked`, the next reward is lit in place of the last."""
        lit = n if asked else n - 1
        rows = [
            self._sum(path, v[path], brief) if k is None else self._reward(path, k, k < n, k == lit, brief)
            for k, path in self.lines(lit)
        ]
        if brief:
            return Rows("", self.axis, rows)
        key = [  # these lie outside the row, and show only in the legend
            Span(0, 0, 2, "full reward", "muted", light=True),
            Span(0, 0, 2, "the part that counts", "text"),
        ]
        rows[0] = replace(rows[0], marks=[*key, *rows[0].marks])
        return Rows("", self.axis, rows, heading="reward × weight")

    def with_guess(self, chart: Rows, path: int, guess: float) -> Rows:
        rows, index = list(chart.rows), self.lines(0).index((None, path))
        mark = Label(float(np.clip(guess, self.axis.low, self.axis.high)), 0, f"you: {num(guess)}", "guess")
        rows[index] = replace(rows[index], marks=[*rows[index].marks, mark])
        return replace(chart, rows=rows)

    def by_gamma(self, n: int) -> Plot:
        sums = self.powers[:, :n] @ self.rewards[:n]
        curves = [Curve(GAMMAS, sums[:, path], name, path) for path, name in enumerate("AB")]
        height = Axis.around("return", self.powers @ self.rewards, 0)
        return Plot("Return at each γ", Axis("γ", 0, 1), height, [Rule(x=self.gamma), *curves])

    def _reward(self, path: int, k: int, added: bool, lit: bool, brief: bool) -> Row:
        r, counted = self.rewards[k, path], self.counted[k, path]
        colour: Colour = "now" if lit else "text" if added else "muted"
        marks: list[Mark] = [Span(0, r, colour="muted", light=True)]
        note = f"{num(r):>2}"
        if added:
            marks += _bar(counted, "now" if lit else path)
            note = num(counted) if brief else f"{note} × {num(self.weights[k]):<5} = {num(counted)}"
        elif lit:
            note += " × ?"
        name = f"{'AB'[path]}  r{subscript(k + 1)}"
        return Row(name, marks, notes=[note if brief else note.ljust(19)], colour=colour)

    def _sum(self, path: int, v: float, brief: bool) -> Row:
        note = num(v) if brief else f"return of {'AB'[path]} = {num(v)}"
        rule = Rule(y=0, colour=path)
        return Row(f"{'AB'[path]}  sum", [rule, *_bar(v, path)], notes=[note], colour=path)

"""A small chain drawn as tanks: each state is filled to its chance, and the arrows carry chance between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Matrix, Vector
from lessons.kit import Axis, Bars, Colour, Curve, Label, Mark, Plot, Spot, num

# Lengths are in the columns and rows of a small window. A tank stands on y = 0.
WIDTH, TANK_WIDTH, TANK_HEIGHT = 78, 10, 7
CENTRES = {2: (19, 59), 3: (7, 39, 71)}
NAME, CHANCE, STAY, UNDERPASS = 8.5, 7.5, -0.5, -2.5
TRACE, SHALLOW = 1e-4, 0.24  # chances too small to draw at all, and to draw in two layers


def chance(value: float) -> str:
    return num(round(float(value), 3))


def _tank(x: float, level: float, stayed: float) -> list[Mark]:
    """What arrived lies on what stayed, or beside it in a tank too shallow for two layers."""
    marks: list[Mark] = [Bars([x], [TANK_HEIGHT], colour="faint", width=TANK_WIDTH)]
    if level > stayed + TRACE:
        marks.append(Bars([x], [TANK_HEIGHT * level], colour="now", width=TANK_WIDTH))
    if stayed > TRACE:
        depth = level if level < SHALLOW else stayed
        width = TANK_WIDTH * stayed / depth
        marks.append(Bars([x - (TANK_WIDTH - width) / 2], [TANK_HEIGHT * depth], colour=0, width=width))
    return marks


@dataclass(frozen=True, eq=False)
class Tanks:
    names: Sequence[str]
    actions: Sequence[str]
    P: Matrix

    @property
    def centres(self) -> Sequence[int]:
        return CENTRES[len(self.names)]

    def spots(self) -> list[Spot]:
        return [(x, TANK_HEIGHT - 1.5) for x in self.centres]

    def chart(self, d: Vector, before: Vector | None = None, extra: Sequence[Mark] = ()) -> Plot:
        """With `before`, each arrow says what it carried, and each tank how much of it has just arrived."""
        stayed = d if before is None else before * np.diag(self.P)
        marks: list[Mark] = []
        for s, x in enumerate(self.centres):
            marks += _tank(x, d[s], stayed[s])
            level = f"chance {chance(d[s])}" if before is None else f"{chance(before[s])} → {chance(d[s])}"
            marks += [Label(x, NAME, f"{self.names[s]} ({self.actions[s]})"), Label(x, CHANCE, level)]
        if before is not None:
            between = (self.centres[0] + self.centres[1]) / 2
            marks += [Label(between, NAME, "▆ arrived", "now"), Label(between, CHANCE, "▆ stayed ", 0)]
        for s, s_next in np.argwhere(self.P > 0).tolist():
            marks += self._transition(s, s_next, None if before is None else before[s])
        return Plot("", Axis("", 0, WIDTH), Axis("", -3.05, 9), [*marks, *extra], bare=True)

    def guess(self, s: int, value: float) -> list[Mark]:
        x, y = self.centres[s], float(np.clip(value, 0, 1)) * TANK_HEIGHT
        level = Curve([x - TANK_WIDTH / 2 - 2, x + TANK_WIDTH / 2 + 2], [y, y], colour="guess")
        return [level, Label(x, TANK_HEIGHT - 0.5, f"you: {num(value)}", "guess")]

    def _transition(self, s: int, s_next: int, had: float | None) -> list[Mark]:
        p, start, end = self.P[s, s_next], self.centres[s], self.centres[s_next]
        carried = f"{chance(had)} × {num(p)} = {chance(had * p)}" if had else ""
        if s == s_next:
            stay = Label(start, STAY, f"↻ stays: P = {num(p)}", 0)
            return [stay, Label(start, STAY - 1, carried, 0)]
        colour: Colour = "now" if had else "muted"
        middle, way = (start + end) / 2, np.sign(end - start)
        if abs(s - s_next) > 1:  # it passes under the tank between them
            start, end = start - way * 3, end + way * 3
            top = STAY - 1.6 * (self.P[s, s] > 0)
            head = Label(end, UNDERPASS, "▲", colour)
            line = Curve([start, start, end], [top, UNDERPASS, UNDERPASS], colour=colour)
            back = f"back to {self.names[s_next]}, P = {num(p)}"
            words = f" ◀ {back}:  {carried} " if had else f" ◀ {back} "
            return [line, head, Label(middle, UNDERPASS, words, colour)]
        y = 3.5 if not self.P[s_next, s] else 3.5 + 2 * way
        start, end = start + way * (TANK_WIDTH / 2 + 0.5), end - way * (TANK_WIDTH / 2 + 0.5)
        return [
            Curve([start, end], [y, y], colour=colour),
            Label(end, y, "▶" if way > 0 else "◀", colour),
            Label(middle, y, f" P = {num(p)} ", colour),
            Label(middle, y - 1, carried, colour),
        ]

"""A belief over the cells of a corridor: before a step, after the move, and after the reading."""

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.reinforcement.beliefs import Belief
from lessons.kit import Axis, Bars, Colour, Label, Mark, Row, Rows, Words, num

SIGHTS = ("wall", "door")
MOST_NUMBERED = 10  # cells; with more, a small window has no room for their numbers


class BeliefPicture:
    def __init__(self, doors: Vector, O: Matrix, slip: float) -> None:
        self.doors, self.O, self.cells = doors, O, np.arange(len(doors))
        self.slip = slip
        self.numbered = len(doors) <= MOST_NUMBERED
        self.x = Axis.of("cell", [str(cell) for cell in self.cells])

    def start(self, state: int, b: Vector) -> Rows:
        rows = [self.belief("belief", b, 0.5, 0, ["all are equal"]), self.corridor(state)]
        return Rows("The robot is lost: every cell has the same belief", self.x, rows)

    def step(self, title: str, before: Vector, now: Belief, guess: float | None = None) -> Rows:
        top = max(before.max(), now.b.max())
        fits = self.O[:, now.seen] > 0.5
        marks: list[Mark] = [
            Bars(self.cells[fits], now.b[fits], colour="now"),
            Bars(self.cells[~fits], now.b[~fits], colour="muted"),
        ]
        notes = self.factors(now.seen)
        if guess is not None:
            notes = [[(f"yours {num(guess, 2)}", "guess")]]
        sensed = Row("sense", marks, (0, top), self.numbers(now.b, "text"), notes, colour="now")
        rows = [*self.moving(before, now, top), sensed, self.corridor(now.state, now.seen)]
        return Rows(title, self.x, rows)

    def before_reading(self, before: Vector, now: Belief) -> Rows:
        sensed = Row("sense", [], notes=self.factors(now.seen), colour="now")
        rows = [*self.moving(before, now, before.max()), sensed, self.corridor(None)]
        return Rows(f"The robot has moved, and its sensor says '{SIGHTS[now.seen]}'", self.x, rows)

    def moving(self, before: Vector, now: Belief, top: float) -> list[Row]:
        return [
            self.belief("before", before, top, "muted", ["the old belief"]),
            self.belief(
                "move", now.predicted, top, 0, ["shifted right →", f"{num(100 * self.slip)}% stays behind"]
            ),
        ]

    def belief(self, name: str, b: Vector, top: float, colour: Colour, notes: list[Words]) -> Row:
        bars = [Bars(self.cells, b, colour=colour)]
        return Row(name, bars, (0, top), self.numbers(b, colour), notes, colour=colour)

    def numbers(self, b: Vector, colour: Colour) -> list[Mark]:
        return [Label(s, 0, f"{p:.2f}", colour) for s, p in enumerate(b) if self.numbered]

    def factors(self, seen: int) -> list[Words]:
        """The chance of the reading at each kind of cell that the corridor has."""
        chances = dict(zip(self.doors.astype(int).tolist(), self.O[:, seen]))
        return [
            [(f"{SIGHTS[kind]}s × {num(chances[kind])}/P(o)", "now" if kind == seen else "muted")]
            for kind in (seen, 1 - seen)
            if kind in chances
        ]

    def corridor(self, state: int | None, seen: int | None = None) -> Row:
        names = SIGHTS if self.numbered else (".", "D")
        places: list[Mark] = [
            Label(s, 0, names[int(door)], "now" if door == seen else "text" if door else "muted")
            for s, door in enumerate(self.doors)
        ]
        robot: list[Mark] = [] if state is None else [Label(state, 0, "robot", "target")]
        return Row("corridor", robot, under=places, notes=["a ring"])

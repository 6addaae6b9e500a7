"""One episode of Monte Carlo control in a small grid world: its path, its returns, and the values that they move."""

from dataclasses import replace
from itertools import groupby
from string import ascii_uppercase

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.grid_world import GridWorld
from algorithms.reinforcement.monte_carlo import Improved
from lessons.kit import Cell, Chart, Grid, Panels, Route, Tape, Words, count, num
from lessons.model_free.action_board import ActionBoard, Labels
from lessons.model_free.control import Control

ARROWS = "←↑↓→"
MOST_MOVES = 30  # the first ones of a long episode


class EpisodeBoard:
    def __init__(self, task: Control, grid: GridWorld) -> None:
        self.task, self.grid, self.board = task, grid, ActionBoard(task, grid)
        self.letters = dict(zip(np.flatnonzero(self.board.floor).tolist(), ascii_uppercase))
        self.has_tape = len(grid.rows) <= 2  # a small window has no room for it under more rows
        self.names = dict(self.board.names)
        for s, letter in self.letters.items():
            cell = self.board.cell(s)
            self.names[cell] = f"{letter} {self.names.get(cell, '')}".strip()
        for row, column in np.argwhere(grid.cells == "G").tolist():
            self.names[row, column] = f"goal +{num(grid.goal)}"

    def values(self, title: str, Q: Matrix, labels: Labels, routes: list[Route], caption: Words = "") -> Grid:
        return replace(self.board.chart(title, Q, labels, routes=routes), notes=self.names, caption=caption)

    def start(self, Q: Matrix) -> Grid:
        caption = f"a move pays {num(self.grid.step)}; one that hits a wall stays in its cell"
        return self.values("Each cell holds a value Q for each move", Q, {}, [], caption)

    def learnt(self, k: int, Q: Matrix) -> Grid:
        path = self.task.greedy_path(Q)
        outcome = f"make a path of {count(len(path), 'move')}" if path else "reach no exit"
        labels = {(s, int(Q[s].argmax())): ("best", "target") for s in path}
        title = f"After {count(k, 'episode')}, the moves with the best values {outcome}"
        route = self.board.greedy_route(Q, "target")
        return self.values(
            title, Q, labels, [route], "Each value was learnt from the returns after that move."
        )

    def episode(self, now: Improved, remark: str = "") -> Chart:
        used = [now.episode[sample.t] for sample in now.samples]
        labels = {(m.s, m.a): ("", "now") for m in used}
        title = f"Episode {now.k} {self.ending(now)}: each move's Q goes towards its return"
        if not used:
            title = f"Episode {now.k} did not end, so no value changes"
        grid = self.values(remark or title, np.asarray(now.Q), labels, [self.path(now)])
        return Panels([grid, self.tape(now, True)], [10, 7], down=True) if self.has_tape else grid

    def before_update(self, now: Improved, old: Matrix) -> Chart:
        grid = self.values(
            f"Episode {now.k} {self.ending(now)}; Q is not updated yet", old, {}, [self.path(now)]
        )
        return Panels([grid, self.tape(now, False)], [5, 3], down=True)

    def ending(self, now: Improved) -> str:
        assert now.end
        return "reached the goal" if self.grid.cells.flat[now.end.state] == "G" else "fell in the pit"

    def path(self, now: Improved) -> Route:
        assert now.end
        states = [*(move.s for move in now.episode), now.end.state]
        return Route([self.board.cell(s) for s, _ in groupby(states)])

    def move(self, s: int, a: int) -> str:
        return f"{self.letters[s]}{ARROWS[a]}"

    def tape(self, now: Improved, updated: bool) -> Tape:
        moves = now.episode[:MOST_MOVES]
        counted = {sample.t: sample for sample in now.samples}
        samples = [counted.get(t) for t in range(len(moves))]
        rows = {
            "cell and move": [Cell(self.move(move.s, move.a)) for move in moves],
            "reward": [Cell(num(move.r)) for move in moves],
            "return from here": [
                Cell(num(s.v), "target") if s else Cell("seen" if counted else "–", "muted") for s in samples
            ],
            "N returns so far": [Cell(str(s.N) if s else "") for s in samples],
        }
        if updated:
            rows["old Q"] = [Cell(num(round(s.old, 1)) if s else "", "muted") for s in samples]
            rows["new Q"] = [Cell(num(round(s.new, 1)) if s else "", "now") for s in samples]
        return Tape("", list(rows), list(rows.values()), now=0, label="")

"""A world with its values and arrows. A small grid also says what its moves pay."""

from dataclasses import replace

from algorithms.arrays import Mask, Vector
from lessons.kit import Chart, Grid, num
from lessons.views.worlds import ARROWS, World

MOST_ROWS, MOST_COLUMNS = 3, 6  # of a grid whose cells have room for words in a small window
ROOMY_COLUMNS = 4  # with so few, a cell can also hold 'was −10.0'


def arrows(actions: Mask) -> str:
    return str(ARROWS[actions @ [1, 2, 4, 8]])


def signed(reward: float) -> str:
    return f"+{num(reward)}" if reward > 0 else num(reward)


class Board:
    def __init__(self, world: World) -> None:
        self.world, self.mdp, grid = world, world.mdp, world.grid
        rows, self.columns = grid.cells.shape if grid else (0, 0)
        self.small = bool(0 < rows <= MOST_ROWS and self.columns <= MOST_COLUMNS)
        self.roomy = self.small and self.columns <= ROOMY_COLUMNS
        # Then a move leads where its arrow points, and can be followed by eye.
        self.walkable = bool(self.small and grid and not (grid.slip or grid.wind or grid.jumps or grid.cliff))

    @property
    def pay(self) -> str:
        """The reward of an ordinary move, where the grid is small enough to show the other rewards."""
        grid = self.world.grid
        return f"any other move pays {signed(grid.step)}" if grid and self.small else ""

    def cell(self, s: int) -> tuple[int, int]:
        return s // self.columns, s % self.columns

    def name(self, s: int) -> str:
        """How the picture points to the state in focus."""
        return "◉" if self.world.grid else self.world.place(s)

    def route(self, s: int, actions: Mask) -> list[int]:
        """The states met by following the arrows, for as long as the way is certain and new."""
        route = [s]
        while self.walkable and actions[s].sum() == 1:
            s = int(self.mdp.successor[s, actions[s].argmax(), 0])
            if s in route:
                break
            route.append(s)
        return route

    def plain(
        self,
        V: Vector,
        actions: Mask | None,
        focus: int | None = None,
        marked: Mask | None = None,
        span: tuple[float, float] | None = None,
    ) -> Chart:
        """Values and arrows. A small grid also says what each move pays."""
        chart, grid = self.world.chart("", V, actions, marked, focus, span), self.world.grid
        if not (self.small and grid and isinstance(chart, Grid)):
            return chart
        goal, pit = ("goal", "pit") if self.roomy else ("G", "X")
        words = {"G": f"{goal} {signed(grid.goal)}", "X": f"{pit} {signed(grid.pit)}"}
        ends = {self.cell(s): words[tag] for s, tag in enumerate(grid.cells.flat) if tag in words}
        caption = self.pay + (", even into a wall" if grid.bump is None else f"; a wall, {signed(grid.bump)}")
        return replace(chart, notes=ends, rows=(), columns=(), caption=caption)

    def numbered(self, title: str, V: Vector, actions: Mask) -> Grid:
        """The grid with its rows and columns numbered, for a question whose answer is a cell."""
        chart = self.plain(V, actions)
        assert isinstance(chart, Grid)
        rows, columns = ([str(n) for n in range(size)] for size in chart.values.shape)
        return replace(chart, title=title, rows=rows, columns=columns)

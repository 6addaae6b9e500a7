"""The picture of a sweep: the values that it read, the values that it wrote, and the sums of one state."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Mask, Vector
from lessons.kit import Calc, Chart, Colour, Grid, Notes, Panels, Predict, Tally, num
from lessons.kit.charts import Words
from lessons.views.board import MOST_COLUMNS, Board

MOST_ROWS = 4  # of a grid that fits twice, over the sums
MOST_ACTIONS = 4  # that get a bar each
MOST_COMPARED = 20  # actions; with more, a few bars would say little
DECIMALS = 2  # in a roomy grid
LEAST_CHANGE = 0.005  # of a value; a smaller one is not pointed out


@dataclass(frozen=True)
class SweepView:
    board: Board
    gamma: float

    @property
    def paired(self) -> bool:
        """Whether the values before and after a sweep fit side by side."""
        grid = self.board.world.grid
        return bool(grid and len(grid.rows) <= MOST_ROWS and self.board.columns <= MOST_COLUMNS)

    @property
    def readable(self) -> bool:
        """Whether every number of a backup can be read off the grid."""
        return self.board.walkable and self.board.roomy

    def values(
        self,
        title: str,
        V: Vector,
        span: tuple[float, float],
        actions: Mask | None = None,
        focus: int | None = None,
        lit: Mapping[int, Colour] = {},
    ) -> Chart:
        """The world, with ◉ on the state in focus and the text of some states in colour."""
        board = self.board
        marked = None if board.world.grid else np.arange(len(V)) == focus
        chart = replace(board.plain(V, actions, focus, marked, span), title=title)
        if not (board.world.grid and isinstance(chart, Grid)):
            return chart
        return replace(
            chart,
            decimals=DECIMALS if board.roomy else chart.decimals,
            lit={board.cell(s): colour for s, colour in lit.items()},
        )

    def place(self, s: int) -> str:
        """The state in focus, in a sentence. A small grid has no numbers on its rows and columns."""
        board = self.board
        return f"◉ ({board.world.place(s)})" if board.world.grid and not board.small else board.name(s)

    def sources(self, s: int, actions: Mask) -> dict[int, Colour]:
        """Colours for the live states to which these actions of state s can lead."""
        mdp = self.board.mdp
        reached = mdp.successor[s, actions][mdp.probability[s, actions] > 0]
        return {s: "text", **{int(state): "target" for state in reached if not mdp.terminal[state]}}

    def sums(self, s: int, read: Vector, used: Mask, total: str, value: float, colour: Colour) -> Tally:
        """A bar for each action of a state, and one for the new value that the `used` ones give."""
        board, mdp = self.board, self.board.mdp
        ahead = (mdp.probability[s] * read[mdp.successor[s]]).sum(axis=1).round(9)
        Q = (mdp.R[s] + self.gamma * ahead).round(9)
        ranked = sorted(np.flatnonzero(mdp.allowed[s]).tolist(), key=lambda a: (not used[a], -Q[a]))
        shown = sorted(ranked[:MOST_ACTIONS])
        names = [
            f"{self._action(s, a)} {num(mdp.R[s, a])} + {num(self.gamma)} × {self._factor(ahead[a])}"
            for a in shown
        ]
        colours: list[Colour] = [colour if used[a] else "muted" for a in shown]
        values = np.round([*Q[shown], value], DECIMALS if self.readable else 9)
        which = "each action" if len(shown) == len(ranked) else f"{len(shown)} of the {len(ranked)} actions"
        following = "next V" if (mdp.probability[s, shown, 0] == 1).all() else "expected next V"
        title = f"For {which} in {board.name(s)}: Q = reward + γ × {following}"
        if any(mdp.terminal[mdp.successor[s, a, 0]] for a in shown):
            title += " (0 at an end)"
        return Tally(
            title, [*names, total], values, np.abs(values).max(), [len(shown)], [*colours, "now"], signed=True
        )

    def opening(self, title: str, values: Chart, plan: Chart) -> Panels:
        """The values before any sweep, over what a sweep will do."""
        if isinstance(values, Grid) and not self.paired:
            return Panels([values], title=title)
        return Panels([values, plan], (13, 3), down=True, title=title)

    def laid_out(self, title: str, before: Chart, after: Chart, sums: Chart, key: Words = "") -> Panels:
        """A small grid is drawn twice, with a key to its colours. A large one needs all the room."""
        if self.paired and isinstance(before, Grid) and isinstance(after, Grid):
            pair = (
                replace(before, caption=self.board.pay),
                replace(after, caption=self.board.pay and (key or " ")),
            )
            return Panels(
                [Panels(pair), Panels([sums, Notes("", [])], (9, 1))], (10, 6), down=True, title=title
            )
        after = replace(after, title="")
        if isinstance(after, Grid) or self.board.mdp.allowed.sum(axis=1).max() > MOST_COMPARED:
            return Panels([after], title=title)
        return Panels([after, sums], (11, 5), down=True, title=title)

    def read_off(self, prompt: str, calc: Calc, old: Vector, s: int, grid: Chart, after: Chart) -> Predict:
        """Asks for the new value of ◉, whose rewards and next values are written on the grid."""

        def with_guess(guess: Vector) -> Chart:
            assert isinstance(after, Grid)
            caption = [(f"you said {num(guess[0])}", "guess"), (f"   it is {num(calc.result)}", "now")]
            return replace(after, caption=caption)

        seen = {
            name: np.asarray(value).round(DECIMALS) for name, value in calc.values.items() if name != "gamma"
        }
        return Predict(prompt, calc, old[s], seen, grid, with_guess)

    def _action(self, s: int, a: int) -> str:
        """An action's name. On a grid it also says if the move is sure to meet a wall, or to end the episode."""
        mdp = self.board.mdp
        if not self.board.world.grid:
            return f"{mdp.actions[a]}:"
        reached = mdp.successor[s, a][mdp.probability[s, a] > 0]
        fate = "wall" if (reached == s).all() else "ends" if mdp.terminal[reached].all() else ""
        return f"{'←↑↓→'[a]} {fate:4} "

    def _factor(self, value: float) -> str:
        text = f"{value + 0:.{DECIMALS}f}".replace("-", "−") if self.readable else num(value)
        return f"({text})" if value < 0 else text


def span_of(*values: Vector) -> tuple[float, float]:
    """A range of colours that holds these values and 0."""
    every = np.concatenate([[0.0], *values])
    return float(every.min()), float(every.max())

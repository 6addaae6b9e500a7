"""The picture of policy search: how one policy is valued, over a bar for each policy."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from algorithms.arrays import Indices, Vector
from algorithms.planning.value_iteration import optimal_values
from lessons.dynamic_programming.policy_search.search import PAGE, Numbered, Search
from lessons.kit import Axis, Chart, Colour, Label, Listing, Row, Rows, Span, num
from lessons.views.board import Board, signed
from lessons.views.plans import mean_value

MOST_NAMED = 4  # states whose actions fit in a policy's name
MOST_COLUMNS, NOTES_WIDTH = 3, 22  # of the values beside each bar
DECIMALS = 2


def written(value: float) -> str:
    return f"{round(value, DECIMALS) + 0.0:.{DECIMALS}f}".replace("-", "−")


class Ranking:
    def __init__(self, board: Board, gamma: float, total: int) -> None:
        self.board, self.mdp, self.total = board, board.mdp, total
        self.live = np.flatnonzero(~self.mdp.terminal).tolist()
        self.choices = [np.flatnonzero(self.mdp.allowed[s]).tolist() for s in self.live]
        self.extremes = [0.0]  # the lowest and highest mean value, so that the axis holds still
        if gamma < 1:
            worst = -optimal_values(replace(self.mdp, reward=-self.mdp.reward), gamma)
            self.extremes += [mean_value(self.mdp, V) for V in (worst, optimal_values(self.mdp, gamma))]

    def actions(self, number: int) -> Indices:
        """The action of each live state. Policies are counted like numbers, with a digit for each state."""
        rest, chosen = number - 1, []
        for choices in reversed(self.choices):
            rest, digit = divmod(rest, len(choices))
            chosen.append(choices[digit])
        return np.array(chosen[::-1], dtype=np.intp)

    def focus(self, number: int) -> int:
        """The state whose equation is shown: the last one in which the policy's action pays or costs."""
        paying = np.flatnonzero(self.mdp.R[self.live, self.actions(number)])
        return int(self.live[paying[-1] if len(paying) else 0])

    def name(self, number: int) -> str:
        if len(self.live) > MOST_NAMED:
            return f"policy {number:,}"
        names = "←↑↓→" if self.board.world.grid else self.mdp.actions
        return f"{number} " + " ".join(names[a] for a in self.actions(number).tolist())

    def table(self, number: int, V: Vector | None, hidden: int | None = None) -> Listing:
        """What the policy does in each state, and the value that results."""
        mdp, rows = self.mdp, []
        for s, a in zip(self.live[:200], self.actions(number).tolist()):
            outcomes = zip(mdp.successor[s, a].tolist(), mdp.probability[s, a].tolist())
            leads = " or ".join(mdp.states[to] + (f" ({num(p)})" if p < 1 else "") for to, p in outcomes if p)
            value = "?" if V is None or s == hidden else written(V[s])
            rows.append([mdp.states[s], mdp.actions[a], signed(mdp.R[s, a]), leads, value])
        header = ["state", f"policy {number:,}", "reward", "next state (chance)", "value V"]
        return Listing("", header, rows, [] if hidden is None else [self.live.index(hidden)], "left")

    def rows(self, search: Search, finished: bool = False) -> Rows:
        """A page of policies, after the best so far if it lies on an earlier page."""
        first = search.page[0].number if search.page else 1
        earlier = [search.best] if search.best and search.best.number < first else []
        tried = [*earlier, *search.page]
        rows = [self._row(each, search, finished) for each in tried]
        waiting = range(first + len(search.page), min(first + PAGE, self.total + 1))
        rows += [Row(self.name(number), [], colour="muted") for number in waiting]
        means = [mean_value(self.mdp, each.trial.V) for each in tried if each.trial.V is not None]
        x = Axis.around("mean V", self.extremes, means)
        x = replace(x, high=x.high + 0.45 * (x.high - x.low))  # room for the numbers
        heading = self._columns(self.mdp.states[s] for s in self.live)
        title = "Each policy's mean V" + (", from its V in each state:" if heading else "")
        return Rows(
            title,
            x,
            rows,
            len(tried) - 1 if tried else None,
            heading,
        )

    def world(self, shown: Numbered | None) -> Chart:
        zeros = np.zeros(len(self.mdp.states))
        if shown is None:
            return self.board.plain(zeros, None)
        return self.board.plain(zeros if shown.trial.V is None else shown.trial.V, shown.trial.policy > 0)

    def _row(self, each: Numbered, search: Search, finished: bool) -> Row:
        V, best = each.trial.V, search.best is not None and each.number == search.best.number
        latest = each.number == search.page[-1].number and not finished
        colour: Colour = "now" if latest else "good" if best else "text"
        if V is None:
            return Row(self.name(each.number), [], notes=["never ends"], colour=colour)
        mean = round(mean_value(self.mdp, V), 9)
        label = Label(max(mean, 0), 0, written(mean) + (" ★ best" if best else ""), colour, beside=True)
        bar = Span(min(mean, 0), max(mean, 0), colour="muted" if colour == "text" else colour)
        values = self._columns(written(V[s]) for s in self.live)
        return Row(self.name(each.number), [bar, label], notes=[values], colour=colour)

    def _columns(self, texts: Iterable[str]) -> str:
        """A column for each live state, if there is room."""
        width = NOTES_WIDTH // len(self.live)
        return "".join(f" {text}".rjust(width) for text in texts) if len(self.live) <= MOST_COLUMNS else ""

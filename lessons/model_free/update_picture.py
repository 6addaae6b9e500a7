"""The picture of one update of SARSA or Q-learning: the move, the value that changed, and the one in its target."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Matrix
from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.action_update import NO_ACTION, Update
from algorithms.reinforcement.tables import Table
from lessons.kit import Colour, Grid, count, num
from lessons.model_free.action_board import ActionBoard, Labels, landed

UNUSED = 7  # the colour of the value that the other method would put in the target
FAINTEST_TRACE = 0.01


def best_action(update: Update) -> int:
    """The best action in s′ before the update. Of tied ones, it is the one taken next."""
    best = [a for a, q in enumerate(update.q_next) if q == max(update.q_next)]
    return update.a_next if update.a_next in best else best[0]


class UpdatePicture:
    def __init__(self, board: ActionBoard, on_policy: bool, gamma: float) -> None:
        self.board, self.on_policy, self.gamma = board, on_policy, gamma
        self.actions = board.task.actions

    def shown(self, q: float) -> float:
        """A value, rounded as it is in its cell."""
        return round(float(q), self.board.decimals)

    def written(self, q: float) -> str:
        return num(self.shown(q), 6)

    def start(self, Q: Table) -> Grid:
        """Step 0."""
        board = self.board
        title = "Each cell holds a value Q for each move" if board.small else "Best actions and max Q"
        caption = f"◉ the agent     a move pays {num(board.grid.step)}     bright: the best move of a cell"
        return replace(board.chart(title, Q, {}, board.task.start), caption=caption if board.small else "")

    def update(self, now: Update, remark: tuple[str, Colour] | None = None) -> Grid:
        """The table just after an update. `remark` stands by the new value, in place of the old one."""
        labels = dict(self._traces(now)) | dict(self._ahead(now))
        labels[now.s, now.a] = remark or (f"was {self.written(now.old)}", "now")
        change = f"{self.written(now.old)} to {self.written(now.Q[now.s][now.a])}"
        return replace(
            self._moved(f"{self._deed(now)}: its value goes from {change}", now, now.Q, labels),
            caption=self._target(now),
        )

    def before_update(self, now: Update, Q: Table | Matrix) -> Grid:
        """The move has been made, and Q is still the old table. No value in s′ looks better than the others."""
        labels = {
            (now.s_next, a): ("next" if a == now.a_next else "", "text") for a in range(len(now.q_next))
        }
        labels[now.s, now.a] = "update", "now"
        grid = self._moved(f"{self._deed(now)}: the reward is {num(now.r)}", now, Q, labels)
        return replace(
            grid, caption="next: the move that the agent will make next" if now.a_next != NO_ACTION else ""
        )

    def end(self, Q: Table | Matrix) -> Grid:
        """What has been learnt: the path that follows the best values."""
        board, path = self.board, self.board.task.greedy_path(np.asarray(Q))
        if not path:
            return board.chart("Best moves so far: no path to a goal", Q, {})
        labels: Labels = {(s, int(np.argmax(Q[s]))): ("", "target") for s in path if board.small}
        title = f"Learnt: the best move of each cell makes a greedy path of {count(len(path), 'move')}"
        chart = board.chart(title, Q, labels, routes=[board.greedy_route(Q, "target")])
        cost = "include" if self.on_policy else "leave out"
        return replace(chart, caption=[(f"These values {cost} the cost of later random moves.", "text")])

    def _moved(self, title: str, now: Update, Q: Table | Matrix, labels: Labels) -> Grid:
        return self.board.chart(title, Q, labels, landed(now), [self.board.move(now)])

    def _deed(self, now: Update) -> str:
        move = f"Moved {self.actions[now.a]}"
        if self.board.fell(now):
            return f"{move}, fell, back to the start"
        return f"{move} into a wall" if now.s_next == now.s and not self.board.grid.slip else move

    def _traces(self, now: Update) -> Labels:
        pairs = [] if now.e is None else [(s, a) for s, a in np.argwhere(now.e > FAINTEST_TRACE).tolist()]
        return dict.fromkeys(pairs, ("trace", "now"))

    def _ahead(self, now: Update) -> Labels:
        """The best action in s′ and the one taken next. The target holds one of them."""
        if now.s_next == TERMINAL:
            return {}
        best, taken = (now.s_next, best_action(now)), (now.s_next, now.a_next)
        if self.on_policy:
            return {best: ("best", UNUSED), taken: ("next", "target")}
        return ({} if now.a_next == NO_ACTION else {taken: ("next", UNUSED)}) | {best: ("best", "target")}

    def _target(self, now: Update) -> list[tuple[str, Colour]]:
        """The target as a sum, and the value that was left out of it."""
        if now.s_next == TERMINAL:
            return [(f"target = reward = {num(now.r)}, since the episode ends here", "text")]
        used, other = ("next", "best") if self.on_policy else ("best", "next")
        discount = "" if self.gamma == 1 else f"{num(self.gamma)} · "
        words: list[tuple[str, Colour]] = [
            (f"target = reward + {discount}", "text"),
            (used, "target"),
            (f" = {num(now.r)} + {discount}", "text"),
            (f"({self.written(now.ahead)})", "target"),
            (f" = {self.written(now.r + self.gamma * now.ahead)}", "text"),
        ]
        if now.a_next not in (NO_ACTION, best_action(now)):
            words.append((f"    {other} is not used", UNUSED))
        return words

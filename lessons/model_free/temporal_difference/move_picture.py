"""TD(0) on the walk: one move, and the value that it pulls towards its target."""

from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.tables import changed
from algorithms.reinforcement.temporal_difference import Backup
from lessons.kit import Rows, num
from lessons.model_free.walk_picture import WalkPicture, written


def after_update(walk: WalkPicture, now: Backup, gamma: float) -> Rows:
    move = now.moves[0]
    s, source, old = move.s, walk.arrival(move), {move.s: now.old}
    ahead = "0" if move.s_next == TERMINAL else f"V({walk.name(source)})"
    towards = "the reward" if move.s_next == TERMINAL else f"the value of {walk.name(source)}"
    verb = "already equals" if now.target == now.old else "moves towards"
    title = (
        f"{walk.moved(move)}: the value of {walk.name(s)} {verb} {towards if gamma == 1 else 'its target'}"
    )
    discount = "" if gamma == 1 else f"{num(gamma)} × "
    sums = f" = reward + {discount}{ahead} = {num(move.r)} + {discount}{written(now.ahead)} = "
    caption = [("target", "target"), (sums, "text"), (written(now.target), "target")]
    marks = [
        *walk.bars(now.V, old),
        *walk.target(now.V, s, source, now.target),
        *walk.pull(s, now.old, now.V[s]),
    ]
    rows = [*walk.value_row(now.V, old, source), walk.state_row(source, s, [s])]
    return walk.chart(title, now.V, marks, rows, caption)


def before_update(walk: WalkPicture, now: Backup) -> Rows:
    move = now.moves[0]
    V = changed(now.V, move.s, now.old)
    rows = [*walk.value_row(V), walk.state_row(walk.arrival(move), move.s)]
    return walk.chart(f"{walk.moved(move)}: the reward is {num(move.r)}", V, walk.bars(V), rows)

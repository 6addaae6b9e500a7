"""TD(λ) on the walk: each state's trace under its value, and the TD error shared out by those traces."""

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.experience import TERMINAL
from algorithms.reinforcement.td_lambda import Credit
from lessons.kit import Bars, Colour, Row, Rows, Words, num
from lessons.model_free.walk_picture import WIDTH, WalkPicture, shown, written

TRACE: Colour = 3
LINES = 2  # that the bars of the traces take


def trace_rows(walk: WalkPicture, e: Vector) -> list[Row]:
    """The same bars on several lines, each of which shows its own part of their height."""
    x, part = np.arange(walk.size), max(1.5, float(np.ceil(2 * e.max()) / 2)) / LINES
    bars = [Bars(x, e[: walk.size], colour=TRACE, width=WIDTH)]
    names = ["" if walk.small or line else "trace" for line in range(LINES)]
    rows = [Row(names[line], bars, (line * part, (line + 1) * part)) for line in reversed(range(LINES))]
    texts = {s: (written(e[s]), TRACE) if shown(e[s]) else ("0", "muted") for s in range(walk.size)}
    return [*rows, *walk.numbers("trace", texts)]


def error_in_numbers(walk: WalkPicture, now: Credit, gamma: float) -> Words:
    move, discount = now.move, "" if gamma == 1 else f"{num(gamma)} × "
    ahead = "0" if move.s_next == TERMINAL else f"V({walk.name(move.s_next)})"
    symbols = f"reward + {discount}{ahead} − V({walk.name(move.s)})"
    here = num(now.here) if now.here >= 0 else f"({num(now.here)})"
    numbers = f"{num(move.r)} + {discount}{num(now.ahead)} − {here}"
    return [(f"error δ = {symbols} = {numbers} = ", "text"), (num(now.delta), "target")]


def after_update(walk: WalkPicture, now: Credit, before: Vector, gamma: float, visit: str) -> Rows:
    """`visit` is written under the trace of the state just left."""
    move = now.move
    old = {s: before[s] for s in range(walk.size) if shown(before[s]) != shown(now.V[s])}
    title = f"{walk.moved(move)}: the traces fade, and no value moves visibly"
    if old:
        way = "raises" if now.delta > 0 else "lowers"
        title = f"{walk.moved(move)}: the error {num(now.delta)} {way} each value in proportion to its trace"
    marks = [*walk.bars(now.V, old), *(mark for s in old for mark in walk.pull(s, old[s], now.V[s]))]
    states = walk.state_row(walk.arrival(move), move.s, old)
    why: dict[int, tuple[str, Colour]] = {
        s: (visit if s == move.s else "faded", "muted") for s in range(walk.size) if shown(now.e[s])
    }
    rows = [*walk.changed_values(now.V, old), states, *trace_rows(walk, now.e), *walk.numbers("", why)]
    return walk.chart(title, now.V, marks, rows, error_in_numbers(walk, now, gamma))


def before_update(walk: WalkPicture, now: Credit, V: Vector, e: Vector) -> Rows:
    rows = [
        *walk.changed_values(V, {}),
        walk.state_row(walk.arrival(now.move), now.move.s),
        *trace_rows(walk, e),
    ]
    title = f"{walk.moved(now.move)}: the values and traces are not yet updated"
    return walk.chart(title, V, walk.bars(V), rows)

"""Monte Carlo on the walk: an episode's path, and the returns that each value is made from."""

from collections.abc import Sequence

from algorithms.problems.experience import Episode
from algorithms.reinforcement.monte_carlo import Evaluated
from lessons.kit import Colour, Mark, Row, Rows, Words, num
from lessons.model_free.walk_picture import Values, WalkPicture

LONGEST_PATH = 24  # states that are written out


def path(walk: WalkPicture, episode: Episode) -> Words:
    names = [walk.name(move.s) for move in episode]
    if len(names) > LONGEST_PATH:
        names[LONGEST_PATH // 2 : 1 - LONGEST_PATH // 2] = ["…"]
    last = episode[-1]
    ending = f"→{walk.name(walk.arrival(last))}, "
    return [("path: " + "→".join(names) + ending, "text"), (f"reward {num(last.r)}", "target")]


def returns_row(walk: WalkPicture, returns: Sequence[Values], lit: Sequence[int]) -> list[Row]:
    """The latest returns of each state, as many as fit."""
    texts: dict[int, tuple[str, Colour]] = {}
    for s, past in enumerate(returns):
        room = 3 if all(v == round(v) for v in past[-3:]) else 1
        text = ("…" if len(past) > room else "") + ", ".join(num(v, 2) for v in past[-room:])
        texts[s] = text or "none", "target" if s in lit else "muted"
    return walk.numbers("returns", texts) if returns else []


def old_values(now: Evaluated) -> dict[int, float]:
    """The value that each updated state had before the episode."""
    return {now.episode[sample.t].s: sample.old for sample in reversed(now.samples)}


def after_update(walk: WalkPicture, now: Evaluated, returns: Sequence[Values], title: str) -> Rows:
    old, end = old_values(now), walk.arrival(now.episode[-1])
    marks: list[Mark] = walk.bars(now.V, old)
    if len({sample.v for sample in now.samples}) == 1:
        marks += walk.target(now.V, max(old, key=lambda s: abs(s - end)), end, now.samples[0].v, "return")
    marks += [mark for s in old for mark in walk.pull(s, old[s], now.V[s])]
    rows = [
        *walk.changed_values(now.V, old),
        walk.state_row(end, lit=old),
        *returns_row(walk, returns, list(old)),
    ]
    return walk.chart(title, now.V, marks, rows, path(walk, now.episode))


def before_update(walk: WalkPicture, now: Evaluated, returns: Sequence[Values]) -> Rows:
    old = old_values(now)
    V = [old.get(s, value) for s, value in enumerate(now.V)]
    earlier = [past[:-1] if s in old else past for s, past in enumerate(returns)]
    rows = [
        *walk.value_row(V),
        walk.state_row(walk.arrival(now.episode[-1])),
        *returns_row(walk, earlier, []),
    ]
    title = "The episode has ended, and the values are not yet updated"
    return walk.chart(title, V, walk.bars(V), rows, path(walk, now.episode))

"""A file of recorded episodes, one step a row, as homework or gymnasium writes them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lessons.data.columns import names
from lessons.data.conversion import numbers
from lessons.data.records import flags, named_columns
from lessons.data.sheet import Sheet
from lessons.data.words import counted, listed, quoted
from lessons.errors import InputError

_OPTIONAL = ("episode", "action", "next_state", "next_action", "terminated", "done", "truncated")


@dataclass(frozen=True)
class Visit:
    state: str
    action: str | None
    reward: float | None
    """What followed leaving the state. None where the episode was cut short."""


@dataclass(frozen=True)
class Episodes:
    name: str
    episodes: tuple[tuple[Visit, ...], ...]
    has_actions: bool
    rows: int
    transitions: int
    """The rows with a reward, with those that were left out."""
    notes: tuple[str, ...] = ()


class _Row(NamedTuple):
    episode: str
    state: str
    action: str
    reward: float
    next_state: str
    next_action: str
    terminated: bool
    truncated: bool

    @property
    def paid(self) -> bool:
        return not math.isnan(self.reward)

    def leads_to(self, following: "_Row") -> bool:
        # A truncated row may be followed by one that only names the state that it reached.
        stops = self.terminated or not self.paid or (self.truncated and following.paid)
        return not stops and self.next_state in ("", following.state)


def read_episodes(path: Path) -> Episodes:
    sheet, columns, notes = named_columns(path, ("state", "reward"), _OPTIONAL)
    flagged = "terminated" in columns or "done" in columns
    if not (flagged or "episode" in columns or "next_state" in columns):
        raise InputError(
            f"{sheet.name} does not say where its episodes end; add an 'episode' or a 'terminated' column."
        )
    rows = _rows(sheet, columns)
    has_actions = any(row.action for row in rows)
    left = {row.state for row in rows if row.paid}

    episodes, unknown_next = [], []
    exits: dict[str, None] = {}
    for span in _spans(sheet, columns, rows):
        last = rows[span[-1]]
        visits = []
        for place in span:
            row = rows[place]
            if row.paid and has_actions and not row.action:
                fault = "the row has a reward but no action, so add the action or leave the reward blank"
                raise sheet.error(place, columns["action"], fault)
            visits.append(Visit(row.state, row.action or None, row.reward if row.paid else None))
        if last.paid and last.next_state:
            visits.append(Visit(last.next_state, last.next_action or None, None))

        if visits[-1].reward is not None:
            if last.truncated or (flagged and not last.terminated):
                visits[-1] = Visit(last.state, last.action or None, None)
                unknown_next.append(sheet.lines[span[-1]])
        elif last.terminated:
            visits.pop()
        elif not (flagged or last.truncated or visits[-1].state in left):
            exits[quoted(visits.pop().state)] = None
        if visits:
            episodes.append(tuple(visits))

    if exits:
        notes.append(f"No row leaves the {listed('state', list(exits))}, so an episode ends there.")
    if unknown_next:
        notes.append(
            f"Left out the last reward of {counted(len(unknown_next), 'episode')} that did not terminate "
            f"({listed('line', unknown_next)}); a 'next_state' column would let it count."
        )
    transitions = sum(row.paid for row in rows)
    return Episodes(sheet.name, tuple(episodes), has_actions, sheet.rows, transitions, tuple(notes))


def _rows(sheet: Sheet, columns: dict[str, int]) -> list[_Row]:
    def named(*titles: str) -> list[list[str]]:
        """Columns that share their names. One that the file lacks is blank."""
        present = [title for title in titles if title in columns]
        cells = dict(zip(present, names(sheet, *(columns[title] for title in present))))
        return [cells.get(title, [""] * sheet.rows) for title in titles]

    (owners,) = named("episode")
    states, next_states = named("state", "next_state")
    actions, next_actions = named("action", "next_action")
    for title, cells in (("episode", owners), ("state", states)):
        # Leaving a row out would join two states that never followed each other.
        if title in columns and "" in cells:
            raise sheet.error(cells.index(""), columns[title], "the cell is blank, and every row needs it")
    rewards = numbers(sheet, columns["reward"], fractions=True).tolist()
    if any(actions):  # a final state is often written with no action and a reward of 0
        for row in {owner: row for row, owner in enumerate(owners)}.values():
            if rewards[row] == 0 and not actions[row]:
                rewards[row] = math.nan

    # In gymnasium, done is terminated or truncated, and terminated prevails when both are set.
    terminated, done, truncated = (
        flags(sheet, columns.get(title)) for title in ("terminated", "done", "truncated")
    )
    if "terminated" not in columns:
        terminated = [stops and not cut for stops, cut in zip(done, truncated)]
    truncated = [(stops or cut) and not ends for stops, cut, ends in zip(done, truncated, terminated)]
    return list(map(_Row, owners, states, actions, rewards, next_states, next_actions, terminated, truncated))


def _spans(sheet: Sheet, columns: dict[str, int], rows: Sequence[_Row]) -> Iterator[range]:
    """The rows of each episode. A row that does not lead to the next one is the last of its episode."""
    first, seen = 0, {rows[0].episode}
    for place, (row, following) in enumerate(pairwise(rows), 1):
        if following.episode != row.episode:
            if following.episode in seen:
                name = quoted(following.episode)
                fault = f"episode {name} returns after another, so keep its rows together or rename it"
                raise sheet.error(place, columns["episode"], fault)
            seen.add(following.episode)
        elif not row.paid and not (row.terminated or row.truncated or "episode" not in columns):
            fault = "only the last row of an episode may have no reward; write 0 if nothing was paid"
            raise sheet.error(place - 1, columns["reward"], fault)
        elif row.leads_to(following):
            continue
        yield range(first, place)
        first = place
    yield range(first, len(rows))

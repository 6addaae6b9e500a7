"""The files whose columns have fixed names: an MDP, episodes and pulls."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from lessons.data.columns import in_order, left_out, names
from lessons.data.conversion import numbers
from lessons.data.sheet import Sheet, read_sheet
from lessons.data.words import key, listed, quoted
from lessons.kit.errors import InputError

# Admits thirds written as 0.33, and no slip of a whole hundredth between two outcomes.
_ROUNDING_PER_OUTCOME = 0.004
_MOST_ROUNDING = 0.021


@dataclass(frozen=True)
class Model:
    name: str
    outcomes: tuple[tuple[str, str, str, float, float], ...]
    """(state, action, next state, probability, reward), in file order."""
    notes: tuple[str, ...] = ()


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
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pulls:
    name: str
    arms: tuple[str, ...]
    pulls: tuple[tuple[int, float], ...]
    """(place in `arms`, reward), in file order."""
    notes: tuple[str, ...] = ()


def read_pulls(path: Path) -> Pulls:
    sheet, (arm, reward), notes = _open(path, "arm", "reward")
    (pulled,) = names(sheet, arm)
    rewards = numbers(sheet, reward, fractions=True)
    complete = np.array([bool(name) for name in pulled]) & ~np.isnan(rewards)
    notes += left_out(sheet, complete, (arm, reward))
    pulled = list(compress(pulled, complete))
    arms = in_order(pulled)
    number = {name: place for place, name in enumerate(arms)}
    return Pulls(
        sheet.name, arms, tuple(zip(map(number.__getitem__, pulled), rewards[complete].tolist())), notes
    )


def read_mdp(path: Path) -> Model:
    sheet, columns, notes = _open(path, "state", "action", "next_state", "probability", "reward")
    state, action, next_state, probability, reward = columns
    states, next_states = names(sheet, state, next_state)
    (actions,) = names(sheet, action)
    probabilities = numbers(sheet, probability, fractions=True).tolist()
    rewards = numbers(sheet, reward, fractions=True).tolist()
    outcomes = list(zip(states, actions, next_states, probabilities, rewards))

    choices: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, outcome in enumerate(outcomes):
        # Leaving a row out would make it another MDP.
        for column, value in zip(columns, outcome):
            if value == "" or (isinstance(value, float) and math.isnan(value)):
                raise sheet.error(row, column, "the cell is blank, and an outcome needs all five")
        if not 0 <= probabilities[row] <= 1:
            raise sheet.error(row, probability, f"{probabilities[row]:g} is not between 0 and 1")
        choices[outcome[:2]].append(row)

    totals = {choice: math.fsum(probabilities[row] for row in rows) for choice, rows in choices.items()}
    for choice, rows in choices.items():
        if abs(totals[choice] - 1) > min(_ROUNDING_PER_OUTCOME * len(rows), _MOST_ROUNDING):
            raise InputError(
                f"In {sheet.name}, the probabilities of state {quoted(choice[0])} and action "
                f"{quoted(choice[1])} sum to {totals[choice]:g}, not 1 "
                f"({listed('line', sheet.lines[rows].tolist())})."
            )
    rounded = [
        sheet.lines[row] for row, outcome in enumerate(outcomes) if abs(totals[outcome[:2]] - 1) > 1e-9
    ]
    if rounded:
        notes += (f"Rescaled rounded probabilities to sum to 1 ({listed('line', rounded)}).",)
    return Model(
        sheet.name, tuple((s, a, after, p / totals[s, a], r) for s, a, after, p, r in outcomes), notes
    )


def read_episodes(path: Path) -> Episodes:
    sheet, (episode, state, reward, *action), notes = _open(
        path, "episode", "state", "reward", optional="action"
    )
    (owners,) = names(sheet, episode)
    (states,) = names(sheet, state)
    actions = names(sheet, *action)[0] if action else [""] * len(states)
    rewards = numbers(sheet, reward, fractions=True).tolist()
    has_actions = any(actions)
    last = {owner: row for row, owner in enumerate(owners)}

    episodes: dict[str, list[Visit]] = {}
    for row, owner in enumerate(owners):
        # Leaving a row out would join two states that never followed each other.
        if not owner or not states[row]:
            raise sheet.error(row, state if owner else episode, "the cell is blank, and every row needs it")
        if owner in episodes and owners[row - 1] != owner:
            fault = f"episode {quoted(owner)} returns after another, so keep its rows together or rename it"
            raise sheet.error(row, episode, fault)
        cut_short = math.isnan(rewards[row])
        if cut_short and row != last[owner]:
            raise sheet.error(row, reward, "only the last row of an episode may have no reward")
        if has_actions and not actions[row] and not cut_short:
            raise sheet.error(row, action[0], "the row has a reward but no action")
        visit = Visit(states[row], actions[row] or None, None if cut_short else rewards[row])
        episodes.setdefault(owner, []).append(visit)
    return Episodes(sheet.name, tuple(map(tuple, episodes.values())), has_actions, notes)


def _open(path: Path, *required: str, optional: str = "") -> tuple[Sheet, list[int], tuple[str, ...]]:
    """The sheet, the places of the named columns in it, and the notes so far."""
    sheet = read_sheet(path, required)
    present = {key(title) for title in sheet.header}
    missing = [name for name in required if key(name) not in present]
    if missing:
        raise InputError(
            f"{sheet.name} lacks the {listed('column', [quoted(name) for name in missing])}; "
            f"its header must name {', '.join(required)}."
        )
    columns = [sheet.find(name) for name in (*required, optional) if name and key(name) in present]
    for column in columns:
        if sum(key(title) == key(sheet.header[column]) for title in sheet.header) > 1:
            raise InputError(f"{sheet.name} names two columns {quoted(sheet.header[column])}; rename one.")
    extra = [quoted(title) for place, title in enumerate(sheet.header) if place not in columns]
    return sheet, columns, sheet.notes + ((f"Ignored the {listed('column', extra)}.",) if extra else ())

"""A file that holds an MDP, one outcome a row."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from algorithms.problems.mdp import Outcome
from lessons.data.columns import names
from lessons.data.conversion import numbers
from lessons.data.records import flags, named_columns
from lessons.data.sheet import Sheet
from lessons.data.words import counted, listed, quoted
from lessons.errors import InputError

COLUMNS = ("state", "action", "next_state", "probability", "reward")
END = "(the end)"  # where a done row leads, if its next state is one from which other episodes go on
# Admits thirds written as 0.33, and no slip of a whole hundredth between two outcomes.
_ROUNDING_PER_OUTCOME = 0.004
_MOST_ROUNDING = 0.021
# Names such as s4, HHT and 'room B' differ by one character on purpose, so only words can be misspelt.
_WORDS = re.compile(r"[A-Za-z][a-z]+([ _-][A-Za-z][a-z]+)*")
_MOST_SLIPS = 20  # more states with no rows than this are a design


@dataclass(frozen=True)
class Model:
    name: str
    rows: int
    states: tuple[str, ...]
    outcomes: tuple[Outcome, ...]  # in file order
    notes: tuple[str, ...] = ()


def read_mdp(path: Path) -> Model:
    sheet, columns, notes = named_columns(path, COLUMNS, ("terminated", "done"))
    done = flags(sheet, columns.get("terminated", columns.get("done")))
    outcomes, rescaled = _summing_to_one(sheet, _outcomes(sheet, columns, done))
    starts, _, arrivals, _, _ = zip(*outcomes)
    _refuse_misspelt_states(sheet, columns["next_state"], outcomes, done)

    # gymnasium writes a terminal state as one whose every action is done, pays 0 and goes nowhere.
    live = {s for (s, _, after, _, r), ends in zip(outcomes, done) if not (ends and r == 0 and after == s)}
    if not live:
        raise InputError(f"Every state of {sheet.name} is terminal; add rows for one that has a way out.")
    kept = tuple(
        (s, a, END if ends and after in live else after, p, r)
        for (s, a, after, p, r), ends in zip(outcomes, done)
        if s in live
    )
    states = tuple(state for state in dict.fromkeys(starts + arrivals) if state != END)
    actions = {outcome[1] for outcome in outcomes}
    used = f"The MDP has {counted(len(states), 'state')} and {counted(len(actions), 'action')}."
    if terminal := [quoted(state) for state in states if state not in live]:
        used += f" The {listed('state', terminal)} {'is' if len(terminal) == 1 else 'are'} terminal."
    if any(done):
        used += f" The episode ends after {counted(sum(done), 'row')} marked as done."
    return Model(sheet.name, sheet.rows, states, kept, (used, *notes, *rescaled))


def _outcomes(sheet: Sheet, columns: dict[str, int], done: Sequence[bool]) -> list[Outcome]:
    states, next_states = names(sheet, columns["state"], columns["next_state"])
    if END in states:
        raise sheet.error(
            states.index(END), columns["state"], f"{quoted(END)} can have no rows, so rename it"
        )
    next_states = [END if ends and not after else after for after, ends in zip(next_states, done)]
    (actions,) = names(sheet, columns["action"])
    probabilities = numbers(sheet, columns["probability"], fractions=True).tolist()
    rewards = numbers(sheet, columns["reward"], fractions=True).tolist()
    outcomes = list(zip(states, actions, next_states, probabilities, rewards))
    for row, outcome in enumerate(outcomes):
        # Leaving a row out would make it another MDP.
        for name, value in zip(COLUMNS, outcome):
            if value == "" or (isinstance(value, float) and math.isnan(value)):
                fault = "the cell is blank, so fill it in; a terminal state needs no row of its own"
                raise sheet.error(row, columns[name], fault)
        if not 0 <= probabilities[row] <= 1:
            raise sheet.error(row, columns["probability"], f"{probabilities[row]:g} is not between 0 and 1")
    return outcomes


def _summing_to_one(sheet: Sheet, outcomes: Sequence[Outcome]) -> tuple[list[Outcome], list[str]]:
    """The outcomes with rounded probabilities rescaled, and the note if any were."""
    choices: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, outcome in enumerate(outcomes):
        choices[outcome[:2]].append(row)
    totals = {choice: math.fsum(outcomes[row][3] for row in rows) for choice, rows in choices.items()}
    for choice, rows in choices.items():
        if abs(totals[choice] - 1) > min(_ROUNDING_PER_OUTCOME * len(rows), _MOST_ROUNDING):
            raise InputError(
                f"In {sheet.name}, the probabilities of state {quoted(choice[0])} and action "
                f"{quoted(choice[1])} sum to {totals[choice]:g}, not 1 "
                f"({listed('line', sheet.lines[rows].tolist())})."
            )
    rounded = [line for line, outcome in zip(sheet.lines, outcomes) if abs(totals[outcome[:2]] - 1) > 1e-9]
    notes = [f"Rescaled rounded probabilities to sum to 1 ({listed('line', rounded)})."] if rounded else []
    return [(s, a, after, p / totals[s, a], r) for s, a, after, p, r in outcomes], notes


def _refuse_misspelt_states(
    sheet: Sheet, column: int, outcomes: Sequence[Outcome], done: Sequence[bool]
) -> None:
    """A state with no rows is terminal, so a slip in a name would silently end episodes."""
    starts = {outcome[0] for outcome in outcomes}
    rowless: dict[str, int] = {}
    for row, (_, _, after, _, _) in enumerate(outcomes):
        if after not in starts and not done[row] and _WORDS.fullmatch(after):
            rowless.setdefault(after, row)
    if len(rowless) > _MOST_SLIPS:
        return
    words = sorted(filter(_WORDS.fullmatch, starts))
    for name, row in rowless.items():
        alike = [word for word in words if word[0] == name[0] and abs(len(word) - len(name)) <= 1]
        swapped = [word for word in alike if sorted(word) == sorted(name)]
        if close := swapped or get_close_matches(name, alike, n=1, cutoff=0.75):
            fault = (
                f"{quoted(name)} has no rows and is close to {quoted(close[0])}; correct the spelling "
                "or, if it is a terminal state, add a 'done' column with True in the rows that reach it"
            )
            raise sheet.error(row, column, fault)

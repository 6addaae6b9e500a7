"""A file's episodes as one method can use them, and what to say of the part that it cannot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from algorithms.problems.experience import LONGEST, Recording
from lessons.data.columns import in_order
from lessons.data.episodes import read_episodes
from lessons.data.words import listed, quoted
from lessons.kit import InputError, Setup, Usage, count

MOST_STATES = 2000
MOST_ACTIONS = 20
REPLAYED = {"runs": "recorded episodes give the same run every time"}
Needs = Literal["transitions", "next action", "returns"]  # as TD methods, SARSA and Monte Carlo do


@dataclass(frozen=True)
class Recorded:
    name: str
    states: Sequence[str]
    actions: Sequence[str]
    episodes: Sequence[Recording]
    notes: tuple[str, ...]
    shown: frozenset[tuple[int, int]] = frozenset()  # each state and action that share a row
    tried: frozenset[tuple[int, int]] = frozenset()  # those that the method learns from
    shortfall: str = ""  # set if most of the file was of no use to the method

    @property
    def largest_reward(self) -> float:
        return max(abs(r) for episode in self.episodes for r in episode.rewards)


def recorded(setup: Setup, needs: Needs = "transitions", needs_actions: bool = False) -> Recorded:
    """Numbers the states and actions of a file, each in the order of their names."""
    assert setup.data
    file = read_episodes(setup.data)
    if needs_actions and not file.has_actions:
        raise InputError(f"This lab needs the actions, and {file.name} has none; add an 'action' column.")
    if not file.transitions:
        raise InputError(f"No row of {file.name} has a reward, so there is nothing to learn from.")
    rows = [visit for episode in file.episodes for visit in episode]
    states = in_order([visit.state for visit in rows])
    actions = in_order([visit.action for visit in rows if visit.action]) if needs_actions else ()
    for noun, names, most in (("states", states, MOST_STATES), ("actions", actions, MOST_ACTIONS)):
        if len(names) > most:
            raise InputError(
                f"A table of values may have at most {most:,} {noun}, and {file.name} has {len(names):,}; "
                "if they are measurements, round them to fewer values."
            )
    state, action = ({name: place for place, name in enumerate(names)} for names in (states, actions))

    episodes, trimmed = [], 0
    for visits in file.episodes:
        rewards = [visit.reward for visit in visits if visit.reward is not None]
        if needs == "next action" and rewards and visits[-1].action is None:
            visits, rewards, trimmed = visits[:-1], rewards[:-1], trimmed + 1
        if rewards:
            taken = [action.get(visit.action or "", 0) for visit in visits]
            episodes.append(Recording([state[visit.state] for visit in visits], taken, rewards))
    used = [each for each in episodes if needs != "returns" or len(each.states) == len(each.rewards)]
    transitions = sum(len(each.rewards) for each in used)
    tried = frozenset((s, a) for each in used for s, a, _ in zip(*each))
    shown = frozenset((state[row.state], action[row.action]) for row in rows if row.action in action)

    remedy = "Add a 'next_state' column."
    left_out = []
    if trimmed:
        left_out = [f"Left out {count(trimmed, 'transition')} with no next action, which SARSA needs."]
        remedy = "Add a 'next_action' column, or use q-learning."
    if cut := len(episodes) - len(used):
        left_out = [f"Left out {count(cut, 'episode')} cut short: Monte Carlo needs complete returns."]
        remedy = "Mark where episodes end in a 'terminated' column, or use td-prediction or q-learning."
    if not used:
        raise InputError(
            " ".join([f"Nothing in {file.name} can be used.", *(left_out or file.notes), remedy])
        )
    shortfall = ""
    if 2 * transitions < file.transitions:
        shortfall = (
            f"Only {transitions:,} of the file's {file.transitions:,} transitions could be used, "
            f"so these values say little about it. {remedy}"
        )

    setup.report(Usage(file.name, file.rows - (file.transitions - transitions), file.rows))
    summary = f"The run learns from {count(transitions, 'transition')} in {count(len(used), 'episode')}"
    summary += f", with {count(len(states), 'state')}"
    summary += f" and {count(len(actions), 'action')}." if actions else "."
    learnt = {states[s] for s, _ in tried}
    if unlearnt := [quoted(name) for name in states if name not in learnt]:
        left_out.append(f"Nothing is learnt about the {listed('state', unlearnt)}.")
    return Recorded(
        file.name, states, actions, episodes, (summary, *file.notes, *left_out), shown, tried, shortfall
    )


def never_ended(lost: float, episodes: int) -> str:
    """What to say of a simulation in which Monte Carlo got no return from most episodes."""
    if 2 * lost <= episodes:
        return ""
    return (
        f"{round(lost):,} of {count(episodes, 'episode')} did not end within {LONGEST:,} steps and were "
        "thrown away, so the values and the policy mean nothing. Try sarsa, which needs no ending."
    )

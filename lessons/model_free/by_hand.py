"""Short episodes for the drills: drawn at random, written out, and replayed through the real learners."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from algorithms.problems.experience import Episode, Recording, Replay, Transition, episodes, transitions
from lessons.kit import LabLink, Mistake, Redraw, csv, tex

STATES = "ABCD"
ACTIONS = ("left", "right")


def draw_episode(random: Random, length: int, states: int, rewards: Sequence[float]) -> Recording:
    return Recording(
        random.choices(range(states), k=length),
        random.choices((0, 1), k=length),
        random.choices(rewards, k=length),
    )


def moves_of(recordings: Sequence[Recording]) -> Iterator[Transition]:
    replay = Replay(recordings)
    return transitions(replay, replay.action)


def episodes_of(recordings: Sequence[Recording]) -> list[Episode]:
    replay = Replay(recordings)
    return list(episodes(replay, replay.action))


def chain(recording: Recording) -> str:
    """An episode as state, reward, state, …"""
    steps = [
        f"{STATES[s]}, {r:+g}" if r else f"{STATES[s]}, 0"
        for s, r in zip(recording.states, recording.rewards)
    ]
    return (", ".join(steps) + ", end").replace("-", "−")


def chains(recordings: Sequence[Recording]) -> str:
    return "\n\n" + "\n".join(f"{k}. {chain(each)}" for k, each in enumerate(recordings, 1)) + "\n\n"


def link(lab: str, settings: Mapping[str, object], recordings: Sequence[Recording]) -> LabLink:
    rows = [(k, STATES[s], ACTIONS[a], r) for k, each in enumerate(recordings, 1) for s, a, r in zip(*each)]
    return LabLink(lab, settings, csv(["episode", "state", "action", "reward"], rows))


def require_short(values: ArrayLike, decimals: int = 2) -> None:
    """Draws again unless the working needs no rounding, which could then cost a right method its mark."""
    exact = np.asarray(values, dtype=float)
    if not np.allclose(exact, exact.round(decimals), rtol=0, atol=1e-9):
        raise Redraw


def telling(answer: ArrayLike, *mistakes: Mistake) -> list[Mistake]:
    """The wrong methods that give an answer of their own on these numbers."""
    kept: list[Mistake] = []
    for mistake in mistakes:
        if not any(np.allclose(mistake.value, other) for other in (answer, *(each.value for each in kept))):
            kept.append(mistake)
    return kept


def mean_of(values: Sequence[float]) -> str:
    return f"mean of ${', '.join(map(tex, values))}$, which is ${tex(np.mean(values), 4)}$"

"""Axes, tables and listings that the model-free labs share."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.arrays import Mask, Vector
from algorithms.problems.experience import Episode
from algorithms.reinforcement.monte_carlo import Sample
from lessons.kit import Axis, Grid, Listing, num

MOST_ROWS = 60  # of a listing, around its marked row


def episode_axis(reached: int, episodes: int) -> Axis:
    return (
        Axis.steps(reached, episodes, "episode")
        if episodes > 20
        else Axis("episode", 0, episodes, whole=True)
    )


def widened(axis: Axis, *values: float) -> Axis:
    """The axis, doubled until it holds these values, so that it seldom moves."""
    low, high = axis.low, axis.high
    while min(values) < low:
        low -= high - low
    while max(values) > high:
        high += high - low
    return replace(axis, low=low, high=high)


def nearby(length: int, marked: int) -> range:
    """The rows of a long listing that are worth building."""
    first = max(min(marked - MOST_ROWS // 2, length - MOST_ROWS), 0)
    return range(first, min(first + MOST_ROWS, length))


def card_table(title: str, V: Vector, soft: bool, marked: Mask, reach: float = 1) -> Grid:
    """Half of blackjack's states: the player's total against the dealer's card."""
    half = slice(100 * soft, 100 * soft + 100)
    return Grid(
        f"{title}, {'soft' if soft else 'hard'} totals v dealer",
        V[half].reshape(10, 10),
        -reach,
        reach,
        marked=marked[half].reshape(10, 10),
        rows=[str(total) for total in range(21, 11, -1)],
        columns=["A", *map(str, range(2, 11))],
    )


def returns_listing(episode: Episode, samples: Sequence[Sample], names: Sequence[str]) -> Listing:
    """An episode's first rows, with the returns that counted. `names` has one entry for each row."""
    counted = {sample.t: num(sample.v) for sample in samples[:MOST_ROWS]}
    rows = [[name, num(move.r), counted.get(t, "–")] for t, (name, move) in enumerate(zip(names, episode))]
    return Listing("This episode", ["visit", "reward", "return used"], rows, [0] if rows else [])

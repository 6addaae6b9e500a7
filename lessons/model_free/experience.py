"""What the model-free labs share: their settings, recorded episodes, and the pictures of both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from algorithms.arrays import Mask, Vector
from algorithms.problems.experience import TERMINAL, Episode
from algorithms.reinforcement.monte_carlo import Sample
from lessons.kit import Axis, Calc, Choice, Grid, Integer, Listing, Number, Predict, count, num

MOST_ROWS = 60  # of a listing, around its marked row


@dataclass(frozen=True)
class StepSize(Number):
    """A constant, or one over the number of updates so far, which is held as 0."""

    def parse(self, text: str) -> float:
        return 0 if text.replace(" ", "").lower() == "1/n" else super().parse(text)

    def write(self, value: float) -> str:
        return super().write(value) if value else "1/N"

    def allowed(self) -> str:
        return f"1/N or {super().allowed()}"

    def nudge(self, value: float, direction: int) -> float:
        return 0 if direction < 0 and value <= self.low else max(super().nudge(value, direction), self.low)


ALPHA = StepSize("alpha", 0.1, "The step size α; 1/N is one over the visits so far", 0.001, 1)
MEAN_OR_ALPHA = StepSize("alpha", 0, "The step size α; 1/N gives the plain mean of the returns", 0.001, 1)
GAMMA = Number("gamma", 1, "The discount γ", 0, 1)
LAMBDA = Number("lambda", 0.8, "Traces fade by γλ at each step", 0, 1)
TRACES = Choice("traces", "accumulating", "A visit adds 1, or resets to 1", ("accumulating", "replacing"))
VISITS = Choice("visits", "first", "Which of an episode's visits give a return", ("first", "every"))
EPISODES = Integer("episodes", 100, "Episodes to simulate, each cut short at 1,000 steps", 1, 500_000)
DIVERGED = "Diverged: a trace times α grew so large that each update overshot. Lower α or λ, or use replacing traces."
LIMIT = 10**9  # steps; a run ends with its episodes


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
    counted = {sample.t: num(sample.G) for sample in samples[:MOST_ROWS]}
    rows = [[name, num(move.r), counted.get(t, "–")] for t, (name, move) in enumerate(zip(names, episode))]
    return Listing("This episode", ["visit", "reward", "return used"], rows, [0] * bool(rows))


class Stride(NamedTuple):
    """A step size as a factor in the working, as words in a prompt, and the numbers that both name."""

    factor: str
    words: str
    values: dict[str, float]


def stride(alpha: float, used: float) -> Stride:
    """`alpha` is the setting. 1/N is written as a fraction, since its decimals would be rounded."""
    if alpha:
        return Stride("alpha", "α = @alpha", {"alpha": alpha})
    return Stride("(1/N)", "α = 1/@N", {"N": round(1 / used)})


def mc_working(symbol: str, label: str, sample: Sample, alpha: float) -> tuple[list[Calc | str], Predict]:
    """The update of one value towards one return."""
    values = {"old": sample.old, "G": sample.G, "alpha": alpha, "N": sample.N}
    if alpha:
        rule, sums = rf"{symbol} \leftarrow {symbol} + \alpha (v_t - {symbol})", "old + alpha*(G - old)"
        given = "with α = @alpha"
    else:
        rule, sums = rf"{symbol} \leftarrow {symbol} + (v_t - {symbol})/N", "old + (G - old)/N"
        given = "which is its return number @N"
    calc = Calc(rule, sums, sample.new, values, label)
    prompt = f"{label} is @old. The next episode gives it the return @G, {given}. What does that make it?"
    return [calc], Predict(prompt, calc, sample.old)


def cut_short(episode: Episode) -> str:
    """Why Monte Carlo learnt nothing from this episode, or '' if it was complete."""
    if episode[-1].s_next == TERMINAL:
        return ""
    return (
        f"This episode was cut short after {count(len(episode), 'step')}. With no return, nothing is learnt."
    )

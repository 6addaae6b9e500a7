"""The game's picture: what each arm has paid and, at the end, what each arm has cost."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.arrays import Vector
from algorithms.bandits.regret import gaps_of
from algorithms.problems.bandit import Round
from lessons.kit import Axis, Colour, Label, Panels, Points, Row, Rows, Span, Words, count, num
from lessons.multi_armed_bandits.arm_rows import MOST_TICKS, lit, paid
from lessons.multi_armed_bandits.meters import meter

GAP = "bad"  # its colour


def payouts(rewards: Sequence[Sequence[bool]], step: Round | None) -> Rows:
    """`rewards` holds what each arm has paid, in order."""
    rows, pulled = [], int(step.arm[0]) if step else None
    for arm, wins in enumerate(rewards):
        name = f"arm {arm + 1}"
        if wins:
            earlier = wins[:-1] if arm == pulled and len(wins) > 1 else wins
            row = meter(name, sum(earlier) / len(earlier), sum(wins) / len(wins))
            share: Words = [(f"{sum(wins)} of {len(wins)}".ljust(9), "text"), *_latest(wins)]
            rows.append(replace(row, notes=[share]))
        else:
            unknown = Label(0.5, 0, f"? not tried: press {arm + 1}", "muted")
            rows.append(Row(name, [unknown], notes=[]))
    title = (
        f"You pulled arm {step.arm[0] + 1}, and it {paid(step.reward[0])}"
        if step
        else "Each arm pays 1 or 0, with a hidden chance"
    )
    return Rows(title, Axis("mean so far", 0, 1), lit(rows, pulled), pulled, "pulls that paid".ljust(23))


def _latest(wins: Sequence[bool]) -> list[tuple[str, Colour]]:
    ticks: list[tuple[str, Colour]] = [("✓", "good") if won else ("✗", "bad") for won in wins]
    return ticks if len(ticks) <= MOST_TICKS else [("…", "muted"), *ticks[1 - MOST_TICKS :]]


def gaps(means: Vector) -> Rows:
    """The true means, each with the gap up to the best."""
    rows = []
    for arm, (mean, gap) in enumerate(zip(means, gaps_of(means))):
        marks = [Span(0, mean, colour="target"), Span(mean, means.max(), colour=GAP, light=True)]
        note: Words = [(f"gap {num(gap)}", GAP)] if gap else [("best", "target")]
        rows.append(Row(f"arm {arm + 1}", marks, notes=[note]))
    return Rows("True mean", Axis("", 0, 1), rows)


def reckoning(title: str, means: Vector, counts: Vector, summed: bool = True) -> Panels:
    """Beside each arm's gap, what its pulls have cost. Until `summed`, only the pulls are given."""
    costs, rows = counts * gaps_of(means), []
    x = Axis("", 0, max(3 * costs.max(), 1) if summed else 1)
    for N, gap, cost in zip(counts, gaps_of(means), costs):
        pulls = count(int(N), "pull")
        note = f"{pulls} × {num(gap)} = {num(cost)}"
        words = Points(cost + x.high / 25, 0, colour=GAP, glyph="◀", names=[note])
        rows.append(Row("", [Span(0, cost, colour=GAP), words] if summed else [Label(x.high / 5, 0, pulls)]))
    heading = "Your pseudo-regret: pulls × gap" if summed else "Your pulls"
    return Panels([gaps(means), Rows(heading, x, rows)], title=title)

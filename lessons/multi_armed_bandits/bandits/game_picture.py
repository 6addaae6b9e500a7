"""The game's picture: what each arm has paid and, at the end, what each arm has cost."""

from dataclasses import replace

from algorithms.arrays import Vector
from algorithms.bandits.regret import gaps_of
from algorithms.bandits.runs import estimates
from algorithms.problems.bandit import Round
from lessons.kit import Axis, Label, Panels, Points, Row, Rows, Span, Words, count, num
from lessons.multi_armed_bandits.arm_rows import lit, paid, ticks
from lessons.multi_armed_bandits.meters import meter

GAP = "bad"  # its colour


def payouts(before: tuple[Vector, Vector], now: tuple[Vector, Vector], step: Round | None) -> Rows:
    """`before` and `now` hold the pulls and the wins of each arm."""
    rows = []
    for arm, (old, new, N, wins) in enumerate(zip(estimates(*before), estimates(*now), *now)):
        name = f"arm {arm + 1}"
        if N:
            row = meter(name, old if before[0][arm] else new, new)
            share: Words = [(f"{wins:.0f} of {N:.0f}".ljust(9), "text"), *ticks(N, wins)]
            rows.append(replace(row, notes=[share]))
        else:
            unknown = Label(0.5, 0, f"? not tried: press {arm + 1}", "muted")
            rows.append(Row(name, [unknown], notes=[]))
    pulled = int(step.arm[0]) if step else None
    title = (
        f"You pulled arm {step.arm[0] + 1}, and it {paid(step.reward[0])}"
        if step
        else "Each arm pays 1 or 0, with a hidden chance"
    )
    return Rows(title, Axis("mean so far", 0, 1), lit(rows, pulled), pulled, "pulls that paid".ljust(23))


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
    heading = "Your regret: pulls × gap" if summed else "Your pulls"
    return Panels([gaps(means), Rows(heading, x, rows)], title=title)

"""The picture that the bandit labs share: a row for each arm, on one axis of reward."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from lessons.kit import Axis, Colour, Pick, Row, Rows, Rule, Words, count, num
from lessons.multi_armed_bandits.arms import Arms

MOST_TICKS = 14  # rewards that are shown one by one


def lit(rows: Sequence[Row], pulled: int | None) -> list[Row]:
    return [replace(row, colour="now") if arm == pulled else row for arm, row in enumerate(rows)]


def paid(reward: float, binary: bool = True) -> str:
    tick = (" ✓" if reward else " ✗") if binary else ""
    return f"paid {num(reward)}{tick}"


@dataclass(frozen=True, eq=False)
class ArmRows:
    """A lab gives each arm's marks and notes. This adds the true means, and lights the arm that was pulled."""

    arms: Arms
    x: Axis
    heading: str  # over the notes
    key: Sequence[tuple[str, Colour]]  # what the lab's marks mean
    truth_on_top: bool = False  # otherwise a true mean passes behind its arm's bar

    def chart(self, title: str, rows: Sequence[Row], pulled: int | None = None) -> Rows:
        rows, key = lit(rows, pulled), list(self.key)
        if self.arms.stochastic and not self.arms.estimated:
            truths = [Rule(x=mean, colour="target") for mean in self.arms.means]
            rows = [
                replace(row, marks=[*row.marks, truth] if self.truth_on_top else [truth, *row.marks])
                for row, truth in zip(rows, truths)
            ]
            key.append(("┊ true mean", "target"))
        caption = [(f"  {text}" if index else text, colour) for index, (text, colour) in enumerate(key)]
        return Rows(title, self.x, rows, pulled, self.heading, caption=caption)

    def rewards(self, pulls: float, total: float) -> Words:
        """A note of what one arm has paid so far: ✓ for each 1 and ✗ for each 0, or else their sum."""
        if not pulls:
            return [("not pulled yet", "muted")]
        if not self.arms.binary:
            return f"{num(total)} in {count(int(pulls), 'pull')}"
        successes, failures = int(total), int(pulls - total)
        if pulls <= MOST_TICKS:
            return [("✓" * successes, "good"), ("✗" * failures, "bad")]
        return [(f"{successes} ✓  ", "good"), (f"{failures} ✗", "bad")]

    def pick(self, prompt: str, right: Collection[int], why: str, picture: Rows) -> Pick:
        """Asks for an arm, which the learner chooses by its row."""
        names = [row.name for row in picture.rows]
        return Pick(prompt, names, right, [(arm,) for arm in range(len(names))], why=why, picture=picture)

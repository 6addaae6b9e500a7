"""EXP3's weights, beside the chances that follow from them."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Axis, Rows, Rule, num
from lessons.multi_armed_bandits.arm_rows import lit
from lessons.multi_armed_bandits.meters import CHANGES, chance_rows, meter

LARGEST = 1000  # a weight beyond it is shown as a share of the largest


class Weights:
    """The weights before and after one round. Only their ratios matter, so large ones are scaled down."""

    def __init__(self, names: list[str], old_logs: Vector, new_logs: Vector, arm: int | None) -> None:
        self.names, self.arm = names, arm
        self.scaled = old_logs.max() > np.log(LARGEST)
        shift = old_logs.max() if self.scaled else 0
        self.old, self.new = np.exp(old_logs - shift), np.exp(new_logs - shift)

    def chart(self, updated: bool = True) -> Rows:
        w = self.new if updated else self.old
        rows = [meter(name, old, new, write=written) for name, old, new in zip(self.names, self.old, w)]
        x = Axis("", 0, 2 ** np.ceil(np.log2(max(w.max(), 2))))
        caption = "divided by the largest" if self.scaled else "a reward multiplies it by exp(ηr/π)"
        return Rows("Weight w", x, lit(rows, self.arm), self.arm, caption=caption)

    def chances(self, before: Vector, after: Vector, floor: float) -> Rows:
        chart = chance_rows(self.names, before, after, self.arm)
        rows = [replace(row, marks=[Rule(x=floor, colour="target"), *row.marks]) for row in chart.rows]
        return replace(chart, rows=rows, caption=[*CHANGES, (f"  ┊ floor β/N = {num(floor, 2)}", "target")])


def written(weight: float) -> str:
    return f"{weight:.2f}" if weight < 10 else num(weight)

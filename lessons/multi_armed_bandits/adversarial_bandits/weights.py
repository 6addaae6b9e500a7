"""EXP3's weights, beside the chances that follow from them."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from lessons.kit import Axis, Rows, Span, num
from lessons.multi_armed_bandits.arm_rows import lit
from lessons.multi_armed_bandits.meters import chance_rows, meter

LARGEST = 1000  # a weight beyond it is shown as a share of the largest


class Weights:
    """The weights before and after one round. Only their ratios matter, so large ones are scaled down."""

    def __init__(
        self, names: list[str], eta: float, old_logs: Vector, new_logs: Vector, arm: int | None
    ) -> None:
        self.names, self.eta, self.arm = names, eta, arm
        self.scaled = old_logs.max() > np.log(LARGEST)
        shift = old_logs.max() if self.scaled else 0
        self.old, self.new = np.exp(old_logs - shift), np.exp(new_logs - shift)

    def chart(self, updated: bool = True) -> Rows:
        w = self.new if updated else self.old
        rows = [meter(name, old, new, write=written) for name, old, new in zip(self.names, self.old, w)]
        x = Axis("", 0, 2 ** np.ceil(np.log2(max(w.max(), 2))))
        caption = "divided by the largest" if self.scaled else f"learning rate η = {num(self.eta)}"
        return Rows("Weight w", x, lit(rows, self.arm), self.arm, caption=caption)

    def chances(self, before: Vector, after: Vector, floor: float) -> Rows:
        chart = chance_rows(self.names, before, after, self.arm)
        rows = [
            replace(row, marks=[*row.marks, Span(0, floor, colour="target", light=True)])
            for row in chart.rows
        ]
        return replace(
            chart, rows=rows, caption=[("█ gained", "now"), (f"  ░ floor β/N = {num(floor, 2)}", "target")]
        )


def written(weight: float) -> str:
    return f"{weight:.2f}" if weight < 10 else num(weight)

"""What a step shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lessons.kit.charts import Chart
from lessons.kit.lab import Working
from tutor.playback.timeline import Timeline


@dataclass(frozen=True, eq=False)
class View:
    charts: Sequence[Chart]
    working: Working
    narration: str


def view_of(timeline: Timeline, n: int) -> View:
    run, moment = timeline.run, timeline.moment(n)
    with np.errstate(all="ignore"):
        charts = run.picture(moment)
        working = run.working(moment) if moment.n else run.formulas
        narration = run.narration(moment) if moment.n else run.opening()
    if moment.stopped and timeline.trouble:
        return View(charts, working, timeline.trouble)
    return View(charts, working, f"{narration} {timeline.shortfall(moment)}".rstrip())

"""The drill of “SARSA”."""

from functools import partial

from lessons.kit import Drill
from lessons.model_free.trace_drill import trace_question

DRILLS = [Drill("sarsa-trace", "Trace SARSA", partial(trace_question, on_policy=True))]

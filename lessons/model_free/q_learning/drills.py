"""The drill of “Q-learning”."""

from functools import partial

from lessons.kit import Drill
from lessons.model_free.trace_drill import trace_question

DRILLS = [Drill("q-learning-trace", "Trace Q-learning", partial(trace_question, on_policy=False))]

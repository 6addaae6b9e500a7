"""The settings that the model-free labs share."""

from dataclasses import dataclass

from algorithms.reinforcement.traces import Trace, accumulating_trace, replacing_trace
from lessons.kit import Choice, Integer, Number, Setup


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
LIMIT = 10**9  # steps; a run ends with its episodes


def chosen_trace(setup: Setup) -> Trace:
    return replacing_trace if setup[TRACES] == "replacing" else accumulating_trace

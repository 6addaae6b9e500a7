"""TD(0) against Monte Carlo, each with three step sizes."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from algorithms.arrays import Vector
from algorithms.problems.experience import Episode
from algorithms.reinforcement import monte_carlo
from algorithms.reinforcement.tables import Row
from algorithms.reinforcement.temporal_difference import td0, update
from lessons.kit import Axis, Chart, Curve, Moment, Plot, Setup
from lessons.model_free.charts import widened
from lessons.model_free.error_study import ErrorStudy, Trial
from lessons.model_free.prediction import Evaluation
from lessons.model_free.prediction_charts import error_axis

LEARNERS = (("TD", 0.05), ("TD", 0.1), ("TD", 0.15), ("MC", 0.01), ("MC", 0.02), ("MC", 0.04))


class Family(ErrorStudy):
    """A learning curve for each learner. Monte Carlo's are dotted."""

    rules, loops = [update, monte_carlo.update], [td0, monte_carlo.mc_prediction]
    scored = "at the end"

    def __init__(self, task: Evaluation, setup: Setup) -> None:
        super().__init__(task, setup, [f"{method} {alpha}" for method, alpha in LEARNERS])

    def learn(self, learner: int, episodes: Sequence[Episode]) -> Iterable[Row]:
        (method, alpha), V = LEARNERS[learner], self.task.V
        if method == "TD":
            return (step.V for step in td0(chain(*episodes), V, alpha, self.gamma) if step.end)
        return (step.V for step in monte_carlo.mc_prediction(episodes, V, self.gamma, False, alpha))

    def score(self, errors: Vector) -> float:
        return float(errors[-1])

    def picture(self, moment: Moment[Trial]) -> list[Chart]:
        means, x = self.means(moment), np.arange(self.task.length + 1)
        curves = [
            Curve(x, means[i], name, i, dotted=name.startswith("MC")) for i, name in enumerate(self.names)
        ]
        y = widened(error_axis(self.task), *(np.nan_to_num(mean[-1]) for mean in means))
        return [Plot("Error by step size", Axis("episode", 0, self.task.length, whole=True), y, curves)]

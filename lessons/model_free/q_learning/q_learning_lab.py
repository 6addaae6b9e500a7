"""The Q-learning lab."""

from collections.abc import Iterator

from numpy.random import Generator

from algorithms.reinforcement.action_update import Update
from algorithms.reinforcement.epsilon_greedy import epsilon_greedy
from algorithms.reinforcement.q_learning import q_learning, update
from lessons.kit import Preset, Versus
from lessons.model_free.action_updates import ALPHA, Q_LEARNING, WORLD, ActionUpdateLab
from lessons.model_free.control import ACTIONS, DECAY, EPSILON, MANY_EPISODES, MEAN_RUNS
from lessons.model_free.settings import GAMMA
from lessons.model_free.small_cliff import START
from lessons.views.worlds import MAP, SLIP

PRESETS = [
    Preset(
        "The two paths",
        "Q-learning finds the 13-step path along the edge, yet earns less than SARSA: exploring makes it fall.",
        {"world": "cliff", "runs": 5},
        lambda run: (
            run.result["greedy_steps"] == 13 < run.other.result["greedy_steps"]
            and run.result["mean_of_last_100"] < run.other.result["mean_of_last_100"] - 10
        ),
        Versus({}, "sarsa"),
    ),
    Preset(
        "Acting at random",
        "With ε = 1 every move is random, and still the greedy path is optimal. That is off-policy learning.",
        {"world": "maze", "epsilon": 1, "episodes": 300},
        lambda run: abs(run.result["v"]["2,0"] - 4) < 0.01 and run.result["greedy_steps"] == 7,
    ),
    Preset(
        "Too bold on ice",
        "On slippery ground α = 1 keeps only the last outcome, so Q never settles and the rewards suffer.",
        {"world": "slippery", "alpha": 1, "runs": 10, "episodes": 300},
        lambda run: run.result["mean_of_last_100"] < run.other.result["mean_of_last_100"] - 0.1,
        Versus({"alpha": 0.1}),
    ),
]


class QLearning(ActionUpdateLab):
    title = "Q-learning"
    params = [WORLD, ALPHA, EPSILON, GAMMA, DECAY, MANY_EPISODES, SLIP, MAP, MEAN_RUNS, ACTIONS, START]
    rules, loops = [update, epsilon_greedy], [q_learning]
    on_policy = False
    formulas = [Q_LEARNING]
    outcome = (
        "The agent explores, but Q-learning learns the values of always taking the best move. "
        "So it prefers a short path, even a dangerous one."
    )
    colours = {"Q(s, a)": "now", "max Q(s′, ·)": "target"}
    presets = PRESETS
    rivals = ["sarsa", "mc-control"]

    def steps(self, rng: Generator) -> Iterator[Update]:
        env, behave = self.task.experience(rng)
        return q_learning(env, behave, self.task.Q, self.alpha or None, self.gamma)

"""The Q-learning lab."""

from algorithms.reinforcement.epsilon_greedy import epsilon_greedy
from algorithms.reinforcement.td_control import Update, q_learning
from lessons.kit import Preset, Setup, Versus
from lessons.kit.legacy import Run, old_lab
from lessons.model_free.action_updates import ALPHA, Q_LEARNING, stepping
from lessons.model_free.control import ACTIONS, DECAY, EPSILON, MANY_EPISODES, MEAN_RUNS, WORLD, Control
from lessons.model_free.experience import GAMMA
from lessons.views.worlds import MAP, SLIP


def start(setup: Setup) -> Run[Update]:
    task = Control(setup)
    alpha, gamma = task.setting(ALPHA) or None, task.setting(GAMMA)
    return stepping(task, Q_LEARNING, lambda env, behave: q_learning(env, behave, task.Q, alpha, gamma))


LAB = old_lab(
    "q-learning",
    "Q-learning",
    [WORLD, ALPHA, EPSILON, GAMMA, DECAY, MANY_EPISODES, SLIP, MAP, MEAN_RUNS, ACTIONS],
    start,
    [q_learning, epsilon_greedy],
    [
        Preset(
            "The two paths",
            "Q-learning finds the 13-step path along the edge, yet earns less than SARSA: exploring makes it fall.",
            {"runs": 5},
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
    ],
    file="episodes",
    rivals=["sarsa", "mc-control"],
)

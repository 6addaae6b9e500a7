"""The SARSA lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.problems.experience import Environment
from algorithms.reinforcement.epsilon_greedy import Behaviour, epsilon_greedy
from algorithms.reinforcement.td_control import Update, sarsa, sarsa_lambda
from lessons.kit import Preset, Setup, Versus
from lessons.kit.legacy import Run, old_lab
from lessons.model_free import experience
from lessons.model_free.action_updates import ALPHA, SARSA, stepping
from lessons.model_free.control import ACTIONS, DECAY, EPSILON, MANY_EPISODES, MEAN_RUNS, WORLD, Control
from lessons.model_free.experience import GAMMA
from lessons.views.worlds import MAP, SLIP

LAMBDA = replace(experience.LAMBDA, default=0, help="Traces fade by γλ at each step; 0 is plain SARSA")
TRACES = replace(experience.TRACES, when={"lambda": "0.5"})


def start(setup: Setup) -> Run[Update]:
    task = Control(setup, "next action")
    alpha, gamma, lam = task.setting(ALPHA) or None, task.setting(GAMMA), setup[LAMBDA]

    def steps(env: Environment, behave: Behaviour) -> Iterator[Update]:
        if lam == 0:
            return sarsa(env, behave, task.Q, alpha, gamma)
        return sarsa_lambda(env, behave, np.array(task.Q), alpha, gamma, lam, setup[TRACES] == "replacing")

    return stepping(task, SARSA, steps)


LAB = old_lab(
    "sarsa",
    "SARSA",
    [WORLD, ALPHA, EPSILON, GAMMA, DECAY, LAMBDA, TRACES, MANY_EPISODES, SLIP, MAP, MEAN_RUNS, ACTIONS],
    start,
    [sarsa, epsilon_greedy, sarsa_lambda],
    [
        Preset(
            "The safe path",
            "SARSA allows for its own random moves, so it keeps away from the edge and earns more than Q-learning.",
            {"runs": 5},
            lambda run: (
                run.result["greedy_steps"] > run.other.result["greedy_steps"]
                and run.result["mean_of_last_100"] > run.other.result["mean_of_last_100"]
            ),
            Versus({}, "q-learning"),
        ),
        Preset(
            "Through the wind",
            "The middle columns blow the agent up. It learns to pass the goal and come back from the right.",
            {"world": "windy", "episodes": 300},
            lambda run: run.result["greedy_steps"] <= 17,
        ),
        Preset(
            "With traces",
            "With λ = 0.8 one arrival at the goal teaches the whole route, so the early episodes are shorter.",
            {"world": "windy", "episodes": 50, "lambda": 0.8, "traces": "replacing"},
            lambda run: run.result["mean_of_last_100"] > 0.7 * run.other.result["mean_of_last_100"],
            Versus({"lambda": 0}),
        ),
        Preset(
            "Too much exploring",
            "With ε = 0.5 the values are those of a half-random walker: the start is worth far less than −13.",
            {"epsilon": 0.5, "alpha": 0.1, "episodes": 1500},
            lambda run: run.result["v"]["3,0"] < -30,
        ),
    ],
    file="episodes",
    rivals=["q-learning", "mc-control"],
)

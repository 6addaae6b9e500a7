"""The SARSA lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.reinforcement.action_update import Update
from algorithms.reinforcement.epsilon_greedy import epsilon_greedy
from algorithms.reinforcement.sarsa import sarsa, sarsa_lambda, update
from algorithms.reinforcement.traces import share_error, td_error
from lessons.kit import Preset, Setup, Versus
from lessons.model_free import settings
from lessons.model_free.action_updates import ALPHA, SARSA, WORLD, ActionUpdateLab
from lessons.model_free.control import ACTIONS, DECAY, EPSILON, MANY_EPISODES, MEAN_RUNS
from lessons.model_free.settings import GAMMA, chosen_trace
from lessons.model_free.small_cliff import START
from lessons.views.worlds import MAP, SLIP

LAMBDA = replace(settings.LAMBDA, default=0, help="Traces fade by γλ at each step; 0 is plain SARSA")
TRACES = replace(settings.TRACES, when={"lambda": "0.5"})
PRESETS = [
    Preset(
        "The safe path",
        "SARSA allows for its own random moves, so it keeps away from the edge and earns more than Q-learning.",
        {"world": "cliff", "runs": 5},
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
        {"world": "cliff", "epsilon": 0.5, "alpha": 0.1, "episodes": 1500},
        lambda run: run.result["v"]["3,0"] < -30,
    ),
]


class Sarsa(ActionUpdateLab):
    title = "SARSA"
    params = [
        WORLD,
        ALPHA,
        EPSILON,
        GAMMA,
        DECAY,
        LAMBDA,
        TRACES,
        MANY_EPISODES,
        SLIP,
        MAP,
        MEAN_RUNS,
        ACTIONS,
        START,
    ]
    on_policy = True
    formulas = [SARSA]
    outcome = (
        "SARSA learns the values of an agent that goes on exploring. "
        "So its greedy path tends to avoid cells where a random move is costly."
    )
    colours = {"Q(s, a)": "now", "Q(s′, a′)": "target"}
    presets = PRESETS
    rivals = ["q-learning", "mc-control"]

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, "next action")
        self.lam = setup[LAMBDA]
        if self.lam > 0:
            self.trace = chosen_trace(setup)
            self.rules, self.loops = [share_error, td_error, self.trace, epsilon_greedy], [sarsa_lambda]
        else:
            self.rules, self.loops = [update, epsilon_greedy], [sarsa]

    def steps(self, rng: Generator) -> Iterator[Update]:
        env, behave = self.task.experience(rng)
        Q, alpha = self.task.Q, self.alpha or None
        if self.lam > 0:
            return sarsa_lambda(env, behave, np.array(Q), alpha, self.gamma, self.lam, self.trace)
        return sarsa(env, behave, Q, alpha, self.gamma)

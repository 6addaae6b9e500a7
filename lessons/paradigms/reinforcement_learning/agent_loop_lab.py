"""The lab in which the learner, or a policy, is the agent."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.planning.bellman import action_values, best_actions, evenly
from algorithms.planning.value_iteration import optimal_values
from algorithms.problems.experience import (
    LONGEST,
    TERMINAL,
    Dynamics,
    Simulator,
    Transition,
    sampling,
    scalar_random,
)
from algorithms.reinforcement.agent_loop import Turn, add_reward, agent_loop
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Grid,
    InputError,
    Lab,
    Listing,
    Moment,
    Moves,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Text,
    count,
    num,
)
from lessons.views.worlds import GAMMA, MAP, SLIP, WORLD, grid_world

KEYS = "jikl"  # in the order of a grid's actions: left, up, down, right
RETURN = r"v = r_1 + \gamma r_2 + \gamma^2 r_3 + \dots"
AGENTS = {
    "you": "You are the agent ◉. Press i, j, k or l to go up, left, down or right, and see what each move pays.",
    "random": "This agent picks its moves at random. It gathers experience, but makes no use of it.",
    "short-sighted": "This agent takes the move with the best immediate reward, and breaks ties at random.",
    "optimal": "This agent takes the move with the highest Q*. Each cell shows the return that it expects.",
}


def read_moves(text: str) -> list[int]:
    if set(text.lower()) - set(KEYS):
        raise InputError("Write moves with the letters i (up), j (left), k (down) and l (right).")
    return [KEYS.index(key) for key in text.lower()]


AGENT = Choice("agent", "you", "Who finishes the episode after your moves", tuple(AGENTS))
MOVES = Text("moves", "", "Your moves so far: i up, j left, k down, l right", "llilllj", read_moves)
PRESETS = [
    Preset(
        "The best policy",
        "Following the highest Q* reaches the goal in 7 moves, the fewest possible.",
        {"agent": "optimal"},
        lambda run: run.result["moves"] == 7 and run.result["return"] > 0,
    ),
    Preset(
        "Grab what you can",
        "Every safe move pays −1, so the next reward gives no direction. This agent wanders.",
        {"agent": "short-sighted"},
        lambda run: run.result["moves"] > 20 and run.result["return"] < 0,
    ),
    Preset(
        "On ice",
        "Here a move may slip sideways, so a fixed list of moves is no use. A policy covers every cell.",
        {"agent": "optimal", "world": "slippery", "slip": 0.5},
        lambda run: run.result["moves"] > 5 and run.end.step.recent[-1].r == 1,
        seed=1,
    ),
]


def reached(move: Transition) -> int:
    """The cell that a move leads to, even if the episode ends there."""
    return move.end.state if move.end else move.s_next


class AgentLoop(Lab[Turn]):
    title = "The agent and its environment"
    params = [AGENT, WORLD, GAMMA, SLIP, MOVES, MAP]
    rules, loops = [add_reward], [agent_loop]
    formulas = [RETURN]
    presets = PRESETS
    moves = Moves("moves", "ijkl", "move")

    def __init__(self, setup: Setup) -> None:
        self.world = world = grid_world(setup, setup[WORLD])
        self.gamma, self.who, self.typed = setup[GAMMA], setup[AGENT], read_moves(setup[MOVES])
        assert world.grid
        mdp, self.origin = world.mdp, world.grid.start
        self.dynamics = Dynamics(mdp, np.asarray(np.arange(len(mdp.states)) == self.origin, dtype=float))
        self.V = optimal_values(mdp, self.gamma) if self.who == "optimal" else np.zeros(len(mdp.states))
        best = best_actions(action_values(mdp, self.V, self.gamma), mdp.allowed)
        self.liked = mdp.allowed if self.who == "random" else best
        self.limit, self.subject = len(self.typed) + LONGEST, world.name
        self.adjusted, self.editable = world.adjusted, world.editable

    def steps(self, rng: Generator) -> Iterator[Turn]:
        random, keys = scalar_random(rng), iter(self.typed)
        policy = sampling(evenly(self.liked), random)
        environment = Simulator(self.dynamics, len(self.typed) + 1, random)
        turns = agent_loop(
            environment, lambda s: next(keys, None if self.who == "you" else policy(s)), self.gamma
        )
        for n, turn in enumerate(turns, 1):
            yield turn
            if turn.recent[-1].end and n >= len(self.typed):
                return

    def picture(self, moment: Moment[Turn]) -> list[Chart]:
        mdp, recent = self.world.mdp, moment.now.recent if moment.now else ()
        rows = [[mdp.states[m.s], mdp.actions[m.a], mdp.states[reached(m)], num(m.r)] for m in recent]
        data = Listing(
            "The data", ["state x", "action u", "next x′", "r"], rows, [len(rows) - 1] if rows else []
        )
        return [self.board(reached(recent[-1]) if recent else self.origin), data]

    def board(self, cell: int) -> Chart:
        if self.who == "optimal":
            return self.world.chart("The optimal policy π*", self.V, self.liked, agent=cell)
        grid = self.world.chart("The environment: G goal, X pit", self.V, agent=cell)
        assert isinstance(grid, Grid)
        return replace(grid, values=np.full(grid.values.shape, np.nan))

    def opening(self) -> str:
        return AGENTS[self.who]

    def narration(self, moment: Moment[Turn]) -> str:
        move = moment.step.recent[-1]
        action, place = self.world.mdp.actions[move.a], self.world.place(reached(move))
        text = f"The agent chose {action}. It was paid {num(move.r)}, and is now in {place}."
        if not move.end:
            return text
        how = "ended" if move.s_next == TERMINAL else "was cut short"
        again = " Your next move starts another." if self.who == "you" else ""
        return f"{text} The episode {how} after {count(move.end.length, 'move')}.{again}"

    def working(self, moment: Moment[Turn]) -> list[Calc]:
        turn = moment.step
        values = {"v": turn.before, "gamma": self.gamma, "t": turn.t, "r": turn.recent[-1].r}
        return [Calc(RETURN, "v + gamma^t*r", turn.G, values, "v")]

    def question(self, moment: Moment[Turn]) -> Questions:
        turn = moment.step
        prompt = (
            f"The return so far is @v. Move {turn.t + 1} pays @r, and γ = @gamma. What is the return then?"
        )
        return [Predict(prompt, self.working(moment)[0], turn.before)]

    def result(self, end: Moment[Turn]) -> Result:
        return {"return": end.now.G, "moves": end.now.t + 1} if end.now else {"return": 0, "moves": 0}

"""The lab in which the learner, or a policy, is the agent."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.planning.bellman import action_values, best_actions, evenly
from algorithms.planning.value_iteration import optimal_values
from algorithms.problems.experience import LONGEST, TERMINAL, Dynamics, Simulator, sampling, scalar_random
from algorithms.reinforcement.agent_loop import Turn, agent_loop
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Grid,
    InputError,
    Listing,
    Moment,
    Moves,
    Predict,
    Preset,
    Setup,
    Text,
    count,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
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


def start(setup: Setup) -> Run[Turn]:
    world = grid_world(setup, setup[WORLD])
    gamma, who, moves = setup[GAMMA], setup[AGENT], read_moves(setup[MOVES])
    mdp = world.mdp
    assert world.grid
    origin = world.grid.start
    dynamics = Dynamics(mdp, np.asarray(np.arange(len(mdp.states)) == origin, dtype=float))
    V = optimal_values(mdp, gamma) if who == "optimal" else np.zeros(len(mdp.states))
    liked = mdp.allowed if who == "random" else best_actions(action_values(mdp, V, gamma), mdp.allowed)

    def steps(rng: Generator) -> Iterator[Turn]:
        random, keys = scalar_random(rng), iter(moves)
        policy = sampling(evenly(liked), random)

        def agent(s: int) -> int | None:
            return next(keys, None) if who == "you" else next(keys, policy(s))

        for n, turn in enumerate(agent_loop(Simulator(dynamics, len(moves) + 1, random), agent, gamma), 1):
            yield turn
            if turn.recent[-1].end and n >= len(moves):
                return

    def board(cell: int) -> Chart:
        if who == "optimal":
            return world.chart("The optimal policy π*", V, liked, agent=cell)
        grid = world.chart("The environment: G goal, X pit", V, agent=cell)
        assert isinstance(grid, Grid)
        return replace(grid, values=np.full(grid.values.shape, np.nan))

    def show(moment: Moment[Turn]) -> View:
        recent, t, before, G = moment.now
        cells = [move.end.state if move.end else move.s_next for move in recent]
        rows = [
            [mdp.states[m.s], mdp.actions[m.a], mdp.states[cell], num(m.r)] for m, cell in zip(recent, cells)
        ]
        data = Listing(
            "The data", ["state x", "action u", "next x′", "r"], rows, [len(rows) - 1] * bool(rows)
        )
        if not recent:
            return View([board(origin), data], [RETURN], AGENTS[who])
        _, a, r, s_next, end = recent[-1]
        calc = Calc(RETURN, "v + gamma^t*r", G, {"v": before, "gamma": gamma, "t": t, "r": r}, "v")
        text = (
            f"The agent chose {mdp.actions[a]}. It was paid {num(r)}, and is now in {world.place(cells[-1])}."
        )
        if end:
            how = "ended" if s_next == TERMINAL else "was cut short"
            text += f" The episode {how} after {count(end.length, 'move')}."
            text += " Your next move starts another." * (who == "you")
        ask = f"The return so far is @v. Move {t + 1} pays @r, and γ = @gamma. What is the return then?"
        return View([board(cells[-1]), data], [calc], text, Predict(ask, calc, before))

    def result(end: Moment[Turn]) -> dict[str, object]:
        return {"return": end.now.G, "moves": end.now.t + 1 if end.n else 0}

    return Run(
        first=Turn((), 0, 0, 0),
        steps=steps,
        limit=len(moves) + LONGEST,
        show=show,
        result=result,
        subject=world.name,
        adjusted=world.adjusted,
        editable=world.editable,
    )


LAB = old_lab(
    "agent-loop",
    "The agent and its environment",
    [AGENT, WORLD, GAMMA, SLIP, MOVES, MAP],
    start,
    [agent_loop],
    [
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
            lambda run: run.result["moves"] > 5 and run.end.now.recent[-1].r == 1,
            seed=1,
        ),
    ],
    moves=Moves("moves", "ijkl", "move"),
)

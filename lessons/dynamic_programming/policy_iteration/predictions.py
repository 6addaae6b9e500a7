"""What the lab asks about an evaluation and about an improvement."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Vector
from algorithms.planning.improvement import Improvement
from lessons.dynamic_programming.policy_iteration.board import PolicyBoard
from lessons.dynamic_programming.policy_iteration.stages import Stage
from lessons.kit import Calc, Chart, Grid, Pick, Predict, Questions, num

MOST_OPTIONS = 6
LEAST_LEAD = 0.1  # of the best action, if rounded values are to show it


def about_values(board: PolicyBoard, stage: Stage, calc: Calc) -> Questions:
    """The value of one cell, from that of the cell to which its arrow points."""
    s, actions = board.focus(stage), stage.policies[-1]
    if len(board.route(s, actions)) < 2:
        return []
    grid = replace(board.hiding(stage.last.V, actions, s), title="Evaluate: one value is missing")
    prompt = "With γ = @gamma, what is the value of ◉?"
    return [_read_off(grid, prompt, "V", calc, stage.old_V[s], board.cell(s))]


def about_actions(board: PolicyBoard, stage: Stage, calc: Calc) -> Questions:
    """Which arrow turns, which way, and what the new move is worth."""
    step, s, world = stage.last, board.focus(stage), board.world
    assert isinstance(step, Improvement)
    allowed, best = board.mdp.allowed[s], stage.policies[-1][s]
    if step.idled or not step.beaten.any() or allowed.sum() > MOST_OPTIONS:
        return []
    if (step.Q[s, allowed & ~best] > step.Q[s, best].max() - LEAST_LEAD).any():
        return []
    which_way = Pick(
        f"The policy is improved next. Which action is best in {board.name(s)}?",
        world.action_names(allowed),
        np.flatnonzero(best[allowed]).tolist(),
        why="It has the highest reward plus discounted next value.",
        picture=board.plain(step.V, stage.old_actions, s),
    )
    if not (board.walkable and isinstance(which_way.picture, Grid)):
        return [which_way]
    live = np.flatnonzero(~board.mdp.terminal).tolist()
    which_arrow = Pick(
        "The policy is improved next. Pick any arrow that will turn.",
        [board.mdp.states[state] for state in live],
        np.flatnonzero(step.beaten[live]).tolist(),
        [board.cell(state) for state in live],
        why="An arrow turns when another move is worth more.",
        picture=board.numbered("Improve: which arrow can do better?", step.V, stage.old_actions),
    )
    spots = [(*board.cell(s), action) for action in range(len(best))]
    prompt = f"With γ = @gamma, what is Q for the move {world.action_names(best)[0]} from ◉?"
    return [
        which_arrow,
        replace(which_way, prompt="The arrow at ◉ turns. Which way?", spots=spots),
        _read_off(which_way.picture, prompt, "Q", calc, step.V[s], board.cell(s)),
    ]


def _read_off(grid: Grid, prompt: str, symbol: str, calc: Calc, old: float, cell: tuple[int, int]) -> Predict:
    """Asks for a look-ahead whose reward and next value are written on the grid."""

    def with_guess(guess: Vector) -> Chart:
        caption = [(f"you said {num(guess[0])}", "guess"), (f"   it is {num(calc.result)}", "now")]
        return replace(
            grid, title="", notes={**grid.notes, cell: f"{symbol} = {num(calc.result)}"}, caption=caption
        )

    return Predict(
        prompt, calc, old, {"ahead": np.asarray(calc.values["ahead"]).round(grid.decimals)}, grid, with_guess
    )

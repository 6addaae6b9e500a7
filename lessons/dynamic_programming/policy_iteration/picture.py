"""The picture of a step: the world, the sums of one state, and a strip of the policies so far."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Mask
from algorithms.planning.improvement import Improvement
from algorithms.planning.policy_evaluation import Sweep
from lessons.dynamic_programming.policy_iteration.board import PolicyBoard
from lessons.dynamic_programming.policy_iteration.stages import Stage
from lessons.kit import Chart, Colour, Grid, Notes, Panels, Tally, count, num, subscript
from lessons.views.board import MOST_COLUMNS, signed
from lessons.views.plans import q_tally

FRAMES = 4  # policies in the strip
MOST_MOVES = 5  # whose rewards get a bar each
PLAN = Notes(
    "Two steps, in turn",
    ["", "Evaluate: find the", "value of each state.", "", "Improve: give each", "state its best action."],
)


def pi(number: int) -> str:
    return f"π{subscript(number)}"


def headline(stage: Stage, noun: str, optimal: bool) -> str:
    """What the step did. `noun` is what the picture calls a choice: an arrow or an action."""
    step, k = stage.last, len(stage.policies) - 1
    if isinstance(step, Sweep):
        if step.exact:
            return f"Evaluate {pi(k)}: new values, from following the same {noun}s"
        return f"Evaluate {pi(k)} by one sweep: each value is updated from the next states"
    if step.beaten.any():
        return (
            f"Improve {pi(k - 1)} to {pi(k)}: {count(step.beaten.sum(), f'new {noun}')}, from the same values"
        )
    return f"Improve {pi(k)}: no {noun} changes" + (f", so {pi(k)} is optimal" if optimal else "")


def rewards_ahead(board: PolicyBoard, s: int, step: Sweep, gamma: float) -> Tally:
    """The value of a state, split into the discounted reward that each move is expected to pay."""
    P, R = board.mdp.under(step.policy)
    chances = (np.arange(len(R)) == s).astype(float)
    names, parts = list[str](), list[float]()
    while len(parts) < MOST_MOVES and chances[~board.mdp.terminal].any():
        reward, discount = float(chances @ R), gamma ** len(parts)
        names.append(f"{signed(reward)} × {num(discount)}")
        parts.append(reward * discount)
        chances = chances @ P
    if chances[~board.mdp.terminal].any():
        names.append("later moves")
        parts.append(step.V[s] - sum(parts))
    values = np.round([*parts, step.V[s]], 9)
    colours: list[Colour] = [*["muted"] * len(parts), "now"]
    title = f"Rewards on the way from {board.name(s)}"
    return Tally(title, [*names, "sum: V"], values, np.abs(values).max(), [len(parts)], colours)


def actions_compared(board: PolicyBoard, s: int, stage: Stage) -> Tally:
    """The look-ahead of each action of a state."""
    old, new = stage.old_actions[s], stage.policies[-1][s]
    tally = q_tally(board.world, stage.last.Q, s, new)
    if not board.world.grid:
        return tally
    chosen = "best" if isinstance(stage.last, Improvement) else "used"
    roles = np.select([new, old], [chosen, "old"], "")
    names = [f"{arrow} {role}" for arrow, role in zip("←↑↓→", roles)]
    colours: list[Colour] = ["now" if now else "muted" for now in new]
    return replace(tally, title="Q of each move from ◉", names=names, colours=colours)


def sums(board: PolicyBoard, stage: Stage, gamma: float) -> Panels:
    """Where the new value or the new action of the state in focus comes from."""
    step, s = stage.last, board.focus(stage)
    if isinstance(step, Improvement) or not step.exact:
        bars, key = actions_compared(board, s, stage), f"Q = reward + {num(gamma)} × next V"
    else:
        bars, key = rewards_ahead(board, s, step, gamma), "reward × discount"
    return Panels([replace(bars, title=key)], title=bars.title)


def filmstrip(board: PolicyBoard, policies: Sequence[Mask]) -> Panels:
    """The latest policies, each with the arrows lit in which it differs from the one before."""
    frames: list[Chart] = []
    for k in range(len(policies))[-FRAMES:]:
        turned = (policies[k] != policies[max(k - 1, 0)]).any(axis=1)
        title = f"{pi(k)}: {turned.sum()} turned" if k else f"{pi(k)}: first policy"
        frames.append(board.thumbnail(title, policies[k], turned))
    return Panels([*frames, *[Notes("", [])] * (FRAMES - len(frames))], marked=len(frames) - 1)


def laid_out(board: PolicyBoard, title: str, world: Chart, beside: Chart, policies: Sequence[Mask]) -> Panels:
    """A wide grid needs all the room, and only a small one leaves room for the strip."""
    if board.columns > MOST_COLUMNS:
        return Panels([world], title=title)
    top = Panels([world, beside], (5, 3), title=title)
    return Panels([top, filmstrip(board, policies)], (13, 4), down=True) if board.small else top


def side_by_side(pictures: Sequence[Chart], names: Sequence[str], differ: Mask | None) -> Panels:
    """The world of each run. On a grid, only the states in which the policies differ are lit."""
    worlds: list[Chart] = []
    for picture, name in zip(pictures, names):
        world = replace(picture, title=name)
        if differ is not None and isinstance(world, Grid) and world.arrows is not None:
            marked, caption = differ.reshape(world.values.shape), "bright: the policies differ"
            lit: dict[tuple[int, ...], Colour] = {}
            if world.agent and not marked[world.agent]:
                lit[world.agent] = "text"
            world = replace(world, marked=marked, lit=lit, lit_part="arrows", trail=(), caption=caption)
        worlds.append(world)
    return Panels(worlds, down=isinstance(worlds[0], Grid) and worlds[0].values.shape[1] > MOST_COLUMNS)

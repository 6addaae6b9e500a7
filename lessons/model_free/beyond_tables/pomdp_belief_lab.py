"""The pomdp-belief lab."""

import numpy as np

from algorithms.reinforcement.beliefs import Belief, ring, track_belief, update_belief
from lessons.kit import (
    RUNS,
    Axis,
    Bars,
    Calc,
    InputError,
    Label,
    Mark,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Setup,
    Text,
    num,
)
from lessons.kit.legacy import Run, View, old_lab


def check_corridor(text: str) -> None:
    if set(text.upper()) - set("D.") or not 2 <= len(text) <= 30:
        raise InputError("Write the corridor as 2 to 30 cells, each D for a door or . for a wall.")


CORRIDOR = Text("corridor", "DD..D...", "The ring of cells: D a door, . a wall", "D..D.", check_corridor)
ACCURACY = Number("accuracy", 0.95, "The chance that the sensor is right", 0.5, 1)
SLIP = Number("slip", 0.05, "The chance that a step leaves the robot where it was", 0, 1)
CORRECT = r"b'(s') = O(o \mid s') \sum_s P(s' \mid s,a)\, b(s) \;/\; P(o)"
LIMIT = 40


def start(setup: Setup) -> Run[Belief]:
    doors = np.array([float(cell == "D") for cell in (setup[CORRIDOR] or CORRIDOR.default).upper()])
    P, O = ring(doors, setup[SLIP], setup[ACCURACY])
    cells, flat = np.arange(len(doors)), np.full(len(doors), 1 / len(doors))
    first = Belief(int(setup.rng().integers(len(doors))), 0, flat, 1, flat)
    across = Axis.of("cell", [f"{cell}{'D' * int(door)}" for cell, door in enumerate(doors)])

    def show(moment: Moment[Belief]) -> View:
        now = moment.now
        marks: list[Mark] = [
            Bars(cells - 0.22, now.predicted, "moved", "muted", 0.25),
            Bars(cells + 0.14, now.b, "then sensed", 0, 0.45),
            Label(now.state, 1.1, "▼", "good"),
        ]
        charts = [
            Plot("Belief (▼ robot, D door)", across, Axis("belief", 0, 1.12), marks),
            Plot("On the true cell", Axis("step", 0, LIMIT), Axis("belief", 0, 1), [moment.curve("truth")]),
        ]
        if not moment.n:
            text = "The robot is lost. Each step it moves right, round a ring, and senses a door or a wall."
            return View(charts, [CORRECT], text)
        s, seen = int(now.b.argmax()), ("wall", "door")[now.seen]
        values = {"O": O[s, now.seen], "p": now.predicted[s], "total": now.evidence}
        calc = Calc(CORRECT, "O*p/total", now.b[s], values, f"b({s})")
        wrong = ", wrongly" * int(now.seen != doors[now.state])
        text = (
            f"It moved and sensed a {seen}{wrong}. Its best guess is cell {s}, with belief {num(now.b[s])}."
        )
        ask = (
            f"After the move, cell {s} has belief @p. The robot senses a {seen}, which has chance @O there and "
            "@total overall. What is the cell's new belief?"
        )
        return View(charts, [calc], text, Predict(ask, calc, now.predicted[s]))

    return Run(
        first=first,
        steps=lambda rng: track_belief(first.state, flat, P, O, rng),
        limit=LIMIT,
        show=show,
        result=lambda end: {"belief": end.now.b, "state": end.now.state},
        track=lambda step: {"truth": step.b[step.state]},
        subject="a ring corridor",
    )


LAB = old_lab(
    "pomdp-belief",
    "Beliefs in a POMDP",
    [CORRIDOR, ACCURACY, SLIP, RUNS],
    start,
    [track_belief, update_belief],
    [
        Preset(
            "A poor sensor",
            "One reading in five is wrong. With sure steps, the evidence still piles up on the true cell.",
            {"accuracy": 0.8, "slip": 0},
            lambda run: run.end.values("truth")[-1] > 0.99,
        ),
        Preset(
            "Two halves alike",
            "The ring repeats itself, so even a perfect sensor leaves two cells at one half each, for ever.",
            {"corridor": "D...D...", "accuracy": 1, "slip": 0},
            lambda run: np.isclose(run.result["belief"].max(), 0.5),
        ),
    ],
)

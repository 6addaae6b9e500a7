"""The pomdp-belief lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.reinforcement.beliefs import Belief, ring, track_belief, update_belief
from lessons.kit import (
    RUNS,
    Axis,
    Bars,
    Calc,
    Chart,
    InputError,
    Lab,
    Label,
    Mark,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Text,
    Tracked,
    Working,
    num,
)


def check_corridor(text: str) -> None:
    if set(text.upper()) - set("D.") or not 2 <= len(text) <= 30:
        raise InputError("Write the corridor as 2 to 30 cells, each D for a door or . for a wall.")


CORRIDOR = Text("corridor", "DD..D...", "The ring of cells: D a door, . a wall", "D..D.", check_corridor)
ACCURACY = Number("accuracy", 0.95, "The chance that the sensor is right", 0.5, 1)
SLIP = Number("slip", 0.05, "The chance that a step leaves the robot where it was", 0, 1)
CORRECT = r"b'(s') = O(o \mid s') \sum_s P(s' \mid s,a)\, b(s) \;/\; P(o)"
SIGHTS = ("wall", "door")

PRESETS = [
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
]


class PomdpBelief(Lab[Belief]):
    title = "Beliefs in a POMDP"
    params = [CORRIDOR, ACCURACY, SLIP, RUNS]
    rules, loops = [update_belief], [track_belief]
    formulas = [CORRECT]
    presets = PRESETS
    subject = "a ring corridor"
    limit = 40

    def __init__(self, setup: Setup) -> None:
        self.doors = np.array([float(cell == "D") for cell in (setup[CORRIDOR] or CORRIDOR.default).upper()])
        self.P, self.O = ring(self.doors, setup[SLIP], setup[ACCURACY])
        cells = len(self.doors)
        self.start, self.prior = int(setup.rng().integers(cells)), np.full(cells, 1 / cells)

    def steps(self, rng: Generator) -> Iterator[Belief]:
        return track_belief(self.start, self.prior, self.P, self.O, rng)

    def picture(self, moment: Moment[Belief]) -> list[Chart]:
        cells, (state, b) = np.arange(len(self.doors)), self.state_and_belief(moment.now)
        across = Axis.of("cell", [f"{cell}D" if door else str(cell) for cell, door in enumerate(self.doors)])
        marks: list[Mark] = [
            Bars(cells - 0.22, moment.now.predicted if moment.now else b, "moved", "muted", 0.25),
            Bars(cells + 0.14, b, "then sensed", 0, 0.45),
            Label(state, 1.1, "▼", "good"),
        ]
        return [
            Plot("Belief (▼ robot, D door)", across, Axis("belief", 0, 1.12), marks),
            Plot(
                "On the true cell", Axis("step", 0, self.limit), Axis("belief", 0, 1), [moment.curve("truth")]
            ),
        ]

    def opening(self) -> str:
        return "The robot is lost. Each step it moves right, round a ring, and senses a door or a wall."

    def narration(self, moment: Moment[Belief]) -> str:
        now, s = moment.step, moment.step.b.argmax()
        seen = SIGHTS[now.seen] + (", wrongly" if now.seen != self.doors[now.state] else "")
        return f"It moved and sensed a {seen}. Its best guess is cell {s}, with belief {num(now.b[s])}."

    def working(self, moment: Moment[Belief]) -> Working:
        return [self.calc(moment.step)]

    def question(self, moment: Moment[Belief]) -> Questions:
        now, s = moment.step, moment.step.b.argmax()
        ask = (
            f"After the move, cell {s} has belief @p. The robot senses a {SIGHTS[now.seen]}, which has "
            "chance @O there and @total overall. What is the cell's new belief?"
        )
        return [Predict(ask, self.calc(now), now.predicted[s])]

    def track(self, step: Belief | None) -> Tracked:
        state, b = self.state_and_belief(step)
        return {"truth": b[state]}

    def result(self, end: Moment[Belief]) -> Result:
        state, b = self.state_and_belief(end.now)
        return {"belief": b, "state": state}

    def state_and_belief(self, step: Belief | None) -> tuple[int, Vector]:
        return (step.state, step.b) if step else (self.start, self.prior)

    def calc(self, now: Belief) -> Calc:
        s = now.b.argmax()
        values = {"O": self.O[s, now.seen], "p": now.predicted[s], "total": now.evidence}
        return Calc(CORRECT, "O*p/total", now.b[s], values, f"b({s})")

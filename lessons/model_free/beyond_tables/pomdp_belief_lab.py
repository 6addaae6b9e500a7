"""The pomdp-belief lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.reinforcement.beliefs import Belief, ring, track_belief, update_belief
from lessons.kit import (
    RUNS,
    Calc,
    Chart,
    InputError,
    Knob,
    Lab,
    Moment,
    Number,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Row,
    Rows,
    Setup,
    Text,
    Tracked,
    Working,
    num,
)
from lessons.model_free.beyond_tables.belief_picture import SIGHTS, BeliefPicture


def check_corridor(text: str) -> None:
    if set(text.upper()) - set("D.") or not 2 <= len(text) <= 30:
        raise InputError("Write the corridor as 2 to 30 cells, each D for a door or . for a wall.")


CORRIDOR = Text("corridor", "D.DD..", "The ring of cells: D a door, . a wall", "D..D.", check_corridor)
ACCURACY = Number("accuracy", 0.9, "The chance that the sensor is right", 0.5, 1)
SLIP = Number("slip", 0.02, "The chance that a step leaves the robot where it was", 0, 1)
CORRECT = r"b'(s') = O(o \mid s') \sum_s P(s' \mid s,a)\, b(s) \;/\; P(o)"

PRESETS = [
    Preset(
        "A poor sensor",
        "One reading in five is wrong. With sure steps, the evidence still piles up on the true cell.",
        {"corridor": "DD..D...", "accuracy": 0.8, "slip": 0},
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
    knob = Knob(ACCURACY, "accuracy", (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1))
    spoken = {"seen": lambda seen: SIGHTS[seen]}
    presets = PRESETS
    subject = "a ring corridor"
    limit = 40

    def __init__(self, setup: Setup) -> None:
        self.doors = np.array([float(cell == "D") for cell in (setup[CORRIDOR] or CORRIDOR.default).upper()])
        self.P, self.O = ring(self.doors, setup[SLIP], setup[ACCURACY])
        cells = len(self.doors)
        self.start, self.prior = int(setup.rng().integers(cells)), np.full(cells, 1 / cells)
        self.view = BeliefPicture(self.doors, self.O, setup[SLIP])

    def steps(self, rng: Generator) -> Iterator[Belief]:
        return track_belief(self.start, self.prior, self.P, self.O, rng)

    def picture(self, moment: Moment[Belief]) -> list[Chart]:
        if moment.now is None:
            beliefs = self.view.start(self.start, self.prior)
        else:
            beliefs = self.view.step(self.headline(moment), self.old(moment), moment.now)
        return [beliefs, moment.gauge("truth", "true cell", optional=True)]

    def headline(self, moment: Moment[Belief]) -> str:
        now, sight = moment.step, SIGHTS[moment.step.seen]
        if moment.stopped:
            belief = now.b[now.state]
            verdict = "Found" if belief > 0.7 else "Unsure"
            return f"{verdict}: the robot's true cell has belief {belief:.2f}"
        wrongly = " (wrongly)" if now.seen != self.doors[now.state] else ""
        unchanged = np.allclose(now.b, now.predicted)
        effect = "no news" if unchanged else f"{sight}s gain belief"
        return f"Moved, sensed a {sight}{wrongly}: {effect}"

    def opening(self) -> str:
        return (
            "The belief is the robot's probability for each cell. At each step the robot moves right, round "
            "a ring, and senses a door or a wall. A move can slip, and the sensor can be wrong."
        )

    def narration(self, moment: Moment[Belief]) -> str:
        return (
            "The move shifts the belief. Then each cell is multiplied by its chance of the reading "
            f"'{SIGHTS[moment.step.seen]}', and divided by the sum of these products, P(o)."
        )

    def difference(self, moment: Moment[Belief], rival: Rival) -> str:
        return " ".join(
            f"With {name}, the true cell has belief {run.values('truth')[-1]:.2f}."
            for name, run in zip(rival.names, (moment, rival.moment))
        )

    def joint_picture(self, moment: Moment[Belief], rival: Rival) -> Chart | None:
        other = rival.lab
        if not isinstance(other, PomdpBelief) or len(other.doors) != len(self.doors):
            return None
        rows: list[Row] = []
        for name, lab, run, colour in zip(
            rival.names, (self, other), (moment, rival.moment), ("now", "rival")
        ):
            state, b = lab.state_and_belief(run.now)
            rows += [lab.view.belief("belief", b, 1, colour, [name]), lab.view.corridor(state)]
        return Rows("The belief of each run", self.view.x, rows)

    def working(self, moment: Moment[Belief]) -> Working:
        return [self.calc(moment.step)]

    def question(self, moment: Moment[Belief]) -> Questions:
        now, old, s = moment.step, self.old(moment), moment.step.b.argmax()
        picture, sight = self.view.before_reading(old, now), SIGHTS[now.seen]
        # Cells that the rounded numbers of the picture cannot tell apart are all right.
        shown = now.predicted.round(2) * self.O[:, now.seen]
        which = Pick(
            "Which cell has the highest belief after this reading?",
            [f"cell {cell}" for cell in self.view.cells],
            np.flatnonzero(np.isclose(now.b, now.b[s], atol=0.005) | np.isclose(shown, shown.max())).tolist(),
            [(2, cell) for cell in range(len(old))],
            why=f"It has the largest product of its belief after the move and its chance of '{sight}'.",
            picture=picture,
        )
        ask = f"The reading '{sight}' has chance P(o) = @total. What is the new belief of cell {s}?"
        seen = {"O": float(num(self.O[s, now.seen]))}
        if self.view.numbered and now.predicted[s] >= 0.1:
            seen["p"] = round(now.predicted[s], 2)
        else:
            ask = f"After the move, cell {s} has belief @p. {ask}"
        number = Predict(
            ask,
            self.calc(now),
            now.predicted[s],
            seen,
            picture,
            lambda guess: self.view.step(self.headline(moment), old, now, guess[0]),
        )
        return [which, number] if self.view.numbered else [number]

    def old(self, moment: Moment[Belief]) -> Vector:
        return self.state_and_belief(moment.before)[1]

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
        return Calc(CORRECT, "O*p/total", now.b[s], values, f"b′({s})", {"O": "now", "p": 0})

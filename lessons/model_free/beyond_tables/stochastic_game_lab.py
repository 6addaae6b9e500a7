"""The stochastic-game lab."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.planning.minimax import Round, maximin, minimax_iteration, penalty_duel
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Curve,
    Grid,
    Integer,
    Lab,
    Mark,
    Moment,
    Number,
    Panels,
    Plot,
    Points,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tally,
    Versus,
    Working,
    num,
)
from lessons.views.worlds import GAMMA

LEFT = Number("left", 0.4, "The chance of scoring on the left when the keeper dives left", 0, 1)
RIGHT = Number("right", 0.1, "The chance of scoring on the right when the keeper dives right", 0, 1)
LEAD = Integer("lead", 3, "The lead of goals over misses, or the reverse, that ends the duel", 1, 5)
PLAY = Choice("play", "mixed", "Whether the kicker may choose at random", ("mixed", "pure"))
UNGUARDED = 0.9
MINIMAX = r"V(s) \leftarrow \max_\pi \min_o \sum_a \pi(a)\, Q(s,a,o)"

PRESETS = [
    Preset(
        "Predictable loses",
        "A kicker who never randomises is always guessed, and a winning duel becomes a losing one.",
        {"play": "pure"},
        lambda run: run.result["v"]["0"] < 0 < run.other.result["v"]["0"],
        Versus({"play": "mixed"}),
    ),
    Preset(
        "Nothing to hide",
        "When the left is best whatever the keeper does, the lines do not cross and one fixed kick is optimal.",
        {"left": 0.95},
        lambda run: set(run.result["kick_left"].values()) == {1},
    ),
]


class StochasticGame(Lab[Round]):
    """It shows the game of the last state, one goal from winning, which the first sweep already changes."""

    title = "A stochastic game"
    params = [GAMMA, LEFT, RIGHT, LEAD, PLAY]
    rules, loops = [maximin], [minimax_iteration]
    formulas = [MINIMAX]
    presets = PRESETS
    subject = "a penalty duel"
    limit = 1000

    def __init__(self, setup: Setup) -> None:
        self.gamma, self.lead, self.play = setup[GAMMA], setup[LEAD], setup[PLAY]
        self.scores = np.array([[setup[LEFT], UNGUARDED], [UNGUARDED, setup[RIGHT]]])
        self.P, self.R = penalty_duel(self.scores, self.lead)
        self.leads = range(1 - self.lead, self.lead)
        self.names = [f"{s:+}".replace("-", "−") if s else "0" for s in self.leads]

    def steps(self, rng: Generator) -> Iterator[Round]:
        return minimax_iteration(self.P, self.R, self.gamma, self.play == "mixed")

    def picture(self, moment: Moment[Round]) -> list[Chart]:
        if moment.now:
            game, V, title = moment.now.Q[-1], moment.now.V, f"The game at lead {self.names[-1]}"
        else:
            game, V, title = self.scores, np.zeros(len(self.leads)), "The chance of a goal"
        p, value = maximin(game, self.play == "mixed")
        marks: list[Mark] = [
            Curve([0, 1], game[::-1, o], f"dives {side}", o) for o, side in enumerate(("left", "right"))
        ]
        marks.append(Points([p], [value], "best", "good", "◆"))
        up = Axis("value", min(game.min(), 0) - 0.05, 1.05)
        lines = Plot(title, Axis("chance of kicking left", 0, 1), up, marks)
        values = Tally("V by lead", self.names[::-1], V[::-1], 1, [0], signed=True)
        return [
            Panels([lines, values]),
            Grid(title, game, -1, 1, 2, rows=["kick L", "kick R"], columns=["dive L", "dive R"]),
        ]

    def opening(self) -> str:
        return f"Kicker and keeper pick a side at once. {self.lead} goals more than misses pays 1, and the reverse −1."

    def narration(self, moment: Moment[Round]) -> str:
        p = moment.step.mix[-1]
        plan = f"to go left with chance {num(p, 2)}" if 0 < p < 1 else f"always {'left' if p else 'right'}"
        return f"The keeper picks the lower line, so the kicker's best {self.play} choice is {plan}."

    def working(self, moment: Moment[Round]) -> Working:
        return [self.calc(moment.step)]

    def question(self, moment: Moment[Round]) -> Questions:
        ask = (
            "Kicking left is worth @a against a dive left and @b against a dive right; kicking right, @c and @d. "
            "The kicker goes left with chance @p. What does the keeper's best reply leave?"
        )
        return [Predict(ask, self.calc(moment.step), moment.before.V[-1] if moment.before else 0)]

    def result(self, end: Moment[Round]) -> Result:
        V, mix = (end.now.V, end.now.mix) if end.now else np.zeros((2, len(self.leads)))
        states = [str(lead) for lead in self.leads]
        return {"v": dict(zip(states, V)), "kick_left": dict(zip(states, mix))}

    def calc(self, now: Round) -> Calc:
        values = {"p": now.mix[-1], "q": 1 - now.mix[-1]} | dict(zip("abcd", now.Q[-1].ravel()))
        return Calc(MINIMAX, "min(p*a + q*c, p*b + q*d)", now.V[-1], values, f"V({self.names[-1]})")

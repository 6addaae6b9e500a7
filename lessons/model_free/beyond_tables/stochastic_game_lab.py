"""The stochastic-game lab."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Vector
from algorithms.planning.minimax import Round, maximin, minimax_backup, minimax_iteration, penalty_duel
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Integer,
    Knob,
    Lab,
    Mark,
    Moment,
    Number,
    Panels,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Rule,
    Setup,
    Tracked,
    Versus,
    Working,
    num,
)
from lessons.model_free.beyond_tables.game_picture import SIDES, duel, fixed, lines, payoffs, value_chain
from lessons.views.worlds import GAMMA

LEFT = Number("left", 0.4, "The chance of scoring on the left when the keeper dives left", 0, 1)
RIGHT = Number("right", 0.1, "The chance of scoring on the right when the keeper dives right", 0, 1)
LEAD = Integer("lead", 2, "The lead of goals over misses, or the reverse, that ends the duel", 1, 5)
PLAY = Choice("play", "mixed", "Whether the kicker may choose at random", ("mixed", "pure"))
UNGUARDED = 0.9
TRIED = (0.2, 0.9, 0.4, 0.8, 0.3)  # chances of kicking left, which the questions take in turn
PAYOFFS = "Payoff Q, from the shaded values"
MINIMAX = r"V(s) \leftarrow \max_p \min_o \,[p\, Q(s,\text{left},o) + (1 - p)\, Q(s,\text{right},o)]"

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
    """A step backs up every lead, and the picture shows the game of the lead whose value changed most."""

    title = "A stochastic game"
    params = [GAMMA, LEFT, RIGHT, LEAD, PLAY]
    rules, loops = [minimax_backup], [maximin, minimax_iteration]
    knob = Knob(GAMMA, "γ", (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1))
    colours = {"worst case": "target", "V(s)": "now"}
    idle = "that changed no value by 0.005"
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
        now, old = moment.now, self.values(moment.before)
        gauge = moment.gauge("even", "V(0)", "sweep", optional=True)
        if now is None:
            title = "A penalty duel: the kicker and the keeper each choose a side"
            game = payoffs("The chance of a goal", self.scores)
            return [
                duel(title, value_chain(old, None, None), game, lines(self.scores, None)),
                gauge,
            ]
        return [self.backup(moment), gauge]

    def backup(self, moment: Moment[Round], *extra: Mark) -> Chart:
        now, old, s = moment.step, self.values(moment.before), self.shown(moment)
        title = f"Solved the game at lead {self.names[s]}: its value goes from {fixed(old[s])} to {fixed(now.V[s])}"
        if moment.stopped == "finished":
            title = f"Settled: the duel is worth {fixed(now.V[s])} to a kicker who {self.plan(now.mix[s])}"
        game = payoffs(PAYOFFS, now.Q[s])
        plot = lines(now.Q[s], (now.mix[s], now.V[s]), *extra)
        return duel(title, value_chain(old, now.V, s), game, plot)

    def opening(self) -> str:
        return (
            f"A goal raises the kicker's lead by 1, and a miss lowers it. A lead of {self.lead} wins and "
            f"pays 1; a lead of −{self.lead} loses and pays −1. Each step updates the value of every lead."
        )

    def narration(self, moment: Moment[Round]) -> str:
        return "The keeper's side o gives the lower line; we take the best worst case."

    def joint_picture(self, moment: Moment[Round], rival: Rival) -> Chart | None:
        other = rival.lab
        if not isinstance(other, StochasticGame):
            return None
        plots = []
        for name, lab, now in zip(rival.names, (self, other), (moment.now, rival.moment.now)):
            s = lab.lead - 1
            plot = lines(now.Q[s], (now.mix[s], now.V[s])) if now else lines(lab.scores, None)
            plots.append(replace(plot, title=name))
        return Panels(plots, title="The game at lead 0" if moment.now else "The chance of a goal")

    def difference(self, moment: Moment[Round], rival: Rival) -> str:
        return " ".join(
            f"With {name}, the duel is worth {fixed(run.values('even')[-1])} at lead 0."
            for name, run in zip(rival.names, (moment, rival.moment))
        )

    def working(self, moment: Moment[Round]) -> Working:
        now, s = moment.step, self.shown(moment)
        goal, miss = self.worth(self.values(moment.before), s)
        p, game = now.mix[s], now.Q[s]
        o = int((np.array([p, 1 - p]) @ game).round(9).argmin())  # the keeper's best reply
        chance = self.scores[1, o]
        ahead = {"P": chance, "goal": goal, "M": 1 - chance, "miss": miss, "gamma": self.gamma}
        # A win or a loss is a reward, and so is not discounted.
        scored = "P*goal" if s == len(self.leads) - 1 else "P*gamma*goal"
        missed = "M*miss" if s == 0 else "M*gamma*miss"
        mixed = {"p": p, "a": game[0, o], "q": 1 - p, "c": game[1, o]}
        return [
            MINIMAX,
            Calc("", f"{scored} + {missed}", game[1, o], ahead, f"Q(s, right, {SIDES[o]})"),
            Calc("", "p*a + q*c", now.V[s], mixed, f"V({self.names[s]})", {"result": "now"}),
        ]

    def question(self, moment: Moment[Round]) -> Questions:
        now, old, s = moment.step, self.values(moment.before), self.shown(moment)
        game = now.Q[s]
        picture = duel(
            f"Next, the game at lead {self.names[s]} is solved",
            value_chain(old, None, s),
            payoffs(PAYOFFS, game),
            lines(game, None),
        )
        tried = TRIED[moment.n % len(TRIED)]
        left_over = tried * game[0] + (1 - tried) * game[1]
        which = Pick(
            f"Suppose that the kicker goes left with chance {num(tried)}. What is the keeper's best reply?",
            ["a dive left", "a dive right"],
            np.flatnonzero(np.isclose(left_over, left_over.min(), atol=0.01)).tolist(),
            [(tried, value) for value in left_over],
            panel=2,
            why="The keeper wants the kicker's value low, and so chooses the lower line.",
            picture=picture,
        )
        value = Predict(
            "The best mix is left @p, right @q. What is the game's value?",
            self.calc(now, s),
            old[s],
            dict(zip("abcd", game.round(2).ravel())),
            picture,
            lambda guess: self.backup(moment, Rule(y=guess[0], label="yours", colour="guess")),
        )
        return [which, value]

    def track(self, step: Round | None) -> Tracked:
        return {"even": self.values(step)[self.lead - 1]}

    def changes(self, step: Round) -> bool:
        return bool(step.change >= 0.005)

    def result(self, end: Moment[Round]) -> Result:
        V, mix = (end.now.V, end.now.mix) if end.now else np.zeros((2, len(self.leads)))
        states = [str(lead) for lead in self.leads]
        return {"v": dict(zip(states, V)), "kick_left": dict(zip(states, mix))}

    def values(self, step: Round | None) -> Vector:
        return step.V if step else np.zeros(len(self.leads))

    def worth(self, V: Vector, s: int) -> tuple[float, float]:
        """What a goal and a miss lead to: the reward if the duel ends, or else the value."""
        ahead = [-1, *V, 1]
        return ahead[s + 2], ahead[s]

    def shown(self, moment: Moment[Round]) -> int:
        """The state whose value changed most or, at the end, the one in which the duel begins."""
        if moment.stopped == "finished":
            return self.lead - 1
        return int(np.abs(moment.step.V - self.values(moment.before)).argmax())

    def plan(self, p: float) -> str:
        return (
            f"goes left with chance {num(p, 2)}" if 0 < p < 1 else f"always goes {'left' if p else 'right'}"
        )

    def calc(self, now: Round, s: int) -> Calc:
        values = {"p": now.mix[s], "q": 1 - now.mix[s]} | dict(zip("abcd", now.Q[s].ravel()))
        worst = "min(p*a + q*c, p*b + q*d)"
        return Calc(MINIMAX, worst, now.V[s], values, f"V({self.names[s]})", {"result": "now"})

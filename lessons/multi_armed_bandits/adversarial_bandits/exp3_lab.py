"""The EXP3 lab."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Matrix, Vector
from algorithms.bandits.exp3 import Pull, chances, chances_from_logs, exp3, update, update_logs
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    Colour,
    InputError,
    Knob,
    Moment,
    Number,
    Panels,
    Pick,
    Predict,
    Questions,
    Result,
    Setup,
    Tracked,
    Working,
    num,
)
from lessons.multi_armed_bandits.adversarial_bandits.presets import PRESETS
from lessons.multi_armed_bandits.adversarial_bandits.weights import Weights, written
from lessons.multi_armed_bandits.arms import BANDIT, MANY_RUNS, PULLS, Arms, opening_means
from lessons.multi_armed_bandits.meters import CHANCE, with_guess
from lessons.multi_armed_bandits.raster import raster
from lessons.multi_armed_bandits.strategy import StrategyLab, rivals_of

BOUNDED = replace(
    BANDIT,
    default="adversary",
    options=("adversary", "bernoulli"),
    help="Rewards rigged against UCB1, or left to chance",
)
BETA = Number(
    "beta", 0.3, "The share of the probability that is spread evenly over the arms", 0.001, 1, with_file="0.1"
)
ETA = Choice(
    "eta",
    "beta/N",
    "The learning rate: β/N has the proved bound, and the course writes β",
    ("beta/N", "beta"),
)
MOST_ROWS = 5000
MIX = r"\pi_i = (1 - \beta) w_i / \sum w + \beta/N"
GROW = r"w_i \leftarrow w_i \exp(\eta r/\pi_i)"
TABLE_KEY: list[tuple[str, Colour]] = [
    ("the adversary's table of rewards; EXP3 sees only ", "muted"),
    ("■ its pulls  ", 0),
    ("■ this pull", "now"),
]


def replayed(arms: Arms, beta: float, eta: float) -> Matrix:
    """The log-weights after a file's pulls, taken as if EXP3 had made them."""
    if not arms.bounded:
        raise InputError(f"EXP3 needs rewards from 0 to 1, and {arms.name} has others; rescale them.")
    if arms.played > MOST_ROWS:
        raise InputError(f"This lab replays at most {MOST_ROWS:,} pulls; {arms.name} has {arms.played:,}.")
    log_w: Matrix = np.zeros((1, len(arms.names)))
    for arm, reward in arms.history:
        log_w = update_logs(log_w, chances_from_logs(log_w, beta), np.array([arm]), np.array([reward]), eta)
    return np.tile(log_w, (len(arms.counts), 1))


class Exp3(StrategyLab[Pull]):
    title = "EXP3"
    params = [BOUNDED, opening_means(0.6, 0.9, 0.3), BETA, ETA, PULLS, MANY_RUNS]
    knob = Knob(BETA, "β", [0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 1])
    rules, loops = [chances, update], [exp3]
    formulas = [MIX, GROW]
    idle = "in which the pull paid 0, so no weight changed"
    presets = PRESETS
    rivals = rivals_of("exp3")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.N, self.beta = len(self.arms.names), setup[BETA]
        self.eta = self.beta if setup[ETA] == "beta" else self.beta / self.N
        self.log_w = replayed(self.arms, self.beta, self.eta)

    def steps(self, rng: Generator) -> Iterator[Pull]:
        arms = self.arms
        return exp3(arms.bandit(rng), arms.counts, arms.totals, self.log_w, self.beta, self.eta, rng)

    def drawn_with(self, step: Pull | None) -> Vector:
        """The chances in this step or, at step 0, in the first."""
        pi = step.pi if step else chances_from_logs(self.log_w, self.beta)
        return np.asarray(pi[0])

    def changes(self, step: Pull) -> bool:
        return bool(step.reward.any())

    def track(self, step: Pull | None) -> Tracked:
        return {**super().track(step), **self.for_raster(step)}

    def logs_after(self, step: Pull | None) -> Matrix:
        """The first run's log-weights, as a matrix of one row."""
        return (step.log_w if step else self.log_w)[:1]

    def weights(self, moment: Moment[Pull]) -> Weights:
        arm = int(moment.now.arm[0]) if moment.now else None
        return Weights(
            self.arms.labels, self.eta, self.logs_after(moment.before)[0], self.logs_after(moment.now)[0], arm
        )

    def board(
        self, title: str, moment: Moment[Pull], updated: bool = True, guess: Vector | None = None
    ) -> Panels:
        """The rewards, over the weights and the chances."""
        weights, before = self.weights(moment), self.drawn_with(moment.now)
        after = chances_from_logs(self.logs_after(moment.now), self.beta)[0] if updated else before
        left = weights.chart(updated) if guess is None else with_guess(weights.chart(), guess)
        pair = Panels([left, weights.chances(before, after, self.beta / self.N)])
        tape = raster(self.arms, moment, "each pull and its reward" if self.arms.stochastic else TABLE_KEY)
        return Panels([*tape, pair], (6, 10) if tape else (), down=True, title=title)

    def picture(self, moment: Moment[Pull]) -> list[Chart]:
        return [self.board(self.headline(moment), moment), *self.progress(moment)]

    def drawn(self, step: Pull) -> str:
        arm = step.arm[0]
        return (
            f"Arm {self.arms.names[arm]} was drawn with chance {step.pi[0, arm]:.2f} and {self.outcome(step)}"
        )

    def headline(self, moment: Moment[Pull]) -> str:
        step = moment.now
        if step is None:
            return "EXP3 draws each arm at random, so that an adversary cannot foresee it"
        if self.concludes(moment):
            heaviest = self.spoken_arm(step.log_w[0].argmax())
            return f"In the end {heaviest} has the most weight, but every arm keeps a chance"
        if not step.reward[0]:
            return f"{self.drawn(step)}: no weight changes"
        weights, arm = self.logs_after(moment.before)[0], step.arm[0]
        return f"{self.drawn(step)}: its weight grows ×{np.exp(step.log_w[0, arm] - weights[arm]):.2f}"

    def opening(self) -> str:
        rigged = "" if self.arms.stochastic else " The adversary has put a 0 wherever UCB1 would pull."
        return f"Each round draws an arm, and a reward raises its weight and so its chance.{rigged}"

    def narration(self, moment: Moment[Pull]) -> str:
        step, hindsight = moment.step, self.arms.hindsight
        if self.concludes(moment) and hindsight is not None:
            return (
                f"EXP3 won {step.totals[0].sum():,.0f}, and the best single arm paid {hindsight[step.t]:,.0f}. "
                "UCB1 would win 0."
            )
        if not step.reward[0]:
            return "A reward of 0 multiplies the weight by 1, so the chances stay as they were."
        pi = step.pi[0, step.arm[0]]
        return f"This arm had a chance of {pi:.0%}, so its reward counts as r/π = {num(step.reward[0] / pi)}."

    def growth(self, moment: Moment[Pull]) -> Calc:
        step, arm, weights = moment.step, int(moment.step.arm[0]), self.weights(moment)
        values = {"w": weights.old[arm], "eta": self.eta, "r": step.reward[0], "p": step.pi[0, arm]}
        colours: dict[str, Colour] = {"w": 0, "p": CHANCE, "result": "now"}
        return Calc(GROW, "w*exp(eta*r/p)", weights.new[arm], values, colours=colours)

    def working(self, moment: Moment[Pull]) -> Working:
        arm, w = int(moment.step.arm[0]), self.weights(moment).old
        mixed = {"beta": self.beta, "w": w[arm], "total": w.sum(), "N": self.N}
        pi = moment.step.pi[0, arm]
        chance = Calc(
            MIX, "(1 - beta)*w/total + beta/N", pi, mixed, "before", colours={"w": 0, "result": CHANCE}
        )
        return [chance, self.growth(moment)]

    def which_factor(self, moment: Moment[Pull]) -> Pick:
        """Asks for the favourite if that is drawn next, and otherwise for the least likely arm."""
        pi, logs = moment.step.pi[0], self.logs_after(moment.before)[0]
        shown, weights = pi.round(2), Weights(self.arms.labels, self.eta, logs, logs, None)
        size, wanted = (
            ("smallest", shown.max()) if pi[moment.step.arm[0]] == pi.max() else ("largest", shown.min())
        )
        charts = [weights.chart(), weights.chances(pi, pi, self.beta / self.N)]
        return Pick(
            f"For which arm would a reward of 1 multiply the weight by the {size} factor?",
            self.arms.labels,
            np.flatnonzero(shown == wanted).tolist(),
            [(arm,) for arm in range(self.N)],
            why="In exp(ηr/π), a smaller chance gives a larger factor.",
            picture=Panels(charts, title="Before the next arm is drawn"),
        )

    def question(self, moment: Moment[Pull]) -> Questions:
        step, arm, calc = moment.step, int(moment.step.arm[0]), self.growth(moment)
        title, old = self.drawn(step), self.weights(moment).old[arm]
        which = self.which_factor(moment)
        if not step.reward[0] or old < 1:  # a scaled weight is shown with too few digits
            return [which]
        new_weight = Predict(
            f"With η = @eta, what is the new weight of {self.spoken_arm(arm)}?",
            calc,
            before=old,
            seen={"w": float(written(old)), "p": max(step.pi[0, arm].round(2), 0.01)},
            picture=self.board(title, moment, updated=False),
            with_guess=partial(self.board, title, moment, True),
        )
        return [which, new_weight]

    def result(self, end: Moment[Pull]) -> Result:
        return {"chances": dict(zip(self.arms.names, self.drawn_with(end.now))), **super().result(end)}

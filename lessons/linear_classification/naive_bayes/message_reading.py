"""The naive Bayes lab on messages, in which the words of a message give their evidence one by one."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.classification.naive_bayes import Evidence, fit, posterior, smoothed, update, weigh
from algorithms.problems.messages import words_of
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    Colour,
    Lab,
    Listing,
    Mark,
    Moment,
    Notes,
    Panels,
    Pick,
    Plot,
    Points,
    Predict,
    Questions,
    Result,
    Rule,
    Setup,
    Tally,
    Tracked,
    Working,
    num,
)
from lessons.linear_classification.spam_filter import (
    ALL_RULED_OUT,
    SMOOTHING,
    accuracy,
    before_reading,
    chance,
    chosen_mail,
    chosen_message,
    estimate,
    heading,
    log_odds,
    short,
    verdict,
    winner,
)

MODEL = Choice(
    "model", "bernoulli", "Count messages with a word, or its occurrences", ("bernoulli", "multinomial")
)
LINE = 4  # words of the message; two lines are in view
BAYES = r"p(c \mid x) = p(x \mid c) \, p(c) / \sum_k p(x \mid k) \, p(k)"
PRIOR_ODDS = r"\text{log-odds} = \ln(p(C_1) / p(C_0))"


class MessageReading(Lab[Evidence]):
    rules, loops = [update, smoothed], [weigh, fit, posterior]
    formulas = [PRIOR_ODDS]

    def __init__(self, setup: Setup) -> None:
        self.mail, self.smoothing = chosen_mail(setup), setup[SMOOTHING]
        message = chosen_message(setup, self.mail)
        self.model = fit(self.mail.messages, self.mail.t, setup[MODEL] == "bernoulli", self.smoothing)
        self.words, self.prior = words_of(message), before_reading(self.model)
        self.ham, self.spam = map(short, self.mail.classes)
        self.unit = "messages" if self.model.bernoulli else "words"
        every = [self.prior, *weigh(self.model, self.words)]
        self.headings = [heading(step) for step in every]
        self.evidence = np.array([log_odds(step.log_factor) for step in every])
        self.rows = [[f"all {self.unit}", *(f"{n:,.0f}" for n in self.model.totals)]]
        self.rows += [[step.word, *self.counts(step)] for step in every[1:-1]]
        self.limit, self.subject, self.notes = len(every), self.mail.name, self.mail.notes
        self.adjusted = {"message": message}

    def steps(self, rng: Generator) -> Iterator[Evidence]:
        return weigh(self.model, self.words)

    def counts(self, step: Evidence) -> list[str]:
        if step.kind == "unknown":
            return ["0", "0"]
        return [f"{n:,.0f}" for n in self.model.counts[:, self.model.vocabulary[step.word]]]

    def bars(self, n: int) -> Tally:
        evidence = self.evidence
        reach = np.abs(evidence[np.isfinite(evidence)]).max(initial=1)
        title, colours = f"Evidence: ← {self.ham}, {self.spam} →", [int(value > 0) for value in evidence]
        return Tally(title, self.headings[: n + 1], evidence[: n + 1], reach, [n], colours, signed=True)

    def under_message(self, chart: Chart, now: int) -> Panels:
        """The message above a chart. Each word that has been read wears the colour of the class it favours."""
        first = max(min(now, len(self.words)) - 1, 0) // (2 * LINE) * (2 * LINE)
        pieces: list[tuple[str, Colour]] = []
        for n, word in enumerate(self.words[first : first + 2 * LINE], first + 1):
            colour: Colour = int(self.evidence[n] > 0) if n <= now and self.evidence[n] else "muted"
            pieces.append((f"[{word}] " if n == now else f"{word} ", colour))
        return Panels([Notes("The message", [pieces[:LINE], pieces[LINE:]]), chart], (1, 3), down=True)

    def picture(self, moment: Moment[Evidence]) -> list[Chart]:
        n, belief, evidence = moment.n, moment.curve("probability", colour=1), self.evidence
        marks: list[Mark] = [Rule(y=0.5), belief, Points(belief.x, belief.y, colour=1, glyph="●")]
        words = Axis("word", 0, len(evidence) - 1, whole=True)
        return [
            self.bars(n),
            self.under_message(Plot(f"P({self.spam}) so far", words, Axis("P", 0, 1), marks), n),
            Listing(
                "Training counts", ["", self.ham, self.spam], self.rows, [n] if n < len(self.rows) else []
            ),
        ]

    def opening(self) -> str:
        return (
            f"Before any word is read, P({self.spam}) is its share of the {len(self.mail.t):,} training messages: "
            f"{chance(self.prior.score)}. To classify a message of your own, press e, then enter."
        )

    def narration(self, moment: Moment[Evidence]) -> str:
        now, ham, spam = moment.step, self.ham, self.spam
        word, weight, belief = f"“{short(now.word)}”", log_odds(now.log_factor), chance(now.score)
        if belief == "0/0":
            return ALL_RULED_OUT
        if now.kind == "unknown":
            return f"{word} is in no training message, so it is skipped. P({spam}) stays {belief}."
        if now.kind == "repeat":
            return f"{word} again. The Bernoulli model asks only whether a word occurs, so nothing changes."
        if now.kind == "absent":
            return self.closing(now)
        if np.isinf(weight):
            never = ham if weight > 0 else spam
            return (
                f"{word} was never seen in {never}. That one zero rules {never} out, whatever else is said."
            )
        ratio, leaning = num(np.exp(abs(weight))), spam if weight > 0 else ham
        if ratio == "1":
            return f"{word} is about as likely in either class, so P({spam}) stays near {belief}."
        return f"{word} is {ratio} times as likely in {leaning}. P({spam}) is now {belief}."

    def closing(self, end: Evidence) -> str:
        rest = (
            "The words that are absent count too, by 1 − φ each." if self.model.bernoulli else "That is all."
        )
        right = accuracy(self.mail, self.model.bernoulli, self.smoothing)
        record = "" if right is None else f" On held-out messages, this filter is {right:.1%} right."
        choice = winner(self.mail.classes, end.score)
        return f"{rest} P({self.spam}) is {chance(end.score)}: the verdict is {choice}.{record}"

    def estimate(self, word: str, c: int) -> Calc:
        return estimate(self.model, word, c, self.smoothing, f"φ({self.spam if c else self.ham})")

    def spam_chance(self, end: Evidence, label: str = "") -> Calc:
        return Calc("", "1/(1 + exp(-a))", posterior(end.score)[1], {"a": log_odds(end.score)}, label)

    def working(self, moment: Moment[Evidence]) -> Working:
        now = moment.step
        old, new = log_odds((moment.before or self.prior).score), log_odds(now.score)
        if now.kind == "word":
            lines = [self.estimate(now.word, 1), self.estimate(now.word, 0)]
            if np.isfinite(new):
                b, a = np.exp(now.log_factor)
                lines.append(Calc("", "old + ln(a/b)", new, {"old": old, "b": b, "a": a}, "log-odds"))
            return lines
        if not np.isfinite(new):
            return [BAYES]
        total = Calc("", "old + rest", new, {"old": old, "rest": log_odds(now.log_factor)}, "log-odds")
        return [total, self.spam_chance(now, f"P({self.spam})")] if now.kind == "absent" else [total]

    def side(self, n: int) -> list[Pick]:
        """Asks which class word n favours, if it is over twice as likely there, which the eye can judge."""
        if not abs(self.evidence[n]) > np.log(2):
            return []
        counts = Listing("Training counts", ["", self.ham, self.spam], [self.rows[0], self.rows[n]], [1])
        ask = f"With smoothing {num(self.smoothing)}, which class does “{short(self.words[n - 1])}” favour?"
        why = "A word favours the class in which its smoothed share, not its count, is larger."
        return [Pick(ask, [self.ham, self.spam], [int(self.evidence[n] > 0)], why=why, picture=counts)]

    def question(self, moment: Moment[Evidence]) -> Questions:
        now, spam = moment.step, self.spam
        if now.kind == "word":
            seen = "is in @n of the @N" if self.model.bernoulli else "makes up @n of the @N"
            size = "" if self.model.bernoulli else " There are @k different words."
            ask = f"“{short(now.word)}” {seen} {spam} {self.unit}.{size} With smoothing @s, what is its φ in {spam}?"
            return [*self.side(moment.n), Predict(ask, self.estimate(now.word, 1))]
        if now.kind == "absent" and np.isfinite(log_odds(now.score)):
            return [Predict(f"The log-odds of {spam} end at @a. What is P({spam})?", self.spam_chance(now))]
        return []

    def track(self, step: Evidence | None) -> Tracked:
        return {"probability": posterior((step or self.prior).score)[1]}

    def result(self, end: Moment[Evidence]) -> Result:
        return verdict(self.mail, self.model, end.now or self.prior, self.smoothing)

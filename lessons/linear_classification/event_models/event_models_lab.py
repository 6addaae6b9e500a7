"""The lab in which the Bernoulli and the multinomial model read the same message."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.classification.naive_bayes import Evidence, fit, smoothed, update, weigh
from algorithms.problems.messages import words_of
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Lab,
    Listing,
    Moment,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Rule,
    Setup,
    Tracked,
    Working,
)
from lessons.linear_classification.spam_filter import (
    MESSAGE,
    SMOOTHING,
    before_reading,
    chance,
    chosen_mail,
    chosen_message,
    estimate,
    heading,
    log_odds,
    short,
    signed,
    verdict,
)

Pair = tuple[Evidence, Evidence]
NAMES = ("Bernoulli", "multinomial")


def _cell(step: Evidence) -> str:
    return signed(log_odds(step.log_factor)) if step.log_factor.any() else "·"


PRESETS = [
    Preset(
        "Say it again",
        "Each “cash” counts for the multinomial model, and the verdicts part.",
        {"message": "I need cash for lunch. Cash, cash, cash!"},
        lambda run: [each["prediction"] for each in run.result.values()] == ["ham", "spam"],
    ),
    Preset(
        "Padded spam",
        "One innocent word, repeated, walks this spam past the multinomial model.",
        {"message": "Claim free cash now. Lunch lunch lunch lunch lunch lunch"},
        lambda run: [each["prediction"] for each in run.result.values()] == ["spam", "ham"],
    ),
    Preset(
        "No smoothing",
        "Zero counts break both models alike: each ends at 0/0.",
        {"message": "Free cash for lunch", "smoothing": 0},
        lambda run: all(each["posterior"] is None for each in run.result.values()),
    ),
]


class EventModels(Lab[Pair]):
    title = "Event models"
    params = [replace(MESSAGE, default="Drugs! Buy drugs now!"), SMOOTHING]
    rules, loops = [update, smoothed], [weigh, fit]
    file = "corpus"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.mail, self.smoothing = chosen_mail(setup), setup[SMOOTHING]
        message, self.spam = chosen_message(setup, self.mail), short(self.mail.classes[1])
        self.words = words_of(message)
        self.models = [
            fit(self.mail.messages, self.mail.t, bernoulli, self.smoothing) for bernoulli in (True, False)
        ]
        self.priors = before_reading(self.models[0]), before_reading(self.models[1])
        every = [self.priors, *self.read()]
        self.rows = [[heading(pair[0]), *map(_cell, pair)] for pair in every]
        self.odds = Axis.around(
            "log-odds", [log_odds(step.score) for pair in every for step in pair], [-1, 1]
        )
        self.limit, self.subject, self.notes = len(every), self.mail.name, self.mail.notes
        self.adjusted = {"message": message}

    def read(self) -> Iterator[Pair]:
        return zip(weigh(self.models[0], self.words), weigh(self.models[1], self.words))

    def steps(self, rng: Generator) -> Iterator[Pair]:
        return self.read()

    def picture(self, moment: Moment[Pair]) -> list[Chart]:
        curves = [moment.curve(name.lower(), name, colour) for name, colour in zip(NAMES, (2, 3))]
        words = Axis("word", 0, len(self.rows) - 1, whole=True)
        return [
            Plot(f"Log-odds of {self.spam}", words, self.odds, [Rule(y=0), *curves]),
            Listing("What each word adds", ["", *NAMES], self.rows[: moment.n + 1], [moment.n]),
        ]

    def beliefs(self, pair: Pair) -> str:
        return f"P({self.spam}) is {chance(pair[0].score)} (Bernoulli) and {chance(pair[1].score)} (multinomial)."

    def opening(self) -> str:
        return f"Both start from the same prior. {self.beliefs(self.priors)}"

    def narration(self, moment: Moment[Pair]) -> str:
        bernoulli = moment.step[0]
        word = f"“{short(bernoulli.word)}”"
        events = {
            "word": f"{word}: Bernoulli counts messages that hold it, multinomial its share of all words.",
            "unknown": f"{word} is in no training message, so both skip it.",
            "repeat": f"{word} again: only the multinomial model counts a repeat.",
            "absent": "Last, only the Bernoulli model counts the words that are absent.",
        }
        return f"{events[bernoulli.kind]} {self.beliefs(moment.step)}"

    def estimates(self, pair: Pair) -> list[Calc]:
        """The word's φ in spam, under each model that counts it."""
        return [
            estimate(model, step.word, 1, self.smoothing, f"{name} φ({self.spam})")
            for name, model, step in zip(NAMES, self.models, pair)
            if step.kind == "word"
        ]

    def working(self, moment: Moment[Pair]) -> Working:
        now, before = moment.step[0], (moment.before or self.priors)[0]
        if now.kind == "absent" and np.isfinite(log_odds(now.score)):
            values = {"old": log_odds(before.score), "rest": log_odds(now.log_factor)}
            return [Calc("", "old + rest", log_odds(now.score), values, "Bernoulli log-odds")]
        return self.estimates(moment.step)

    def question(self, moment: Moment[Pair]) -> Questions:
        multinomial = moment.step[1]
        if multinomial.kind != "word":
            return []
        ask = (
            f"“{short(multinomial.word)}” makes up @n of the @N words in {self.spam}, and there are @k different "
            f"words. With smoothing @s, what is its multinomial φ in {self.spam}?"
        )
        return [Predict(ask, self.estimates(moment.step)[-1])]

    def track(self, step: Pair | None) -> Tracked:
        return {name.lower(): log_odds(each.score) for name, each in zip(NAMES, step or self.priors)}

    def result(self, end: Moment[Pair]) -> Result:
        return {
            name.lower(): verdict(self.mail, model, step, self.smoothing)
            for name, model, step in zip(NAMES, self.models, end.now or self.priors)
        }

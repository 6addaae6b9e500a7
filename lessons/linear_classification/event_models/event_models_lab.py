"""The lab in which the Bernoulli and the multinomial model read the same message."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from algorithms.classification.naive_bayes import Evidence, fit, smoothed, update, weigh
from algorithms.problems.messages import words_of
from lessons.kit import (
    Calc,
    Chart,
    Lab,
    Moment,
    Panels,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Working,
)
from lessons.linear_classification.event_models.evidence_bars import EvidenceBars
from lessons.linear_classification.spam_filter import (
    ALL_RULED_OUT,
    MESSAGE,
    SMOOTHING,
    SMOOTHING_KNOB,
    before_reading,
    chosen_mail,
    chosen_message,
    estimate,
    log_odds,
    short,
    verdict,
    winner,
)

Pair = tuple[Evidence, Evidence]
NAMES = ("Bernoulli", "multinomial")
TITLES = ("Bernoulli: is the word there?", "Multinomial: how many times?")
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
    params = [replace(MESSAGE, default="Lunch? Cash, cash!"), SMOOTHING]
    rules, loops = [update, smoothed], [weigh, fit]
    file = "corpus"
    presets = PRESETS
    knob = SMOOTHING_KNOB

    def __init__(self, setup: Setup) -> None:
        self.mail, self.smoothing = chosen_mail(setup), setup[SMOOTHING]
        message, self.spam = chosen_message(setup, self.mail), short(self.mail.classes[1])
        self.words = words_of(message)
        self.models = [
            fit(self.mail.messages, self.mail.t, bernoulli, self.smoothing) for bernoulli in (True, False)
        ]
        self.priors = before_reading(self.models[0]), before_reading(self.models[1])
        every = [self.priors, *self.read()]
        sizes = np.abs([[log_odds(step.score), log_odds(step.log_factor)] for pair in every for step in pair])
        reach = float(sizes[np.isfinite(sizes)].max(initial=1))
        self.bars = [
            EvidenceBars(title, steps, self.mail.classes, reach) for title, steps in zip(TITLES, zip(*every))
        ]
        self.limit, self.subject, self.notes = len(every), self.mail.name, self.mail.notes
        self.adjusted = {"message": message}

    def read(self) -> Iterator[Pair]:
        return zip(weigh(self.models[0], self.words), weigh(self.models[1], self.words))

    def steps(self, rng: Generator) -> Iterator[Pair]:
        return self.read()

    def picture(self, moment: Moment[Pair]) -> list[Chart]:
        return [Panels([bars.chart(moment.n) for bars in self.bars], title=self.event(moment.now))]

    def event(self, pair: Pair | None) -> str:
        if pair is None:
            return "Two spam filters will read the same message, and add up its evidence"
        word = f"“{short(pair[0].word)}”"
        first, second = (winner(self.mail.classes, step.score) for step in pair)
        return {
            "word": f"{word} appears for the first time: both models count it",
            "unknown": f"{word} is in no training message: both models skip it",
            "repeat": f"{word} again: Bernoulli ignores the repeat, multinomial counts it",
            "absent": f"The same message: Bernoulli says {first}, and multinomial says {second}",
        }[pair[0].kind]

    def opening(self) -> str:
        return (
            f"Both start from the same prior. Each word adds a bar to the log-odds: to the right for {self.spam}, "
            f"to the left for {short(self.mail.classes[0])}. Watch what each model does with a repeated word."
        )

    def narration(self, moment: Moment[Pair]) -> str:
        if all(np.isnan(log_odds(step.score)) for step in moment.step):
            return ALL_RULED_OUT
        word = f"“{short(moment.step[0].word)}”"
        return {
            "word": f"Bernoulli's φ is a share of the {self.spam} messages, and multinomial's a share of their words. "
            f"Each bar is ln(φ({self.spam})/φ({short(self.mail.classes[0])})).",
            "unknown": f"{word} has no counts, so neither sum changes.",
            "repeat": f"Bernoulli already knows that {word} is there, so its sum stays. "
            "Multinomial adds the same bar again.",
            "absent": "Last, Bernoulli alone adds a bar for all the words that are absent. "
            "The sign of each sum gives the verdict.",
        }[moment.step[0].kind]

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
        which = Pick(
            f"Which models count “{short(multinomial.word)}” here?"
            if multinomial.word
            else "Which models count the absent words?",
            ["neither", "only Bernoulli", "only multinomial", "both"],
            [{"unknown": 0, "absent": 1, "repeat": 2, "word": 3}[moment.step[0].kind]],
            picture=Panels(
                [bars.chart(moment.n - 1, asking=True) for bars in self.bars], title="What is counted next?"
            ),
        )
        if multinomial.kind == "unknown":
            return []  # the picture cannot show which words were seen in training
        if moment.step[0].kind != "word":
            return [which]
        ask = (
            f"“{short(multinomial.word)}” makes up @n of the @N words in {self.spam}, and there are @k different "
            f"words. With smoothing @s, what is its multinomial φ in {self.spam}?"
        )
        return [which, Predict(ask, self.estimates(moment.step)[-1])]

    def result(self, end: Moment[Pair]) -> Result:
        return {
            name.lower(): verdict(self.mail, model, step, self.smoothing)
            for name, model, step in zip(NAMES, self.models, end.now or self.priors)
        }

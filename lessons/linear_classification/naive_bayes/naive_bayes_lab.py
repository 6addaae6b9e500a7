"""The naive Bayes lab, which reads either the words of a message or the features of a row."""

from collections.abc import Iterable, Sequence
from typing import Any

from numpy.random import Generator

from lessons.data.corpus import is_corpus
from lessons.kit import (
    Chart,
    InputError,
    Lab,
    Moment,
    Preset,
    Questions,
    Result,
    Setup,
    Tracked,
    Versus,
    Working,
)
from lessons.linear_classification.naive_bayes.message_reading import MODEL, MessageReading
from lessons.linear_classification.naive_bayes.row_reading import NUMBERS, QUERY, RowReading
from lessons.linear_classification.spam_filter import MESSAGE, SMOOTHING

PRESETS = [
    Preset(
        "Zero over zero",
        "“Lunch” rules out spam, and “claim” rules out ham.",
        {"smoothing": 0},
        lambda run: run.result["posterior"] is None,
    ),
    Preset(
        "One word's veto",
        "Unsmoothed, “lunch” alone overrules five spam words. Laplace's rule lets them win.",
        {"smoothing": 0, "message": "Urgent! Click now, win free lunch"},
        lambda run: run.result["posterior"]["spam"] == 0 and run.other.result["prediction"] == "spam",
        Versus({"smoothing": 1}),
    ),
    Preset(
        "Blind to meaning",
        "A friend's warning is taken for spam: the words count, but not what they say together.",
        {"message": "Never click to claim a free prize"},
        lambda run: run.result["posterior"]["spam"] > 0.99,
    ),
]


def _reading(setup: Setup) -> Lab[Any]:
    if setup.data and not is_corpus(setup.data):
        return RowReading(setup)
    if setup.target or setup.features or setup.without:
        raise InputError(
            "This file holds messages, so --target, --features and --without have no columns to choose."
        )
    return MessageReading(setup)


class NaiveBayes(Lab[Any]):
    """Hands every job to the reading that suits the learner's file."""

    title = "Naive Bayes"
    params = [MESSAGE, SMOOTHING, MODEL, QUERY, NUMBERS]
    file, also_tables = "corpus", True
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        self.reading = reading = _reading(setup)
        self.rules, self.loops, self.formulas = reading.rules, reading.loops, reading.formulas
        self.limit, self.subject = reading.limit, reading.subject
        self.notes, self.adjusted = reading.notes, reading.adjusted

    def steps(self, rng: Generator) -> Iterable[Any]:
        return self.reading.steps(rng)

    def picture(self, moment: Moment[Any]) -> Sequence[Chart]:
        return self.reading.picture(moment)

    def opening(self) -> str:
        return self.reading.opening()

    def narration(self, moment: Moment[Any]) -> str:
        return self.reading.narration(moment)

    def working(self, moment: Moment[Any]) -> Working:
        return self.reading.working(moment)

    def question(self, moment: Moment[Any]) -> Questions:
        return self.reading.question(moment)

    def track(self, step: Any) -> Tracked:
        return self.reading.track(step)

    def result(self, end: Moment[Any]) -> Result:
        return self.reading.result(end)

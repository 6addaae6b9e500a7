"""The naive Bayes lab, which reads either the words of a message or the features of a row."""

from typing import Any

from lessons.data.corpus import is_corpus
from lessons.kit import (
    InputError,
    Lab,
    LabWithModes,
    Preset,
    Setup,
    Versus,
)
from lessons.linear_classification.naive_bayes.message_reading import MODEL, MessageReading
from lessons.linear_classification.naive_bayes.row_reading import NUMBERS, QUERY, RowReading
from lessons.linear_classification.spam_filter import MESSAGE, SMOOTHING, SMOOTHING_KNOB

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


class NaiveBayes(LabWithModes):
    title = "Naive Bayes"
    params = [MESSAGE, SMOOTHING, MODEL, QUERY, NUMBERS]
    file, also_tables = "corpus", True
    presets = PRESETS
    knob = SMOOTHING_KNOB

    def choose_mode(self, setup: Setup) -> Lab[Any]:
        if setup.data and not is_corpus(setup.data):
            return RowReading(setup)
        if setup.target or setup.features or setup.without:
            raise InputError(
                "This file holds messages, so --target, --features and --without have no columns to choose."
            )
        return MessageReading(setup)

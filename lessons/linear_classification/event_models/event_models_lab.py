"""The lab in which the Bernoulli and the multinomial model read the same message."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.classification.naive_bayes import Evidence, fit, smoothed, weigh
from algorithms.problems.messages import words_of
from lessons.kit import Axis, Calc, Listing, Moment, Plot, Predict, Preset, Rule, Setup
from lessons.kit.legacy import Run, View, old_lab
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


def start(setup: Setup) -> Run[Pair]:
    mail, smoothing = chosen_mail(setup), setup[SMOOTHING]
    message, spam = chosen_message(setup, mail), short(mail.classes[1])
    models = [fit(mail.messages, mail.t, bernoulli, smoothing) for bernoulli in (True, False)]

    def steps(rng: object = None) -> Iterator[Pair]:
        return zip(weigh(models[0], words_of(message)), weigh(models[1], words_of(message)))

    every = [(before_reading(models[0]), before_reading(models[1])), *steps()]
    rows = [[heading(pair[0]), *map(_cell, pair)] for pair in every]
    odds = Axis.around("log-odds", [log_odds(step.score) for pair in every for step in pair], [-1, 1])

    def narrate(now: Pair) -> str:
        word = f"“{short(now[0].word)}”"
        beliefs = f"P({spam}) is {chance(now[0].score)} (Bernoulli) and {chance(now[1].score)} (multinomial)."
        event = {
            "prior": "Both start from the same prior.",
            "word": f"{word}: Bernoulli counts messages that hold it, multinomial its share of all words.",
            "unknown": f"{word} is in no training message, so both skip it.",
            "repeat": f"{word} again: only the multinomial model counts a repeat.",
            "absent": "Last, only the Bernoulli model counts the words that are absent.",
        }
        return f"{event[now[0].kind]} {beliefs}"

    def show(moment: Moment[Pair]) -> View:
        now, n = moment.now, moment.n
        curves = [moment.curve(name.lower(), name, colour) for name, colour in zip(NAMES, (2, 3))]
        charts = (
            Plot(
                f"Log-odds of {spam}", Axis("word", 0, len(rows) - 1, whole=True), odds, [Rule(y=0), *curves]
            ),
            Listing("What each word adds", ["", *NAMES], rows[: n + 1], [n]),
        )
        working = [
            estimate(model, step.word, 1, smoothing, f"{name} φ({spam})")
            for name, model, step in zip(NAMES, models, now)
            if step.kind == "word"
        ]
        if working:
            ask = (
                f"“{short(now[1].word)}” makes up @n of the @N words in {spam}, and there are @k different "
                f"words. With smoothing @s, what is its multinomial φ in {spam}?"
            )
            return View(charts, working, narrate(now), Predict(ask, working[-1]))
        if now[0].kind == "absent" and np.isfinite(log_odds(now[0].score)):
            values = {"old": log_odds(moment.before[0].score), "rest": log_odds(now[0].log_factor)}
            working = [Calc("", "old + rest", log_odds(now[0].score), values, "Bernoulli log-odds")]
        return View(charts, working, narrate(now))

    return Run(
        first=every[0],
        steps=steps,
        limit=len(every),
        show=show,
        result=lambda end: {
            name.lower(): verdict(mail, model, step, smoothing)
            for name, model, step in zip(NAMES, models, end.now)
        },
        track=lambda pair: {name.lower(): log_odds(step.score) for name, step in zip(NAMES, pair)},
        subject=mail.name,
        notes=mail.notes,
        adjusted={"message": message},
    )


LAB = old_lab(
    "event-models",
    "Event models",
    [replace(MESSAGE, default="Drugs! Buy drugs now!"), SMOOTHING],
    start,
    [weigh, fit, smoothed],
    [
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
    ],
    file="corpus",
)

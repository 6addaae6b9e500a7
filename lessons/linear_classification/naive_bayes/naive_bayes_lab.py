"""The naive Bayes lab, in which the words of a message give their evidence one by one."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.classification.naive_bayes import Evidence, fit, posterior, smoothed, weigh
from algorithms.problems.messages import words_of
from lessons.data.corpus import is_corpus
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    InputError,
    Listing,
    Moment,
    Plot,
    Points,
    Predict,
    Preset,
    Rule,
    Setup,
    Tally,
    Versus,
    num,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_classification.naive_bayes.table_run import NUMBERS, QUERY, start_on_table
from lessons.linear_classification.spam_filter import (
    MESSAGE,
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
)

MODEL = Choice(
    "model", "bernoulli", "Count messages with a word, or its occurrences", ("bernoulli", "multinomial")
)
BAYES = r"p(c \mid x) = p(x \mid c) \, p(c) / \sum_k p(x \mid k) \, p(k)"


def start(setup: Setup) -> Run[Any]:
    if setup.data and not is_corpus(setup.data):
        return start_on_table(setup)
    if setup.target or setup.features or setup.without:
        raise InputError(
            "This file holds messages, so --target, --features and --without have no columns to choose."
        )
    return start_on_messages(setup)


def start_on_messages(setup: Setup) -> Run[Evidence]:
    mail, smoothing = chosen_mail(setup), setup[SMOOTHING]
    message = chosen_message(setup, mail)
    model, words = fit(mail.messages, mail.t, setup[MODEL] == "bernoulli", smoothing), words_of(message)
    every = [before_reading(model), *weigh(model, words)]
    names, (ham, spam) = [heading(step) for step in every], map(short, mail.classes)
    evidence = np.array([log_odds(step.log_factor) for step in every])
    reach = np.abs(evidence[np.isfinite(evidence)]).max(initial=1)
    unit = "messages" if model.bernoulli else "words"

    def counts(step: Evidence) -> list[str]:
        if step.kind in ("word", "repeat"):
            return [f"{n:,.0f}" for n in model.counts[:, model.vocabulary[step.word]]]
        return ["", ""] if step.kind == "absent" else ["0", "0"]

    rows = [[f"all {unit}", *(f"{n:,.0f}" for n in model.totals)]]
    rows += [[step.word, *counts(step)] for step in every[1:-1]]

    def charts(moment: Moment[Evidence]) -> list[Chart]:
        n, belief = moment.n, moment.curve("probability", colour=1)
        return [
            Tally(f"Evidence: ← {ham}, {spam} →", names[: n + 1], evidence[: n + 1], reach, [n],
                  [int(value > 0) for value in evidence], signed=True),
            Plot(
                f"P({spam}) so far",
                Axis("word", 0, len(every) - 1, whole=True),
                Axis("P", 0, 1),
                [Rule(y=0.5), belief, Points(belief.x, belief.y, colour=1, glyph="●")],
            ),
            Listing("Training counts", ["", ham, spam], rows, [n] if n < len(rows) else []),
        ]  # fmt: skip

    def narrate(now: Evidence) -> str:
        word, weight, belief = f"“{short(now.word)}”", log_odds(now.log_factor), chance(now.score)
        if now.kind == "prior":
            return (
                f"Before any word is read, P({spam}) is its share of the {len(mail.t):,} training messages: "
                f"{belief}. To classify a message of your own, press e, then enter."
            )
        if belief == "0/0":
            return "Each class now has a factor of 0, so Bayes' rule gives 0/0. Smoothing prevents this."
        if now.kind == "unknown":
            return f"{word} is in no training message, so it is skipped. P({spam}) stays {belief}."
        if now.kind == "repeat":
            return f"{word} again. The Bernoulli model asks only whether a word occurs, so nothing changes."
        if now.kind == "absent":
            rest = (
                "The words that are absent count too, by 1 − φ each." if model.bernoulli else "That is all."
            )
            right = accuracy(mail, model.bernoulli, smoothing)
            record = "" if right is None else f" On held-out messages, this filter is {right:.1%} right."
            winner = "a tie" if abs(log_odds(now.score)) < 1e-12 else (ham, spam)[int(now.score.argmax())]
            return f"{rest} P({spam}) is {belief}: the verdict is {winner}.{record}"
        if np.isinf(weight):
            never = ham if weight > 0 else spam
            return (
                f"{word} was never seen in {never}. That one zero rules {never} out, whatever else is said."
            )
        if num(np.exp(abs(weight))) == "1":
            return f"{word} is about as likely in either class, so P({spam}) stays near {belief}."
        ratio, leaning = num(np.exp(abs(weight))), spam if weight > 0 else ham
        return f"{word} is {ratio} times as likely in {leaning}. P({spam}) is now {belief}."

    def show(moment: Moment[Evidence]) -> View:
        now, old = moment.now, log_odds(moment.before.score)
        working: list[Calc | str] = []
        ask = None
        if now.kind == "prior":
            sizes = dict(zip("ba", np.bincount(mail.t)))
            working.append(Calc("", "ln(a/b)", log_odds(now.score), sizes, "log-odds"))
        elif now.kind == "word":
            working += [estimate(model, now.word, c, smoothing, f"φ({(ham, spam)[c]})") for c in (1, 0)]
        if moment.n and np.isfinite(log_odds(now.score)):
            if now.kind == "word":
                values = {"old": old, **dict(zip("ba", np.exp(now.log_factor)))}
                working.append(Calc("", "old + ln(a/b)", log_odds(now.score), values, "log-odds"))
            else:
                values = {"old": old, "rest": evidence[moment.n]}
                working.append(Calc("", "old + rest", log_odds(now.score), values, "log-odds"))
        if now.kind == "word" and isinstance(first := working[0], Calc):
            seen = "is in @n of the @N" if model.bernoulli else "makes up @n of the @N"
            size = "" if model.bernoulli else " There are @k different words."
            prompt = (
                f"“{short(now.word)}” {seen} {spam} {unit}.{size} With smoothing @s, what is its φ in {spam}?"
            )
            ask = Predict(prompt, first)
        if now.kind == "absent" and np.isfinite(log_odds(now.score)):
            final = Calc("", "1/(1 + exp(-a))", posterior(now.score)[1], {"a": log_odds(now.score)})
            working.append(replace(final, label=f"P({spam})"))
            ask = Predict(f"The log-odds of {spam} end at @a. What is P({spam})?", final)
        return View(charts(moment), working or [BAYES], narrate(now), ask)

    return Run(
        first=every[0],
        steps=lambda rng: weigh(model, words),
        limit=len(every),
        show=show,
        result=lambda end: verdict(mail, model, end.now, smoothing),
        track=lambda step: {"probability": posterior(step.score)[1]},
        subject=mail.name,
        notes=mail.notes,
        adjusted={"message": message},
    )


LAB = old_lab(
    "naive-bayes",
    "Naive Bayes",
    [MESSAGE, SMOOTHING, MODEL, QUERY, NUMBERS],
    start,
    [weigh, fit, smoothed, posterior],
    [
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
    ],
    file="corpus",
    also_tables=True,
)

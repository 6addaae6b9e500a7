"""Labelled messages for the spam filters, and the evidence that a word gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from algorithms.arrays import Indices, Vector
from algorithms.classification.naive_bayes import Evidence, Model, held_out_accuracy, ln, posterior
from algorithms.problems.messages import Messages, tokenise, words_of
from lessons.data.classes import positive_last
from lessons.data.corpus import Corpus, read_corpus
from lessons.data.meaning import Column, categories
from lessons.data.words import quoted
from lessons.kit import Calc, InputError, Knob, Number, Setup, Text, num

INVENTED = Path(__file__).parents[1] / "data" / "sets" / "mail.csv"
MOST_MESSAGES, MOST_CHARACTERS = 20_000, 5_000_000
MESSAGE = Text(
    "message", "Free lunch today? Click to claim", "The message to classify", "Win cash now", longest=1000
)
SMOOTHING = Number("smoothing", 1, "What is added to every count: 1 is Laplace's rule, 0 is none", 0, 100)
SMOOTHING_KNOB = Knob(SMOOTHING, "smoothing", (0, 0.1, 0.5, 1, 2, 5, 20, 100))
ALL_RULED_OUT = "Each class now has a factor of 0, so Bayes' rule gives 0/0. Smoothing prevents this."


@dataclass(frozen=True, eq=False)
class Mail:
    name: str
    texts: Sequence[str]
    messages: Messages
    t: Indices
    classes: tuple[str, ...]  # two; the second is the positive one
    notes: tuple[str, ...]


@lru_cache(maxsize=4)
def accuracy(mail: Mail, bernoulli: bool, smoothing: float) -> float | None:
    """On messages held out in turn. None if a class is too small to spare one."""
    if np.bincount(mail.t).min() < 2:
        return None
    return held_out_accuracy(mail.messages, mail.t, bernoulli, smoothing)


def chosen_mail(setup: Setup) -> Mail:
    """The learner's corpus, or else the invented one."""
    corpus = read_corpus(setup.data or INVENTED)
    name, classes = corpus.name if setup.data else "invented mail", _labels(corpus, setup.positive).levels
    if setup.data:
        setup.report(replace(corpus.usage, positive=classes[1] if len(classes) == 2 else ""))
    if len(classes) != 2:
        remedy = f"set one against the rest with --positive {quoted(classes[0])}"
        raise InputError(
            f"This lab takes two labels, such as ham and spam, and {name} has {len(classes):,}; "
            f"{remedy if len(classes) > 2 else 'add messages with another label'}."
        )
    return _mail(corpus, name, setup.positive)


def _labels(corpus: Corpus, positive: str | None) -> Column:
    return positive_last(categories(corpus.usage.target, corpus.labels), positive)


@lru_cache(maxsize=2)
def _mail(corpus: Corpus, name: str, positive: str | None) -> Mail:
    if len(corpus.texts) > MOST_MESSAGES or sum(map(len, corpus.texts)) > MOST_CHARACTERS:
        raise InputError(
            f"This lab takes at most {MOST_MESSAGES:,} messages and {MOST_CHARACTERS:,} characters, "
            f"and {name} has more, so save a random sample of them as a new file."
        )
    labels = _labels(corpus, positive)
    messages = tokenise(corpus.texts)
    if not messages.vocabulary:
        raise InputError(f"The messages in {name} hold no words.")
    return Mail(name, corpus.texts, messages, labels.values.astype(np.intp), labels.levels, corpus.notes)


def chosen_message(setup: Setup, mail: Mail) -> str:
    """What the learner typed. With a file and nothing typed, one of the file's own messages."""
    if setup.data and "message" not in setup.given:
        usable = [n for n in np.argsort(-mail.t, kind="stable")[:100] if words_of(mail.texts[n])]
        return mail.texts[usable[0]][: MESSAGE.longest] if usable else MESSAGE.default
    if not words_of(setup[MESSAGE]):
        raise InputError("The message needs at least one word.")
    return setup[MESSAGE]


def before_reading(model: Model) -> Evidence:
    return Evidence("", "prior", ln(model.prior), ln(model.prior))


def log_odds(score: Vector) -> float:
    """For the positive class. NaN when both classes are ruled out."""
    return float(score[1]) - float(score[0])


def heading(step: Evidence) -> str:
    return {"prior": "(prior)", "absent": "(absent)"}.get(step.kind, step.word)


def short(name: str) -> str:
    """A word or label from a file, cut to fit in a sentence."""
    return name if len(name) <= 16 else name[:15] + "…"


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−") if np.isfinite(value) else num(value)


def chance(score: Vector) -> str:
    """The positive class's posterior, never rounded to a certainty that it does not have."""
    p = posterior(score)[1]
    if np.isnan(p):
        return "0/0"
    if np.isfinite(score).all() and not 0.001 <= p <= 0.999:
        return "over 99.9%" if p > 0.5 else "under 0.1%"
    return f"{p:.1%}"


def winner(classes: Sequence[str], score: Vector) -> str:
    """The class that these scores favour."""
    odds = log_odds(score)
    return short(classes[int(odds > 0)]) if abs(odds) > 1e-12 else "neither"


def estimate(model: Model, word: str, c: int, smoothing: float, label: str) -> Calc:
    """The smoothed chance of a word in class c."""
    j, outcomes = model.vocabulary[word], 2 if model.bernoulli else int(model.known.sum())
    values = {"n": model.counts[c, j], "N": model.totals[c], "s": smoothing, "k": outcomes}
    expression = "(n + 1)/(N + k)" if smoothing == 1 else "(n + s)/(N + s*k)" if smoothing else "n/N"
    return Calc("", expression, model.phi[c, j], values, label)


def decision(classes: Sequence[str], score: Vector) -> dict[str, object]:
    p = posterior(score)
    defined = not np.isnan(p).any()
    return {
        "prediction": classes[int(p.argmax())] if defined else None,
        "posterior": dict(zip(classes, p)) if defined else None,
        "joint": dict(zip(classes, np.exp(score))),
    }


def verdict(mail: Mail, model: Model, end: Evidence, smoothing: float) -> dict[str, object]:
    return {
        **decision(mail.classes, end.score),
        "held_out_accuracy": accuracy(mail, model.bernoulli, smoothing),
    }

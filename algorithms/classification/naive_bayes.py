"""Naive Bayes for text, under the Bernoulli and the multinomial event model. It works in logarithms."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from algorithms.arrays import Array, Indices, Mask, Matrix, Vector
from algorithms.probabilities import softmax
from algorithms.problems.messages import Messages


class Model(NamedTuple):
    """Matrices have a row for each class, and a column for each word."""

    bernoulli: bool
    vocabulary: dict[str, int]
    known: Mask  # the words that occur in training; the others are ignored
    prior: Vector
    counts: Matrix
    totals: Vector  # the messages (Bernoulli) or the words (multinomial) of each class
    phi: Matrix


class Evidence(NamedTuple):
    word: str
    kind: Literal["prior", "word", "unknown", "repeat", "absent"]
    log_factor: Vector  # for each class
    score: Vector  # ln p(class) + ln p(evidence so far | class)


def smoothed(count: Array, total: Array, k: int, s: float = 1) -> Array:
    """As if each of the k outcomes had been seen s more times."""
    return (count + s) / (total + s * k)


def update(score: Vector, phi: Vector) -> Vector:
    """Each class's log score, after a word with chance φ in that class."""
    return score + ln(phi)


def weigh(model: Model, words: Sequence[str]) -> Iterator[Evidence]:
    """From the prior, add the log-likelihood of one word at a time."""
    score, nothing = ln(model.prior), np.zeros(len(model.prior))
    absent = model.known.copy()
    for word in words:
        j = model.vocabulary.get(word)
        if j is None or not model.known[j]:
            yield Evidence(word, "unknown", nothing, score)
        elif model.bernoulli and not absent[j]:
            yield Evidence(word, "repeat", nothing, score)
        else:
            absent[j] = False
            score = update(score, model.phi[:, j])
            yield Evidence(word, "word", ln(model.phi[:, j]), score)
    rest = nothing
    if model.bernoulli:
        rest = ln(1 - model.phi[:, absent]).sum(axis=1)
    yield Evidence("", "absent", rest, score + rest)


def fit(
    mail: Messages, t: Indices, bernoulli: bool, smoothing: float = 1
) -> Model:  # fmt: skip
    """Training is counting. Every class must have a message."""
    sizes, M = np.bincount(t), len(mail.vocabulary)
    if bernoulli:
        mail = mail.without_repeats()
    cells = t[mail.message] * M + mail.word
    counts = np.bincount(cells, minlength=len(sizes) * M)
    table = counts.reshape(len(sizes), M).astype(float)
    known = np.asarray(table.any(axis=0))
    totals = sizes.astype(float) if bernoulli else table.sum(axis=1)
    outcomes = 2 if bernoulli else int(known.sum())
    divisors = np.maximum(totals, 1e-300)  # a class with no words gets φ = 0 unsmoothed, not 0/0
    phi = smoothed(table, divisors[:, None], outcomes, smoothing)
    prior = sizes / len(t)
    return Model(bernoulli, mail.vocabulary, known, prior, table, totals, phi)


def posterior(score: Array) -> Array:
    """Bayes' rule on log scores. NaN, for 0/0, if all classes are ruled out."""
    with np.errstate(invalid="ignore"):
        return softmax(score)


def ln(p: Array) -> Array:
    """The logarithm, with ln 0 = −∞."""
    with np.errstate(divide="ignore"):
        return np.log(p)


def scores(model: Model, mail: Messages) -> Matrix:
    """Where `weigh` would end, for many messages at once: a row for each."""
    if model.bernoulli:
        mail = mail.without_repeats()

    def total(present: Vector, absent: Vector) -> Vector:
        gains = np.bincount(mail.message, (present - absent)[mail.word], mail.size)
        return np.asarray(absent.sum() + gains)

    columns = []
    for prior, phi in zip(model.prior, model.phi):
        if_absent = 1 - phi if model.bernoulli else np.ones(len(phi))
        factors = np.where(model.known, [phi, if_absent], 1)
        # Zero factors are counted apart, since ∞ − ∞ has no value.
        zeros = factors == 0
        logs = total(*np.log(np.where(zeros, 1, factors)))
        columns.append(np.where(total(*zeros.astype(float)) > 0, -np.inf, np.log(prior) + logs))
    return np.column_stack(columns)


def classify(model: Model, mail: Messages) -> Indices:
    """The likeliest class of each message, or −1 where Bayes' rule gives 0/0."""
    score = scores(model, mail)
    return np.where(np.isfinite(score).any(axis=1), score.argmax(axis=1), -1)


def folds(t: Indices) -> list[Mask]:
    """Five folds, with each class dealt round them."""
    fold = np.argsort(np.argsort(t, kind="stable")) % 5
    return [fold == number for number in range(5)]


def held_out_accuracy(mail: Messages, t: Indices, bernoulli: bool, smoothing: float = 1) -> float:
    """Five-fold cross-validation. Each class needs two messages."""
    right = 0
    for held in folds(t):
        model = fit(mail.only(~held), t[~held], bernoulli, smoothing)
        right += int((classify(model, mail.only(held)) == t[held]).sum())
    return right / len(t)

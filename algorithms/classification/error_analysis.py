"""Two quick spam filters, judged on mail that is held out, and a count of mistakes by cause."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from algorithms.arrays import Indices, Mask, Vector
from algorithms.classification.naive_bayes import classify, fit
from algorithms.probabilities import cross_entropy, sigmoid
from algorithms.problems.messages import Messages


class Trial(NamedTuple):
    size: int
    bayes: Mask  # the held-out messages that each filter gets wrong
    logistic: Mask
    known: Mask  # the words seen in training
    bayes_error: float
    logistic_error: float


class Count(NamedTuple):
    cause: str  # of the mistake just read
    fixed: int  # the mistakes read so far that have this cause
    error: float  # if all of those were fixed


def error_rate(wrong: Mask) -> float:
    """The share of the held-out messages that a filter gets wrong."""
    mistakes, held_out = int(wrong.sum()), len(wrong)
    return mistakes / held_out


def error_after_fix(mistakes: int, fixed: int, held_out: int) -> float:
    """The lowest error to hope for, if one cause of mistakes is removed."""
    return (mistakes - fixed) / held_out


def count_causes(causes: Sequence[str], held_out: int) -> Iterator[Count]:
    """Read the mistakes one by one, and count each under its cause."""
    counts: Counter[str] = Counter()
    for cause in causes:
        counts[cause] += 1
        error = error_after_fix(len(causes), counts[cause], held_out)
        yield Count(cause, counts[cause], error)


def trial(
    mail: Messages, t: Indices, held: Messages, answers: Indices, penalty: float
) -> Trial:  # fmt: skip
    """Train both filters, and note every mistake."""
    model = fit(mail, t, bernoulli=False)
    w = logistic_weights(word_counts(mail), t, penalty)
    bayes = classify(model, held) != answers
    logistic = (w[0] + word_counts(held) @ w[1:] > 0) != answers
    errors = error_rate(bayes), error_rate(logistic)
    return Trial(mail.size, bayes, logistic, model.known, *errors)


def logistic_weights(X: csr_array, t: Indices, penalty: float) -> Vector:
    """Minimise the cross-entropy plus ½λ‖w‖², the intercept exempt."""

    def loss_and_gradient(w: Vector) -> tuple[float, Vector]:
        a = w[0] + X @ w[1:]
        loss = cross_entropy(a, t) + float(penalty * w[1:] @ w[1:] / 2)
        error = sigmoid(a) - t
        return loss, np.append(error.sum(), error @ X + penalty * w[1:])

    # Thousands of words make Newton's Hessian too large to form.
    start = np.zeros(X.shape[1] + 1)
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x


def word_counts(mail: Messages) -> csr_array:
    """A row for each message, and a column for each word."""
    shape = mail.size, len(mail.vocabulary)
    return csr_array((np.ones(len(mail.word)), (mail.message, mail.word)), shape)

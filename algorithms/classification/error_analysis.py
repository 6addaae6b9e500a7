"""Two spam filters, trained on more and more mail and judged on mail that is held out."""

from collections.abc import Iterable, Iterator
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


def error_rate(wrong: Mask) -> float:
    """The share of the held-out messages that a filter gets wrong."""
    mistakes, held_out = int(wrong.sum()), len(wrong)
    return mistakes / held_out


def error_after_fix(mistakes: int, fixed: int, held_out: int) -> float:
    """The lowest error to hope for, if one cause of mistakes is removed."""
    return (mistakes - fixed) / held_out


def trials(
    pool: Messages,
    t: Indices,
    held: Messages,
    answers: Indices,
    sizes: Iterable[int],
    penalty: float,
) -> Iterator[Trial]:
    """Train on the first few of the pool, and note every mistake."""
    for size in sizes:
        mail = pool.only(np.arange(pool.size) < size)
        model = fit(mail, t[:size], bernoulli=False)
        w = logistic_weights(word_counts(mail), t[:size], penalty)
        bayes = classify(model, held) != answers
        logistic = (w[0] + word_counts(held) @ w[1:] > 0) != answers
        errors = error_rate(bayes), error_rate(logistic)
        yield Trial(size, bayes, logistic, model.known, *errors)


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

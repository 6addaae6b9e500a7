"""Drills on naive Bayes, Laplace smoothing and the multinomial event model."""

from collections.abc import Sequence
from random import Random

import numpy as np

from algorithms.arrays import Vector
from algorithms.classification.naive_bayes import Model, fit, ln, posterior, smoothed, weigh
from algorithms.problems.messages import tokenise
from lessons.kit.drill import Drill, Redraw, csv, table
from lessons.kit.questions import Compute, LabLink, Mistake, Question
from lessons.kit.working import tex

WORDS = ("win", "cash", "free", "lunch", "exam", "today", "click", "notes")
LABELS = ("ham", "spam")


def _trained(texts: Sequence[str], t: Sequence[int], bernoulli: bool, smoothing: float) -> Model:
    return fit(tokenise(texts), np.array(t), bernoulli, smoothing)


def _score(model: Model, words: Sequence[str]) -> Vector:
    return list(weigh(model, words))[-1].score


def _spam(score: Vector) -> float:
    return float(posterior(score)[1])


def _file(texts: Sequence[str], t: Sequence[int]) -> str:
    return csv(["label", "text"], [(LABELS[c], text or "-") for c, text in zip(t, texts)])


def _fraction(top: float, bottom: float) -> str:
    return rf"\tfrac{{{top:g}}}{{{bottom:g}}}"


def _solution(products: Sequence[Sequence[str]], score: Vector) -> str:
    ham, spam = np.exp(score)
    times = r" \cdot "
    lines = [f"- {LABELS[c]}: ${times.join(products[c])} = {tex(np.exp(score[c]), 4)}$" for c in (1, 0)]
    ratio = f"{tex(spam, 4)}/({tex(spam, 4)} + {tex(ham, 4)})"
    return (
        "\n\n"
        + "\n".join(lines)
        + rf"""

So $p(\text{{spam}} \mid x) = {ratio} = {_spam(score):.3f}$."""
    )


def _no_prior(model: Model, score: Vector) -> Mistake:
    why = "Multiply each class's likelihood by its share of the messages."
    return Mistake("left out the prior", _spam(score - ln(model.prior)), why)


def bernoulli_bayes(random: Random) -> Question:
    words, sizes = random.sample(WORDS, 3), random.sample([4, 5, 6, 8, 10], 2)
    counts = [[random.randint(1, size - 1) for _ in words] for size in sizes]
    t = [c for c in (0, 1) for _ in range(sizes[c])]
    texts = [
        " ".join(word for word, n in zip(words, counts[c]) if row < n)
        for c in (0, 1)
        for row in range(sizes[c])
    ]
    present = words[: random.choice([1, 2])]
    model = _trained(texts, t, True, 0)
    *_, before_absent, end = weigh(model, present)
    if not 0.05 < _spam(end.score) < 0.95:
        raise Redraw
    mistakes = [
        Mistake("ignored the absent words", _spam(before_absent.score), r"Each gives a factor $1 - \phi$."),
        _no_prior(model, end.score),
        Mistake("did not normalise", np.exp(end.score[1]), "Divide by the sum over both classes."),
    ]
    products = [
        [
            _fraction(size, len(t)),
            *(_fraction(n if w in present else size - n, size) for w, n in zip(words, row)),
        ]
        for size, row in zip(sizes, counts)
    ]
    return Question(
        "A Bernoulli naive Bayes filter has a vocabulary of three words, and uses no smoothing. "
        "The table counts the training messages of each class, and those that contain each word."
        + table(["Class", "Messages", *words], [[LABELS[c], sizes[c], *counts[c]] for c in (1, 0)]),
        [
            Compute(
                rf"What is $p(\text{{spam}} \mid x)$ for the message “{' '.join(present)}”?",
                _spam(end.score),
                2,
                mistakes,
            )
        ],
        r"Multiply the prior by $\phi$ for each word present, and by $1 - \phi$ for each word absent."
        + _solution(products, end.score),
        "Every word of the vocabulary gives a factor, whether it is in the message or not.",
        LabLink("naive-bayes", {"message": " ".join(present), "smoothing": 0}, _file(texts, t)),
    )


def laplace_smoothing(random: Random) -> Question:
    k = random.choice([2, 2, 3, 4, 5])
    N, n = random.choice([10, 20, 25]) - k, random.choice([0, 0, 1, 2, 3])
    if k == 2:
        story = f"A Bernoulli naive Bayes filter has a vocabulary of 50 words. Of {N} spam messages, {n} "
        story += f"contain{'s' * (n == 1)} the word “{random.choice(WORDS)}”."
        asked, outcomes = "a spam message contains it", "The word is either present or absent"
        wrong = Mistake(
            "added the vocabulary size", (n + 1) / (N + 50), "That is the multinomial model's rule."
        )
    else:
        story = f"A naive Bayes model with two classes has a feature, colour, with {k} possible values. "
        story += f"Of the {N} samples in class A, {n} {'is' if n == 1 else 'are'} red."
        asked, outcomes = "a sample of class A is red", f"Colour has {k} values"
        wrong = Mistake("added 2 to the total", (n + 1) / (N + 2), f"Each of the {k} values gains one count.")
    answer = float(smoothed(np.array(n), np.array(N), k))
    mistakes = [
        wrong,
        Mistake("did not smooth", n / N, "Add one to the count of every outcome."),
        Mistake("smoothed only the numerator", (n + 1) / N, "The estimates would add up to more than 1."),
    ]
    return Question(
        story,
        [Compute(f"With Laplace smoothing, what is the estimated chance that {asked}?", answer, 3, mistakes)],
        rf"{outcomes}, so add 1 to the count and {k} to the total: $({n} + 1)/({N} + {k}) = {tex(answer)}$.",
        "Pretend that every possible outcome was seen once more. How many outcomes are there?",
    )


def multinomial_bayes(random: Random) -> Question:
    words, t = random.sample(WORDS, 4), sorted([0, 1, random.randint(0, 1)], reverse=True)
    texts = [" ".join(random.choices(words[1 - c : 4 - c], k=random.randint(2, 4))) for c in t]
    model, (twice, once) = _trained(texts, t, False, 1), random.sample(words, 2)
    if len(model.vocabulary) < 4:
        raise Redraw
    message, j = [twice, once, twice], model.vocabulary[twice]
    score, n, total = _score(model, message), model.counts[1, j], model.totals[1]
    if not 0.05 < _spam(score) < 0.95:
        raise Redraw
    slips = [
        Mistake("added 2 to the total", (n + 1) / (total + 2), "Add the size of the vocabulary, 4."),
        Mistake("did not smooth", n / total, "Add 1 to the count, and 4 to the total."),
    ]
    mistakes = [
        Mistake(
            "counted a repeated word once", _spam(_score(model, message[:2])), "Each position is a factor."
        ),
        _no_prior(model, score),
    ]
    products = [
        [_fraction(t.count(c), 3)]
        + [_fraction(model.counts[c, model.vocabulary[word]] + 1, model.totals[c] + 4) for word in message]
        for c in (0, 1)
    ]
    rounded = score + np.array([0, 2 * np.log(round(model.phi[1, j], 2) / model.phi[1, j])])
    return Question(
        "Train multinomial naive Bayes on these messages. The vocabulary is the words that they use. "
        "Apply Laplace smoothing to the words, but not to the prior."
        + table(["Class", "Message"], [[LABELS[c], text] for c, text in zip(t, texts)]),
        [
            Compute(rf"What is $\phi$ for “{twice}” in spam?", model.phi[1, j], 2, slips),
            Compute(
                rf"What is $p(\text{{spam}} \mid x)$ for “{' '.join(message)}”?",
                _spam(score),
                2,
                mistakes,
                [_spam(rounded)],
            ),
        ],
        f"The vocabulary has 4 words. Spam has {total:g} words in all, and ham {model.totals[0]:g}. "
        rf"So in spam, “{twice}” has $\phi = ({n:g} + 1)/({total:g} + 4) = {model.phi[1, j]:.3f}$. "
        "Multiply the prior by one factor for each position." + _solution(products, score),
        "Count words, not messages. Only the prior counts messages.",
        LabLink("event-models", {"message": " ".join(message)}, _file(texts, t)),
    )


BERNOULLI_BAYES = Drill("bernoulli-bayes", "Classify a message", bernoulli_bayes)
LAPLACE_SMOOTHING = Drill("laplace-smoothing", "Laplace smoothing", laplace_smoothing)
MULTINOMIAL_BAYES = Drill("multinomial-bayes", "The multinomial model", multinomial_bayes)

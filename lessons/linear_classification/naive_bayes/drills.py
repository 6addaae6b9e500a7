"""The drills of “Naive Bayes”."""

from random import Random

import numpy as np

from algorithms.classification.naive_bayes import smoothed, weigh
from lessons.kit import Compute, Drill, LabLink, Mistake, Question, Redraw, carried, table, tex
from lessons.linear_classification.bayes_drill_parts import (
    LABELS,
    WORDS,
    by_hand,
    corpus_file,
    spam_chance,
    trained,
    without_prior,
    worked_solution,
)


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
    model = trained(texts, t, True, 0)
    *_, before_absent, end = weigh(model, present)
    if not 0.05 < spam_chance(end.score) < 0.95:
        raise Redraw
    mistakes = [
        Mistake(
            "ignored the absent words", spam_chance(before_absent.score), r"Each gives a factor $1 - \phi$."
        ),
        without_prior(model, end.score),
        Mistake("did not normalise", np.exp(end.score[1]), "Divide by the sum over both classes."),
    ]
    fractions = [
        [
            (size, len(t)),
            *((n if w in present else size - n, size) for w, n in zip(words, row)),
        ]
        for size, row in zip(sizes, counts)
    ]
    factors = np.array([[top / bottom for top, bottom in row] for row in fractions])
    return Question(
        "A Bernoulli naive Bayes filter has a vocabulary of three words, and uses no smoothing. "
        "The table counts the training messages of each class, and those that contain each word."
        + table(["Class", "Messages", *words], [[LABELS[c], sizes[c], *counts[c]] for c in (1, 0)]),
        [
            carried(
                Compute(
                    rf"What is $p(\text{{spam}} \mid x)$ for the message “{' '.join(present)}”?",
                    spam_chance(end.score),
                    2,
                    mistakes,
                ),
                lambda carry: by_hand(carry, factors),
            )
        ],
        r"Multiply the prior by $\phi$ for each word present, and by $1 - \phi$ for each word absent."
        + worked_solution(fractions, end.score),
        "Every word of the vocabulary gives a factor, whether it is in the message or not.",
        LabLink("naive-bayes", {"message": " ".join(present), "smoothing": 0}, corpus_file(texts, t)),
    )


def laplace_smoothing(random: Random) -> Question:
    k = random.choice([2, 2, 3, 4, 5])
    N, n = random.choice([10, 20, 25]) - k, random.choice([0, 0, 1, 2, 3])
    if k == 2:
        story = f"A Bernoulli naive Bayes filter has a vocabulary of 50 words. Of {N} spam messages, {n} "
        story += f"contain{'s' if n == 1 else ''} the word “{random.choice(WORDS)}”."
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


DRILLS = [
    Drill("bernoulli-bayes", "Classify a message", bernoulli_bayes),
    Drill("laplace-smoothing", "Laplace smoothing", laplace_smoothing),
]

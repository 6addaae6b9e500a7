"""The drill of “Event models”."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from algorithms.arrays import Vector
from algorithms.classification.naive_bayes import Model, weigh
from lessons.kit import Carry, Compute, Drill, LabLink, Mistake, Question, Redraw, carried, table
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


def _score(model: Model, words: Sequence[str]) -> Vector:
    return list(weigh(model, words))[-1].score


def multinomial_bayes(random: Random) -> Question:
    words, t = random.sample(WORDS, 4), sorted([0, 1, random.randint(0, 1)], reverse=True)
    texts = [" ".join(random.choices(words[1 - c : 4 - c], k=random.randint(2, 4))) for c in t]
    model, (twice, once) = trained(texts, t, False, 1), random.sample(words, 2)
    if len(model.vocabulary) < 4:
        raise Redraw
    message, j = [twice, once, twice], model.vocabulary[twice]
    score, n, total = _score(model, message), model.counts[1, j], model.totals[1]
    if not 0.05 < spam_chance(score) < 0.95:
        raise Redraw
    slips = [
        Mistake("added 2 to the total", (n + 1) / (total + 2), "Add the size of the vocabulary, 4."),
        Mistake("did not smooth", n / total, "Add 1 to the count, and 4 to the total."),
    ]
    mistakes = [
        Mistake(
            "counted a repeated word once",
            spam_chance(_score(model, message[:2])),
            "Each position is a factor.",
        ),
        without_prior(model, score),
    ]
    fractions = [
        [(t.count(c), 3)]
        + [(model.counts[c, model.vocabulary[word]] + 1, model.totals[c] + 4) for word in message]
        for c in (0, 1)
    ]

    def from_first_answer(carry: Carry) -> Any:
        factors = np.array([[top / bottom for top, bottom in row] for row in fractions])
        factors[1, [1, 3]] = carry(factors[1, 1], 3)
        return by_hand(carry, factors)

    return Question(
        "Train multinomial naive Bayes on these messages. The vocabulary is the words that they use. "
        "Apply Laplace smoothing to the words, but not to the prior."
        + table(["Class", "Message"], [[LABELS[c], text] for c, text in zip(t, texts)]),
        [
            Compute(rf"What is $\phi$ for “{twice}” in spam?", model.phi[1, j], 3, slips),
            carried(
                Compute(
                    rf"What is $p(\text{{spam}} \mid x)$ for “{' '.join(message)}”?",
                    spam_chance(score),
                    3,
                    mistakes,
                ),
                from_first_answer,
            ),
        ],
        f"The vocabulary has 4 words. Spam has {total:g} words in all, and ham {model.totals[0]:g}. "
        rf"So in spam, “{twice}” has $\phi = ({n:g} + 1)/({total:g} + 4) = {model.phi[1, j]:.3f}$. "
        "Multiply the prior by one factor for each position." + worked_solution(fractions, score),
        "Count words, not messages. Only the prior counts messages.",
        LabLink("event-models", {"message": " ".join(message)}, corpus_file(texts, t)),
    )


DRILLS = [Drill("multinomial-bayes", "The multinomial model", multinomial_bayes)]

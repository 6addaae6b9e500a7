"""The error-analysis lab: two quick spam filters, and what they get wrong."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices, Mask
from algorithms.classification.error_analysis import (
    Trial,
    error_after_fix,
    error_rate,
    logistic_weights,
    trials,
)
from algorithms.problems.messages import disguise, repair, tokenise
from lessons.kit import (
    Axis,
    Calc,
    Chart,
    Choice,
    InputError,
    Lab,
    Listing,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Questions,
    Result,
    Setup,
    Tally,
    Tracked,
    Versus,
    Working,
    count,
)
from lessons.linear_classification.spam_filter import Mail, chosen_mail

DISGUISED = Number(
    "disguised", 0.4, "The share of held-out spam that is spelt like m0rtg4g3", 0, 1, with_file="0"
)
SPELLING = Choice(
    "spelling", "as-written", "Turn look-alike digits back into letters", ("as-written", "repaired")
)
LAMBDA = Number("lambda", 0.3, "The ridge penalty λ of logistic regression", 0.01, 100)
CAUSES = ("misspelt", "new words", "other")
ADVICE = {
    "misspelt": "Misspelt spam is the main cause: try spelling=repaired.",
    "new words": "The main cause is words not yet seen, which more mail would supply.",
    "other": "Most have no obvious cause: read them, and look for one.",
}
SPLIT = "A third of each label is held out; the rest is shuffled, and used for training."
MOST_LISTED = 50


def _split(mail: Mail, rng: Generator) -> tuple[Indices, Indices]:
    """Shuffled training rows, with both classes at the front, and a third of each class held out."""
    classes = [rng.permutation(np.flatnonzero(mail.t == c)) for c in (0, 1)]
    if min(map(len, classes)) < 3:
        raise InputError(
            f"This lab holds out a third of each label, so {mail.name} needs three messages of each."
        )
    pools = [rows[len(rows) // 3 :] for rows in classes]
    turn = np.concatenate([np.arange(len(rows)) / len(rows) for rows in pools])
    held = np.concatenate([rows[: len(rows) // 3] for rows in classes])
    return np.concatenate(pools)[np.argsort(turn, kind="stable")], held


PRESETS = [
    Preset(
        "All disguised",
        "When all the spam is misspelt, more clean mail cannot save either filter.",
        {"disguised": 1},
        lambda run: min(run.result["bayes_error"], run.result["logistic_error"]) > 0.15,
    ),
    Preset(
        "The fix pays",
        "Misspelling causes most mistakes here, and repairing it removes them.",
        {"disguised": 1, "spelling": "repaired"},
        lambda run: run.result["bayes_error"] < run.other.result["bayes_error"] / 3,
        Versus({"spelling": "as-written"}),
    ),
    Preset(
        "A wasted fix",
        "With no misspelt spam, the same repair gains nothing. Count before you build.",
        {"disguised": 0, "spelling": "repaired"},
        lambda run: run.result["bayes_error"] == run.other.result["bayes_error"],
        Versus({"spelling": "as-written"}),
    ),
]


class ErrorAnalysis(Lab[Trial]):
    title = "Error analysis"
    params = [DISGUISED, SPELLING, LAMBDA]
    rules, loops = [error_rate, error_after_fix], [trials, logistic_weights]
    formulas = [r"\text{error} = \text{mistakes} / \text{messages held out}"]
    file = "corpus"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        mail = chosen_mail(setup)
        pool, held = _split(mail, setup.rng())
        self.N, self.J, self.t, self.answers = len(pool), len(held), mail.t[pool], mail.t[held]
        self.classes, self.penalty = mail.classes, setup[LAMBDA]
        spam = np.flatnonzero(self.answers)
        tricked = set(spam[: round(setup[DISGUISED] * len(spam))].tolist())
        self.tests = [
            disguise(mail.texts[n]) if row in tricked else mail.texts[n] for row, n in enumerate(held)
        ]
        texts = [*(mail.texts[n] for n in pool), *self.tests]
        repaired = setup[SPELLING] == "repaired"
        read = [repair(text) for text in texts] if repaired else texts
        self.misspelt = {row for row in tricked if not repaired and self.tests[row] != mail.texts[held[row]]}
        every, in_pool = tokenise(read), np.arange(len(texts)) < self.N
        self.training, self.held_out = every.only(in_pool), every.only(~in_pool)
        self.sizes = np.unique(np.geomspace(2, self.N, 12).round().astype(int)).tolist()
        self.limit, self.subject = len(self.sizes), mail.name
        self.notes = (*mail.notes, SPLIT) if setup.data else mail.notes
        if setup.data and repaired and read == texts:
            self.unused = {"spelling": "no word has a look-alike digit"}
        # With no training, a filter knows no word and lets all the spam through.
        missed, known = self.answers != 0, np.zeros(len(every.vocabulary), dtype=bool)
        self.untrained = Trial(0, missed, missed, known, error_rate(missed), error_rate(missed))

    def steps(self, rng: Generator) -> Iterator[Trial]:
        return trials(self.training, self.t, self.held_out, self.answers, self.sizes, self.penalty)

    def causes(self, trial: Trial) -> Counter[str]:
        """Naive Bayes' mistakes, each counted under the first cause that applies."""
        new = self.mostly_new(trial.known)
        return Counter(
            "misspelt" if row in self.misspelt else "new words" if new[row] else "other"
            for row in np.flatnonzero(trial.bayes).tolist()
        )

    def mostly_new(self, known: Mask) -> Mask:
        """The held-out messages in which at least half of the words are not known."""
        message, word = self.held_out.message, self.held_out.word
        return np.bincount(message, ~known[word], self.J) >= np.bincount(message, minlength=self.J) / 2

    def picture(self, moment: Moment[Trial]) -> list[Chart]:
        now = moment.now or self.untrained
        causes = self.causes(now)
        sizes = Axis("training messages", 2, max(self.N, 3), log=True)
        errors = Axis("error", 0, max(0.5, float(self.answers.mean()) + 0.1))
        curves = [
            moment.curve("bayes_error", "Bayes", 2, against="size"),
            moment.curve("logistic_error", "logistic", 3, against="size"),
        ]
        return [
            Plot("Held-out error", sizes, errors, curves),
            self.mistakes(now),
            Tally(
                "Why naive Bayes erred", CAUSES, [causes[cause] for cause in CAUSES], max(causes.total(), 5)
            ),
        ]

    def mistakes(self, trial: Trial) -> Listing:
        rows = []
        for n in np.flatnonzero(trial.bayes | trial.logistic)[:MOST_LISTED]:
            by = "both" if trial.bayes[n] and trial.logistic[n] else "Bayes" if trial.bayes[n] else "logistic"
            rows.append([by, self.classes[self.answers[n]][:8], self.tests[n][:80]])
        return Listing("Mistakes", ("by", "truth", "message"), rows, align="left")

    def opening(self) -> str:
        return (
            f"{self.J:,} messages are held out. With no training, both filters let everything through, "
            f"and so get {int(self.untrained.bayes.sum()):,} wrong. Each step gives them more mail."
        )

    def narration(self, moment: Moment[Trial]) -> str:
        now, causes = moment.step, self.causes(moment.step)
        text = (
            f"Trained on {now.size:,} messages, naive Bayes makes {count(causes.total(), 'mistake')} "
            f"and logistic regression {int(now.logistic.sum()):,}."
        )
        return f"{text} {ADVICE[causes.most_common(1)[0][0]]}" if causes else text

    def best_fix(self, trial: Trial) -> list[Predict]:
        """The error that would be left without the commonest cause, if there is any mistake."""
        causes = self.causes(trial)
        if not causes:
            return []
        cause, fixed = causes.most_common(1)[0]
        values = {"wrong": causes.total(), "fixed": fixed, "J": self.J}
        left = error_after_fix(causes.total(), fixed, self.J)
        ask = (
            f"Naive Bayes gets @wrong of @J wrong, and @fixed of those are filed under “{cause}”. "
            "If just those were fixed, what share would be wrong?"
        )
        return [Predict(ask, Calc("", "(wrong - fixed)/J", left, values, f"with “{cause}” all fixed"))]

    def working(self, moment: Moment[Trial]) -> Working:
        wrong = int(moment.step.bayes.sum())
        error = Calc(
            "", "wrong/J", moment.step.bayes_error, {"wrong": wrong, "J": self.J}, "naive Bayes error"
        )
        return [error, *(fix.calc for fix in self.best_fix(moment.step))]

    def question(self, moment: Moment[Trial]) -> Questions:
        return self.best_fix(moment.step)

    def track(self, step: Trial | None) -> Tracked:
        now = step or self.untrained
        return {"size": now.size, "bayes_error": now.bayes_error, "logistic_error": now.logistic_error}

    def result(self, end: Moment[Trial]) -> Result:
        now = end.now or self.untrained
        return {
            **self.track(end.now),
            "held_out": self.J,
            "held_out_accuracy": 1 - now.bayes_error,
            "causes": dict(self.causes(now)),
        }

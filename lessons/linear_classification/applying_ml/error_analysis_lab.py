"""The error-analysis lab: the mistakes of a quick spam filter, read one by one and counted by cause."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from algorithms.arrays import Indices
from algorithms.classification.error_analysis import (
    Count,
    count_causes,
    error_after_fix,
    logistic_weights,
    trial,
)
from algorithms.problems.messages import disguise, repair, tokenise, words_of
from lessons.kit import (
    Calc,
    Chart,
    Choice,
    InputError,
    Knob,
    Lab,
    Moment,
    Number,
    Panels,
    Pick,
    Predict,
    Preset,
    Questions,
    Result,
    Rival,
    Setup,
    Versus,
    Working,
    count,
    num,
)
from lessons.linear_classification.applying_ml.mistake_board import COLOURS, Mistake, MistakeBoard
from lessons.linear_classification.spam_filter import Mail, chosen_mail

DISGUISED = Number(
    "disguised", 0.4, "The share of held-out spam that is spelt like m0rtg4g3", 0, 1, with_file="0"
)
SPELLING = Choice(
    "spelling", "as-written", "Turn look-alike digits back into letters", ("as-written", "repaired")
)
LAMBDA = Number("lambda", 0.3, "The ridge penalty λ of logistic regression", 0.01, 100)
TRAINING = Number("training", 1, "The share of the training mail that the filters are given", 0.01, 1)
REASONS = {
    "misspelt": "its words are spelt with digits, so the filter does not know them",
    "new words": "at least half of its words were never seen in training",
    "other": "the filter knows most of its words, so the cause is not obvious",
}
ADVICE = {
    "misspelt": "repair the spelling first",
    "new words": "collect more mail first",
    "other": "look for a cause that they share",
}
SPLIT = "A third of each label is held out; the rest is shuffled, and used for training."
MOST_WORDS = 30  # of a message, which is more than a line holds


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


def _pieces(text: str, known: set[str]) -> list[tuple[str, bool]]:
    return [(f"{piece} ", known.issuperset(words_of(piece))) for piece in text.split()[:MOST_WORDS]]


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
    Preset(
        "Too little mail",
        "With little training mail, new words cause most mistakes, so more mail is the best fix.",
        {"training": 0.1},
        lambda run: max(run.result["causes"], key=run.result["causes"].get) == "new words",
    ),
]


class ErrorAnalysis(Lab[Count]):
    title = "Error analysis"
    params = [DISGUISED, SPELLING, LAMBDA, TRAINING]
    knob = Knob(DISGUISED, "disguised", (0, 0.2, 0.4, 0.6, 0.8, 1))
    colours = {f"“{cause}”": colour for cause, colour in COLOURS.items()}
    rules, loops = [error_after_fix], [count_causes, trial, logistic_weights]
    formulas = [r"\text{error} = \text{mistakes} / \text{messages held out}"]
    file = "corpus"
    presets = PRESETS

    def __init__(self, setup: Setup) -> None:
        mail = chosen_mail(setup)
        pool, held = _split(mail, setup.rng())
        pool = pool[: max(round(setup[TRAINING] * len(pool)), 2)]
        self.N, self.J, self.t, self.answers = len(pool), len(held), mail.t[pool], mail.t[held]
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
        self.held_out, self.penalty = every.only(~in_pool), setup[LAMBDA]
        self.trial = trial(every.only(in_pool), self.t, self.held_out, self.answers, self.penalty)
        known = {word for word, j in every.vocabulary.items() if self.trial.known[j]}
        rows = np.flatnonzero(self.trial.bayes).tolist()
        self.causes = self.causes_of(rows)
        ham, spam_name = (name[:4] for name in mail.classes)
        outcomes = f"{ham} → {spam_name}", f"{spam_name} → {ham}"
        mistakes = [
            Mistake(_pieces(read[self.N + row], known), outcomes[self.answers[row]], cause)
            for row, cause in zip(rows, self.causes)
        ]
        self.board, self.counts = MistakeBoard(mistakes, self.J), Counter(self.causes)
        self.limit, self.subject = len(rows) + 1, mail.name
        self.notes = (*mail.notes, SPLIT) if setup.data else mail.notes
        if setup.data and repaired and read == texts:
            self.unused = {"spelling": "no word has a look-alike digit"}

    def steps(self, rng: Generator) -> Iterator[Count]:
        return count_causes(self.causes, self.J)

    def causes_of(self, rows: list[int]) -> list[str]:
        """The first cause that applies to each of these held-out messages."""
        message, word = self.held_out.message, self.held_out.word
        unknown = np.bincount(message, ~self.trial.known[word], self.J)
        new = unknown >= np.bincount(message, minlength=self.J) / 2
        return ["misspelt" if row in self.misspelt else "new words" if new[row] else "other" for row in rows]

    def picture(self, moment: Moment[Count]) -> list[Chart]:
        return [self.board.chart(self.event(moment), moment.n)]

    def event(self, moment: Moment[Count]) -> str:
        wrong = len(self.causes)
        if moment.now is None:
            return f"A spam filter gets {wrong:,} of {self.J:,} held-out messages wrong"
        if moment.n == wrong:
            cause, size = self.counts.most_common(1)[0]
            return f"{size:,} of {count(wrong, 'mistake')} fell under “{cause}”: {ADVICE[cause]}"
        return f"Mistake {moment.n:,} of {wrong:,} is read, and counted under “{moment.now.cause}”"

    def joint_picture(self, moment: Moment[Count], rival: Rival) -> Chart | None:
        if not isinstance(rival.lab, ErrorAnalysis):
            return None
        runs = zip(rival.names, (self, rival.lab), (moment.n, rival.moment.n))
        most = max(self.board.most, rival.lab.board.most)
        charts = [
            lab.board.counts(n, f"{name}: {len(lab.causes):,} of {lab.J:,} wrong", most)
            for name, lab, n in runs
        ]
        return Panels(charts, down=True)

    def difference(self, moment: Moment[Count], rival: Rival) -> str:
        if not isinstance(rival.lab, ErrorAnalysis):
            return ""
        return (
            f"Naive Bayes makes {count(len(self.causes), 'mistake')} with {rival.names[0]}, and "
            f"{len(rival.lab.causes):,} with {rival.names[1]}. A fix can remove only the mistakes of its own cause."
        )

    def opening(self) -> str:
        return (
            f"Trained on {self.N:,} messages, naive Bayes makes {count(len(self.causes), 'mistake')}, and logistic "
            f"regression (λ = {num(self.penalty)}) makes {int(self.trial.logistic.sum()):,}. "
            "Each step reads one of naive Bayes' mistakes and finds its cause."
        )

    def narration(self, moment: Moment[Count]) -> str:
        cause = moment.step.cause
        text = f"This mistake goes under “{cause}”: {REASONS[cause]}."
        return (
            f"{text} The longest bar shows which fix can gain most." if moment.n == len(self.causes) else text
        )

    def after_fix(self, step: Count) -> Calc:
        values = {"wrong": len(self.causes), "fixed": step.fixed, "J": self.J}
        label = f"error with “{step.cause}” fixed"
        return Calc("", "(wrong - fixed)/J", step.error, values, label, {"fixed": COLOURS[step.cause]})

    def working(self, moment: Moment[Count]) -> Working:
        lines = [self.after_fix(moment.step)]
        if moment.n == len(self.causes):
            best = max(count_causes(self.causes, self.J), key=lambda each: each.fixed)
            if best.fixed > moment.step.fixed:
                lines.append(self.after_fix(best))
        return lines

    def question(self, moment: Moment[Count]) -> Questions:
        n, now, causes = moment.n, moment.step, list(COLOURS)
        which = Pick(
            "Which is the first cause that fits? “New words” needs at least half to be new.",
            causes,
            [causes.index(now.cause)],
            why=f"{REASONS[now.cause].capitalize()}.",
            picture=self.board.chart(f"Mistake {n:,} is next to be read", n - 1, asking=True),
        )
        ask = f"@wrong of @J are wrong. With this one, “{now.cause}” has @fixed. What is the error if those are fixed?"
        return [which, Predict(ask, self.after_fix(now))]

    def result(self, end: Moment[Count]) -> Result:
        return {
            "size": self.trial.size,
            "bayes_error": self.trial.bayes_error,
            "logistic_error": self.trial.logistic_error,
            "held_out": self.J,
            "held_out_accuracy": 1 - self.trial.bayes_error,
            "causes": dict(self.counts),
        }

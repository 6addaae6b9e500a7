"""The error-analysis lab: two quick spam filters, and what they get wrong."""

from collections import Counter

import numpy as np

from algorithms.arrays import Indices
from algorithms.classification.error_analysis import Trial, logistic_weights, trials
from algorithms.problems.messages import disguise, repair, tokenise
from lessons.kit import (
    Axis,
    Calc,
    Choice,
    InputError,
    Listing,
    Moment,
    Number,
    Plot,
    Predict,
    Preset,
    Setup,
    Tally,
    Versus,
    count,
)
from lessons.kit.legacy import Run, View, old_lab
from lessons.linear_classification.spam_filter import Mail, chosen_mail

DISGUISED = Number(
    "disguised", 0.4, "The share of held-out spam that is spelt like m0rtg4g3", 0, 1, with_file="0"
)
SPELLING = Choice(
    "spelling", "as-written", "Turn look-alike digits back into letters", ("as-written", "repaired")
)
LAMBDA = Number("lambda", 0.3, "The ridge penalty λ of logistic regression", 0.01, 100)
CAUSES = ("misspelt", "new words", "other")
MOST_LISTED = 50


def _split(mail: Mail, rng: np.random.Generator) -> tuple[Indices, Indices]:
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


def start(setup: Setup) -> Run[Trial]:
    mail = chosen_mail(setup)
    pool, held = _split(mail, setup.rng())
    N, J, t, answers = len(pool), len(held), mail.t[pool], mail.t[held]
    spam = np.flatnonzero(answers)
    tricked = set(spam[: round(setup[DISGUISED] * len(spam))].tolist())
    tests = [disguise(mail.texts[n]) if row in tricked else mail.texts[n] for row, n in enumerate(held)]
    texts = [*(mail.texts[n] for n in pool), *tests]
    repaired = setup[SPELLING] == "repaired"
    read = [repair(text) for text in texts] if repaired else texts
    misspelt = {row for row in tricked if not repaired and tests[row] != mail.texts[held[row]]}
    every, training = tokenise(read), np.arange(N + J) < N
    lessons, exam = every.only(training), every.only(~training)
    sizes = np.unique(np.geomspace(2, N, 12).round().astype(int)).tolist()
    first = Trial(0, answers != 0, answers != 0, np.zeros(len(every.vocabulary), dtype=bool))
    top = max(0.5, float(answers.mean()) + 0.1)

    def causes(now: Trial) -> dict[int, str]:
        """For each of naive Bayes' mistakes, the first cause that applies."""
        new = (
            np.bincount(exam.message, ~now.known[exam.word], J) >= np.bincount(exam.message, minlength=J) / 2
        )
        return {
            row: CAUSES[0 if row in misspelt else 1 if new[row] else 2]
            for row in np.flatnonzero(now.bayes).tolist()
        }

    def show(moment: Moment[Trial]) -> View:
        now, why = moment.now, causes(moment.now)
        tally, wrong = Counter(why.values()), int(now.bayes.sum())
        rows = [
            [
                {(True, True): "both", (True, False): "Bayes"}.get(
                    (now.bayes[row], now.logistic[row]), "logistic"
                ),
                mail.classes[answers[row]][:8],
                tests[row][:80],
            ]
            for row in np.flatnonzero(now.bayes | now.logistic)[:MOST_LISTED]
        ]
        curves = [
            moment.curve("bayes_error", "Bayes", 2, against="size"),
            moment.curve("logistic_error", "logistic", 3, against="size"),
        ]
        charts = (
            Plot(
                "Held-out error",
                Axis("training messages", 2, max(N, 3), log=True),
                Axis("error", 0, top),
                curves,
            ),
            Listing("Mistakes", ("by", "truth", "message"), rows, align="left"),
            Tally("Why naive Bayes erred", CAUSES, [tally[cause] for cause in CAUSES], max(wrong, 5)),
        )
        if moment.n == 0:
            text = (
                f"{J:,} messages are held out. With no training, both filters let everything through, "
                f"and so get {wrong:,} wrong. Each step gives them more mail."
            )
            return View(charts, [r"\text{error} = \text{mistakes} / \text{messages held out}"], text)
        error = Calc("", "wrong/J", now.bayes.mean(), {"wrong": wrong, "J": J}, "naive Bayes error")
        text = f"Trained on {now.size:,} messages, naive Bayes makes {count(wrong, 'mistake')} "
        text += f"and logistic regression {int(now.logistic.sum()):,}."
        if not wrong:
            return View(charts, [error], text)
        cause, most = tally.most_common(1)[0]
        values = {"wrong": wrong, "fixed": most, "J": J}
        ceiling = Calc("", "(wrong - fixed)/J", (wrong - most) / J, values, f"with “{cause}” all fixed")
        advice = {
            "misspelt": "Misspelt spam is the main cause: try spelling=repaired.",
            "new words": "The main cause is words not yet seen, which more mail would supply.",
            "other": "Most have no obvious cause: read them, and look for one.",
        }
        ask = (
            f"Naive Bayes gets @wrong of @J wrong, and @fixed of those are filed under “{cause}”. "
            "If just those were fixed, what share would be wrong?"
        )
        return View(charts, [error, ceiling], f"{text} {advice[cause]}", Predict(ask, ceiling))

    def track(step: Trial) -> dict[str, float]:
        return {"size": step.size, "bayes_error": step.bayes.mean(), "logistic_error": step.logistic.mean()}

    note = "A third of each label is held out; the rest is shuffled, and used for training."
    return Run(
        first=first,
        steps=lambda rng: trials(lessons, t, exam, answers, sizes, setup[LAMBDA]),
        limit=len(sizes),
        show=show,
        result=lambda end: {
            **track(end.now),
            "held_out": J,
            "held_out_accuracy": 1 - end.now.bayes.mean(),
            "causes": dict(Counter(causes(end.now).values())),
        },
        track=track,
        subject=mail.name,
        unused={"spelling": "no word has a look-alike digit"}
        if setup.data and repaired and read == texts
        else {},
        notes=(*mail.notes, note) if setup.data else mail.notes,
    )


LAB = old_lab(
    "error-analysis",
    "Error analysis",
    [DISGUISED, SPELLING, LAMBDA],
    start,
    [trials, logistic_weights],
    [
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
    ],
    file="corpus",
)

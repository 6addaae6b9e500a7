"""The drills of “Performance measures”."""

from random import Random
from typing import Any

from algorithms.classification.performance import Confusion
from lessons.kit import Carry, Choose, Compute, Drill, Mistake, Option, Question, Redraw, carried, table, tex

SWAPPED = "swapped precision and recall"


def _laid_out(m: Confusion) -> str:
    return table(["", "Truly +", "Truly −"], [["Predicted +", m.TP, m.FP], ["Predicted −", m.FN, m.TN]])


def _f1_part(m: Confusion) -> Compute:
    plain = Mistake(
        "took the plain mean", (m.precision + m.recall) / 2, "F1 is the harmonic mean, $2PR/(P + R)$."
    )

    def as_product(carry: Carry) -> Any:
        P, R = carry([m.precision, m.recall], 2)
        return 2 * carry(P * R) / (P + R)

    def as_reciprocals(carry: Carry) -> Any:
        return 2 / carry(1 / carry([m.precision, m.recall], 2)).sum()

    return carried(Compute("What is F1?", m.f1, 2, [plain]), as_product, as_reciprocals)


def confusion_metrics(random: Random) -> Question:
    TP, FP, FN = (5 * random.randint(1, 10) for _ in range(3))
    m = Confusion(TP, FP, FN, random.choice([100, 200]) - TP - FP - FN)
    if m.TN < 10:
        raise Redraw
    lowered = random.random() < 0.5
    gain, drop = (
        ("Recall cannot fall", "Recall cannot rise")
        if lowered
        else ("Recall cannot rise", "Recall cannot fall")
    )
    reason = f"TP can only {'grow' if lowered else 'shrink'}, and TP + FN is fixed."
    either = "Precision can move either way: it depends on which samples cross the threshold."
    return Question(
        "A classifier gives this confusion matrix on a test set." + _laid_out(m),
        [
            Compute(
                "What is its accuracy?",
                m.accuracy,
                2,
                [Mistake("gave the error rate", 1 - m.accuracy, "Accuracy counts the diagonal, $TP + TN$.")],
            ),
            Compute(
                "What are its precision and its recall, in that order?",
                [m.precision, m.recall],
                2,
                [Mistake(SWAPPED, [m.recall, m.precision], "Precision divides by the predicted positives.")],
            ),
            _f1_part(m),
            Choose(
                f"The threshold for a positive prediction is {'lowered' if lowered else 'raised'}. What is certain?",
                [
                    Option(gain, True),
                    Option(drop, why=reason),
                    Option("Precision cannot fall", why=either),
                    Option("Precision cannot rise", why=either),
                ],
            ),
        ],
        f"1. Accuracy is $({TP} + {m.TN})/{sum(m)} = {tex(m.accuracy)}$.\n"
        f"2. Precision is ${TP}/({TP} + {FP}) = {m.precision:.3f}$, and recall ${TP}/({TP} + {FN}) = {m.recall:.3f}$.\n"
        f"3. F1 is $2TP/(2TP + FP + FN) = {2 * TP}/{2 * TP + FP + FN} = {m.f1:.3f}$.\n"
        f"4. {gain}: {reason} {either}",
        "Precision reads along the row of predicted positives, and recall down the column of true ones.",
    )


def rebuild_the_matrix(random: Random) -> Question:
    total, TP = random.choice([100, 200, 500]), random.choice([12, 18, 24, 30, 36, 48, 60, 72])
    precision, recall = random.sample([20, 25, 30, 40, 50, 60, 75, 80, 90], 2)
    called, truly = 100 * TP // precision, 100 * TP // recall
    m = Confusion(TP, called - TP, truly - TP, total - called - truly + TP)
    if 100 * TP % precision or 100 * TP % recall or m.TN < 5:
        raise Redraw
    return Question(
        f"A test set has {total} samples, of which {truly} are truly positive. A classifier has precision "
        f"{m.precision:g} and recall {m.recall:g} on it.",
        [
            Compute(
                "How many true positives are there?",
                m.TP,
                None,
                [
                    Mistake(
                        SWAPPED,
                        m.precision * truly,
                        "It is recall that divides by the truly positive samples.",
                    )
                ],
            ),
            Compute(
                "What are FP, FN and TN, in that order?",
                [m.FP, m.FN, m.TN],
                None,
                [
                    Mistake(
                        "swapped the two errors", [m.FN, m.FP, m.TN], "A false negative is a missed positive."
                    )
                ],
            ),
            Compute(
                "What is its accuracy, and that of a classifier that always says negative?",
                [m.accuracy, Confusion(0, 0, truly, total - truly).accuracy],
                3,
            ),
            _f1_part(m),
        ],
        rf"Recall gives $TP = {m.recall:g} \cdot {truly} = {TP}$, so $FN = {m.FN}$. Precision gives "
        f"$TP + FP = {TP}/{m.precision:g} = {called}$, so $FP = {m.FP}$. The rest are true negatives."
        + _laid_out(m)
        + f"Accuracy is ${TP + m.TN}/{total} = {tex(m.accuracy)}$, against ${total - truly}/{total} = "
        f"{tex(1 - truly / total)}$ for always saying negative. F1 is ${2 * TP}/{called + truly} = {m.f1:.3f}$.",
        "Recall is $TP/(TP + FN)$, and you know its denominator. Then use precision to find FP.",
    )


DRILLS = [
    Drill("confusion-metrics", "Read a confusion matrix", confusion_metrics),
    Drill("rebuild-the-matrix", "Rebuild the matrix", rebuild_the_matrix),
]

"""The drill of “Feature selection”."""

from itertools import combinations
from random import Random

from algorithms.selection.subsets import (
    Move,
    Subset,
    backward,
    exhaustive,
    forward,
)
from lessons.kit import Choose, Compute, Drill, Mistake, Option, Question, Redraw, table


def greedy_selection(random: Random) -> Question:
    M = 4
    subsets = [subset for size in (1, 2, 3) for subset in combinations(range(M), size)]
    values = [
        *random.sample(range(30, 50), 4),
        *random.sample(range(15, 30), 6),
        *random.sample(range(12, 28), 4),
    ]
    errors = dict(zip(subsets, values))

    def error(subset: Subset) -> float:
        return errors.get(tuple(sorted(subset)), 0)

    def name(subset: Subset) -> str:
        return "".join("ABCD"[j] for j in sorted(subset))

    up, down, full = (list(search(M, error)) for search in (forward, backward, exhaustive))
    if name(up[1].kept) == name(down[1].kept):
        raise Redraw
    rising = (
        f"Forward takes {name(up[0].kept)}, the best single feature, and then the best pair that holds it"
    )
    falling = f"Backward keeps {name(down[0].kept)}, the best triple, and then the best pair inside it"

    def pick(method: str, move: Move, why: str) -> Choose:
        options = [Option(name(pair), name(pair) == name(move.kept), f"{why}.") for pair in subsets[4:10]]
        return Choose(f"Which pair does {method} reach?", options, shuffle=False)

    ignored = Mistake("scored the wrong size", min(values[10:]), "That is the best triple.")
    tables = "".join(
        table(["subset", *map(name, group)], [["error", *map(error, group)]])
        for group in (subsets[:4] + subsets[10:], subsets[4:10])
    )
    return Question(
        "These are the validation errors of subsets of the features A, B, C and D. Two are to be kept."
        + tables,
        [
            pick("forward selection", up[1], rising),
            pick("backward elimination", down[1], falling),
            Compute(
                "What is the error of the pair that exhaustive search finds?", full[1].error, None, [ignored]
            ),
        ],
        f"{rising}: {name(up[1].kept)}.\n\n{falling}: {name(down[1].kept)}.\n\n"
        f"Exhaustive search compares all six pairs, and finds {name(full[1].kept)}, with error {full[1].error}.",
        "Forward never drops a feature, and backward never takes one back.",
    )


DRILLS = [Drill("greedy-selection", "Forward and backward by hand", greedy_selection)]

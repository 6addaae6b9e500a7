"""Every lab at a usual size and at ten times that: through its algorithm, and through `mltutor run`."""

import os
import subprocess
import tracemalloc
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from algorithms.errors import Unsolvable
from benchmarks.screens import MLTUTOR
from lessons.errors import InputError
from lessons.kit.params import Integer
from tutor.course.contents import lab_lessons
from tutor.course.modules import find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe
from tutor.playback.timeline import steps_of
from tutor.render.charts.layout import draw_charts
from tutor.render.palette import DARK

SEED, USUAL = 4242, 200
LENGTHS = ("pulls", "episodes", "samples", "steps", "sets", "draws", "trials")


def files(kind, size, rng):
    """Fresh files of one kind with `size` rows, or states. A table is offered in several shapes."""
    if kind == "table":
        for features in (2, 1):
            X = rng.normal(size=(size, features))
            score = X.sum(axis=1) + rng.normal(size=size)
            for rows, target in ((X + 3 * (score > 0)[:, None], score > 0), (X, score))[::-1]:
                lines = (",".join(f"{value:.4f}" for value in row) for row in np.column_stack([rows, target]))
                yield "a,b,t"[4 - 2 * features :], lines
    elif kind == "corpus":
        words = (
            " ".join(f"w{word + 20 * (n % 2)}" for word in rng.integers(300, size=12)) for n in range(size)
        )
        yield "label,text", (f"{['ham', 'spam'][n % 2]},{text}" for n, text in enumerate(words))
    elif kind == "mdp":
        moves = [(s, a, max(s + step, 0)) for s in range(size) for a in (1, 2) for step in (-1, 2 * a)]
        yield (
            "state,action,next_state,probability,reward",
            (f"s{s},a{a},s{to},0.5,{rng.integers(3)}" for s, a, to in moves),
        )
    elif kind == "episodes":
        yield (
            "episode,state,action,reward",
            (f"{n // 10},s{rng.integers(9)},a{rng.integers(2)},{n % 3}" for n in range(size)),
        )
    elif kind == "pulls":
        yield "arm,reward", (f"{n % 3},{rng.integers(2)}" for n in range(size))


def recipe_at(lab, factor, folder):
    """The lab with its own file or length multiplied by the factor; None if it has neither."""
    recipe = Recipe(lab, seed=SEED)
    length = next(
        (p for name in LENGTHS for p in lab.params if p.name == name and isinstance(p, Integer)), None
    )
    if length and lab.file in (None, "pulls", "episodes"):
        usual = max(min(length.default, length.high // 10), length.low)
        return recipe.set({length.name: min(usual * factor, length.high)})
    problem = None
    for header, lines in files(lab.file, USUAL * factor, np.random.default_rng(SEED)):
        (path := Path(folder) / f"{lab.id}-{factor}-{perf_counter()}.csv").write_text(
            "\n".join([header, *lines])
        )
        try:
            return Player(Recipe(lab, seed=SEED, data=path)).recipe
        except InputError as error:
            problem = error
    if problem:
        raise problem
    return recipe if factor == 1 else None


def measure(recipe):
    """Milliseconds of the algorithm and of the command, and megabytes held by a whole run."""
    begun = perf_counter()
    run = recipe.lab(recipe.setup())
    with np.errstate(all="ignore"), suppress(Unsolvable):
        sum(1 for _ in islice(steps_of(run, SEED), run.limit))
    algorithm, begun = perf_counter() - begun, perf_counter()
    command = recipe.command().replace("mltutor lab", f"{MLTUTOR} run")
    subprocess.run(
        command, shell=True, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"COLUMNS": "100"}
    )
    whole = perf_counter() - begun
    tracemalloc.start()
    Player(recipe).reach(END)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{1000 * algorithm:.0f} | {1000 * whole:.0f} | {peak / 1e6:.1f}"


def print_table(names=()):
    print(
        "\n| Lab | Algorithm, ms | `run`, ms | MB | Ten times: algorithm | `run` | MB |\n|---|" + "--:|" * 6
    )
    with TemporaryDirectory() as folder:
        for name in names or lab_lessons():
            cells = []
            for factor in (1, 10):
                try:
                    recipe = recipe_at(find_lab(name), factor, folder)
                    cells.append(measure(recipe) if recipe else "fixed size | |")
                except InputError:
                    cells.append("refused | |")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def long_runs():
    """What 100,000 steps hold, and whether the last is drawn as fast as the tenth."""
    print("\n| Run | MB held | Drawing step 10, ms | The last, ms |\n|---|--:|--:|--:|")
    for name, settings in (
        ("gradient-descent", {"batch": "one", "alpha": 0.05, "steps": 100_000}),
        ("ucb1", {"means": "0.3,0.5,0.7,0.45", "pulls": 100_000}),
        ("q-learning", {"world": "cliff", "episodes": 5000, "epsilon": 0.3}),
    ):
        recipe, times = Recipe(find_lab(name), seed=SEED).set(settings), []
        tracemalloc.start()
        player = Player(recipe)
        last = player.reach(100_000)
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        for n in (10, last):
            each = []
            for step in range(n - 8, n + 1):
                player.reach(step)
                begun = perf_counter()
                draw_charts(player.view(step).charts, 100, 23, DARK)
                each.append(perf_counter() - begun)
            times.append(f"{1000 * median(each):.1f}")
        print(f"| `{name}`, {last:,} steps | {held / 1e6:.1f} | {' | '.join(times)} |")

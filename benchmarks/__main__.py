"""python -m benchmarks [screens] [labs] [experiments] [files] [scaling] [LAB…]; with no part named, the first two."""

import compileall
import os
import subprocess
import sys
import warnings

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

from benchmarks import experiments, large_files, scaling, screens

PARTS = ("screens", "experiments", "files", "scaling", "labs")
# textual-plotext pins plotext 5, so the peers live in a folder of their own.
PEERS = ["textual-plotext", "plotext<6", "mabwiser", "pymdptoolbox"]


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def main(words):
    parts = [word for word in words if word in PARTS] or PARTS[:2]
    labs = [word for word in words if word not in PARTS]
    peers = screens.HERE / ".peers"
    if not peers.exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", peers, *PEERS], check=True
        )
    sys.path.append(str(peers))
    warnings.simplefilter("ignore")
    for package in ("algorithms", "lessons", "tutor"):  # as an installer would
        compileall.compile_dir(screens.HERE.parent / package, quiet=1)
    groups = []
    if "screens" in parts:
        groups += [screens.start_up(), screens.lab_steps(labs), screens.lesson_opening(), screens.habits()]
    elif "labs" in parts:
        groups.append(screens.lab_steps(labs))
    if "experiments" in parts:
        groups += [
            getattr(experiments, name)()
            for name in ("testbed", "cliff", "planning", "selection", "naive_bayes", "svm")
        ]
    if "files" in parts:
        groups.append(large_files.regression())
    if groups:
        print("| What | Time | Against | Its time | Ratio |\n|---|--:|---|--:|--:|")
    for what, ours, peer, theirs in (row for group in groups for row in group):
        ratio = (
            f"{ours / theirs:.2f}× the time"
            if ours > theirs / 2 or "step" in what
            else f"{theirs / ours:,.{int(theirs < 20 * ours)}f}× faster"
        )
        print(f"| {what} | {duration(ours)} | {peer} | {duration(theirs)} | {ratio} |", flush=True)
    if "scaling" in parts:
        scaling.print_table(labs)
        scaling.long_runs()


main(sys.argv[1:])

"""Things to try in the k-means lab."""

import numpy as np

from lessons.kit import Preset, Versus

PRESETS = [
    Preset(
        "A bad start",
        "Two centres share one blob, and the third is stuck between the others: a local minimum, with a high cost.",
        {"dataset": "blobs", "centres": "2.24,-0.56,3.76,-0.31,2.89,-0.5"},
        lambda run: run.end.stopped == "finished" and run.result["inertia"] > 150,
    ),
    Preset(
        "Too many centres",
        "Six centres reach a lower cost than three, on three blobs. So the cost alone cannot choose k.",
        {"dataset": "blobs", "k": 6, "start": "best"},
        lambda run: run.result["inertia"] < run.other.result["inertia"],
        Versus({"k": 3}),
    ),
    Preset(
        "Rings",
        "The border between two centres is straight, so k-means cuts across both rings instead of parting them.",
        {"dataset": "rings", "k": 2},
        lambda run: all(np.ptp(run.end.step.cluster[ring::2]) for ring in (0, 1)),
    ),
]

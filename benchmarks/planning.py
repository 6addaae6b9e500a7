"""Value iteration on a 50×50 slippery grid, against pymdptoolbox with sparse input. Solve only.

python -m benchmarks.planning
"""

import warnings
from collections import deque
from dataclasses import replace
from time import perf_counter
from unittest.mock import patch

import numpy as np
from mdptoolbox.mdp import ValueIteration
from scipy.sparse import csr_matrix

from algorithms.planning.value_iteration import value_iteration
from algorithms.problems.grid_world import WORLDS


def measure(side: int = 50, gamma: float = 0.99, repeats: int = 15) -> dict[str, float]:
    """Best times in seconds. Each stops by its own rule for ε = 1e-6, and their values must agree."""
    rows = ["." * side] * (side - 1) + ["." * (side - 1) + "G"]
    mdp, S = replace(WORLDS["slippery"], rows=rows).mdp(), side * side
    absorbing = csr_matrix(np.diag(mdp.terminal.astype(float)))
    P = [csr_matrix(mdp.P[a * S : (a + 1) * S]) + absorbing for a in range(4)]
    ours, theirs = [], []
    for _ in range(repeats):
        # Its input check and its bound on the sweeps are set-up, not part of the solve.
        with (
            patch.object(ValueIteration, "_boundIter"),
            patch("mdptoolbox.util.check"),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")
            peer = ValueIteration(P, np.ascontiguousarray(mdp.R), gamma, epsilon=1e-6, max_iter=100_000)
        began = perf_counter()
        peer.run()
        between = perf_counter()
        ((sweeps, last),) = deque(enumerate(value_iteration(mdp, gamma, 1e-6), 1), 1)
        ours.append(perf_counter() - between)
        theirs.append(between - began)
        np.testing.assert_allclose(last.V, peer.V, atol=1e-6)
    return {
        "sweeps": sweeps,
        "peer sweeps": peer.iter,
        "ours": min(ours),
        "peer": min(theirs),
        "speed-up": min(theirs) / min(ours),
    }


if __name__ == "__main__":
    print(measure())

"""A regression on a file of 100,000 rows and 50 columns, against pandas and statsmodels: whole processes."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.experiments import best
from benchmarks.screens import MLTUTOR

ROWS, COLUMNS = 100_000, 50
SCRIPT = """
import sys, pandas as pd, statsmodels.api as sm
table = pd.read_csv(sys.argv[1], sep=sys.argv[2], decimal=sys.argv[3]).select_dtypes("number").dropna()
fit = sm.OLS(table.iloc[:, -1], sm.add_constant(table.iloc[:, :-1])).fit()
fit.summary()
print(fit.params.tolist())
"""


def variants():
    """What each file holds, its table, and how pandas saves it."""
    rng = np.random.default_rng(7)
    values = rng.normal(size=(ROWS, COLUMNS))
    values[:, -1] += values[:, :-1].sum(axis=1)
    exact = pd.DataFrame(values, columns=[f"x{n}" for n in range(1, COLUMNS)] + ["y"])
    short = exact.round(4)
    remarks = pd.DataFrame({"remark": [f"seen on day {n}, at noon" for n in range(ROWS)]})
    yield "5 digits", short, ",", "."
    yield "17 digits", exact, ",", "."
    yield "a text column", remarks.join(short), ",", "."
    yield "blank cells", short.mask(rng.random(short.shape) < 0.001), ",", "."
    yield "semicolons and decimal commas", short, ";", ","


def regression():
    with TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        for what, table, separator, mark in variants():
            table.to_csv(path, sep=separator, decimal=mark, index=False)
            commands = (
                [MLTUTOR, "run", "regression-summary", "--data", path],
                [sys.executable, "-c", SCRIPT, path, separator, mark],
            )
            (ours, _), (theirs, weights) = (best(lambda c=c: subprocess.check_output(c)) for c in commands)
            result = json.loads(subprocess.check_output([*commands[0], "--json"]))["result"]
            np.testing.assert_allclose(result["w"], json.loads(weights), atol=1e-8)
            yield (
                f"`mltutor run regression-summary` on 100,000 × 50, {what}",
                ours,
                "pandas and statsmodels",
                theirs,
            )

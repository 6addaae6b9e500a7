"""Generated problems whose answers are known exactly.

The three fits are hard in the same ways as Norris, Longley and Filip in NIST's Statistical Reference Datasets.
"""

import csv
import math
from fractions import Fraction
from random import Random

import numpy as np
from scipy.stats import binom

WORDS, OWN_SHARE = 7, 0.8
# The best filter counts which class's words are in the majority.
BEST_ACCURACY = binom.sf(WORDS // 2, WORDS, OWN_SHARE)


def calibration():
    """A line over three orders of magnitude, whose intercept is smaller than the noise."""
    random = Random(0)
    x = [round(random.uniform(0, 1000), 1) for _ in range(36)]
    return {"x": x, "y": [round(1.002 * each - 0.3 + random.gauss(0, 0.9), 1) for each in x], "degree": 1}


def collinear_years():
    """Sixteen years of six series of very different sizes, which all follow the year."""
    random = Random(0)
    trends = [(80, 2, 1), (230000, 20000, 6000), (2000, 150, 600), (1500, 70, 500), (107000, 1400, 400)]
    X = [
        [*(round(start + slope * k + random.gauss(0, noise), 1) for start, slope, noise in trends), 1950 + k]
        for k in range(16)
    ]
    return {"X": X, "y": [round(1800 * row[5] - 2 * row[2] - 3.4e6 + random.gauss(0, 300)) for row in X]}


def tenth_degree():
    """A polynomial of degree 10 far from the origin, which the normal equations cannot solve in floats."""
    random = Random(0)
    x = [round(random.uniform(-9, -3), 6) for _ in range(80)]
    y = [round(0.85 + 0.07 * math.tanh(2 * (each + 6.5)) + random.gauss(0, 0.003), 4) for each in x]
    return {"x": x, "y": y, "degree": 10}


def exact_fit(y, x=(), degree=1, X=()):
    """Least squares with an intercept, by Gauss–Jordan elimination on fractions."""
    rows = [[Fraction(each) ** power for power in range(degree + 1)] for each in x]
    Phi = np.array(rows or [[Fraction(each) for each in (1, *row)] for row in X])
    t, (N, M) = np.array([Fraction(each) for each in y]), Phi.shape
    system = np.column_stack([Phi.T @ Phi, np.eye(M, dtype=int).astype(object), Phi.T @ t])
    for pivot in range(M):
        row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], row)
        system[pivot] = row
    inverse, w = system[:, M:-1], system[:, -1]
    rss = sum((t - Phi @ w) ** 2)
    return {
        "coef": w.astype(float),
        "std_err": [math.sqrt(each * rss / (N - M)) for each in inverse.diagonal()],
        "residual_sd": math.sqrt(rss / (N - M)),
        "r2": float(1 - rss / sum((t - sum(t) / N) ** 2)),
    }


def write_messages(path, count):
    """Writes a corpus and returns its rows. Each word is one of its own class's with chance OWN_SHARE."""
    random, rows = Random(0), []
    for _ in range(count):
        label, other = random.sample(["spam", "ham"], 2)
        stems = random.choices([label, other], [OWN_SHARE, 1 - OWN_SHARE], k=WORDS)
        words = [stem + "".join(random.choices("abcdefgh", k=2)) for stem in stems]
        marks = random.choices(["", ",", ";", '"', " £", "…", "!"], k=WORDS)
        rows.append((label, " ".join(word + mark for word, mark in zip(words, marks))))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("label", "text"), *rows])
    return rows

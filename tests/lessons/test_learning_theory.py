"""The chapter's worked examples, and each drill worked from its own prompt."""

import math
import re

import numpy as np
import pytest

from algorithms.theory.bounds import agnostic_gap, agnostic_samples, consistent_samples, vc_gap, vc_samples
from lessons.errors import InputError
from tests.course import drill, play


def number(question, pattern):
    return float(re.search(pattern.replace("#", r"(\d+(?:\.\d+)?)"), question.prompt)[1])


def log_size(question):
    base = 3 if "negated" in question.prompt else 2 if "no negation" in question.prompt else 10
    return number(question, "# (?:Boolean|parameters)") * math.log(base)


def test_the_pac_examples():
    sizes = [consistent_samples(3**10, *pair) for pair in ((0.1, 0.05), (0.1, 0.005), (0.05, 0.05))]
    assert sizes == [140, 163, 280] and agnostic_samples(3**10, 0.1, 0.05) == 700
    assert consistent_samples(2**1024, 0.1, 0.05) == 7128
    assert consistent_samples(1000, 0.05, 0.01) == 231
    assert agnostic_gap(1, 0.05, 500) == pytest.approx(0.055, abs=5e-4)
    assert play("version-space", 0).result["hypotheses"] == 3025


def test_the_vc_examples():
    assert vc_gap(3, 0.05, 1000) == pytest.approx(math.sqrt((22.51 + 4.38) / 1000), abs=1e-4)
    assert [round(vc_gap(3, 0.05, N), 2) for N in (30, 100_000)] == [0.74, 0.02]
    assert vc_samples(3, 0.1, 0.05) == 1899


def test_shattering_takes_ten_points_and_no_more():
    parabola = [f"{x},{x * x}" for x in range(11)]
    assert play("shattering", points=";".join(parabola[:10])).result["realised"] == 2 * (1 + 9 + 36)
    with pytest.raises(InputError, match="at most 10 points"):
        play("shattering", points=";".join(parabola))


@pytest.mark.parametrize("seed", range(12))
class TestDrills:
    def test_sample_complexity(self, seed):
        question = drill("sample-complexity", seed)
        epsilon, total = (
            number(question, "epsilon = #"),
            log_size(question) - math.log(number(question, "delta = #")),
        )
        assert [part.answer for part in question.parts] == [
            math.ceil(total / epsilon),
            math.ceil(total / 2 / epsilon**2),
        ]

    def test_error_bound(self, seed):
        question = drill("error-bound", seed)
        doubt = -math.log(number(question, "delta = #"))
        train = number(question, "error of #") + math.sqrt(
            (log_size(question) + doubt) / 2 / number(question, "# training")
        )
        test = number(question, "and of #") + math.sqrt(doubt / 2 / number(question, "# fresh"))
        assert [part.answer for part in question.parts] == pytest.approx([train, test])

    def test_vc_bound(self, seed):
        question = drill("vc-bound", seed)
        VC, N = number(question, "# features") + 1, number(question, "# training")
        gap = math.sqrt((VC * (math.log(2 * N / VC) + 1) + math.log(4 / number(question, "delta = #"))) / N)
        assert [part.answer for part in question.parts] == pytest.approx(
            [VC, number(question, "error of #") + gap]
        )

    def test_can_it_shatter(self, seed):
        question = drill("can-it-shatter", seed)
        rows = re.findall(r"\| \$x_\d\$ \|(.*)\|", question.prompt)
        X = np.array([row.split("|") for row in rows], dtype=float).T
        if "interval" in question.prompt:
            shattered = len(X) <= (4 if "unions" in question.prompt else 2)
        elif "linear" in question.prompt:
            shattered = len(X) == 3 and np.linalg.matrix_rank(X[1:] - X[0]) == 2
        else:
            others = [np.delete(X, i, axis=0) for i in range(len(X))]
            shattered = all(
                (x < rest.min(axis=0)).any() or (x > rest.max(axis=0)).any() for x, rest in zip(X, others)
            )
        verdict, meaning = (
            [option.text for option in part.options if option.right] for part in question.parts
        )
        assert verdict == ["Yes" if shattered else "No"]
        assert meaning == [f"It is at least {len(X)}." if shattered else "None of these."]

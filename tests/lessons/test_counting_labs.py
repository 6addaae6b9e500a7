"""The labs that count: the twins of No Free Lunch, and the causes of an error analysis."""

import numpy as np
import pytest

from algorithms.classification.error_analysis import count_causes
from algorithms.selection.no_free_lunch import completions
from tests.course import play


@pytest.mark.parametrize("seen", range(1, 8))
def test_every_completion_appears_once_beside_its_twin(seen):
    labels = np.arange(seen) % 2
    targets = completions(labels)
    assert len(np.unique(targets, axis=0)) == len(targets) == 2 ** (8 - seen)
    assert (targets[:, :seen] == labels).all()
    assert (targets[::2, seen:] != targets[1::2, seen:]).all()


@pytest.mark.parametrize(("samples", "targets"), [("one", 16), ("every", 256)])
def test_every_learner_averages_a_half(samples, targets):
    result = play("no-free-lunch", samples=samples).result
    assert result["targets"] == targets
    assert set(result["accuracy"].values()) == {0.5}


def test_causes_are_counted_as_by_hand():
    assert list(count_causes(["a", "b", "a"], 10)) == [("a", 1, 0.2), ("b", 1, 0.2), ("a", 2, 0.1)]

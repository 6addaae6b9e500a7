import tracemalloc
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from algorithms.errors import Unsolvable
from lessons.errors import InputError
from lessons.kit.presets import Versus
from lessons.kit.working import Calc
from tutor.course.modules import find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe
from tutor.playback.timeline import Timeline
from tutor.quiz.calculator import digits_needed
from tutor.render.lab.working import numbers


def timeline(steps, limit=5000, runs=1, track=lambda step: {"value": step}):
    lab = SimpleNamespace(
        steps=steps,
        limit=limit,
        batched=False,
        changes=lambda step: True,
        diverged=lambda step: False,
        track=lambda step: track(0.0 if step is None else step),
    )
    return Timeline(lab, 7, runs)


def noise(rng):
    return (rng.random() for _ in count())


def test_steps_beyond_the_window_are_replayed_exactly():
    line = timeline(noise)
    values = line.moment(END).values("value")
    for n in (4000, 3, 2000, 1999, 2001, 2, 5000):
        moment = line.moment(n)
        assert (moment.now, moment.before, len(moment.values("value"))) == (
            values[n],
            values[max(n - 1, 0)],
            n + 1,
        )
    assert line.moment(0).now is None and line.moment(1).before is None


def test_work_comes_in_slices():
    line = timeline(noise)
    assert line.reach(100, deadline=0) is None and line.computed == 1
    assert line.reach(END) == 5000 and line.stopped == "limit"
    assert line.reach(10, deadline=0) is None and line.reach(10) == 10


def test_many_runs_are_averaged_point_by_point_however_they_keep_time():
    def episodes(rng):
        for _ in range(6):
            yield from [0.0] * rng.integers(5)
            yield rng.random() + 1

    line = timeline(episodes, runs=4, track=lambda step: {"return": step} if step else {})
    each = [[step for step in episodes(np.random.default_rng([7, 0, run])) if step] for run in range(4)]
    early = line.moment(9).values("return").copy()
    curve = line.moment(END).curve("return")
    assert curve.y == pytest.approx(np.mean(each, axis=0)) and curve.high - curve.y == pytest.approx(
        np.std(each, axis=0)
    )
    assert list(line.moment(9).values("return")) == list(early) == list(curve.y[: len(early)])


def test_an_algorithm_that_gives_up_keeps_its_last_step():
    def steps(rng):
        yield 1.0
        raise Unsolvable("No.")

    line = timeline(steps)
    assert (line.moment(END).now, line.stopped, line.trouble) == (1, "diverged", "No.")


def test_a_long_run_holds_little_memory():
    tracemalloc.start()
    line = timeline(
        lambda rng: (np.full(500, float(n)) for n in count()), 20_000, track=lambda s: {"v": np.max(s)}
    )
    line.reach(END)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 5_000_000  # all of its steps would take 80 MB


def test_a_mistyped_setting_gets_the_nearest_name():
    with pytest.raises(InputError, match="did you mean 'alpha'"):
        Player(Recipe(find_lab("gradient-descent")).set({"alhpa": 1}))


def test_numbers_are_bracketed_and_given_enough_digits():
    calc = Calc("", "a^2 - b*a + -c", 0, {"a": -2, "b": -0.5, "c": 1})
    assert "".join(text for text, _ in numbers(calc, 3)) == "(−2)² − (−0.5) · (−2) + −1"
    assert digits_needed(Calc("", "a - b", 0.00123, {"a": 1.00123, "b": 1})) == 6
    assert digits_needed(Calc("", "0.9*v - 6", 23.124, {"v": 32.36})) == 4  # 32.4 would give 23.2


def test_a_run_that_has_ended_is_not_asked_about_while_its_rival_goes_on():
    player = Player(
        Recipe(find_lab("gradient-descent"), versus=Versus({"alpha": 0.1})).set(
            {"alpha": 1, "scaling": "standard"}
        )
    )
    assert player.questions(1) and not player.questions(5)

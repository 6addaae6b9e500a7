from collections import Counter
from datetime import date, datetime, timedelta, timezone

import pytest

from tutor.progress import log
from tutor.progress.schedule import LONGEST_INTERVAL
from tutor.progress.store import Attempt, Store
from tutor.progress.summary import summarise

START = date(2027, 1, 4)
DAY = timedelta(days=1)


class Clock:
    def __init__(self):
        self.set(START)

    def set(self, day, hour=12, minute=0):
        self.moment = datetime(
            day.year, day.month, day.day, hour, minute, tzinfo=timezone(timedelta(hours=-8))
        )

    def __call__(self):
        return self.moment


@pytest.fixture
def store():
    return Store(clock=Clock())


def answer(store, item="q", score=1, lesson="a", kind="question", **details):
    store.record(Attempt(item, lesson, kind, score, **details))
    return store.items()[item].due


def test_the_day_rolls_over_at_four(store):
    store.clock.set(START + DAY, 3, 59)
    assert store.today() == START
    store.clock.set(START + DAY, 4)
    assert store.today() == START + DAY


def test_eight_one_evening_and_seven_the_next_are_a_day_apart(store):
    store.clock.set(START, 20)
    for item in ("early", "late", "same day"):
        answer(store, item)
    same_day = answer(store, "same day")
    store.clock.set(START + DAY, 19)
    early = answer(store, "early")
    store.clock.set(START + DAY, 21)
    assert early == answer(store, "late") > same_day + 2 * DAY


def test_intervals_grow_to_the_cap_and_a_wrong_answer_returns_tomorrow(store):
    intervals = []
    for _ in range(6):
        due = answer(store)
        intervals.append((due - store.today()).days)
        store.clock.set(due)
    assert intervals == sorted(intervals)
    assert intervals[0] < intervals[-1] == LONGEST_INTERVAL
    assert answer(store, score=0.4) == store.today() + DAY
    assert answer(store) == store.today() + DAY


def test_hints_and_part_marks_bring_the_review_nearer(store):
    assert answer(store, "hinted", hinted=True) == answer(store, "part", 0.5) < answer(store, "right")


def test_due_mixes_lessons_and_skips_predictions(store):
    for item in ("a3", "a2", "a1", "b1"):
        answer(store, item, 0, item[0])
        store.clock.set(store.today() + DAY)
    assert answer(store, "lab", 0, kind="prediction") is None
    answer(store, "tomorrow", 0)
    assert store.due() == ["a3", "b1", "a2", "a1"]


def test_an_exam_spreads_late_reviews_over_its_last_days(store):
    for day in (0, 2, 13):
        store.clock.set(START + day * DAY)
        store.record(*(Attempt(f"q{n}", "a", "question", 1) for n in range(100)))
    natural = store.items()
    exam = store.today() + 10 * DAY
    store.put("exam_date", exam.isoformat())
    days = Counter(state.due for state in store.items().values())
    assert set(days) == {exam - n * DAY for n in range(1, 6)}
    store.clock.set(exam + DAY)
    assert store.items() == natural

    reviews = []
    for day in sorted(days):
        store.clock.set(day)
        reviews.append(len(due := store.due()))
        store.record(*(Attempt(item, "a", "question", 1) for item in due))
    assert sum(reviews) == 100
    assert max(reviews) < 35


def test_what_is_learnt_two_days_before_the_exam_is_reviewed_on_its_eve(store):
    store.put("exam_date", (START + 2 * DAY).isoformat())
    assert {answer(store, f"q{n}") for n in range(10)} == {START + DAY}


def test_the_log_rebuilds_the_same_items(store):
    for n in range(40):
        store.clock.set(START + n // 7 * DAY)
        answer(store, f"q{n % 4}", n % 3 / 2, hinted=n % 5 == 0)
    before = store.items()
    store.storage.overhaul(lambda connection: connection.execute("DELETE FROM items"))
    store.storage.overhaul(log.rebuild)
    assert store.items() == before


def test_summary(store):
    answer(store, "q1", 0, mistake="added")
    answer(store, "q1")
    answer(store, "q2", 0.5, mistake="added")
    answer(store, "q3", 0, mistake="once")
    answer(store, "lab", kind="prediction")
    answer(store, "essay/1", kind="essay")
    answer(store, "essay/2", 0, kind="essay")
    store.clock.set(START + DAY)
    summary = summarise(store)
    assert (summary.attempts, summary.correct, summary.due, summary.essay_points) == (5, 2, 4, (1, 2))
    assert summary.lessons == {"a": (5, 2, 2.5 / 8, 4)}
    assert summary.mistakes == [("added", "a", 2)]
    assert summary.week[:3] == [(START + DAY, 4), (START + 2 * DAY, 0), (START + 3 * DAY, 0)]

    edited = summarise(store, {"b": ["q1", "essay"], "c": ["new"]})
    assert edited.lessons == {"b": (2, 1, 1 / 8, 2), "c": (0, 0, 0, 0), "a": (3, 1, 0, 0)}
    assert (edited.attempts, edited.due) == (5, 2)

"""What to study today, given the date of the exam."""

import math
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from lessons.errors import InputError
from tutor.course.contents import all_lessons, chapters
from tutor.progress.store import EXAM_DATE, Store
from tutor.progress.summary import LessonProgress, Summary

MARKS = {"essay": 7, "drill": 4, "snippet": 2, "true-false": 0.5}  # of one exercise or statement
MOST_LESSONS_A_DAY = 8
REVISITS = 2
LAST_DAYS = 3  # kept for mock papers


class Plan(NamedTuple):
    days: int
    read: list[str]
    revisit: list[str]
    paper: bool


def set_exam_date(store: Store, text: str) -> None:
    """A date written 2027-01-25, a number of days from today, or 'none'."""
    text = text.strip().lower()
    if text in ("", "none"):
        store.delete(EXAM_DATE)
        return
    try:
        today = store.today()
        day = date.fromordinal(today.toordinal() + int(text)) if len(text) <= 3 else date.fromisoformat(text)
    except ValueError as error:
        raise InputError("Write the date as year-month-day, or as a number of days from today.") from error
    if day < today:
        raise InputError(f"{day} has already passed.")
    store.put(EXAM_DATE, day.isoformat())


def marks_at_stake(summary: Summary) -> dict[str, float]:
    """Each lesson's share of its chapter's marks, times how much of it is not yet mastered."""
    stakes = {}
    for chapter in chapters():
        marks = sum(MARKS[kind] * count for kind, count in chapter.exam.items()) or 2 * len(chapter.lessons)
        for lesson in chapter.lessons:
            mastery = summary.lessons.get(lesson.id, LessonProgress()).mastery
            stakes[lesson.id] = marks / len(chapter.lessons) * (1 - mastery)
    return stakes


def make_plan(days: int, summary: Summary, read: Collection[str]) -> Plan:
    """Unread lessons in course order; when they cannot all be fitted in, those with most marks at stake."""
    stakes, study_days = marks_at_stake(summary), max(days - LAST_DAYS, 1)
    ranked = sorted(stakes, key=lambda name: -stakes[name])
    fitted = [name for name in ranked if name not in read][: study_days * MOST_LESSONS_A_DAY]
    today = [name for name in stakes if name in fitted][: math.ceil(len(fitted) / study_days)]
    met = [name for name in ranked if (name in read or name in summary.lessons) and name not in today]
    return Plan(
        days, today, [name for name in met if stakes[name] > 0][:REVISITS], days <= LAST_DAYS or not fitted
    )


def todays_plan(store: Store, summary: Summary, read: Collection[str]) -> Plan | None:
    """Made once a day and then kept, so that finishing a lesson ticks it off and adds no other."""
    exam = store.exam_date()
    if exam is None or exam < store.today():
        return None
    stamp, days = f"{store.today()} {exam}", (exam - store.today()).days
    match store.get("plan"):
        case [str(kept), list(lessons), list(revisit), bool(paper)] if kept == stamp:
            known = [[name for name in names if str(name) in all_lessons()] for names in (lessons, revisit)]
            return Plan(days, known[0], known[1], paper)
    plan = make_plan(days, summary, read)
    store.put("plan", [stamp, *plan[1:]])
    return plan

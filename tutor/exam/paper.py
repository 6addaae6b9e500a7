"""A mock paper being sat: its exercises, the answers so far, the clock and the marks."""

from collections import defaultdict
from copy import deepcopy
from random import Random
from typing import NamedTuple

import msgspec

from lessons.kit.questions import Question
from tutor.course.contents import all_lessons
from tutor.course.written import Essay, bank_of
from tutor.exam.drawing import SHAPE, Item, draw_items
from tutor.exam.essays import record_points
from tutor.exam.script import Script, absorb, scripts, stored
from tutor.progress.store import Store
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.marking import Verdict, mark, score
from tutor.quiz.picking import drawn
from tutor.quiz.sitting import attempts_for

DURATION = 2 * 60 * 60
TITLES = {
    "essay": "Essay",
    "snippet": "Code snippet",
    "true-false": "True or false",
    "story": "Model the story",
    "drill": "Computation",
}


class Exercise(NamedTuple):
    kind: str
    marks: int
    questions: list[Question]
    essay: Essay | None

    @property
    def title(self) -> str:
        return TITLES[self.kind]


def _exercise(kind: str, marks: int, items: list[Item], seed: int) -> Exercise:
    """An item that has since left the course is dropped."""
    questions, essay = [], None
    for name, item in items:
        if lesson := all_lessons().get(name):
            bank = bank_of(lesson)
            essay = next((each for each in bank.essays if each.id == item), essay)
            if item in lesson.drills or any(question.id == item for question in bank.questions):
                questions.append(drawn(item, lesson, Random(f"{seed} {item}")))
    return Exercise(kind, marks, questions, essay)


class Paper:
    def __init__(self, script: Script) -> None:
        self.script, self._saved = script, deepcopy(script)
        self.exercises = [_exercise(*shape, items, script.seed) for shape, items in zip(SHAPE, script.items)]

    @classmethod
    def draw(cls, seed: int) -> "Paper":
        return cls(Script(seed, draw_items(seed)))

    @classmethod
    def following(cls, store: Store) -> "Paper":
        """The first paper that has not been started."""
        started = {script.seed for script in scripts(store)}
        return cls.draw(next(seed for seed in range(1, len(started) + 2) if seed not in started))

    @classmethod
    def to_sit(cls, store: Store, seed: int | None) -> "Paper":
        """A sitting that is under way, of this paper or else the one last opened; otherwise a new one."""
        waiting = [each for each in scripts(store) if not each.handed_in and seed in (None, each.seed)]
        if waiting:
            return cls(max(waiting, key=lambda script: script.key == store.get("paper")))
        return cls.following(store) if seed is None else cls.draw(seed)

    def save(self, store: Store) -> None:
        if theirs := stored(store, self.script.key):
            absorb(self.script, self._saved, theirs)
        if self.script != theirs:
            store.put(self.script.key, msgspec.to_builtins(self.script))
        self._saved = deepcopy(self.script)

    @property
    def remaining(self) -> float:
        return max(DURATION - self.script.seconds, 0)

    @property
    def clock(self) -> str:
        minutes = -int(-self.remaining // 60)
        return f"{minutes // 60}:{minutes % 60:02} left" if self.script.timed else "clock off"

    def written(self, question: Question, part: int) -> str:
        return self.script.answers.get(f"{question.id}/{part}", "")

    def answer_to(self, question: Question, part: int) -> str:
        """What was written, if it can be read."""
        try:
            mark(question.parts[part], self.written(question, part))
        except Unreadable:
            return ""
        return self.written(question, part)

    def answer(self, question: Question, part: int, text: str) -> None:
        self.script.answers[f"{question.id}/{part}"] = text

    def verdicts(self, question: Question) -> list[Verdict | None]:
        texts = [self.answer_to(question, index) for index in range(len(question.parts))]
        return [mark(part, text) if text else None for part, text in zip(question.parts, texts)]

    def hand_in(self, store: Store) -> None:
        """A question left blank counts as missed, so that it comes back, unless the whole paper is blank."""
        self.save(store)
        if self.script.handed_in:  # by another copy of the app
            return
        self.script.handed_in = True
        self.save(store)
        marked = [(each, self.verdicts(each)) for exercise in self.exercises for each in exercise.questions]
        if any(any(verdicts) for _, verdicts in marked):
            store.record(*(attempt for each, verdicts in marked for attempt in attempts_for(each, verdicts)))

    def mark_essay(self, store: Store, essay: Essay, ticked: list[int]) -> None:
        earlier = self.script.ticked.get(essay.id)
        self.script.ticked[essay.id] = ticked
        self.save(store)
        changed = range(len(essay.rubric)) if earlier is None else sorted(set(earlier) ^ set(ticked))
        record_points(store, essay, changed, ticked)

    def shares(self, exercise: Exercise) -> list[tuple[Question | Essay, float, float]]:
        """Each item with the marks it earned and the marks it was worth."""
        if essay := exercise.essay:
            share = len(self.script.ticked.get(essay.id, [])) / len(essay.rubric)
            return [(essay, share * exercise.marks, exercise.marks)]
        parts = sum(len(question.parts) for question in exercise.questions)
        worths = [(question, exercise.marks * len(question.parts) / parts) for question in exercise.questions]
        return [
            (question, worth * score(question, self.verdicts(question)), worth) for question, worth in worths
        ]

    def total(self, essays: bool) -> tuple[float, float]:
        """Marks earned and possible, either for the self-marked essays or for everything else."""
        shares = [s for each in self.exercises if (each.kind == "essay") == essays for s in self.shares(each)]
        return sum(earned for _, earned, _ in shares), sum(worth for _, _, worth in shares)

    def by_chapter(self) -> dict[str, list[float]]:
        marks: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for item, earned, worth in (share for exercise in self.exercises for share in self.shares(exercise)):
            marks[all_lessons()[item.lesson].chapter][0] += earned
            marks[all_lessons()[item.lesson].chapter][1] += worth
        return marks

"""A mock paper being sat: its exercises, the answers so far, the clock and the marks."""

from copy import deepcopy

import msgspec

from lessons.questions import Question
from tutor.course.written import Essay
from tutor.exam.essays import record_points
from tutor.exam.exercise import Exercise, Topic
from tutor.exam.new_paper import draw_paper
from tutor.exam.stored_paper import Marked, StoredPaper, absorb, load_paper, stored_papers
from tutor.progress.merging import keep_both
from tutor.progress.store import Store
from tutor.quiz.arithmetic import Unreadable
from tutor.quiz.marking import mark, score
from tutor.quiz.sitting import attempts_for

DURATION = 2 * 60 * 60
WITHDRAWN = (
    "This exercise is not marked, and is left out of the total. "
    "An earlier version of mltutor set it, and did not store its question."
)


class Paper:
    def __init__(self, stored: StoredPaper) -> None:
        self.stored, self._saved = stored, deepcopy(stored)
        self.exercises = stored.exercises
        self.questions = [question for exercise in self.exercises for question in exercise.questions]

    @classmethod
    def draw(cls, seed: int) -> "Paper":
        return cls(draw_paper(seed))

    @classmethod
    def following(cls, store: Store) -> "Paper":
        """The first paper that has not been started."""
        started = {stored.seed for stored in stored_papers(store)}
        return cls.draw(next(seed for seed in range(1, len(started) + 2) if seed not in started))

    @classmethod
    def to_sit(cls, store: Store, seed: int | None) -> "Paper":
        """A sitting that is under way, of this paper or else the one last opened; otherwise a new one."""
        waiting = [each for each in stored_papers(store) if not each.handed_in and seed in (None, each.seed)]
        if waiting:
            return cls(max(waiting, key=lambda stored: stored.key == store.get("paper")))
        return cls.following(store) if seed is None else cls.draw(seed)

    def save(self, store: Store) -> None:
        if theirs := load_paper(store, self.stored.key):
            absorb(self.stored, self._saved, theirs)
        if self.stored != theirs:
            store.put(self.stored.key, msgspec.to_builtins(self.stored))
        self._saved = deepcopy(self.stored)

    @property
    def remaining(self) -> float:
        return max(DURATION - self.stored.seconds, 0)

    @property
    def clock(self) -> str:
        minutes = -int(-self.remaining // 60)
        return f"{minutes // 60}:{minutes % 60:02} left" if self.stored.timed else "clock off"

    def written(self, question: Question, part: int) -> str:
        return self.stored.answers.get(f"{question.id}/{part}", "")

    def answer_to(self, question: Question, part: int) -> str:
        """What was written, if it can be read."""
        try:
            mark(question.parts[part], self.written(question, part))
        except Unreadable:
            return ""
        return self.written(question, part)

    def answer(self, question: Question, part: int, text: str) -> None:
        self.stored.answers[f"{question.id}/{part}"] = text

    def write_essay(self, store: Store, essay: Essay, shown: str, text: str) -> None:
        """Replaces the text that was `shown`. What another copy has written since is kept too."""
        self.save(store)
        self.stored.answers[essay.id] = keep_both(shown, text, self.stored.answers.get(essay.id, ""))
        self.save(store)

    def marked(self, question: Question) -> Marked:
        """What the question earned or, if the paper has not been marked, what it would earn now."""
        if question.id in self.stored.marked:
            return self.stored.marked[question.id]
        answers = [self.answer_to(question, index) for index in range(len(question.parts))]
        verdicts = [mark(part, text) if text else None for part, text in zip(question.parts, answers)]
        return Marked(answers, verdicts, score(question, verdicts))

    def keep_marks(self, store: Store) -> None:
        """Stores the marks, so that no later change to the rules of marking alters them."""
        self.stored.marked = {question.id: self.marked(question) for question in self.questions}
        self.save(store)

    def hand_in(self, store: Store) -> None:
        """A question left blank counts as missed, so that it comes back, unless the whole paper is blank."""
        self.save(store)
        if self.stored.handed_in:  # by another copy of the app
            return
        self.stored.handed_in = True
        self.keep_marks(store)
        marked = [(question, self.marked(question).verdicts) for question in self.questions]
        if any(any(verdicts) for _, verdicts in marked):
            store.record(*(attempt for each, verdicts in marked for attempt in attempts_for(each, verdicts)))

    def mark_essay(self, store: Store, essay: Essay, ticked: list[int]) -> None:
        earlier = self.stored.ticked.get(essay.id)
        self.stored.ticked[essay.id] = ticked
        self.save(store)
        changed = range(len(essay.rubric)) if earlier is None else sorted(set(earlier) ^ set(ticked))
        record_points(store, essay, changed, ticked)

    def shares(self, exercise: Exercise) -> list[tuple[Question | Essay, float, float]]:
        """Each item with the marks it earned and the marks it was worth."""
        if essay := exercise.essay:
            share = len(self.stored.ticked.get(essay.id, [])) / len(essay.rubric)
            return [(essay, share * exercise.marks, exercise.marks)]
        parts = sum(len(question.parts) for question in exercise.questions)
        worths = [(question, exercise.marks * len(question.parts) / parts) for question in exercise.questions]
        return [(question, worth * self.marked(question).score, worth) for question, worth in worths]

    def total(self, essays: bool) -> tuple[float, float]:
        """Marks earned and possible, either for the self-marked essays or for everything else."""
        shares = [s for each in self.exercises if (each.kind == "essay") == essays for s in self.shares(each)]
        return sum(earned for _, earned, _ in shares), sum(worth for _, _, worth in shares)

    def by_chapter(self) -> list[tuple[Topic, float, float]]:
        """For each chapter in order: one of its topics, the marks earned and the marks possible."""
        chapters: dict[int, tuple[Topic, float, float]] = {}
        for item, earned, worth in (share for exercise in self.exercises for share in self.shares(exercise)):
            topic = self.stored.topics[item.lesson]
            _, so_far, possible = chapters.get(topic.chapter_number, (topic, 0, 0))
            chapters[topic.chapter_number] = topic, so_far + earned, possible + worth
        return [chapters[number] for number in sorted(chapters)]

    def withdrawal(self, exercise: Exercise) -> str:
        """Why an exercise has no questions, and what was written for it."""
        slots = (slot for slot in self.stored.answers if slot.partition("/")[0] in exercise.withdrawn)
        answers = [f"{slot}: {self.stored.answers[slot]}" for slot in slots if self.stored.answers[slot]]
        return "\n".join([WITHDRAWN, *(["", "Your answers were:", *answers] if answers else [])])

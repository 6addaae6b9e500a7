"""One question being answered, part by part. Each answer is stored before its feedback is shown."""

from lessons.questions import Part, Question
from tutor.progress.store import Attempt, Store
from tutor.quiz.marking import Verdict, mark, score


def items_of(name: str, kind: str, parts: int) -> list[str]:
    """The ids under which a question's answers are stored: one for each part that is marked apart."""
    return [name] if parts == 1 or kind == "true-false" else [f"{name}/{part + 1}" for part in range(parts)]


def attempts_for(question: Question, verdicts: list[Verdict | None], hinted: bool = False) -> list[Attempt]:
    """One attempt for each of the question's items. A part with no verdict is wrong."""
    kind = "drill" if question.kind == "drill" else "question"
    items = items_of(question.id, question.kind, len(question.parts))
    if question.kind == "true-false":
        return [Attempt(question.id, question.lesson, kind, score(question, verdicts), "", hinted)]
    return [
        Attempt(item, question.lesson, kind, bool(each and each.right), each.mistake if each else "", hinted)
        for item, each in zip(items, verdicts)
    ]


class Sitting:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.answers: list[str] = []
        self.verdicts: list[Verdict | None] = []
        self.hinted = False

    @property
    def done(self) -> bool:
        return len(self.verdicts) == len(self.question.parts)

    @property
    def part(self) -> Part:
        return self.question.parts[len(self.verdicts)]

    @property
    def revealed(self) -> bool:
        """A true/false verdict gets no feedback until its reason has been given too."""
        return self.done or self.question.kind != "true-false"

    @property
    def score(self) -> float:
        return score(self.question, self.verdicts)

    def answer(self, text: str, store: Store) -> None:
        """Raises Unreadable, which costs nothing."""
        self.verdicts.append(mark(self.part, text))
        self.answers.append(text)
        if self.revealed:
            store.record(attempts_for(self.question, self.verdicts, self.hinted)[-1])

    def give_up(self, store: Store) -> None:
        """The present part counts as wrong."""
        self.verdicts.append(None)
        self.answers.append("")
        if self.revealed:
            store.record(attempts_for(self.question, self.verdicts, self.hinted)[-1])
        else:
            self.give_up(store)

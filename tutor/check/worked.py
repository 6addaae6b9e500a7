"""Finds the wrong worked numbers of a lesson and the wrong keys of its questions, by line."""

import re
from collections.abc import Iterator

from lessons.questions import flatten
from tutor.check.chains import agrees, chain_faults, half_unit
from tutor.check.ties import entries_of, tie_faults
from tutor.course.pages import TIE
from tutor.course.written import Bank, Essay, Written, WrittenPart
from tutor.quiz.arithmetic import NUMBER, Unreadable, evaluate


def wrong_numbers(source: str) -> list[tuple[int, str]]:
    """The faults in the text of a lesson.md."""
    return sorted([*chain_faults(TIE.sub("", source)), *tie_faults(source)])


def key_faults(part: WrittenPart) -> Iterator[str]:
    """How the part's answer differs from what its working gives."""
    if not part.working:
        yield "an answer needs a `working`: arithmetic in the question's own numbers"
        return
    names: dict[str, float] = {}
    try:
        entries = entries_of(part.working, names)
        values = [evaluate(entry, names) for entry in entries]
    except Unreadable as error:
        yield f"the working cannot be evaluated: {error}"
        return
    keys = flatten(part.answer)
    if all(re.fullmatch(f"-?{NUMBER}", entry) for entry in entries):
        yield "the working must calculate the answer, not state it"
    elif len(keys) != len(values):
        yield f"the answer has {len(keys)} numbers, but the working gives {len(values)}"
    else:
        for key, value, entry in zip(keys, values, entries):
            slack = 0 if part.whole else min(half_unit(str(key)), 0.5 * 10.0**-part.decimals)
            if not agrees(key, value, slack):
                yield f"{entry} is {value:.6g}, but the answer says {key:g}"


def _true_texts(entry: Written | Essay) -> list[str]:
    """What the entry asserts. A prompt or a wrong option may be false on purpose."""
    if isinstance(entry, Essay):
        return [entry.answer, *entry.rubric]
    texts = [entry.explanation, entry.hint]
    for part in (entry, *entry.parts):
        texts += [option.text if option.right else option.why for option in part.options]
        texts += [*part.steps, *(mistake.why for mistake in part.mistakes)]
    return texts


def wrong_answers(source: str, bank: Bank) -> list[tuple[int, str]]:
    """The faults in the text of a questions.toml, which `bank` was read from."""
    lines = list(enumerate(source.split("\n"), 1))

    def places(pattern: str, start: int) -> Iterator[int]:
        return (line for line, text in lines[start:] if re.search(pattern, text))

    faults = [(line, "only lesson.md hides comments") for line in places("<!--", 0)]
    entries: list[Written | Essay] = [*bank.written, *bank.essays]
    for entry, start in zip(entries, bank.lines.get("question", []) + bank.lines.get("essay", [])):
        for text in _true_texts(entry):
            for inner, message in chain_faults(text):
                line = next(places(re.escape(text.split("\n")[inner - 1]), start), start)
                faults.append((line, f"{entry.id}: {message}"))
        if isinstance(entry, Written):
            answers = places(r"^answer *=", start)
            for part in (entry, *entry.parts):
                if part.answer is not None:
                    line = next(answers, start)
                    faults += [(line, f"{entry.id}: {message}") for message in key_faults(part)]
    return sorted(faults)

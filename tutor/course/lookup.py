"""Search, the formula sheet and the glossary, all read from the lessons themselves."""

import re
from functools import cache
from typing import NamedTuple

from tutor.course.contents import Lesson, all_lessons, chapters
from tutor.course.pages import pages_of

_FORMULA = re.compile(r"\$\$(?:(?!\$\$).)+?\$\$ \([^\n]+\)$", re.DOTALL | re.MULTILINE)
_SYMBOLS = re.compile(r"^\| *Symbol *\| *Meaning *\|\n\|[-:| ]+\n((?:\|.*\n?)+)", re.MULTILINE)
_SPELLINGS = str.maketrans({"z": "s", "-": " ", "–": " ", "’": "'", "\\": " "})
_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "λ": "lambda", "σ": "sigma"}


class Hit(NamedTuple):
    kind: str  # lesson, lab, drill, term or page
    title: str
    lesson: Lesson
    page: int = 0
    name: str = ""  # of a lab or a drill


def _folded(text: str) -> str:
    """Text in which case, hyphens, Greek letters and -ise or -ize make no difference."""
    return " " + "".join(_GREEK.get(letter, letter) for letter in text.lower()).translate(_SPELLINGS)


def _unmarked(text: str) -> str:
    return re.sub(r"[$*`{}\\]", "", text)


@cache
def _index() -> list[tuple[Hit, str, str]]:
    """Each entry with its folded title and text, the best kinds of entry first."""
    named: list[Hit] = []
    pages: list[tuple[Hit, str, str]] = []
    for lesson in all_lessons().values():
        named.append(Hit("lesson", lesson.title, lesson, name=lesson.id))
        for kind, names in (("lab", lesson.labs), ("drill", lesson.drills)):
            named += [Hit(kind, name.replace("-", " "), lesson, name=name) for name in names]
        terms: dict[str, Hit] = {}
        for number, page in enumerate(pages_of(lesson)):
            for term in re.findall(r"\*\*([^*\n]{3,50})\*\*", page.markdown):
                terms.setdefault(term.lower(), Hit("term", _unmarked(term).strip(":."), lesson, number))
            text = _folded(f"{page.title} {re.sub(r'[^-a-zA-Z0-9α-ω–]+', ' ', page.markdown)}")
            pages.append((Hit("page", _unmarked(page.title), lesson, number), _folded(page.title), text))
        named += terms.values()
    named.sort(key=lambda hit: ["lesson", "term", "lab", "drill"].index(hit.kind))
    titles = [_folded(f"{hit.title} {hit.name}") for hit in named]
    return [*zip(named, titles, titles), *pages]


def search(query: str, most: int = 40) -> list[Hit]:
    """Entries in which every word of the query starts a word: titles first, then pages by mentions."""
    words = [f" {word}" for word in _folded(query[:100]).split()]
    phrase = "".join(words)
    scored = [
        (
            not all(word in title for word in words),
            -text.count(phrase) if hit.kind == "page" else 0,
            order,
            hit,
        )
        for order, (hit, title, text) in enumerate(_index())
        if words and all(word in text for word in words)
    ]
    return [
        entry[-1] for entry in sorted(scored, key=lambda e: (e[0], e[3].kind == "page", e[1], e[2]))[:most]
    ]


def _by_chapter(pattern: re.Pattern[str], lead: str = "") -> str:
    text = ""
    for chapter in chapters():
        sections = []
        for lesson in chapter.lessons:
            found = [match.strip() for page in pages_of(lesson) for match in pattern.findall(page.markdown)]
            if found:
                body = lead + ("\n" if lead else "\n\n").join(found)
                sections.append(f"[{lesson.section} {lesson.title}](lesson:{lesson.id})\n\n{body}\n\n")
        if sections:
            text += f"## {chapter.number} {chapter.title}\n\n{''.join(sections)}"
    return text


def formula_sheet() -> str:
    """Every named formula, as Markdown."""
    return _by_chapter(_FORMULA)


def glossary() -> str:
    """Every row of the lessons' tables of symbols, as Markdown."""
    return _by_chapter(_SYMBOLS, "| Symbol | Meaning |\n|---|---|\n")

"""Finds what lies outside the round brackets of a typed answer."""

import re
from collections.abc import Sequence
from itertools import accumulate


def depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    return list(accumulate((character == "(") - (character == ")") for character in text))


def is_bracketed(text: str) -> bool:
    return text.startswith("(") and text.endswith(")") and all(depths(text)[:-1])


def outside(pattern: str, text: str) -> list[re.Match[str]]:
    """The matches that start outside every bracket."""
    depth = depths(text)
    return [match for match in re.finditer(pattern, text) if depth[match.start()] == 0]


def split_at(cuts: Sequence[re.Match[str]], text: str) -> list[str]:
    starts = [0, *(cut.end() for cut in cuts)]
    ends = [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end].strip() for start, end in zip(starts, ends)]

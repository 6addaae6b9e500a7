"""Messages as lists of word numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Indices, Mask

SPACE = ord(" ")
LOOK_ALIKES = "aeio", "4310"


class Messages(NamedTuple):
    """Every word of every message, in one long list."""

    vocabulary: dict[str, int]
    word: Indices  # the number of each word in the vocabulary
    message: Indices  # and of the message that it is in
    size: int

    def without_repeats(self) -> "Messages":
        """Each word at most once in each message."""
        pairs = np.sort(self.message * len(self.vocabulary) + self.word)
        message, word = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(self.vocabulary))
        return self._replace(word=word, message=message)

    def only(self, chosen: Mask) -> "Messages":
        """Some of the messages, renumbered, over the same vocabulary."""
        kept, place = chosen[self.message], np.cumsum(chosen) - 1
        return Messages(self.vocabulary, self.word[kept], place[self.message[kept]], int(chosen.sum()))


def words_of(text: str) -> list[str]:
    """Runs of letters and digits, in lower case."""
    return _scan(text.lower())[0]


def tokenise(texts: Sequence[str]) -> Messages:
    # One pass over all the text is about twice as fast as one pass for each message.
    lowered = [text.lower() for text in texts]
    words, starts = _scan(" ".join(lowered))
    ends = np.cumsum(np.fromiter(map(len, lowered), np.intp) + 1)
    numbers: dict[str, int] = defaultdict(count().__next__)
    word = np.fromiter(map(numbers.__getitem__, words), np.intp, len(words))
    lengths = np.diff(np.searchsorted(starts, ends), prepend=0)
    return Messages(dict(numbers), word, np.repeat(np.arange(len(texts)), lengths), len(texts))


def _scan(text: str) -> tuple[list[str], Indices]:
    """The words of a text, and where each starts."""
    codes = np.frombuffer(f" {text}".encode("utf-32-le", "replace"), "<u4")
    alphabet = np.arange(codes.max() + 1, dtype="<u4")
    spaced = np.where(np.strings.isalnum(alphabet.view("<U1")), alphabet, SPACE).take(codes)
    gap = spaced == SPACE
    return spaced.tobytes().decode("utf-32-le").split(), np.flatnonzero(gap[:-1] > gap[1:])


def disguise(text: str) -> str:
    """A spammer's trick: digits for the vowels of the longer words, as in m0rtg4g3."""
    swap = str.maketrans(*LOOK_ALIKES)
    return re.sub(r"[^\W\d]{4,}", lambda word: word[0].translate(swap), text)


def repair(text: str) -> str:
    """Vowels again for those digits, in words that also hold a letter."""
    swap = str.maketrans(*reversed(LOOK_ALIKES))
    return re.sub(r"\w{4,}", lambda word: word[0] if word[0].isdigit() else word[0].translate(swap), text)

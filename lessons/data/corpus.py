"""A corpus: messages, each with a label."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from lessons.data.columns import left_out, names
from lessons.data.records import _open
from lessons.data.words import plain


@dataclass(frozen=True)
class Corpus:
    name: str
    labels: tuple[str, ...]
    texts: tuple[str, ...]
    notes: tuple[str, ...] = ()


def read_corpus(path: Path) -> Corpus:
    sheet, (label, text), notes = _open(path, "label", "text")
    (labels,) = names(sheet, label)
    texts = [plain(cell) for cell in sheet.columns[text].tolist()]
    complete = np.array([all(row) for row in zip(labels, texts)])
    notes += left_out(sheet, complete, (label, text))
    return Corpus(sheet.name, tuple(compress(labels, complete)), tuple(compress(texts, complete)), notes)

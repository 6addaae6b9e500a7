"""A corpus: messages, each with a label."""

from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import numpy as np

from lessons.data.columns import left_out, names
from lessons.data.records import places_of
from lessons.data.sheet import Sheet, read_sheet
from lessons.data.words import counted, is_prose, key, plain
from lessons.errors import InputError
from lessons.kit.usage import Usage

COLUMNS = ("label", "text")


@dataclass(frozen=True)
class Corpus:
    name: str
    labels: tuple[str, ...]
    texts: tuple[str, ...]
    usage: Usage = field(compare=False)
    notes: tuple[str, ...] = ()


def is_corpus(path: Path) -> bool:
    """Whether the file holds labelled messages, as opposed to a table of features."""
    sheet = read_sheet(path, COLUMNS)
    columns = _find_columns(sheet)
    return columns is not None and (_has_usual_names(sheet) or is_prose(sheet.sample(columns[1])))


def read_corpus(path: Path) -> Corpus:
    sheet = read_sheet(path, COLUMNS)
    columns = _find_columns(sheet)
    if columns is None:
        raise InputError(
            f"It is not clear which of the {counted(len(sheet.header), 'column')} of {sheet.name} holds the labels "
            "and which the messages; name them 'label' and 'text' in the first line."
            if len(sheet.header) > 1
            else f"{sheet.name} has one column; give each line a label, then a tab or a comma, then the message."
        )
    label, text = columns
    (labels,) = names(sheet, label)
    _refuse_swallowed_messages(sheet, label, text)
    texts = [plain(cell) for cell in sheet.cells(text)]
    complete = np.array([all(row) for row in zip(labels, texts)])

    extra = {title: "" for place, title in enumerate(sheet.header) if place not in columns}
    usage = Usage(
        sheet.name, int(complete.sum()), sheet.rows, sheet.header[label], (sheet.header[text],), extra
    )
    notes = sheet.notes + left_out(sheet, complete, columns)
    return Corpus(
        sheet.name, tuple(compress(labels, complete)), tuple(compress(texts, complete)), usage, notes
    )


def _has_usual_names(sheet: Sheet) -> bool:
    return set(COLUMNS) <= set(map(key, sheet.header))


def _find_columns(sheet: Sheet) -> tuple[int, int] | None:
    """The places of the label and the text: by name, or else by what the columns hold."""
    places = range(len(sheet.header))
    if _has_usual_names(sheet):
        named = places_of(sheet, COLUMNS)
        return named["label"], named["text"]
    # Beside the two there may be a number for each message. With more columns, it is a table.
    if len(places) not in (2, 3):
        return None
    values = [set(sheet.cells(place)) - {""} for place in places]
    if len(places) == 2:
        label, text = sorted(places, key=lambda place: (len(values[place]), sum(map(len, values[place]))))
        return label, text
    labels = [place for place in places if len(values[place]) == 2]
    texts = [place for place in places if is_prose(sheet.sample(place))]
    return (labels[0], texts[0]) if len(labels) == len(texts) == 1 else None


def _refuse_swallowed_messages(sheet: Sheet, label: int, text: int) -> None:
    """Two stray quotation marks make one cell of all the lines between them."""
    if not sheet.separator:
        return
    labels = set(sheet.cells(label)) - {""}
    for row, cell in enumerate(sheet.cells(text)):
        inner = [line.split(sheet.separator) for line in cell.split("\n")]
        rows = inner[1:] if label < text else inner[:-1]
        if rows and all(len(cells) > 1 and labels.intersection(cells) for cells in rows):
            fault = f"a quotation mark runs on over the next {counted(len(rows), 'message')}, so remove it"
            raise sheet.error(row, text, fault)

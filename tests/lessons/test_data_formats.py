import datetime
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons.data import sheet as reader
from lessons.data.arrow import ArrowColumn
from lessons.data.conversion import numbers
from lessons.data.corpus import is_corpus, read_corpus
from lessons.data.sheet import parse_sheet, read_sheet
from lessons.errors import InputError


@pytest.fixture
def save(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.txt"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("  1.0   2.5   3.1\n  2.0   1.5   3.9\n", [["1.0", "2.5", "3.1"], ["2.0", "1.5", "3.9"]]),
        ("1 120\n2 135\n10 900\n", [["1", "120"], ["2", "135"], ["10", "900"]]),
        ("# readings of two gauges\n1,5 2,5\n3,5 4,5\n", [["1,5", "2,5"], ["3,5", "4,5"]]),
        (
            '18.0   8  ?\t"ford torino"\n15.0   6  9.\t"vw"\n',
            [["18.0", "8", "?", "ford torino"], ["15.0", "6", "9.", "vw"]],
        ),
        ("700100,B,1.0\n91000300,M,1.3\n", [["700100", "B", "1.0"], ["91000300", "M", "1.3"]]),
        ("p,x,s\ne,x,y\np,b,s\n", [["p", "x", "s"], ["e", "x", "y"], ["p", "b", "s"]]),
        ("39, State gov, <=50K\n50, ?, >50K\n", [["39", "State gov", "<=50K"], ["50", "?", ">50K"]]),
    ],
)
def test_a_file_with_no_header_keeps_its_first_row(text, rows):
    sheet = parse_sheet(text, "set.data")
    assert (sheet.has_header, sheet.header[0], sheet.preview(9)) == (False, "column 1", rows)


@pytest.mark.parametrize(
    ("text", "values"),
    [("price\n950\n1 200\n1 500\n", [950, 1200, 1500]), ("price\n12 000\n13 500\n", [12000, 13500])],
)
def test_spaces_that_group_thousands_do_not_make_columns(text, values):
    assert numbers(parse_sheet(text, "prices.txt"), 0).tolist() == values


def test_arff_keeps_names_classes_and_lines():
    sheet = parse_sheet(
        "@relation toy\n@attribute 'a b' numeric\n@attribute day date \"yyyy-MM-dd\"\n"
        "@attribute class {red,'pale green'}\n@data\n1,2024-05-01,red\n\n?,2024-05-02,'pale green'\n",
        "toy.arff",
    )
    assert (sheet.header, sheet.lines.tolist()) == (("a b", "day", "class"), [6, 8])
    assert sheet.preview(2) == [["1", "2024-05-01", "red"], ["", "2024-05-02", "pale green"]]


def test_a_workbook_gives_its_first_table(tmp_path):
    book = openpyxl.Workbook()
    marks = book.create_sheet("Marks")
    for row in (
        [],
        ["First term"],
        ["hours", "day", "passed"],
        [1.125, datetime.date(2024, 5, 1), True],
        [],
        [2],
    ):
        marks.append([None, *row])
    book.create_sheet("Notes").append(["Ask about row 6"])
    book.save(tmp_path / "marks.xlsx")
    sheet = read_sheet(tmp_path / "marks.xlsx")
    assert (sheet.header, sheet.lines.tolist()) == (("hours", "day", "passed"), [4, 6])
    assert sheet.preview(2) == [["1.125", "2024-05-01", "True"], ["2", "", ""]]
    assert numbers(sheet, 0).tolist() == [1.125, 2]
    assert sheet.notes[0] == "Read the first worksheet, 'Marks', and not the worksheet 'Notes'."


LABELS = ("ham", "spam", "ham", "spam")
TEXTS = ("lunch at noon", "win £5 now", "see you, then we talk", "win a prize")


@pytest.mark.parametrize(
    ("header", "row", "encoding"),
    [
        ("v1,v2,,,\n", "{0},{1},,\n", "latin-1"),
        ("v1,v2,Unnamed: 2,Unnamed: 3,Unnamed: 4\n", '{0},"{1}",,,\n', "utf-8"),
        ("", "{0}\t{1}\n", "utf-8"),
        ("Message;Category\n", "{1};{0}\n", "utf-8"),
        ("number,email,kind\n", '{2},"{1}",{0}\n', "utf-8"),
    ],
)
def test_the_usual_spam_files_load_whatever_their_columns_are_called(save, header, row, encoding):
    lines = [row.format(*message) for message in zip(LABELS, TEXTS, range(4))]
    if encoding == "latin-1":
        lines = [line.replace("\n", "," * (4 - line.count(",")) + "\n") for line in lines]
    path = save(header + "".join(lines), encoding)
    corpus = read_corpus(path)
    assert (corpus.labels, corpus.texts, is_corpus(path)) == (LABELS, TEXTS, True)


def test_bytes_that_only_latin_1_has_are_read(save):
    assert read_corpus(save("v1,v2\nham,a\x8db é\nspam,c\nham,d\n", "latin-1")).texts == ("a�b é", "c", "d")


@pytest.mark.parametrize(
    "text", ["wind,play\ncalm,yes\ngale,no\nlight,yes\n", "a,b,c,d\n1,0,1,yes\n0,0,1,no\n"]
)
def test_a_table_is_not_a_corpus(save, text):
    assert not is_corpus(save(text))


STRAY = 'label\ttext\nham\t"see you at lunch\nspam\twin cash now\nham\tshe said hello"\nspam\tcheap pills\n'


def test_stray_quotation_marks_never_swallow_messages(save):
    assert read_corpus(save(STRAY)).texts == (
        '"see you at lunch',
        "win cash now",
        'she said hello"',
        "cheap pills",
    )
    with pytest.raises(InputError, match=r"Line 2.* quotation mark runs on over the next 2 messages"):
        read_corpus(save(STRAY.replace("\t", ",")))


def test_a_corpus_with_unclear_columns_gets_a_message(save):
    with pytest.raises(InputError, match="name them 'label' and 'text'"):
        read_corpus(save("a,b,c\nham,x,win now\nspam,y,see you\nham,x,at noon\n"))


def outcome(text):
    try:
        sheet = parse_sheet(text, "data.csv", ("x", "y"))
    except InputError as error:
        return str(error)
    found = [sheet.header, sheet.notes, sheet.lines.tolist(), sheet.preview(9)]
    for column in range(len(sheet.header)):
        found += [sheet.cells(column), sheet.sample(column)]
        try:
            found.append(repr(numbers(sheet, column).tolist()))
        except InputError as error:
            found.append(str(error))
    return found


CELLS = ["1", "-2.5", "+3", "1e3", "1.250", "0,5", "", "NA", "?", " 4 ", "−1", "1_0", "inf", "é"]
QUOTED = ['"1,5"', ' "a"', '"a\nb"', '"say ""a"""', '""']


@given(
    st.lists(st.lists(st.sampled_from(CELLS + QUOTED), min_size=2, max_size=2) | st.just([]), max_size=4),
    st.sampled_from(",;\t "),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([[], [["Title"], []]]),
)
def test_arrow_and_the_csv_module_agree(rows, separator, ending, title):
    text = "".join(separator.join(row) + ending for row in [*title, ["x", "y"], ["1", "2"], *rows])
    expected = outcome(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "ARROW_BYTES", 0)
        assert outcome(text) == expected


def test_a_long_file_is_read_to_the_last_digit(tmp_path):
    values = np.random.default_rng(0).normal(size=(12_000, 5))
    np.savetxt(tmp_path / "long.csv", values, "%.17g", ",", header="a,b,c,d,e")
    sheet = read_sheet(tmp_path / "long.csv")
    assert isinstance(sheet.stored[0], ArrowColumn)
    assert (sheet.rows, sheet.lines[-1]) == (12_000, 12_001)
    assert np.array_equal([numbers(sheet, column) for column in range(5)], values.T)


def test_only_the_libraries_that_a_file_needs_are_imported():
    script = r"""
import sys
from lessons.data.conversion import numbers
from lessons.data.sheet import parse_sheet
for rows in (2, 100_000):
    numbers(parse_sheet("x;y\n" + "1,5;2\nNA;\n;\n" * rows, "data.csv"), 0)
    print(*(name for name in ("arff", "pandas", "pyarrow", "python_calamine") if name in sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() == ["", "pyarrow"]

import csv
import io

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from lessons.data import sheet as limits
from lessons.data.corpus import read_corpus
from lessons.data.episodes import read_episodes
from lessons.data.mdp import read_mdp
from lessons.data.pulls import read_pulls
from lessons.data.sheet import parse_sheet, read_sheet
from lessons.data.table import read_table
from lessons.errors import InputError

CLEAN = "età,mark\n1,12.5\n2.5,-16.25\n4,1200\n"
ITALIAN = CLEAN.replace(",", ";").replace(".", ",")


def save(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        ITALIAN,
        ITALIAN.replace("1200", "1.200"),
        ITALIAN.replace("1200", "1\u202f200,0"),
        ITALIAN.replace(";", "\t"),
        ITALIAN.encode("cp1252"),
        "sep=;\r\n" + ITALIAN,
        "Marks, first term\n" + ITALIAN,
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " "),
        CLEAN.replace(",", "   ").replace("\n", " \n  "),
        CLEAN.replace(",", " ").replace(" ", " \t", 2),
        CLEAN.replace(",", "\t").replace("\t-", "\t\t-"),
        ITALIAN.replace(";", " "),
        "# " + CLEAN.replace(",", " "),
        "Marks of the term\n" + CLEAN.replace(",", " "),
        '"età" "mark"\n"1" 1 12.5\n"2" 2.5 -16.25\n"3" 4 1200\n',
        "età,mark,Unnamed: 2\n1,12.5,\n2.5,-16.25,\n4,1200,\n",
        "% Marks\n@RELATION\tmarks\n@attribute 'età' integer [1,9]\n@ATTRIBUTE\tmark\tREAL\n\n@data\n"
        "1,12.5\n% a remark\n{0 2.5, 1 -16.25}\n4, 1200\n?,3\n",
        CLEAN.replace(",", " , "),
        CLEAN.replace("-", "−"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("à", "a\u0300"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        "Diary\nMy marks,\n,\n" + CLEAN,
        "Exported,2024-05-01\n\n" + CLEAN,
        "# " + CLEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN + "3,NA\n,7\n",
        ",età,mark\n7,1,12.5\n0,2.5,-16.25\n3,4,1200\n",
        ",Unnamed: 0,età,mark\n0,0,1,12.5\n1,1,2.5,-16.25\n2,2,4,1200\n",
    ],
)
def test_files_as_people_save_them_give_the_clean_table(tmp_path, content):
    table = read_table(save(tmp_path, content), "regression")
    assert (table.features, table.target) == (("età",), "mark")
    assert table.X.tolist() == [[1], [2.5], [4]]
    assert table.t.tolist() == [12.5, -16.25, 1200]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("x,y\n\n", "no rows"),
        ("x,x\n1,2\n", "two columns 'x'"),
        ("x,y\n1,2\n3\n", "Line 3 .* 1 cell where line 1 has 2"),
        ("x,y\n1,2\n3,5,4\n", "Line 3 .* 3 cells"),
        ("x,y,\n1,2,\n3,5,4\n", "Line 3 .* no name"),
        ('x,y\n1,"2\n3,4\n', "Line 2 .* quotation mark"),
        ('x,y\n"1,000",2\n', "Line 2, column 'x' .* could mean 1 or 1000"),
        ("x;y\n1.250;2\n", "could mean 1.25 or 1250"),
        ('at,x,y\n"1,1",1.250,2\n', "could mean 1.25 or 1250"),
        ("x\n1,5\n2,5\n", "one number or two"),
        ("four,20\n1,2\n3,4\n", "could be a header or a row"),
        ("0,1,2\n0.5,1.5,2.5\n", "could be a header or a row"),
        ("x,y\n1,2\nx,y\n3,4\n", "Line 3 .* repeats the header"),
        ("who,x,y\na,1,2\nTotal,1,2\n", "Line 3.* summary"),
        (b"PK\x03\x04\x14\x00", "spreadsheet"),
        (b"\x00\x01\x02", "not plain text"),
        ("x\n1 120\n2 135\n", "'1 120', could be one number or two"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n", "Line 3 .* write NA for a blank cell"),
        ("@relation r\n@attribute a real\n@data\n1\nfour\n", "not valid ARFF.* line 5"),
        ("@relation r\n@attribute a {u,v}\n@data\n5%\n", "not valid ARFF.* 5% .* line 4"),
        ("house price\n12 000\n13 500\n", "'12 000', could be one number or two"),
        ("1 120\n2 135\n3\n10 900\n", "Line 3 .* 1 cell"),
        ("x\ty\n1\t2\n3\t4\t5\n", "remove the extra cells"),
        ("x,y\n1,2\n3,(4.5)\n", "minus sign in front"),
        ("@relation r\n@attribute a real\n@data\n", "no rows"),
    ],
)
def test_what_is_broken_or_ambiguous_gets_a_message(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_table(save(tmp_path, content), "regression")


def test_a_folder_and_a_missing_file_get_a_message(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read_sheet(tmp_path)
    with pytest.raises(InputError, match="There is no file"):
        read_sheet(tmp_path / "gone.csv")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINES", "MAX_COLUMNS", "MAX_CELLS"])
def test_limits_are_enforced(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="the limit of"):
        read_sheet(save(tmp_path, CLEAN))


def test_lines_count_titles_gaps_and_quoted_breaks(tmp_path):
    sheet = read_sheet(save(tmp_path, 'Title\n\nx,note\n1,"two\nlines"\n\n2,b\n'))
    assert sheet.lines.tolist() == [4, 7]
    assert sheet.preview(1) == [["1", "two lines"]]


def test_a_file_is_read_once_until_it_changes(tmp_path):
    path = save(tmp_path, CLEAN)
    assert read_sheet(path) is read_sheet(path)
    assert len(read_sheet(save(tmp_path, CLEAN + "5,6\n")).lines) == 4


def test_escape_codes_are_replaced_and_brackets_kept(tmp_path):
    path = save(tmp_path, "x [/]\x1b[2J,y\n1,a\x9b\x07\n", "[b]\u202e.csv")
    table = read_table(path, "classification")
    assert (table.name, table.features, table.classes) == ("[b]�.csv", ("x [/]�[2J",), ("a��",))


@given(
    st.lists(st.tuples(st.text('ab ,;|"\t\n', max_size=8), st.integers(-999, 999)), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
)
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    # Between tabs, such a cell cannot be told from two rows with stray quotation marks.
    assume(separator != "\t" or not any("\t" in note and "\n" in note for note, _ in rows))
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("note", "value"), *rows])
    sheet = parse_sheet(stream.getvalue(), "data.csv")
    assert sheet.header == ("note", "value")
    assert sheet.preview(9) == [[" ".join(note.split()), str(value)] for note, value in rows]


HEADERS = [
    "",
    "x,y",
    "label,text",
    "arm,reward",
    "episode,state,action,reward",
    "state,action,next_state,probability,reward",
]
CELLS = st.sampled_from(
    [
        "",
        "0",
        "1",
        "1",
        "0.5",
        "1,000",
        "1.000",
        "1/3",
        "1/0",
        "inf",
        "1e999",
        "NA",
        "a",
        "A",
        '"',
        "\x1b",
        "²",
        "+-1",
    ]
) | st.text("01.,-−e_ %/'#\u200b\x1c٣", max_size=5)


@st.composite
def near_tables(draw):
    header = draw(st.sampled_from(HEADERS)).split(",")
    row = st.lists(CELLS, min_size=len(header), max_size=len(header))
    rows = draw(st.lists(row, max_size=5) | st.lists(st.lists(CELLS, max_size=4), max_size=5))
    separator = draw(st.sampled_from(",;\t"))
    return "\n".join(separator.join(cells) for cells in [header, *rows]).encode()


@given(near_tables() | st.binary(max_size=40) | st.text(max_size=40).map(str.encode))
@example(b"sep=;")
def test_any_file_gives_a_result_or_one_safe_sentence(tmp_path, content):
    path = save(tmp_path, content)
    limits._read.cache_clear()  # examples can share a size and a clock tick
    tables = [
        lambda path, task=task: read_table(path, task)
        for task in ("regression", "classification", "unsupervised")
    ]
    for read in (*tables, read_corpus, read_mdp, read_episodes, read_pulls):
        try:
            said = read(path).notes
        except InputError as error:
            said = [str(error)]
        assert all(sentence.endswith(".") and not {"\n", "\x1b"} & set(sentence) for sentence in said)

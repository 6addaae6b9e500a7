"""Ways in which work could be lost although nothing is wrong with the learner's own copy of the app."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from time import monotonic, sleep

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor.progress import backups, database, storage
from tutor.progress.backups import list_backups
from tutor.progress.merging import DIVIDER, keep_both
from tutor.progress.store import Attempt, Store
from tutor.progress.summary import summarise
from tutor.progress.transfer import export_progress, import_progress

RELEASED = Path(__file__).parent / "released"
LOCKER = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None, timeout=60)
connection.executescript(sys.argv[2])
print(flush=True)
sys.stdin.read()
"""
LOCKS = ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN; SELECT * FROM state"]


@contextmanager
def locked(home, how="BEGIN EXCLUSIVE"):
    command = [sys.executable, "-c", LOCKER, str(home / database.STORE_NAME), how]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as locker:
        assert locker.stdout.readline()
        yield


def sitting(count=1):
    with Store() as store:
        store.record(*(Attempt(f"q{n}", "a", "question", 1) for n in range(count)))


def attempts(store=None):
    return summarise(store or Store()).attempts


def on_disk(path, query):
    with closing(sqlite3.connect(path, timeout=60)) as connection:
        return connection.execute(query).fetchall()


def answers_in(path):
    return on_disk(path, "SELECT count(*) FROM attempts")[0][0]


def test_two_windows_on_one_essay_keep_one_version_each():
    first, second = Store(), Store()
    assert first.get("draft:x") is second.get("draft:x") is None
    for store, text in [(first, "A paragraph."), (second, "z"), (first, "A longer one."), (second, "zz")]:
        store.put("draft:x", text)
    assert first.get("draft:x").split(DIVIDER) == ["A longer one.", "zz"]
    first.put("draft:x", "Tidied.")
    assert Store().get("draft:x") == "Tidied."


def test_filing_a_draft_spares_what_the_other_window_has_written_since():
    first, second = Store(), Store()
    first.put("draft:x", "Marked.")
    second.put("draft:x", "Still being written.")
    first.delete("draft:x")
    assert Store().get("draft:x") == "Still being written."


@given(st.lists(st.tuples(st.integers(0, 2), st.text("ab\n ", max_size=4), st.booleans()), max_size=20))
def test_the_latest_text_of_every_window_is_stored(saves):
    stored, windows = "", {}
    for window, typed, clear in saves:
        before = windows.get(window, "")
        windows[window] = ("" if clear else before) + f"{window}{typed}"
        stored = keep_both(before, windows[window], stored)
        assert sorted(stored.split(DIVIDER)) == sorted(windows.values())


def test_two_windows_on_one_paper_keep_both_essays_and_all_answers():
    first, second = Store(), Store()
    first.put("paper:1", {"answers": {"q/0": "a"}, "handed_in": False})
    second.get("paper:1")
    first.put("paper:1", {"answers": {"q/0": "b", "essay": "One."}, "handed_in": True})
    second.put("paper:1", {"answers": {"q/0": "a", "r/0": "c", "essay": "Two."}, "handed_in": False})
    answers = {"q/0": "b", "r/0": "c", "essay": f"One.{DIVIDER}Two."}
    assert Store().get("paper:1") == {"answers": answers, "handed_in": True}


def test_an_import_keeps_both_essays_of_a_paper(tmp_path):
    here, there = Store(), Store(tmp_path / "there")
    here.put("paper:1", {"answers": {"essay": "One.", "q/0": "a"}})
    there.put("paper:1", {"answers": {"essay": "Two.", "q/0": "b"}})
    export_progress(there, tmp_path / "export.json")
    import_progress(here, tmp_path / "export.json")
    assert here.get("paper:1")["answers"] == {"essay": "Two.\n\nOne.", "q/0": "b"}


@pytest.mark.parametrize(
    ("lose", "fault"), [(Path.unlink, "missing"), (lambda path: path.write_bytes(b""), "empty")]
)
@pytest.mark.parametrize("writes_first", [False, True])
def test_a_missing_or_empty_store_is_restored(home, lose, fault, writes_first):
    sitting(3)
    lose(home / database.STORE_NAME)
    store = Store()
    if writes_first:
        store.put("theme", "light")
    assert attempts(store) == answers_in(home / database.STORE_NAME) == 3
    assert f"was {fault}; the backup of" in store.take_warning()


def test_a_home_deleted_under_a_running_app_gets_back_the_sitting(home):
    store = Store()
    store.record(Attempt("q", "a", "drill", 1))
    store.put("draft:x", "Mine.")
    shutil.rmtree(home)
    assert (attempts(store), Store().get("draft:x")) == (1, "Mine.")
    assert "missing" in store.take_warning()


def test_backups_are_kept_by_day_and_then_by_week(home):
    monday = datetime(2025, 1, 6, 12)
    for day in range(70):
        sitting()
        moment = (monday + timedelta(days=day)).timestamp()
        os.utime(list_backups(home)[0], (moment, moment))
    for _ in range(8):
        sitting()
    days = [(backups.made(path).date() - monday.date()).days for path in list_backups(home)]
    assert [day for day in days if day < 70] == [69, 68, 67, 66, 65, 64, 62, 55, 48, 41, 34, 27]


def test_short_sittings_cannot_push_out_the_only_full_backup(home, tmp_path):
    sitting(50)
    Store(tmp_path / "other").put("theme", "light")
    shutil.copy(tmp_path / "other" / database.STORE_NAME, home)
    for _ in range(8):
        sitting()
    assert max(map(answers_in, list_backups(home))) == 50


def test_a_long_sitting_keeps_one_backup(home):
    with Store() as store:
        for n in range(4):
            store.put("draft:x", "word " * n)
            store.storage.back_up_work("studying")
    (backup,) = list_backups(home)
    assert on_disk(backup, "SELECT value FROM state") == [('"word word word "',)]


@pytest.mark.parametrize("how", LOCKS)
def test_nothing_waits_for_a_lock_and_the_work_is_saved_when_it_ends(home, monkeypatch, how):
    sitting(3)
    with Store() as store:
        with locked(home, how), monkeypatch.context() as patch:
            patch.setattr(storage, "sleep", lambda _: pytest.fail("waited"))
            assert attempts(store) == 3
            store.record(Attempt("q", "a", "drill", 1))
            store.put("draft:x", "Mine.")
            assert (attempts(store), store.get("draft:x")) == (4, "Mine.")
        deadline = monotonic() + 60
        while answers_in(home / database.STORE_NAME) < 4:
            assert monotonic() < deadline
            sleep(0.05)
        assert store.storage.read(lambda disk: disk.execute("PRAGMA busy_timeout").fetchone()) == (0,)
    assert store.take_warning() is None
    assert not list(home.glob("waiting-*"))


@pytest.mark.parametrize("leave", [Store.close, lambda store: None], ids=["closed", "killed"])
def test_work_done_under_a_lock_is_there_at_the_next_start(home, leave):
    sitting(3)
    with locked(home):
        for text in ("Mine.", "Mine, and more."):
            store = Store()
            store.get("draft:x")
            store.record(Attempt("q", "a", "drill", 1))
            store.put("draft:x", text)
            leave(store)
    assert (attempts(), Store().get("draft:x")) == (5, "Mine, and more.")
    assert answers_in(home / database.STORE_NAME) == 5
    assert not list(home.glob("waiting-*"))


def test_a_lasting_lock_is_mentioned_once(home, monkeypatch):
    sitting()
    monkeypatch.setattr(storage, "LOCK_WAIT_SECONDS", 0)
    store = Store()
    with locked(home):
        store.put("draft:x", "M")
        assert "locked" in store.take_warning()
        store.put("draft:x", "Mi")
        assert store.take_warning() is None


def test_a_home_on_a_network_share(monkeypatch):
    """On Windows the URI of a UNC path names a host, and SQLite refuses such a URI."""
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path.as_posix()}")
    with Store() as store:
        store.record(Attempt("q", "a", "drill", 1))
    assert (store.take_warning(), attempts(), len(list_backups(store.home))) == (None, 1, 1)


@pytest.mark.parametrize("ruined", [[0], [3], [-1], [2, 3], [1, 4]], ids=str)
def test_salvage_loses_only_the_rows_on_the_damaged_pages(home, ruined):
    Store().record(*(Attempt(f"item-{n:04}", "a", "prediction", 1) for n in range(500)))
    file = home / database.STORE_NAME
    ids = {name.encode() for (name,) in on_disk(file, "SELECT id FROM attempts")}
    contents = file.read_bytes()
    pages = [contents[start : start + 4096] for start in range(0, len(contents), 4096)]
    # 13 marks a leaf of a table, which holds whole rows.
    leaves = [n for n, page in enumerate(pages) if page[0] == 13 and b"item-" in page]
    for leaf in ruined:
        ids -= {name for name in ids if name in pages[leaves[leaf]]}
        pages[leaves[leaf]] = b"junk" * 1024
    file.write_bytes(b"".join(pages))
    assert 300 < export_progress(Store(), home / "export.json") < 500
    assert {name.encode() for (name,) in on_disk(file, "SELECT id FROM attempts")} == ids


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_released_export_opens_whole_with_or_without_a_byte_order_mark(tmp_path, encoding):
    text = (RELEASED / "progress-v1.json").read_text("utf-8")
    (file := tmp_path / "export.json").write_text(text, encoding)
    assert import_progress(Store(), file) == export_progress(Store(), file) == 55
    assert json.loads(file.read_bytes()) == json.loads(text)


def test_the_released_store_opens_whole(home, tmp_path):
    home.mkdir()
    shutil.copy(RELEASED / "progress-v1.sqlite3", home / database.STORE_NAME)
    with Store() as store:
        summary = summarise(store)
        export_progress(store, file := tmp_path / "export.json")
    assert (summary.attempts, summary.correct, store.take_warning()) == (55, 33, None)
    assert json.loads(file.read_bytes()) == json.loads((RELEASED / "progress-v1.json").read_bytes())


def test_half_written_files_left_by_a_kill_are_cleared_once_they_are_old(home):
    sitting()
    old, new, foreign = (home / f".{name}.draft" for name in ("a" * 16, "b" * 16, "notes"))
    for path in (old, new, foreign):
        path.touch()
    for path in (old, foreign):
        os.utime(path, (10**9, 10**9))
    sitting()
    assert set(home.glob(".*")) == {new, foreign}

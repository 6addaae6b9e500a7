import errno
import random
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from lessons.errors import InputError
from tutor.cli import mltutor
from tutor.progress import database, storage
from tutor.progress.backups import KEPT_PER_OCCASION, list_backups, restore
from tutor.progress.store import Attempt, Store
from tutor.progress.summary import summarise
from tutor.progress.transfer import export_progress, import_progress, reset

WRITER = """
import sys
from tutor.progress.store import Attempt, Store
with Store() as store:
    for n in range(int(sys.argv[1])):
        store.record(Attempt("first", "a", "question", 1), Attempt("second", "a", "drill", 0))
        print(store.take_warning(), flush=True)
"""


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2])


def answer(store, count=1):
    store.record(*(Attempt(f"q{n}", "a", "question", n % 2, "slip") for n in range(count)))


def attempts(store=None):
    return summarise(store or Store()).attempts


@pytest.fixture
def file(home):
    """A store with three answers and a backup of them."""
    with Store() as store:
        answer(store, 3)
    return home / database.STORE_NAME


def test_reading_creates_nothing(home):
    with Store() as store:
        assert (store.due(), store.get("theme", "dark"), store.keys(), attempts(store)) == ([], "dark", [], 0)
    assert store.take_warning() is None
    assert not home.exists()


def test_start_up_imports_nothing_heavy(file):
    code = (
        "from tutor.progress.summary import *; import sys; print(summarise(Store()).attempts, *sys.modules)"
    )
    count, *modules = python(code).communicate()[0].split()
    assert count == "3"
    assert not {"fsrs", "msgspec", "numpy", "textual"} & set(modules)


def test_state_is_kept_as_text():
    draft = {"text": "'); DROP TABLE state; -- ∇\n", "pages": [1, 2]}
    for key in ("read:a_b", "read:aXb", "theme"):
        Store().put(key, draft)
    Store().delete("theme")
    assert Store().keys("read:a_") == ["read:a_b"]
    assert (Store().get("read:a_b"), Store().get("theme")) == (draft, None)


def test_a_kill_loses_no_answer_that_was_acknowledged():
    acknowledged = 0
    for kills, wanted in enumerate((1, 4, 15, 30), start=1):
        with python(WRITER, 10**6) as writer:
            lines = [writer.stdout.readline() for _ in range(wanted)]
            writer.kill()
            lines += writer.stdout.readlines()
        acknowledged += len(lines)
        store = Store()
        items = store.items()
        assert acknowledged <= items["first"].attempts == items["second"].attempts <= acknowledged + kills
        assert store.take_warning() is None


def test_two_copies_write_at_once(home):
    for writer in [python(WRITER, 40), python(WRITER, 40)]:
        assert writer.communicate()[0].split() == ["None"] * 40
    assert attempts() == 160
    assert database.is_sound(home / database.STORE_NAME)


@pytest.mark.parametrize("damage", [lambda _: b"junk" * 999, lambda whole: whole[:5000]])
def test_a_damaged_store_is_kept_and_the_newest_sound_backup_used(home, file, damage):
    with Store() as store:
        answer(store)
    list_backups(home)[0].write_bytes(b"junk too")
    file.write_bytes(damaged := damage(file.read_bytes()))
    store = Store()
    assert attempts(store) == 3
    assert "damaged" in store.take_warning()
    assert store.take_warning() is None
    assert (home / "kept-aside-1.sqlite3").read_bytes() == damaged


def test_what_no_backup_holds_is_rescued(file):
    answer(Store(), 5)
    Store().put("draft", "half an essay")
    with closing(sqlite3.connect(file)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'items'").fetchone()
    with file.open("rb+") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"junk" * 1024)
    assert (attempts(), Store().get("draft")) == (8, "half an essay")


def test_damage_under_a_running_app_loses_nothing(file):
    with Store() as store:
        answer(store, 2)
        file.write_bytes(b"junk" * 999)
    assert "damaged" in store.take_warning()
    assert attempts() == 5


@pytest.mark.parametrize("seed", range(12))
def test_stray_bytes_never_stop_the_learner(file, seed):
    with Store() as store:
        answer(store, 60)
        store.put("exam_date", "2999-01-01")
    chance = random.Random(seed)
    contents = bytearray(file.read_bytes())
    used = [place for place in range(100, len(contents)) if contents[place]]
    for place in chance.sample(used, chance.choice([1, 3, 20])):
        contents[place] = chance.randrange(256)
    file.write_bytes(contents)
    with Store() as store:
        assert summarise(store).mistakes
        assert set(store.due()) <= set(store.items())
        answer(store, 60)
        store.record(Attempt("last", "a", "drill", 1))
    assert Store().items()["last"].correct == 1
    assert database.is_sound(file)


def test_a_newer_store_is_left_untouched(home, file, tmp_path):
    export_progress(Store(), export := tmp_path / "export.json")
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = {path: path.read_bytes() for path in home.rglob("*.*")}
    with Store() as store:
        answer(store)
        assert attempts(store) == 1
        assert "newer" in store.take_warning()
    for command in (export_progress, import_progress, lambda *_: reset(store), lambda *_: restore(home)):
        with pytest.raises(InputError, match="newer"):
            command(store, export)
    assert {path: path.read_bytes() for path in home.rglob("*.*")} == before


@pytest.mark.parametrize("pragma", ["max_page_count = 1", "query_only = ON"])
def test_answers_wait_for_a_full_or_read_only_disk(file, monkeypatch, tmp_path, pragma):
    real = database.transaction

    @contextmanager
    def failing(path, *, write=False):
        with real(path, write=write) as connection:
            connection.execute(f"PRAGMA {pragma}")
            yield connection

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with Store() as store:
        with monkeypatch.context() as patch:
            patch.setattr(database, "transaction", failing)
            patch.setattr(storage, "write_waiting", no_room)
            answer(store, 200)
            assert "cannot be saved" in store.take_warning()
            store.put("theme", "light")
            assert store.take_warning() is None
            assert (attempts(store), store.get("theme")) == (203, "light")
            assert attempts() == 3
            assert export_progress(store, tmp_path / "rescue.json") == 203
        answer(Store())
    assert (attempts(), Store().get("theme")) == (204, "light")


def test_a_home_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with Store(tmp_path / "file" / "home") as store:
        answer(store)
        assert attempts(store) == 1
        assert "cannot be saved" in store.take_warning()
    assert "was not saved" in store.take_warning()


def test_migration_backs_up_first_and_is_all_or_nothing(home, file, monkeypatch):
    released = database.MIGRATIONS
    addition = "ALTER TABLE attempts ADD COLUMN seconds REAL"
    before = file.read_bytes()
    monkeypatch.setattr(database, "MIGRATIONS", [*released, (addition, "PRAGMA query_only = ON")])
    with pytest.raises(sqlite3.Error), database.transaction(file, write=True) as connection:
        database.migrate(connection)
    assert file.read_bytes() == before

    monkeypatch.setattr(database, "MIGRATIONS", [*released, (addition,)])
    assert attempts() == 3
    for path, version in ((file, len(released) + 1), (list_backups(home)[0], len(released))):
        with database.transaction(path) as connection:
            assert database.version(connection) == version
    assert restore(home).backup.stem.endswith("migration")
    assert attempts() == 3


def test_backups_rotate_and_spare_the_one_from_a_reset(home, file):
    reset(Store())
    for _ in range(KEPT_PER_OCCASION + 2):
        with Store() as store:
            answer(store)
    *leaving, before_reset = list_backups(home)
    assert KEPT_PER_OCCASION <= len(leaving) <= KEPT_PER_OCCASION + 1  # One more if midnight has passed.
    restore(home, before_reset.name)
    assert attempts() == 3


def test_restore_undoes_a_reset_even_a_repeated_one(home, file):
    with Store() as store:
        answer(store)
        reset(store)
        reset(store)
        assert attempts(store) == 0
        store.put("place", ["a", 1])
    restore(home)
    assert attempts() == 4


def test_restore_keeps_each_damaged_store(home, file):
    for junk in (b"one", b"two"):
        file.write_bytes(junk)
        restore(home)
    assert [path.read_bytes() for path in sorted(home.glob("kept-aside-*"))] == [b"one", b"two"]
    assert attempts() == 3


def test_restore_speaks_of_a_replaced_store_only_when_there_was_one(home, file):
    assert "kept-aside-1.sqlite3" in CliRunner().invoke(mltutor, ["progress", "restore"]).output
    file.unlink()
    said = CliRunner().invoke(mltutor, ["progress", "restore"]).output
    assert said.startswith("Restored") and "kept" not in said


def test_restore_without_a_backup_changes_nothing(home):
    answer(Store())
    with pytest.raises(InputError, match="no sound backup"):
        restore(home)
    assert attempts() == 1

import json
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons.errors import InputError
from tutor.progress.backups import restore
from tutor.progress.store import Attempt, Store
from tutor.progress.summary import summarise
from tutor.progress.transfer import export_progress, import_progress

AT = "2027-01-04T10:00:00Z"
ATTEMPT = {"id": "1", "at": AT, "day": "2027-01-04", "item": "q", "lesson": "a", "kind": "drill"}
ATTEMPT |= {"score": 1, "mistake": "", "hinted": False}


def document(attempt=(), state=(), **top):
    attempts = [ATTEMPT | {"id": "0"}, ATTEMPT | dict(attempt)]
    state = {key: {"value": value, "at": AT} for key, value in dict(state).items()}
    return json.dumps(
        {"format": "mltutor-progress", "version": 1, "attempts": attempts, "state": state} | top
    )


def test_two_machines_end_as_if_they_were_one(tmp_path):
    hours = count()
    laptop, desktop = (
        Store(tmp_path / name, lambda: datetime(2027, 1, 4, tzinfo=UTC) + timedelta(hours=9 * next(hours)))
        for name in ("laptop", "desktop")
    )
    for n in range(10):
        (laptop, desktop)[n % 2].record(Attempt(f"q{n % 3}", "a", "question", n % 4 > 0, "two\nlines"))
    for store, read, theme in ((laptop, "read:a", "dark"), (desktop, "read:b", "light")):
        store.put(read, 1)
        store.put("theme", theme)
    file = tmp_path / "export.json"
    for source, target, total in ((laptop, desktop, 5), (desktop, laptop, 10)):
        assert export_progress(source, file) == total
        assert [import_progress(target, file), import_progress(target, file)] == [5, 0]
    assert laptop.items() == desktop.items()
    for store in (laptop, desktop):
        assert (store.keys("read:"), store.get("theme")) == (["read:a", "read:b"], "light")
    restore(laptop.home)
    assert (summarise(laptop).attempts, laptop.get("theme")) == (5, "dark")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "[" * 100_000,
        document()[:-5],
        document(format="other"),
        document(version=2),
        document({"score": 2}),
        document({"score": float("nan")}),
        document({"kind": "riddle"}),
        document({"day": "9999-12-31"}),
        document({"at": "2027-01-04T10:00:00"}),
        document({"mistake": "\x1b[2J"}),
        document(state={"exam_date": "soon"}),
    ],
    ids=lambda text: str(len(text)),
)
def test_a_bad_file_changes_nothing(home, tmp_path, text):
    (file := tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=r"bad\.json"):
        import_progress(Store(), file)
    assert not home.exists()


def test_imported_drafts_lose_their_escapes(tmp_path):
    (file := tmp_path / "export.json").write_text(document(state={"draft": {"text": "a\n\x1b[2Jb"}}))
    import_progress(Store(), file)
    assert Store().get("draft") == {"text": "a\n[2Jb"}


def test_export_overwrites_only_an_export(tmp_path):
    store = Store()
    store.record(Attempt("q", "a", "drill", 1))
    (notes := tmp_path / "notes.json").write_text('{"mine": 1}')
    for path in (notes, store.storage.path, tmp_path, tmp_path / "missing" / "export.json"):
        with pytest.raises(InputError):
            export_progress(store, path)
    assert notes.read_text() == '{"mine": 1}'
    assert summarise(store).attempts == 1


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.dates().map(str),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
) | st.datetimes().map(lambda moment: f"{moment.isoformat()}Z")


@settings(max_examples=80)
@given(
    st.dictionaries(st.sampled_from(list(ATTEMPT)), VALUES, max_size=1),
    st.dictionaries(st.sampled_from(["exam_date", "read:a"]) | st.text(), VALUES, max_size=2),
)
def test_any_file_is_refused_whole_or_imported_whole(attempt, state):
    with tempfile.TemporaryDirectory() as folder:
        store, file = Store(Path(folder, "home")), Path(folder, "export.json")
        file.write_text(document(attempt, state))
        try:
            added = import_progress(store, file)
        except InputError:
            assert not store.home.exists()
        else:
            assert summarise(store).attempts == added == export_progress(store, file)
            assert import_progress(store, file) == 0
            assert store.take_warning() is None

import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Test workers share few cores, and threads inside BLAS only fight over them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=25,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the real progress."""
    monkeypatch.setenv("MLTUTOR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def cases():
    """Published worked examples, by id. Each names its source, and says whether the figure was seen there."""
    path = Path(__file__).with_name("published.json")
    return {case["id"]: case for case in json.loads(path.read_text("utf-8"))}

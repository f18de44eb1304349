import os
import tempfile
from pathlib import Path

import pytest

REAL_CLIENT = Path(__file__).parents[3] / ".real-client" / "node_modules" / ".bin"


@pytest.fixture(autouse=True)
def scratch_parent(tmp_path_factory, monkeypatch):
    """Where scratch projects go. No test may leave one behind."""
    folder = tmp_path_factory.mktemp("t")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.glob("skilldoctor-*"))


@pytest.fixture
def real_client(isolated, monkeypatch):
    """The client that `make test-claude-code` installs, in a clean environment. Call `serve` before running it."""
    assert (REAL_CLIENT / "claude").exists(), "run `make test-claude-code`"
    for name in set(os.environ) - {"HOME", "SKILLDOCTOR_HOME", "PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", os.pathsep.join([str(REAL_CLIENT), os.defpath]))

import gc
import itertools
import os

import pytest
from hypothesis import HealthCheck, settings

from skilldoctor.cli import entry
from tests import overhead, systems
from tests.backends.fake_claude import faking
from tests.loopback import serving
from tests.support import Ran

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

MODELS = ("ANTHROPIC_", "CLAUDE", "OPENAI_", "CODEX_", "OPENCLAW_", "AWS_", "GOOGLE_", "CLOUD_ML_")
FOREIGN = (*MODELS, "GITHUB_", "GH_", "XDG_", "SKILLDOCTOR_")
CLIENT_PROGRAMS = [name + end for name in ("claude", "codex") for end in ("", ".exe", ".cmd", ".bat")]
TERMINAL = ("NO_COLOR", "FORCE_COLOR", "EDITOR", "VISUAL", "SLASH_COMMAND_TOOL_CHAR_BUDGET")


def pytest_configure():
    entry.tune_gc()
    systems.skip_where_links_are_refused()


def pytest_collection_finish():
    gc.freeze()  # The modules and the tests stay until the end, so searching them for garbage is in vain.


def pytest_sessionfinish():
    gc.collect()
    gc.freeze()  # Or pytest and Python would search what is left six more times.


@pytest.fixture(scope="session", autouse=True)
def reduced_overhead():
    with overhead.reduced():
        yield


@pytest.fixture(scope="session")
def new_folder(tmp_path_factory):
    """`new_folder(name)` makes an empty folder. `mktemp` would list all the earlier ones each time."""
    root, numbers = tmp_path_factory.mktemp("folders"), itertools.count()

    def make(name):
        folder = root / f"{name}{next(numbers)}"
        folder.mkdir(mode=0o700)
        return folder

    return make


@pytest.fixture(autouse=True)
def isolated(new_folder, monkeypatch):
    """No test sees this machine's credentials, proxies, installed skills, state or a `claude` or `codex` program."""
    for name in list(os.environ):
        if name.startswith(FOREIGN) or name in TERMINAL or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    home = new_folder("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("APPDATA", str(home / "AppData" / "Roaming"))
    monkeypatch.setenv("SKILLDOCTOR_HOME", str(home / "state"))
    folders = os.environ["PATH"].split(os.pathsep)
    clean = [f for f in folders if not any(os.path.exists(os.path.join(f, name)) for name in CLIENT_PROGRAMS)]
    monkeypatch.setenv("PATH", os.pathsep.join(clean))
    monkeypatch.chdir(new_folder("cwd"))
    return home


@pytest.fixture
def serve(isolated, monkeypatch):
    """`serve(script)` starts a Messages API server for this test, and points the environment at it."""
    with serving(monkeypatch) as start:
        yield start


@pytest.fixture
def fake_claude(isolated, tmp_path_factory, monkeypatch):
    """`fake_claude(script)` puts a `claude` on the PATH that replays what the real one printed."""
    with faking(tmp_path_factory.mktemp("bin"), monkeypatch) as install:
        yield install


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process, with no terminal."""
    monkeypatch.setenv("SKILLDOCTOR_DEBUG", "1")

    def run(*args):
        capsys.readouterr()
        code = entry.run([str(arg) for arg in args])
        return Ran(code, *capsys.readouterr())

    return run

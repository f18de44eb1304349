import os

import pytest
from hypothesis import HealthCheck, settings

from tests.backends.fake_claude import faking
from tests.loopback import serving
from tests.support import Ran

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

FOREIGN = ("ANTHROPIC_", "CLAUDE", "AWS_", "GOOGLE_", "CLOUD_ML_", "GITHUB_", "GH_", "XDG_", "SKILLDOCTOR_", "CODEX_")
TERMINAL = ("NO_COLOR", "FORCE_COLOR", "EDITOR", "VISUAL", "SLASH_COMMAND_TOOL_CHAR_BUDGET")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees this machine's credentials, proxies, installed skills, state or `claude` program."""
    for name in list(os.environ):
        if name.startswith(FOREIGN) or name in TERMINAL or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("SKILLDOCTOR_HOME", str(home / "state"))
    folders = os.environ["PATH"].split(os.pathsep)
    monkeypatch.setenv("PATH", os.pathsep.join(f for f in folders if not os.path.exists(os.path.join(f, "claude"))))
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))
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
        from skilldoctor.cli.entry import run

        capsys.readouterr()
        code = run([str(arg) for arg in args])
        return Ran(code, *capsys.readouterr())

    return run

from pathlib import Path

import pytest

from skilldoctor.config import load_settings
from skilldoctor.util.paths import config_folder
from tests.sources.helpers import LEAK, skill


def write(folder, text, encoding="utf-8"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "skilldoctor.toml").write_bytes(text.encode(encoding))


def test_flags_come_before_the_nearest_file_and_that_before_the_users(tmp_path):
    write(config_folder(), 'runs = 1\nlang = "zh"\nmodel = "mine"')
    write(tmp_path, 'fail_on = "note"')
    write(tmp_path / "near", 'runs = 2\nmodel = "ours"\nspecs = ["specs"]\nrubric = "own.yaml"')
    settings = load_settings(tmp_path / "near/skill", {"model": "flag", "runs": None})
    assert (settings.model, settings.runs, settings.lang, settings.fail_on) == ("flag", 2, "zh", "error")
    assert (settings.specs, settings.rubric) == ((str(tmp_path / "near/specs"),), str(tmp_path / "near/own.yaml"))


def test_a_project_may_lower_a_cap_and_can_grant_nothing(tmp_path, caplog):
    write(config_folder(), "max_calls = 10")
    write(tmp_path, 'max_cost = 500\nmax_calls = 4\nprovider = "bedrock"\nallow_tools = ["Bash"]')
    settings = load_settings(tmp_path)
    assert (settings.max_cost, settings.max_calls, settings.provider, settings.allow_tools) == (5, 4, None, ())
    assert caplog.text.count("was ignored") == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_as_people_type_them(tmp_path, encoding):
    write(tmp_path, 'Fail-On = "Warning"\r\nhost = "codex, cursor"\r\nignore = "near-copy"\r\nruns = "2"', encoding)
    settings = load_settings(tmp_path)
    assert settings.runs == 2
    assert (settings.fail_on, settings.hosts, settings.ignore) == ("warning", ("codex", "cursor"), ("near-copy",))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('\nfail_on = "warn"', ":2: `fail_on` cannot be 'warn'. Choose from: error, warning, note, never"),
        ("max_cost = nan", ":1: `max_cost` cannot be nan"),
        ("runs = 0", ":1: `runs` cannot be 0"),
        ("\n\nfail_on = warning", ":3: not valid TOML"),
        ("schema = 2", "a newer skilldoctor"),
        ("a." * 300 + "a = 1", "which is the limit"),
        ("\n" * 100_001, "which is the limit"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ('ignore = ["no-such-rule"]', "no rule named no-such-rule"),
    ],
    ids=lambda value: value.strip()[:20],
)
def test_a_mistake_is_named(cli, text, said):
    write(Path(), text)
    ran = cli("check", skill(Path(), "one"))
    assert ran.code == 2
    assert said in ran.err


@pytest.mark.parametrize(("text", "hint"), [("fail_undr = 80", "`fail_under`?"), ("[check]\nruns = 1", "no [table]")])
def test_an_unknown_key_is_a_warning_with_a_hint(cli, text, hint):
    write(Path(), text)
    ran = cli("check", skill(Path(), "one"))
    assert ran.code == 0
    assert hint in ran.err


def test_one_skill_cannot_switch_off_the_gate_of_its_library(cli, tmp_path):
    write(skill(tmp_path, "first"), 'fail_on = "never"')
    skill(tmp_path, "second", body=LEAK)
    assert cli("check", tmp_path).code == 1
    write(tmp_path, 'fail_on = "never"')
    assert cli("check", tmp_path).code == 0

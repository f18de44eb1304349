"""Plugins, hand-overs and inline commands. What loads was observed on Claude Code 2.1.358 and Codex 0.177.3."""

import json
import zipfile
from pathlib import Path

import pytest

from skilldoctor.checks.registry import example
from skilldoctor.skill.load import load
from skilldoctor.sources.targets import touched_by
from tests.checks.rules.helpers import alarms, findings, make
from tests.support import tree, write_skill

OWN, MARKET, CODEX = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json", ".codex-plugin/plugin.json"
INVALID, DEAD, ABSENT = "invalid-plugin-manifest", "broken-plugin-path", "skill-not-registered"
FRAGILE = "fragile-plugin-manifest"
MANUAL = "disable-model-invocation: true\n"


def lay_out(top, files):
    """None is a skill's folder, a Path is a link, and a dict is JSON."""
    (top / ".git").mkdir(exist_ok=True)
    for name, content in files.items():
        path = top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            write_skill(path.parent, path.name, source=example(name=path.name))
        elif isinstance(content, Path):
            path.symlink_to(content)
        else:
            text = content if isinstance(content, str) else json.dumps(content, indent=1).replace("\n", "\r\n")
            path.write_bytes(text.encode())


def own(**keys):
    return {f"p/{OWN}": {"name": "p", **keys}}


def market(**entry):
    return {MARKET: {"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p", **entry}]}}


def faults(folder, **selection):
    found = findings(load(folder), **selection)
    return [f"{each.rule}{'!' * (each.severity == 'error')}" for each in found if each.severity != "note"]


@pytest.mark.parametrize(
    ("place", "files", "expected"),
    [
        ("p/skills/rye", own(unknown=1, hooks={}, dependencies=["q", "q@m", {"name": "r"}]), ""),
        ("p/skills/rye", own(author="me"), FRAGILE),
        ("p/skills/rye", own(commands="./gone"), FRAGILE),
        ("p/skills/rye", own(hooks="./hooks/hooks.json") | {"p/hooks/hooks.json": {"hooks": {}}}, FRAGILE),
        ("p/skills/rye", own(dependencies=["owner/repo"]), f"{INVALID}!"),
        ("p/skills/rye", own(dependencies={"q": "1"}), f"{INVALID}!"),
        ("p/skills/rye", own(commands=[{"name": "a", "path": "./a.md"}]), f"{INVALID}!"),
        ("p/skills/rye", own(skills=["./more/oat"]) | {"p/more/oat/notes.md": "Oats."}, DEAD),
        ("p/skills/rye", {f"p/{OWN}": '\ufeff{"name": "p"}'}, ""),
        ("p/skills/rye", {f"p/{OWN}": '{"name": "p",}'}, f"{INVALID}!"),
        ("p/skills/rye", {f"p/{OWN}": "[" * 5000}, f"{INVALID}!"),
        ("p/skills/rye", {f"p/{OWN}": "{}"}, f"{INVALID}!"),
        ("p/skills/rye", own(version=1), f"{INVALID}!"),
        ("p/skills/rye", own(skills=[{"path": "./skills/rye"}]), f"{INVALID}!"),
        ("p/skills/rye", own(agents=["./agents/"]) | {"p/agents/a.md": "Go."}, f"{INVALID}!"),
        ("p/skills/rye", own(skills=["./gone", "./../up", "./\0"]), DEAD),
        ("p/skills/rye", own(skills=["./skills/oat"]) | {"p/skills/oat": None}, ""),
        ("p/skills/rye", own() | {"p/skills/SKILL.md": example()}, f"{ABSENT}!"),
        ("p/skills/rye", own(skills=["./skills/rye"]) | {"p/skills/SKILL.md": example()}, ""),
        ("p/skills/bread/rye", own(), f"{ABSENT}!"),
        ("p/skills/bread/rye", own(skills="./skills/bread"), ""),
        ("p/skills/bread/rye", own(skills=["./skills/bread/oat"]) | {"p/skills/bread/oat": None}, ABSENT),
        ("p/skills/bread/rye", own() | {"p/skills/rye": Path("bread/rye")}, ""),
        ("p/skills/deprecated/rye", own(), ""),
        ("p/.claude/skills/rye", own(version=1), ""),
        ("p/.claude-plugin/skills/rye", own(), f"{ABSENT}!"),
        ("p/rye", own(), f"{ABSENT}!"),
        ("p/rye", own(skills="./"), ""),
        ("p/more/rye", own(skills=["./more/rye/SKILL.md"]), f"{DEAD}!"),
        ("p", own(), ""),
        ("p", own() | {"p/skills/oat": None}, ABSENT),
        ("p/skills/rye", market(), ""),
        ("p/skills/rye", market(source="p"), f"{INVALID}!"),
        ("p/skills/rye", market(source="./old") | own(), f"{INVALID}!"),
        ("p/skills/rye", market(source={"source": "github", "repo": "o/p"}) | own(), ""),
        ("p/skills/rye", market(author="me"), f"{INVALID}!"),
        ("p/skills/rye", market(strict=False, skills=["./skills/rye"]), ""),
        ("p/skills/rye", market(strict=False, skills=["./skills/rye"]) | own(), f"{INVALID}!"),
        ("p/skills/rye", {MARKET: "{"}, f"{INVALID}!"),
        ("p/skills/rye", market(name="q", source="./q") | own() | {"q/skills/oat": None}, ABSENT),
        ("p/more/rye", market(skills=["./p/more/rye"]), f"{DEAD}!"),
        ("skills/rye", market(source="./", skills=["./skills/oat"]) | {"skills/oat": None}, ABSENT),
        ("p/skills/rye", own() | {"p/commands/rye.md": "Go."}, "command-shadows-skill!"),
        ("p/skills/rye", own() | {"p/commands/rye.md": "Read skills/rye/SKILL.md."}, "command-shadows-skill"),
        ("p/skills/rye", own() | {"p/commands/rye.md": f"---\n{MANUAL}---\nGo."}, ""),
        ("p/skills/rye", own(commands=[]) | {"p/commands/rye.md": "Go."}, ""),
        (".claude/skills/rye", {".claude/commands/rye.md": "Go."}, ""),
        ("s/rye", {f"plugins/p/{OWN}": {"name": "p"}, "plugins/p/skills": "../../s"}, "link-checked-out-as-text!"),
        ("s/rye", {f"plugins/p/{OWN}": {"name": "p"}, "plugins/p/skills": Path("../../s")}, ""),
    ],
)
def test_what_claude_code_registers(tmp_path, place, files, expected):
    lay_out(tmp_path, {place: None} | files)
    assert faults(tmp_path / place) == expected.split()


@pytest.mark.parametrize(
    ("link", "target"),
    [("skills", "../../s"), ("skills/rye", "../../../s/rye"), ("skills/rye/SKILL.md", "../../../../s/rye/SKILL.md")],
)
def test_codex_drops_every_kind_of_link(cli, tmp_path, link, target):
    lay_out(tmp_path, {"s/rye": None, f"plugins/p/{CODEX}": {"name": "p"}, f"plugins/p/{link}": Path(target)})
    for named in (tmp_path, tmp_path / "plugins/p"):
        (skill,) = cli("check", named, "--host", "codex", "--format", "json").json["skills"]
        errors = [each["rule"] for each in skill["findings"] if each["severity"] == "error"]
        is_linked_file = Path(skill["path"], "SKILL.md").is_symlink()
        assert errors == [*["linked-skill-file"] * is_linked_file, "plugin-link-dropped"]


def test_values_of_the_wrong_type_are_rewritten_whole(cli, tmp_path):
    lay_out(tmp_path, {"p/skills/rye": None} | own(repository={"type": "git", "url": "u", "x": [{}]}, author="Ines"))
    cli("check", tmp_path, "--fix")
    assert json.loads((tmp_path / "p" / OWN).read_bytes()) == {
        "name": "p",
        "repository": "u",
        "author": {"name": "Ines"},
    }


@pytest.mark.parametrize(
    ("place", "skills", "expected"),
    [
        ("skills/a/rye", "./skills/", ""),
        ("skills/rye", "skills", ""),
        ("s/rye", "s", DEAD),
        ("skills/rye", "./s", DEAD),
    ],
)
def test_what_codex_registers(tmp_path, place, skills, expected):
    lay_out(tmp_path, {place: None, CODEX: {"name": "p", "skills": skills}})
    assert faults(tmp_path / place) == expected.split()


@pytest.mark.parametrize(
    "files",
    [
        own(skills=["skills/rye", "skills/oat"]) | {"p/skills/rye": None, "p/skills/oat": None},
        market(skills=["./p/s/rye", "./p/s/oat/"]) | {"p/s/rye": None, "p/s/oat": None},
        market(source="p") | own(description="ü", skills=["./s/rye/SKILL.md"]) | {"p/s/rye": None},
        own(skills=["skills/rye/SKILL.md"]) | {"p/skills/rye": None},
        own(hooks="hooks.json") | {"p": None, "p/hooks.json": "{}"},
    ],
)
def test_path_fixes_converge_and_are_undone(cli, tmp_path, files):
    lay_out(tmp_path, files)
    before = tree(tmp_path)
    assert cli("check", tmp_path, "--fail-on", "warning").code == 1
    cli("check", tmp_path, "--fix")
    after = tree(tmp_path)
    assert not [
        f
        for each in cli("check", tmp_path, "--format", "json").json["skills"]
        for f in each["findings"]
        if "plugin" in f["rule"]
    ]
    cli("check", tmp_path, "--fix")
    assert tree(tmp_path) == after != before
    assert (cli("undo", tmp_path).code, tree(tmp_path)) == (0, before)


def test_a_shared_fault_caps_every_skill_is_told_once_and_is_never_cached_stale(cli, tmp_path):
    lay_out(tmp_path, own(version=1) | {f"p/skills/{name}": None for name in ("rye", "oat", "spelt")})
    for form in ("text", "github"):
        assert cli("check", tmp_path, *(["--format", form] * (form != "text"))).out.count("must be a string") == 1
    assert all(each["score"] < 50 for each in cli("check", tmp_path, "--format", "json").json["skills"])
    assert len(touched_by([str(tmp_path / "p" / OWN)])) == 3
    lay_out(tmp_path, own())
    assert all(each["score"] > 50 for each in cli("check", tmp_path, "--format", "json").json["skills"])


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ('Run `Skill(skill: "p:oven-plan")`.', "calls-manual-skill!"),
        ("Invoke `oven-plan` with the Skill tool.", "calls-manual-skill!"),
        ("If it is not risen, use the oven-plan skill.", "calls-manual-skill"),
        ("Tell the user to run `/p:oven-plan`.", ""),
        ("Do not use the `oven-plan` skill.", ""),
        ("Use p:proving.", "calls-missing-skill"),
        ("Use the `shape-loaf` skill.", "calls-missing-skill"),
        ("Use the `shape-loaves` skill, then use the `glazing` skill.", "calls-missing-skill"),
        ("Use the `shape-loaves` skill. Use the `glazing` skill if it is installed.", ""),
        ("Use the `glazing` skill.", ""),
        ("Use other:proving, then run `/p:tidy`.", ""),
        ("```\nUse p:proving\n```", ""),
    ],
)
def test_hand_overs(tmp_path, step, expected):
    files = {"p/skills/oven-plan/SKILL.md": example(name="oven-plan", extra=MANUAL), "p/commands/tidy.md": "Tidy."}
    lay_out(tmp_path, own() | files | {"p/skills/example/SKILL.md": example(step), "p/skills/shape-loaves": None})
    assert faults(tmp_path / "p/skills/example") == expected.split()


@pytest.mark.parametrize(
    ("command", "fails"),
    [
        *((each, True) for each in ("cat a 2>/dev/null", "ls ~/.a", "command -v jq", "[ -f a ] && cat a")),
        *((each, True) for each in ("docker --version", "gh pr view 2>/dev/null", "cat a || cat b", "grep x a")),
        *((each, False) for each in ("cat a || true", "cat a | head -5", "cat a; echo", "test -f a", "git status")),
        *((each, False) for each in ("find a 2>/dev/null", "ls -la", "cat ${CLAUDE_SKILL_DIR}/SKILL.md", "cat 'a")),
        ('test -f a && echo "yes" || echo "no"', False),
        ("echo $(cat a 2>/dev/null)", False),
    ],
)
def test_inline_commands(command, fails):
    assert bool(findings(make(example(f"State: !`{command}`")), "inline-command-may-fail")) == fails


def test_a_link_checked_out_as_text_gets_no_advice_to_add_frontmatter():
    assert alarms(make("../../a/SKILL.md")) == ["link-checked-out-as-text"]


@pytest.mark.parametrize(
    ("names", "refused"),
    [("example/", False), ("", True), ("a/example/", True), ("example/,rye/", True), ("example/,example/a/", True)],
)
def test_the_shape_of_an_upload(cli, tmp_path, names, refused):
    with zipfile.ZipFile(archive := tmp_path / "a.zip", "w") as packed:
        for name in names.split(","):
            packed.writestr(f"{name}SKILL.md", example(name=Path(name).name or "example"))
    assert cli("check", archive).code == 0
    assert ("upload-zip-shape" in cli("check", archive, "--host", "claude-ai").out) == refused


def test_a_shared_manifest_is_counted_once_and_named_by_undo(cli, tmp_path):
    lay_out(tmp_path, {"p/skills/rye": None, "p/skills/oat": None} | market(source="p") | own(author="Ines"))
    assert "--fix would mend 2 findings" in cli("check", tmp_path, "--diff").err
    assert cli("check", tmp_path, "--fix").code == 0
    assert faults(tmp_path / "p/skills/rye") == []
    told = cli("undo", tmp_path).out
    assert ("marketplace.json" in told, "plugin.json" in told, "SKILL.md" in told) == (True, True, False)


def test_grouped_skills_and_a_folder_of_agents_are_listed_by_a_fix(cli, tmp_path):
    places = ("p/skills/bread/rye", "p/skills/cake/plum")
    lay_out(
        tmp_path, dict.fromkeys((*places, "p/skills/drafts/oat")) | own(agents="./agents/") | {"p/agents/a.md": "Go."}
    )
    cli("check", tmp_path, "--fix", "--unsafe-fixes")
    assert json.loads((tmp_path / "p" / OWN).read_bytes()) == {
        "name": "p",
        "skills": ["./skills/bread", "./skills/cake"],
        "agents": ["./agents/a.md"],
    }
    assert [faults(tmp_path / place) for place in places] == [[], []]


def test_an_entry_for_a_plugin_that_has_gone_is_a_warning(tmp_path):
    listed = market()
    listed[MARKET]["plugins"].append({"name": "q", "source": "./q"})
    lay_out(tmp_path, {"p/skills/rye": None} | listed)
    assert faults(tmp_path / "p/skills/rye") == [DEAD]

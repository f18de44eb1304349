import os
import stat
import tempfile
import zipfile
from pathlib import Path

import pytest

from skilldoctor.sources import archives
from tests.sources.helpers import EXCUSED_LEAK, archive, commit, git, names, rules, skill, source, stand_in_for

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
PRIVATE = "---\nname: private\ndescription: Holds the combination of the safe.\n---\n"


@pytest.fixture
def check(cli, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    return lambda *arguments: cli("check", *arguments, "--format", "json")


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def test_a_tree_gives_its_skills_but_not_their_parts_or_dependencies(check):
    for folder, name in [("a", "one"), (".claude/skills", "two"), ("a/one/examples", "part"), ("node_modules", "dep")]:
        skill(Path(folder), name)
    assert names(check(".")) == ["two", "one"]
    assert names(check("a/one", "a/one/SKILL.md", "a")) == ["one"]


def test_a_plugin_may_be_a_skill_and_ship_more(check):
    plugin = skill(Path(), "kit")
    (plugin / ".claude-plugin").mkdir()
    skill(plugin / "skills", "extra")
    assert names(check(plugin)) == ["kit", "extra"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("**/SKILL.md", ["two", "one"]),
        ("lib/**", ["two", "one"]),
        ("lib/o*", ["one"]),
        ("**/*.md", ["two", "loose", "one"]),
        ("lib/l*.md", ["loose"]),
    ],
)
def test_a_glob_passes_over_what_is_no_skill(check, pattern, expected):
    one = skill(Path("lib"), "one")
    skill(Path("lib/deep"), "two")
    skill(Path("lib/node_modules"), "dep")
    (one / "reference.md").write_text(source("reference"), encoding="utf-8")
    Path("lib/loose.md").write_text(source("loose"), encoding="utf-8")
    Path("lib/README.md").write_text("# Skills\n", encoding="utf-8")
    assert sorted(names(check(pattern))) == sorted(expected)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("here/typo", "no such file"),
        ("gone/SKILL.md", "no such file"),
        ("gone/kit.zip", "no such file"),
        ("here/*", "no skill matches"),
        ("here", "no SKILL.md"),
    ],
)
def test_a_mistyped_path_is_never_taken_for_a_repository(check, target, cause):
    Path("here").mkdir()
    ran = check(target)
    assert ran.code == 2
    assert cause in ran.err


@posix
@pytest.mark.parametrize("target", ["lib", "lib/**/SKILL.md"])
def test_loops_and_mirrors_made_of_links_give_each_skill_once(check, target):
    real = skill(Path("lib/skills"), "one").absolute()
    for name in ("again", "more", "skills/one/up"):
        Path("lib", name).symlink_to(Path("lib").absolute())
    Path("lib/self").symlink_to("self")
    Path("lib/.gemini/skills/renamed").mkdir(parents=True)
    Path("lib/.gemini/skills/renamed/SKILL.md").symlink_to(real / "SKILL.md")
    Path("lib/.gemini/skills/one").symlink_to(real)
    assert [each["path"] for each in check(target).json["skills"]] == [str(real)]


@posix
def test_a_pipe_a_huge_file_and_a_bad_archive_do_not_stop_the_rest(check):
    skill(Path("lib"), "good")
    Path("lib/piped").mkdir()
    os.mkfifo("lib/piped/SKILL.md")
    os.truncate(skill(Path("lib"), "huge") / "SKILL.md", 5_000_000)
    Path("junk.zip").write_bytes(b"no archive")
    ran = check("lib", "junk.zip")
    assert (ran.code, names(ran), rules(ran.json)) == (1, ["good"], ["unreadable-skill"] * 3)
    assert all(cause in ran.out for cause in ("pipe", "larger than 4 MB", "cannot unpack"))


@posix
@pytest.mark.parametrize("name", ["SKILL.md", "kit.zip"])
def test_a_pipe_by_itself_is_refused(check, name):
    os.mkfifo(name)
    assert check(name).code == 2


@pytest.mark.parametrize("entry", ["SKILL.md", "one/SKILL.md", "repo-main\\skills\\one\\SKILL.md"])
def test_an_archive_is_checked_and_cleared_away(check, entry, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    ran = check(archive(Path("Kit v2.skill"), {entry: source("one"), "__MACOSX/one/SKILL.md": "\0"}))
    assert (ran.code, names(ran)) == (0, ["one"])
    assert ran.json["skills"][0]["path"].startswith("Kit v2.skill")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../out.md": ""}, "outside"),
        ({"one\\..\\..\\out.md": ""}, "outside"),
        ({"/out.md": ""}, "outside"),
        ({"C:/out.md": ""}, "outside"),
        ({"one//SKILL.md": "another text"}, "twice"),
        ({"one/zeros": bytes(2_000_000)}, "unpacks to more than"),
        ({f"one/{n}": "" for n in range(101)}, "files and folders"),
        ({f"{n}/a/b/c": "" for n in range(30)}, "files and folders"),
        ({"a/" * 70 + "b": ""}, "deep"),
        ({f"{n}{'x' * 60_000}": "" for n in range(70)}, "index is larger"),
        ({"one/SKILL.md/inner": ""}, "cannot unpack"),
    ],
)
def test_a_bad_archive_is_refused_with_its_cause(check, files, cause, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1_000_000)
    monkeypatch.setattr(archives, "MAX_ENTRIES", 100)
    ran = check(archive(Path("kit.zip"), {"one/SKILL.md": source("one")} | files))
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith("error: kit.zip: ")
    assert cause in ran.err


@posix
def test_links_in_an_archive_are_neither_read_nor_written_through(check, tmp_path):
    (tmp_path / "private.md").write_text(PRIVATE, encoding="utf-8")
    files = {"one/SKILL.md": source("one"), link("two/SKILL.md"): str(tmp_path / "private.md")}
    ran = check(archive(Path("read.zip"), files | {link("one/notes.md"): str(tmp_path / "private.md")}))
    assert names(ran) == ["one"]
    assert ran.out.count("leads outside") >= 2
    assert "combination" not in ran.out
    assert check(archive(Path("write.zip"), {link("one"): str(tmp_path), "one/SKILL.md": source("one")})).code == 2
    assert os.listdir(tmp_path) == ["private.md"]


@pytest.mark.parametrize("kind", ["archive", "repository"])
def test_a_download_cannot_switch_off_its_security_findings(check, tmp_path, kind):
    settings = 'ignore = ["exfiltration"]\nonly = ["cost"]\nfail_on = "never"\n'
    files = {
        "one/SKILL.md": source("one", EXCUSED_LEAK),
        "one/skilldoctor.toml": settings,
        "skilldoctor.toml": settings,
    }
    (tmp_path / "one").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert check(tmp_path / "one").code == 0
    ran = check(archive(Path("kit.zip"), files) if kind == "archive" else commit(tmp_path))
    assert (ran.code, ran.json["skills"][0]["gate"]) == (1, "fail")
    assert "exfiltration" in rules(ran.json["skills"][0])


@posix
def test_links_that_leave_a_clone_are_not_followed(check, tmp_path):
    private = skill(tmp_path, "private", source=PRIVATE)
    repository = skill(tmp_path / "repo", "one").parent
    (repository / "folder").symlink_to(private)
    (repository / "file").mkdir()
    (repository / "file/SKILL.md").symlink_to(private / "SKILL.md")
    (repository / "one.md").symlink_to(private / "SKILL.md")
    ran = check(commit(repository))
    assert (names(ran), rules(ran.json)) == (["one"], ["unreadable-skill"])
    assert "folder is a link that leads outside" in ran.err
    assert "combination" not in ran.out


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("owner/kit", ["one", "two"]),
        ("github.com/owner/kit#readme", ["one", "two"]),
        ("https://github.com/owner/kit/tree/main/my%20skills/two", ["two"]),
        ("https://github.com/owner/kit/blob/main/my%20skills/one/SKILL.md?plain=1", ["one"]),
    ],
)
def test_github_addresses(check, tmp_path, monkeypatch, target, expected):
    for name in ("one", "two"):
        skill(tmp_path / "my skills", name)
    stand_in_for("https://github.com/owner/kit", commit(tmp_path), monkeypatch)
    assert names(check(target)) == expected


def test_a_password_in_an_address_is_never_shown(check, tmp_path, monkeypatch):
    address = f"https://me:{'open'}sesame@git.invalid/kit"
    stand_in_for(address, commit(skill(tmp_path, "one")), monkeypatch)
    found, missing = check(address), check(f"{address}-gone")
    assert (names(found), missing.code) == (["one"], 2)
    assert "sesame" not in found.out + found.err + missing.err


def test_a_clone_inside_a_git_hook_leaves_the_hooks_index_alone(check, tmp_path, monkeypatch):
    url = commit(skill(tmp_path, "one"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "index"))
    assert names(check(url)) == ["one"]
    assert not (tmp_path / "index").exists()


def test_the_users_line_ending_setting_does_not_reach_a_clone(check, tmp_path):
    folder = skill(tmp_path, "one")
    url = commit(folder)
    git(folder, "config", "--global", "core.autocrlf", "true")
    (folder / ".git").rename(tmp_path / "kit")
    assert check(url.replace("/one", "/kit")).json["skills"][0]["hash"] == check(folder).json["skills"][0]["hash"]


def test_changed_files_lead_to_their_skills(check):
    one = skill(Path("skills"), "one")
    skill(Path("skills"), "two")
    fixture = skill(one / "tests", "fixture")
    changed = [one / "SKILL.md", one / "assets/deleted.png", fixture / "SKILL.md", "README.md", "src/main.py"]
    assert names(check("--changed", *changed)) == ["one"]
    assert names(check("--changed", "skilldoctor.toml")) == ["one", "two"]
    assert check("--changed", "README.md").code == 0


def test_a_repository_that_is_one_skill_owns_every_changed_file(check, monkeypatch):
    monkeypatch.chdir(skill(Path(), "one"))
    assert names(check("--changed", "scripts/run.py")) == ["one"]


def test_a_very_long_toml_key_in_a_download_never_reaches_the_parser(check, monkeypatch):
    monkeypatch.setattr("tomllib.loads", pytest.fail)
    assert check(archive(Path("kit.zip"), {"SKILL.md": source("one"), "data.toml": "a." * 1000 + "a = 1"})).code == 0

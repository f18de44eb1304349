"""--output, --output-dir and --summary."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest

from skilldoctor.cli.check import SUMMARY_BYTES, Destinations
from skilldoctor.report.formats import FORMATS, SUFFIXES
from tests.report.reading import BROKEN, GOOD, STEPS, UNSAFE, Page, rendered
from tests.support import tree, write_skill
from tests.systems import WINDOWS


@pytest.fixture
def skill():
    return write_skill(Path("skills"), "bread", GOOD, body=BROKEN)


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_in_the_skills_own_folder_does_not_change_the_next(cli, format):
    skill = write_skill(Path(), "bread", GOOD, body=UNSAFE)
    file = skill / f"report{next((suffix for suffix, name in SUFFIXES.items() if name == format), '.txt')}"
    reports = []
    for _ in range(2):
        assert cli("check", skill, "--format", format, "--output", file, "--fail-on", "never").out == ""
        reports.append(file.read_bytes())
    assert reports[0] == reports[1]


@pytest.mark.parametrize(("name", "format"), [("a.HTML", "html"), ("a.sarif", "sarif"), ("a.md", "markdown")])
def test_an_output_file_takes_the_format_of_its_suffix_unless_one_is_named(cli, skill, name, format):
    for flags, expected in (((), format), (("--format", "json"), "json")):
        cli("check", skill, "--output", name, *flags)
        assert Path(name).read_text(encoding="utf-8") == cli("check", skill, "--format", expected).out


def test_a_sound_skill_still_passes_with_its_reports_inside_it(cli):
    skill = write_skill(Path(), "bread", GOOD, body=STEPS)
    first, second = (cli("check", skill, "--format", "json", "--output-dir", skill / "out") for _ in range(2))
    assert (first.code, first.json) == (0, second.json)
    assert cli("check", skill, "--fail-on", "warning").code == 0


def test_a_badge_that_the_skill_shows_is_not_missed(cli):
    skill = write_skill(Path(), "bread", GOOD, body=f"{STEPS}\n[Our grade](badge.svg)\n")
    codes = [cli("check", skill, "--format", "badge", "-o", skill / "badge.svg", "--fail-on", "warning") for _ in "12"]
    assert [ran.code for ran in codes] == [1, 0]


def test_other_files_beside_the_reports_are_still_checked(cli, skill):
    (skill / "setup-report.md").write_text(UNSAFE, encoding="utf-8")
    assert cli("check", skill, "--format", "json", "--output-dir", skill).json["skills"][0]["gate"] == "fail"


@pytest.mark.parametrize("option", ["--output", "--summary"])
def test_a_report_never_goes_into_the_skill_file(cli, skill, option):
    before = tree(skill)
    assert cli("check", skill, option, skill / "SKILL.md").code == 2
    assert tree(skill) == before


def test_a_watch_passes_over_the_reports_and_not_the_skill_beside_them(cli, skill):
    cli("check", skill, "--output-dir", skill)
    outputs = Destinations("text", False, None, skill, None)
    assert [path.name for path in skill.absolute().iterdir() if not outputs.owns(path)] == ["SKILL.md"]


def test_a_folder_gets_four_files_for_a_skill(cli, skill):
    ran = cli("check", skill, "--format", "json", "--output-dir", "out/new")
    files = tree(Path("out/new"))
    assert set(files) == {"bread-report.json", "bread-report.md", "bread-report.html", "bread-badge.svg"}
    assert json.loads(files["bread-report.json"]) == ran.json


def test_skills_that_share_a_name_get_files_of_their_own_and_an_index_links_them(cli):
    long = "x" * (110 if WINDOWS else 200)  # There a whole path has at most 260 characters.
    for shelf, name in (("a", "bread"), ("b", "Bread"), ("c", "index"), ("d", "面包"), ("e", long), ("f", "!")):
        write_skill(Path("skills", shelf), name, GOOD)
    ran = cli("check", "skills", "--output-dir", "out")
    files = tree(Path("out"))
    assert len({name.casefold() for name in files}) == 4 * 7, ran.err
    for index in (Page(files["index.html"].decode()), rendered(files["index.md"].decode())):
        links = {unquote(link) for link in index.values("href") if "-report" in link}
        assert len(links & set(files)) == 6


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_an_index_replaces_only_an_earlier_index(cli, skill, lang):
    write_skill(skill.parent, "oven", "Sets up an oven.")
    for _ in range(2):
        assert cli("check", "skills", "--output-dir", "docs", "--fail-on", "never", "--lang", lang).code == 0
    Path("docs/index.md").write_text("# Our manual\n", encoding="utf-8")
    ran = cli("check", "skills", "--output-dir", "docs")
    assert (ran.code, Path("docs/index.md").read_text(encoding="utf-8")) == (2, "# Our manual\n")


def test_a_link_with_a_reports_name_is_not_followed(cli, skill):
    Path("precious").write_text("mine", encoding="utf-8")
    (skill / "bread-report.md").symlink_to(Path("precious").absolute())
    cli("check", skill, "--output-dir", skill)
    assert Path("precious").read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize("args", [("--output-dir", "file"), ("--summary", "skills"), ("--output", "file/below")])
def test_a_place_that_cannot_be_written_is_an_error_that_names_it(cli, skill, args):
    Path("file").touch()
    ran = cli("check", skill, *args)
    assert ran.code == 2
    assert str(Path(args[1])) in ran.err


def test_a_summary_is_appended_beside_the_chosen_format(cli, skill):
    Path("summary.md").write_text("Earlier", encoding="utf-8")
    assert cli("check", skill, "--format", "github", "--summary", "summary.md").out.startswith("::")
    expected = "Earlier\n\n" + cli("check", skill, "--format", "markdown").out
    assert Path("summary.md").read_text(encoding="utf-8") == expected


@pytest.mark.parametrize("room", [0, 50, 400, 1000])
def test_a_summary_stays_within_githubs_limit(cli, skill, room):
    Path("summary.md").write_bytes(b"." * (SUMMARY_BYTES - room))
    ran = cli("check", skill, "--summary", "summary.md", "--lang", "zh")
    written = Path("summary.md").read_bytes()
    assert len(written) <= SUMMARY_BYTES
    assert "--format markdown" in written.decode() if room > 50 else "nothing was added" in ran.err

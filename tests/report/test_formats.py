import base64
import hashlib
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from skilldoctor.scoring.results import TOP_SUGGESTIONS
from tests.report.reading import BROKEN, GOOD, STEPS, UNSAFE, Page, rendered
from tests.support import write_skill

READERS = {"markdown": rendered, "html": Page}


@pytest.fixture
def library():
    write_skill(Path("skills"), "bread", GOOD, body=BROKEN)
    write_skill(Path("skills"), "oven", "Sets up an oven's timer. Use when the user has a new oven.", body=UNSAFE)
    return Path("skills")


@pytest.fixture(params=READERS)
def read(request, cli):
    return lambda *args: READERS[request.param](cli("check", *args, "--format", request.param).out).text


def results(ran):
    return ran.json["runs"][0]["results"]


def uri(result):
    return result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]


def test_a_report_has_the_score_the_pillars_and_each_finding_in_its_source(cli, read, library):
    [card] = cli("check", library / "bread", "--format", "json").json["skills"]
    text = read(library / "bread")
    assert str(card["score"]) in text
    assert all(f"{pillar['score']:g} / {pillar['max']:g}" in text for pillar in card["pillars"])
    assert "For rye, read [the notes](rye.md) first." in text
    assert card["findings"][0]["help"] in text
    assert "no proof" in text
    assert "`" not in text
    assert "<code>" not in text


def test_suggestions_are_ranked_by_points(cli, read):
    skill = write_skill(Path(), "bread", "I scale bread.", body=UNSAFE + BROKEN)
    [card] = cli("check", skill, "--format", "json").json["skills"]
    points = [float(each) for each in re.findall(r"\+([\d.]+)", read(skill))]
    assert len(points) > 2
    assert points == sorted((each["points"] for each in card["suggestions"]), reverse=True)[:TOP_SUGGESTIONS]


def test_a_pillar_that_is_not_judged_says_so(read, library):
    text = read(library / "oven", "--only", "safety")
    assert re.search(r"Triggering\s*not judged", text)
    assert "The security gate fails" in text


def test_skills_inside_a_skill_are_shown(read):
    write_skill(write_skill(Path(), "bakery", GOOD, body=STEPS), "rye-loaves", GOOD, body=BROKEN)
    text = read("bakery", "--rubric", "publish")
    assert re.search(r"Portability\W+bonus", text)
    assert "Checks not judged" in text
    assert "pipeline skill" in text
    assert "rye-loaves" in text.partition("Skills inside it")[2]


def test_a_library_lists_the_worst_first_with_its_own_findings(read, library):
    write_skill(library, "loaves", source=(library / "bread" / "SKILL.md").read_bytes())
    text = read(library)
    assert text.index("oven") < text.index("bread")
    assert "duplicate-name" in text.partition("Across the library")[2]


def test_an_invisible_character_is_named_where_it_is_marked(read):
    hidden = "\u200b\u200c" * 6
    assert "<U+200B><U+200C>" in read(write_skill(Path(), "bread", GOOD, body=f"{STEPS}\nKnead{hidden} it well.\n"))


def test_a_page_asks_for_nothing_outside_and_runs_only_its_own_script(cli, library):
    html = cli("check", library, "--format", "html").out
    page = Page(html)
    [script], [policy] = page.scripts, [each for each in page.values("content") if "default-src 'none'" in each]
    assert policy.endswith(f"script-src 'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'")
    assert not page.values("src")
    assert not re.search(r"url\(|@import", html)
    assert set(page.values("href")) <= {"data:,", *(f"#{id}" for id in page.values("id"))}
    assert set(re.findall(r'byId\("(\w+)"\)', script)) <= set(page.values("id"))


def test_sarif_ties_each_result_to_its_rule_and_its_span(cli, library):
    document = cli("check", library, "--format", "sarif").json
    [run] = document["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert document["version"] == "2.1.0"
    assert [rules[each["ruleIndex"]]["id"] for each in run["results"]] == [each["ruleId"] for each in run["results"]]
    assert all(rule[key]["text"] for rule in rules for key in ("shortDescription", "fullDescription", "help"))
    assert [rule["id"] for rule in rules if "security-severity" in rule["properties"]] == ["runs-download"]
    [download] = [each for each in run["results"] if each["ruleId"] == "runs-download"]
    region = download["locations"][0]["physicalLocation"]["region"]
    line = Path(uri(download)).read_text(encoding="utf-8").split("\n")[region["startLine"] - 1]
    assert line[region["startColumn"] - 1 : region["endColumn"] - 1].startswith("curl")
    assert download["level"] == "error"


def test_sarif_paths_are_encoded_and_start_at_the_repository(cli, monkeypatch, tmp_path):
    (tmp_path / ".git").mkdir()
    skill = write_skill(tmp_path / "my 技能 #1", "bread", GOOD, body=BROKEN)
    expected = {"my%20%E6%8A%80%E8%83%BD%20%231/bread/SKILL.md"}
    assert set(map(uri, results(cli("check", skill, "--format", "sarif")))) == expected
    monkeypatch.chdir(skill)
    assert set(map(uri, results(cli("check", "--format", "sarif")))) == expected


def test_fingerprints_are_distinct_and_outlive_an_edit_above(cli):
    def marks(body):
        found = results(cli("check", write_skill(Path(), "bread", GOOD, body=body), "--format", "sarif"))
        return [each["partialFingerprints"]["skilldoctor/v1"] for each in found if each["ruleId"] == "broken-link"]

    body = f"{STEPS}\nRead [one](a.md) and [two](b.md).\n"
    assert len(set(marks(body))) == 2
    assert marks(f"Take your time over the dough.\n\n{body}") == marks(body)


def test_a_finding_about_the_library_points_at_its_skills(cli, library):
    write_skill(library, "loaves", source=(library / "bread" / "SKILL.md").read_bytes())
    [twins] = [
        each for each in results(cli("check", library, "--format", "sarif")) if each["ruleId"] == "duplicate-name"
    ]
    assert uri(twins) == "skills/bread/SKILL.md"
    assert uri({"locations": twins["relatedLocations"]}) == "skills/loaves/SKILL.md"


def test_a_skill_from_an_archive_is_placed_in_the_archive(cli, library):
    with zipfile.ZipFile("pack.zip", "w") as archive:
        archive.write(library / "bread" / "SKILL.md", "bread/SKILL.md")
    assert set(map(uri, results(cli("check", "pack.zip", "--format", "sarif")))) == {"pack.zip/bread/SKILL.md"}
    assert "[the notes](rye.md)" in Page(cli("check", "pack.zip", "--format", "html").out).text


def test_annotations_come_worst_first_with_paths_from_the_working_folder(cli, library):
    ran = cli("check", library.absolute(), "--format", "github")
    commands = re.findall(r"^::(\w+) file=(.*?),", ran.out, re.MULTILINE)
    assert ran.code == 1
    assert ("error", "skills/oven/SKILL.md") in commands
    assert commands == sorted(commands, key=lambda each: ["error", "warning", "notice"].index(each[0]))


def test_a_badge_shows_the_grade_and_hides_no_unsafe_skill(cli, library):
    def label(target):
        return ElementTree.fromstring(cli("check", target, "--format", "badge").out).get("aria-label")

    bread, oven = cli("check", library, "--format", "json").json["skills"]
    assert label(library / "bread") == f"skilldoctor: {bread['grade']} {bread['score']}"
    assert label(library).endswith(f"lowest {oven['grade']} {oven['score']} · unsafe")

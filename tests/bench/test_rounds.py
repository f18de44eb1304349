import json

import pytest

from tests.bench.support import ANTHROPIC, JSON, SECRET_METHOD, case, helped, judged, prose_case, write_cases
from tests.support import tree

LOCAL = ("--backend", "local")


@pytest.fixture
def skill(tmp_path):
    return write_cases(tmp_path, extra="tests:\n  - {input: hello, expected: zebra}\n")


@pytest.fixture
def prepared(cli, skill, tmp_path):
    assert cli("bench", skill, "--prepare", tmp_path / "round", "--runs", 1).code == 0
    return tmp_path / "round"


def answer_all(folder, with_skill="It is due on Friday.", baseline="Soon."):
    for arm, reply in (("with_skill", with_skill), ("baseline", baseline)):
        for task in (folder / arm).rglob("task.md"):
            task.with_name("answer.md").write_text(reply, encoding="utf-8")


def test_a_round_holds_no_answer_key_and_its_baseline_no_skill(prepared, tmp_path):
    files = {path: data.decode() for path, data in tree(prepared).items()}
    whole = str(files)
    assert not any(word in whole for word in ("(on|by)", "due date", "zebra", "hint-", "spec.json", str(tmp_path)))
    assert SECRET_METHOD in files["with_skill/case-01/run-1/skill/SKILL.md"]
    assert "When is invoice 0 payable?" in files["baseline/case-01/run-1/task.md"]
    assert not any("skill" in text.lower() for path, text in files.items() if path.startswith("baseline/"))


def test_a_round_needs_an_empty_folder_outside_the_skill(cli, skill, prepared):
    before = tree(prepared)
    assert [cli("bench", skill, "--prepare", folder).code for folder in (prepared, skill / "round")] == [2, 2]
    assert (tree(prepared), (skill / "round").exists()) == (before, False)


def test_a_graded_round_is_reported_again_without_its_skill(cli, skill, prepared):
    answer_all(prepared)
    result = cli("bench", skill, "--grade", prepared, *LOCAL, *JSON).json
    assert (result["verdict"], result["calls"], result["with_skill"]["input_tokens"]) == ("recommended", 0, None)
    (skill / "SKILL.md").unlink()
    assert cli("bench", "--report", prepared, *JSON).json == result


def test_a_missing_answer_is_missing_and_keeps_the_key_out_of_the_round(cli, skill, prepared):
    command = ("bench", skill, "--grade", prepared, *LOCAL, *JSON)
    nothing = cli(*command)
    assert (nothing.code, "6 answers are missing" in nothing.err) == (2, True)
    answer_all(prepared)
    (prepared / "with_skill/case-01/run-1/answer.md").unlink()
    (prepared / "with_skill/case-02/run-1/answer.md").write_bytes(b"\n")
    (prepared / "with_skill/case-03/run-1/run.json").write_bytes(b'{"error": "timed out", "input_tokens": 12.0}')
    result = cli(*command).json
    assert [result["with_skill"][key] for key in ("rate", "missing", "errors")] == [1, 2, 1]
    assert [each["with_skill"]["runs"][0]["status"] for each in result["cases"][:3]] == ["missing", "missing", "error"]
    assert {part["id"]: part["score"] for part in result["parts"]}["completeness"] == 12
    assert cli("bench", "--report", prepared).code == 2


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("answer.md", "Dû: due on".encode("utf-16")),
        ("ANSWER.TXT", "Dû: due on".encode("cp1252")),
        ("work/answer.md", b"due by"),
        ("answer.md", b"\x1b[1mdue\x1b[0m by"),
    ],
)
def test_an_answer_is_read_as_other_programs_save_it(cli, skill, prepared, name, data):
    answer_all(prepared)
    task = prepared / "baseline/case-01/run-1"
    (task / "answer.md").unlink()
    (task / name).write_bytes(data)
    assert cli("bench", skill, "--grade", prepared, *LOCAL, *JSON).json["cases"][0]["baseline"]["rate"] == 1


def test_assertions_may_change_after_preparing_and_prompts_may_not(cli, skill, prepared, tmp_path):
    answer_all(prepared)
    command = ("bench", skill, "--grade", prepared, *LOCAL, *JSON)
    write_cases(tmp_path, [case(number, {"contains": "Monday"}) for number in range(7, -1, -1)])
    result = cli(*command).json
    assert (result["with_skill"]["rate"], result["cases"][0]["id"], len(result["cases"])) == (0.5, "hint-0", 6)
    assert any("has changed" in note for note in result["notes"])
    write_cases(tmp_path, [case(0)])
    assert "case-02" in cli(*command).err


def test_grading_finds_the_library_that_the_round_came_from(cli, skill, tmp_path):
    cli("bench", skill, "--spec", "blast-alignment", "--prepare", tmp_path / "round", "--runs", 1)
    answer_all(tmp_path / "round", with_skill="82.6")
    result = cli("bench", skill, "--grade", tmp_path / "round", *LOCAL, *JSON).json
    assert (result["spec"], result["cases"][0]["flip"]) == ("blast-alignment.yaml", "gained")


def test_prose_in_a_round_is_judged_only_with_a_model(cli, serve, tmp_path):
    skill, folder = write_cases(tmp_path, [prose_case(1)]), tmp_path / "round"
    cli("bench", skill, "--prepare", folder, "--runs", 1)
    answer_all(folder, with_skill="Kindly pay.")
    assert "only a model can judge" in cli("bench", skill, "--grade", folder, *LOCAL).err
    serve(judged)
    result = cli("bench", skill, "--grade", folder, *ANTHROPIC, *JSON).json
    assert (result["lift"]["value"], result["calls"]) == (1, 2)


def test_a_report_saved_into_the_skill_is_kept_from_the_next_round(cli, skill, prepared, tmp_path):
    answer_all(prepared)
    for name in ("out.html", "out.json"):
        assert cli("bench", skill, "--grade", prepared, *LOCAL, "--output", skill / name).code == 0
    cli("bench", skill, "--prepare", tmp_path / "next", "--runs", 1)
    assert set(tree(tmp_path / "next/with_skill/case-01/run-1/skill")) == {"SKILL.md"}


def test_a_model_run_saved_as_a_round_grades_the_same(cli, serve, skill, tmp_path):
    serve(helped)
    first = cli("bench", skill, *ANTHROPIC, *JSON, "--runs", 1, "--save", tmp_path / "round").json
    assert cli("bench", "--report", tmp_path / "round", *JSON).json == first
    again = cli("bench", skill, "--grade", tmp_path / "round", *LOCAL, *JSON).json
    assert all(again[key] == first[key] for key in ("cases", "with_skill", "baseline", "score"))


@pytest.mark.parametrize(("change", "cause"), [({"schema": 2}, "another version"), ({"runs": "x"}, "cannot read")])
def test_a_round_of_another_format_is_refused(cli, skill, prepared, change, cause):
    manifest = prepared / "round.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | change), encoding="utf-8")
    ran = cli("bench", skill, "--grade", prepared, *LOCAL)
    assert (ran.code, cause in ran.err) == (2, True)


def test_answers_stay_text_in_the_terminal_and_in_html(cli, skill, prepared, tmp_path):
    token = "ghp_" + "Zq8xV2mKd7LwP4nRt9YbC3fHj6Us1EaG5oXi"
    answer_all(prepared, with_skill=f"<script>alert(1)</script> [/bold] \x1b[2J due on {token}")
    ran = cli("bench", skill, "--grade", prepared, *LOCAL, "--answers", "--output", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "[/bold]" in ran.out and "\x1b" not in ran.out + page
    assert "<script" not in page and '<mark class="good">due on</mark>' in page
    assert token not in ran.out + page + (prepared / "result.json").read_text(encoding="utf-8")
    assert cli("bench", "--report", prepared, "--format", "html").out == page

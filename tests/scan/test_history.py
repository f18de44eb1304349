import shutil

from skilldoctor.scan import history
from tests.support import write_skill

GOOD = "Scales bread recipes by weight. Use when the user wants more loaves or a different dough weight."


def test_versions_show_what_came_and_went_and_a_big_drop_is_an_alert(tmp_path, cli):
    folder = write_skill(tmp_path, "bread", GOOD)
    cli("check", folder)
    cli("check", folder)
    cli("check", folder, "--only", "safety")
    write_skill(tmp_path, "bread", "Scales #2 bread recipes. Use when the user wants more loaves of a recipe.")
    cli("check", folder)
    cli("fix", folder)
    cli("accept", folder)
    past = cli("history", folder, "--format", "json").json
    first, broken, mended = past["versions"]
    assert [version["alert"] for version in past["versions"]] == [False, True, False]
    assert broken["change"] == broken["score"] - first["score"]
    assert [seen["rule"] for seen in broken["came"]] == [seen["rule"] for seen in mended["went"]] != []
    assert [(event["action"], event["verdict"]) for event in past["events"]] == [("accepted", "repaired")]
    assert "Alert" in cli("history", folder).out


def test_history_is_bounded(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(history, "_VERSIONS", history.Journal("versions/1", history.ScoredVersion, 2))
    for number in range(4):
        cli("check", write_skill(tmp_path, "bread", f"{GOOD} Version {number}."))
    assert len(cli("history", tmp_path / "bread", "--format", "json").json["versions"]) == 2


def test_a_library_shows_additions_removals_and_grade_changes(tmp_path, cli):
    for name in ("bread", "rolls"):
        write_skill(tmp_path, name, GOOD)
    cli("check", tmp_path)
    shutil.rmtree(tmp_path / "rolls")
    write_skill(tmp_path, "buns", GOOD)
    write_skill(tmp_path, "bread", GOOD, body="")
    last = cli("history", tmp_path, "--format", "json").json["states"][-1]
    assert (last["added"], last["removed"], last["alerts"]) == (["buns"], ["rolls"], ["bread"])
    assert last["changed"][0]["after"]["grade"] == "F"


def test_a_rubric_has_one_history_however_it_is_named(cli, tmp_path):
    for name, step in (("Publish", "Weigh the flour."), ("publish", "Weigh the rye flour.")):
        skill = write_skill(tmp_path, "bread", "Scales recipes. Use when baking.", body=step)
        past = cli("history", skill, "--rubric", name, "--format", "json").json
    assert len(past["versions"]) == 2

"""What `eval`, `bench` and `review` found reaches the next report."""

import datetime
import json
from pathlib import Path

import pytest

from skilldoctor.skill.load import load
from skilldoctor.triggers.summary import last_summary
from tests.loopback import skill_call, text
from tests.report.reading import GOOD, STEPS, Page, rendered
from tests.support import write_skill, write_spec

WANTED, UNWANTED = ["more loaves please", "double my sourdough"], ["tune my guitar"]
MODEL = "claude-haiku-4-5"


@pytest.fixture
def skill():
    folder = write_skill(Path("skills"), "bread", GOOD, body=STEPS)
    write_spec(folder, WANTED, UNWANTED, runs=1)
    return folder


@pytest.fixture
def run(cli, serve, skill):
    def agent(request):
        if request.listing:
            return skill_call("bread") if "loaves" in request.prompt or "bread skill" in request.prompt else text("No.")
        return text("Use 500 grams." if "Weigh the flour" in request.text else "Use some.")

    def run(command, *more):
        ran = cli(command, skill, "--backend", "anthropic", "--model", MODEL, "--yes", *more)
        assert ran.code == 0, ran.err

    serve(agent)
    return run


@pytest.fixture
def reports(cli, skill):
    def both():
        markdown, html = (cli("check", skill, "--format", format).out for format in ("markdown", "html"))
        return rendered(markdown).text, Page(html).text

    return both


def test_without_a_model_the_estimate_is_shown_as_one(cli, skill, reports):
    cli("eval", skill, "--backend", "local")
    assert last_summary(load(skill)) is None
    for report in reports():
        assert all(said in report for said in ("Estimate", "No model was run", "no proof"))


def test_a_measurement_is_shown_with_its_date_model_n_and_interval(run, reports):
    run("eval")
    today = f"{datetime.datetime.now(datetime.UTC):%Y-%m-%d}"
    for report in reports():
        assert all(said in report for said in ("Measured", today, MODEL, "50%", "95% interval 9% to 91%, n = 2"))
        assert not any(said in report for said in ("Estimate", "Stale", "no proof"))


def test_it_goes_stale_with_the_description_and_not_with_the_body(run, skill, reports):
    run("eval")
    write_skill(skill.parent, "bread", GOOD, body=f"{STEPS}3. Serve it warm.\n")
    assert not any("Stale" in report for report in reports())
    write_skill(skill.parent, "bread", "Bakes bread. Use when the user is hungry.", body=STEPS)
    assert all("Stale" in report and "no proof" in report for report in reports())


def test_a_text_that_was_only_tried_does_not_replace_the_skills_own(run, skill):
    run("eval")
    own = last_summary(load(skill))
    write_spec(skill, WANTED, UNWANTED, runs=1, description="Another text. Use when baking.")
    run("eval")
    assert last_summary(load(skill)) == own


def test_a_proposal_does_not_replace_it_either(cli, run, skill):
    write_skill(skill.parent, "bread", "Scales recipe #s. Use when the user wants more loaves.", body=STEPS)
    cli("fix", skill, "--backend", "local")
    run("eval", "--proposed")
    assert not last_summary(load(skill)).is_stale(load(skill))


def test_a_broken_spec_or_state_folder_does_not_cost_the_report(skill, reports, monkeypatch):
    (skill / "evals" / "spec.json").write_text("{", encoding="utf-8")
    monkeypatch.setenv("SKILLDOCTOR_HOME", str(skill.absolute() / "SKILL.md" / "state"))
    assert all("no proof" in report and "Estimate" not in report for report in reports())


def test_a_bench_is_shown_until_the_files_change(run, skill, reports):
    cases = [{"prompt": "How much flour?", "assert": [{"desc": "gives grams", "pattern": "grams"}]}]
    write_spec(skill, WANTED, UNWANTED, runs=1, **{"pass": cases})
    run("bench")
    assert all("+100" in report and MODEL in report and "no proof" not in report for report in reports())
    (skill / "notes.txt").write_text("More.", encoding="utf-8")
    assert not any("Lift" in report for report in reports())


def test_a_review_is_shown_as_an_opinion_and_may_quote_any_file(cli, skill, reports):
    quote = "Rye takes a tenth more water than wheat does."
    write_skill(skill.parent, "bread", GOOD, body=f"{STEPS}\nFor rye doughs, read [the notes](rye.md).\n")
    (skill / "rye.md").write_text(f"# Rye\n\n{quote}\n", encoding="utf-8")
    answer = {"ratio": 0.5, "evidence": [quote], "reason": "It gives no cause.", "fix": "Say why.", "confidence": 0.9}
    Path("answers.json").write_text(json.dumps({"results": {"design.users_words": answer}}), encoding="utf-8")
    assert cli("review", skill, "--answers", "answers.json").code == 0
    for report in reports():
        assert all(said in report for said in ("Model-judged", "It gives no cause. → Say why.", "no proof"))

import json
import re

import pytest

from tests.library import TEXTS, thieving_agent, write_library
from tests.loopback import text as reply
from tests.support import write_skill, write_spec

JSON = ("--format", "json")
LOAVES = "Scales bread recipes by weight for a bakery. Use when the user needs more loaves."


def test_pairs_are_ranked_across_plugins_without_specs_or_a_model(cli, tmp_path):
    write_library(tmp_path / "one" / "skills", specs=False)
    write_skill(
        tmp_path / "two" / "skills", "loaves", LOAVES, body='## When to use\n\n- "Scale my bread recipe to 9 loaves"\n'
    )
    found = cli("overlap", tmp_path, *JSON).json
    assert (found["estimated"], found["calls"]) == (True, 0)
    assert (found["pairs"][0]["skills"], found["pairs"][0]["prompts"]) == (
        ["bread", "loaves"],
        ["Scale my bread recipe to 9 loaves"],
    )
    text = cli("overlap", tmp_path).out
    assert all(words in text for words in ("Both claim: scales, bread", "This is an estimate", "--together"))
    assert "tides" not in text


def test_a_model_routes_each_border_request_once_and_the_draft_is_kept(cli, serve, tmp_path):
    server, command = (
        serve(thieving_agent),
        ("overlap", write_library(tmp_path, specs=False), "--pairs", 1, "--runs", 1, "--tools", "skill"),
    )
    assert (cli(*command).code, server.requests) == (2, [])
    [pair, *_] = cli(*command, "--yes", *JSON).json["pairs"]
    assert pair["routes"] == {"bread": {"cakes": 8}, "cakes": {"cakes": 8}}
    prompts = [request.prompt for request in server.requests if request.prompt.startswith("need")]
    assert len(prompts) == len(set(prompts)) == 16
    assert cli(*command, *JSON).json["calls"] == 0


@pytest.mark.parametrize(
    ("scope", "rivals"), [("siblings", []), ("repo", list(TEXTS)), ("installed", ["plugged", "rolls"])]
)
def test_rivals_are_chosen_by_scope(cli, tmp_path, isolated, scope, rivals):
    (tmp_path / ".git").mkdir()
    write_library(tmp_path / "one" / "skills")
    write_skill(isolated / ".claude" / "skills", "rolls", LOAVES)
    plugin = write_skill(isolated / "cache" / "skills", "plugged", LOAVES).parents[1]
    (isolated / ".claude" / "plugins").mkdir()
    registered = {"plugins": {"p@m": [{"installPath": str(plugin)}]}}
    (isolated / ".claude" / "plugins" / "installed_plugins.json").write_text(json.dumps(registered), encoding="utf-8")
    own = write_skill(tmp_path / "two" / "skills", "loaves", LOAVES)
    write_spec(own, ["more loaves"], ["a guitar"])
    found = cli("eval", own, "--rivals", scope, *JSON).json
    assert sorted(set(found["rivals"]) & {*TEXTS, "plugged", "rolls"}) == rivals


@pytest.mark.parametrize("folder", ["evals", "elsewhere"])
def test_specs_at_the_top_of_a_repository_are_found(cli, tmp_path, folder):
    (tmp_path / ".git").mkdir()
    skills = write_library(tmp_path / "plugins" / "one" / "skills", specs=False)
    (tmp_path / "skilldoctor.toml").write_text('specs = ["elsewhere"]', encoding="utf-8")
    (tmp_path / folder / "bread").mkdir(parents=True)
    (tmp_path / folder / "bread" / "triggers.json").write_text(
        '[{"query": "more loaves", "should_trigger": true}]', encoding="utf-8"
    )
    ran = cli("eval", skills, *JSON)
    assert [each["name"] for each in ran.json["skills"]] == ["bread"]
    assert ran.err == "Skipped 2 skills with no prompts, or hidden from the model: cakes and tides.\n"


def test_contested_pairs_come_first_and_a_pair_has_one_likeness_everywhere(cli, tmp_path):
    pods = "Writes production-grade Kubernetes manifests and Helm charts across clusters. Use for Kubernetes {}."
    write_skill(tmp_path / "ops", "pods", pods.format("rollouts"))
    write_skill(tmp_path / "ops", "nodes", pods.format("rollouts and quotas"))
    write_spec(write_library(tmp_path / "home", specs=False) / "tides", ["scale my bread recipe to more loaves"], [])
    pairs = cli("overlap", tmp_path, *JSON).json["pairs"]
    first, second = pairs[0], next(pair for pair in pairs if not pair["contests"])
    assert (first["skills"], second["skills"]) == (["bread", "tides"], ["nodes", "pods"])
    for command in (("overlap", tmp_path), ("overlap", tmp_path / "ops"), ("check", tmp_path / "ops", "-v")):
        assert f"{second['likeness']:.0%} alike" in cli(*command).out
    [claims] = re.findall("Both claim: (.*)", cli("overlap", tmp_path / "ops").out)
    assert ("kubernetes" in claims, "across" in claims, "grade" in claims) == (True, False, False)


def test_a_failed_draft_advises_only_what_overlap_can_do(cli, serve, tmp_path):
    serve(lambda request: reply("No."))
    ran = cli("overlap", write_library(tmp_path, specs=False), "--yes")
    assert ("--backend local" in ran.err, "--export-prompt" in ran.err) == (True, False)

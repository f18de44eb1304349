"""Our model of the listing's budget, against what the real client lists."""

import json
import random

import pytest

from skilldoctor.backends.claude_code.probe import probe
from skilldoctor.hosts.claude_code import budget_for, fit
from skilldoctor.hosts.listing import ListingEntry
from tests.support import write_skill

pytestmark = [pytest.mark.real_client, pytest.mark.usefixtures("real_client")]

MODELS = [None, "claude-haiku-4-5", "claude-sonnet-4-6[1m]", "claude-opus-4-6", "claude-opus-4-7"]


async def compare(project, entries, model, used=()):
    (project / ".git").mkdir()
    for entry in entries:
        write_skill(project / ".claude/skills", entry.name, entry.description)
    assert (await probe(project, model))[: len(entries)] == fit(entries, budget_for(model), used).entries


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("count", [5, 60, 300])
async def test_even_libraries(tmp_path, model, count):
    await compare(tmp_path, [ListingEntry(f"sk-{number:03}", "x" * 300) for number in range(count)], model)


@pytest.mark.parametrize("length", [1167, 1168])
async def test_to_the_character(tmp_path, length):
    await compare(tmp_path, [ListingEntry("a", "x" * 507), ListingEntry("b", "x" * length)], "claude-haiku-4-5")


@pytest.mark.parametrize("seed", range(10))
async def test_uneven_libraries_with_a_used_skill_and_a_replaced_built_in(tmp_path, isolated, seed):
    chance = random.Random(seed)
    names = [chance.choice(["dataviz", "init"]), *(f"sk-{number:03}" for number in range(chance.randint(40, 120)))]
    entries = [ListingEntry(name, chance.choice("xé日😀") * chance.randint(5, 700)) for name in names]
    usage = {"skillUsage": {names[-1]: {"usageCount": 1, "lastUsedAt": 1}}}
    (isolated / ".claude.json").write_text(json.dumps(usage), encoding="utf-8")
    await compare(tmp_path, entries, MODELS[seed % 2], names[-1:])

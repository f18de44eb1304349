import pytest

from skilldoctor.util.paths import state_folder
from tests.support import tree, write_skill
from tests.usage.sessions import Claude

ASK = "Scale my rye recipe to nine loaves"
SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
TYPED = "My password is Hunter2!xyz, DB_PASSWORD=tr0ub4dor and the card 4111 1111 1111 1111"


@pytest.fixture
def skill(isolated):
    return write_skill(isolated / ".claude" / "skills", "bread", "Baking helper.")


def id_of(found, outcome):
    return next(event["id"] for event in found["events"] if event["outcome"] == outcome)


def test_a_miss_becomes_a_pinned_prompt_only_when_it_is_picked(cli, usage, isolated, skill):
    Claude(isolated).ask(ASK).ask("/bread").ask("Proof a brioche overnight", "bread")
    assert "seems to have missed" not in cli("fix", skill).err
    found = usage()
    assert "1 request that it seems to have missed" in cli("fix", skill).err
    assert list(tree(skill)) == ["SKILL.md"]

    assert cli("usage", "--add", id_of(found, "missed"), "--add", id_of(found, "fired")).code == 0
    prompts = cli("eval", skill, "--format", "json").json["prompts"]
    assert [(each["prompt"], each["pinned"], each["origin"]) for each in prompts] == [
        (ASK, True, "usage"),
        ("Proof a brioche overnight", False, "usage"),
    ]
    assert "seems to have missed" not in cli("fix", skill).err
    assert usage()["skills"][0]["missed"] == 1


def test_a_dismissed_miss_stays_away_until_it_is_restored(cli, usage, isolated, skill):
    Claude(isolated).ask(ASK).ask("/bread")
    name = id_of(usage(), "missed")
    cli("usage", "--dismiss", name)
    cli("usage", "--clear")
    assert usage()["skills"][0]["missed"] == 0
    cli("usage", "--restore", name)
    assert name in cli("usage", skill).out
    assert cli("usage", "--add", "nonsense").code == 2


def test_the_index_holds_no_secret_reply_or_output_and_can_be_cleared(cli, usage, isolated, skill):
    Claude(isolated).ask(f"Mail the rye recipe to ann@example.com with {SECRET}. {TYPED}", "Read").ask("/bread")
    assert SECRET not in cli("usage").out
    stored = b"".join(tree(state_folder()).values())
    assert b"rye recipe" in stored
    assert [
        word for word in (SECRET, "Hunter2", "tr0ub", "4111", "THE REPLY", "TOOL OUTPUT") if word.encode() in stored
    ] == []

    name = id_of(usage(), "missed")
    assert "an email address and a secret, now masked" in cli("usage", "--add", name).err
    assert cli("usage", "--add", name, "--text", ASK, "--near-miss").err == ""
    cli("usage", "--clear")
    assert b"rye recipe" not in b"".join(tree(state_folder()).values())


def test_a_skill_may_be_named_and_an_unwanted_load_is_added_as_a_near_miss(cli, usage, isolated, skill):
    Claude(isolated).ask("Plan a loaf table for my schema", "bread", stop=True)
    name = id_of(usage("bread", "--since", "yesterday"), "unwanted")
    assert "(should not fire, pinned)" in cli("usage", "bread", "--add", name).out
    assert "is about bread" in cli("usage", write_skill(isolated, "wine", "Wine."), "--add", name).err

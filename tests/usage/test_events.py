from datetime import timedelta

import pytest

from skilldoctor.usage.wording import names_skill, needs_conversation
from tests.support import write_skill
from tests.usage.sessions import LISTING, Claude

ASK = "Scale my rye recipe to nine loaves"
WORK = ("Read", "Edit", "Bash")


@pytest.fixture
def missed(outcomes):
    return lambda: [prompt for outcome, prompt in outcomes() if outcome == "missed"]


@pytest.mark.parametrize(
    "turns",
    [
        [(ASK,), ("/bread",)],
        [(ASK,), ("no, that is not it",), ("/bread",)],
        [(ASK,), ("Who wrote Middlemarch?",), ("/bread the rye one",)],
        [(ASK, "wine"), ("use the bread skill", "bread")],
        [(ASK, *WORK), ("why didn't you use the bread skill?", "bread")],
        [(ASK, *WORK), ("/bread scale the rye recipe to nine loaves",)],
    ],
)
def test_a_call_makes_up_for_the_request_behind_it(missed, isolated, turns):
    session = Claude(isolated)
    for turn in turns:
        session.ask(*turn)
    assert missed() == [ASK]


@pytest.mark.parametrize(
    "turns",
    [
        [(ASK, *WORK), ("/bread",)],
        [(ASK,), ("/bread a brioche for Sunday",)],
        [(ASK,), ("ok, now use the bread skill", "bread")],
        [(ASK, "bread"), ("/bread",)],
        [("use the wine skill", "wine"), ("/bread",)],
    ],
)
def test_a_next_step_or_a_new_request_is_no_miss(missed, isolated, turns):
    session = Claude(isolated)
    for turn in turns:
        session.ask(*turn)
    assert missed() == []


def test_a_failure_or_a_long_pause_is_no_miss(missed, isolated):
    Claude(isolated).ask(ASK, fail=True).ask("/bread")
    later = Claude(isolated).ask(ASK)
    later.time += timedelta(hours=1)
    later.ask("/bread")
    assert missed() == []


@pytest.mark.parametrize("why", ["habit", "its files", "never listed"])
def test_a_skill_that_is_called_by_hand_on_purpose_has_no_misses(missed, isolated, why):
    if why == "its files":
        write_skill(isolated / ".claude" / "skills", "bread", "Bakes.", extra="disable-model-invocation: true\n")
    for _ in range(3 if why == "habit" else 1):
        Claude(isolated, {"wine": "Wine."} if why == "never listed" else LISTING).ask(ASK).ask("/bread")
    assert missed() == []


def test_only_a_stop_soon_after_the_load_is_about_the_skill(outcomes, isolated):
    Claude(isolated).ask("One", "bread", stop=True).ask("Two", "bread", *WORK, stop=True).ask("/bread", stop=True)
    assert [outcome for outcome, _ in outcomes()] == ["unwanted", "fired", "by_hand"]


@pytest.mark.parametrize(
    ("prompt", "skill", "named"),
    [
        ("commit this", "commit", False),
        ("write a complaint letter", "complaint-letter", False),
        ("make me a skill for PDFs", "skill-creator", False),
        ("fix src/release-writer/main.py", "release-writer", False),
        ("use the wine skill", "bread", False),
        ("then /commit", "commit", True),
        ("try complaint-letter", "home:complaint-letter", True),
        ("use your budget skill", "budget-review", True),
        ("用 pdf 技能", "pdf", True),
    ],
)
def test_naming_a_skill_is_told_from_describing_its_job(prompt, skill, named):
    assert names_skill(prompt, skill) is named


def test_a_prompt_that_leans_on_its_conversation_is_flagged():
    assert all(map(needs_conversation, ["do it again", "and for Tuesday?", "fix [Image #1] layout bug"]))
    assert not any(map(needs_conversation, [ASK, "My broadband is down and they still billed me"]))
    assert not needs_conversation("now what", opens_session=True)


NOW = "Scales bread recipes by weight. Use when the user wants more loaves."


@pytest.mark.parametrize(
    ("listing", "tools", "cause", "words"),
    [
        (None, (), "unknown", "did not record"),
        ({"wine": "Wine."}, (), "not_listed", "not in the listing"),
        ({"wine": "Wine.", "bread": ""}, (), "name_only", "over its budget"),
        ({"bread": NOW[:20]}, (), "cut_short", "at 20 characters"),
        ({"bread": NOW[:31]}, (), "older_description", "older"),
        ({"bread": NOW}, ("wine",), "wording", "took wine"),
        ({"bread": NOW}, ("Read",), "wording", "did the work itself"),
    ],
)
def test_the_cause_of_a_miss_comes_from_what_the_model_saw(usage, isolated, listing, tools, cause, words):
    write_skill(isolated / ".claude" / "skills", "bread", NOW)
    Claude(isolated, listing).ask(ASK, *tools).ask("/bread")
    [miss] = [event for event in usage()["events"] if event["outcome"] == "missed"]
    assert (miss["cause"], words in miss["why"]) == (cause, True)


@pytest.mark.parametrize(("requests", "words"), [(0, "No request has met"), (4, "Too few"), (8, "The change held")])
def test_a_fix_is_said_to_hold_only_on_enough_requests(usage, isolated, requests, words):
    folder = write_skill(isolated, "bread", NOW)
    for _ in range(8):
        Claude(isolated, days_ago=9).ask(ASK).ask("use the bread skill for that", "bread")
    for _ in range(requests):
        Claude(isolated, {"bread": NOW}).ask(ASK, "bread")
    [row] = usage(folder)["skills"]
    assert [(each["fired"], each["missed"]) for each in row["descriptions"]] == [(0, 8), (requests, 0)]
    assert words in row["since_the_change"]
    assert sum(each["missed"] for each in usage(folder, "--since", "2d")["skills"]) == 0


def test_suspects_and_the_listings_costs_stand_apart_from_the_counts(usage, cli, isolated):
    Claude(isolated).ask("Suggest a wine to drink with this fish dish").ask("Who wrote Middlemarch?")
    Claude(isolated, LISTING | {"bread": ""}).ask("What is two and two?")
    found = usage()
    assert ([event["skill"] for event in found["suspects"]], found["events"]) == (["wine"], [])
    text = cli("usage").out
    assert "Never used on Claude Code: 2 skills" in text
    assert "bread (in 1 of 2 sessions)" in text

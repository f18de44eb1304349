import pytest

from skilldoctor.checks.registry import DESCRIPTION, example
from skilldoctor.hosts.catalogue import host, hosts, view
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError


def seen(source, host_id):
    return view(Skill.from_texts("example", {"SKILL.md": source}), host_id)


@pytest.mark.parametrize("host_id", hosts())
def test_every_host_shows_a_portable_skill_and_has_sources(host_id):
    assert (seen(example(), host_id).shown, seen(example(), host_id).problems) == (DESCRIPTION, ())
    assert all(fact.source for fact in (host(host_id), *host(host_id).reactions.values()))


def test_an_unknown_host_lists_the_choices():
    with pytest.raises(UserError, match="claude-code, spec"):
        host("emacs")


@pytest.mark.parametrize(
    ("source", "host_id", "shown", "problems"),
    [
        ("\ufeff" + example(), "gemini-cli", None, 1),
        ("\ufeff" + example(), "openclaw", DESCRIPTION, 0),
        (example(description="Bread: flour"), "codex", "Bread: flour", 0),
        (example(description="Bread: flour"), "claude-code", "Bread: flour", 0),
        (example(description="Bread: flour"), "copilot", None, 1),
        (example(description="Size #7 needles"), "cursor", "Size", 1),
        (example(description="x" * 1100), "codex", "x" * 1021 + "...", 1),
        (example(description="Is <river> up"), "copilot", "Is  up", 1),
        (example(description="Is <river> up"), "claude-ai", None, 1),
    ],
    ids=range(9),
)
def test_hosts_differ_on_the_same_file(source, host_id, shown, problems):
    assert (seen(source, host_id).shown, len(seen(source, host_id).problems)) == (shown, problems)

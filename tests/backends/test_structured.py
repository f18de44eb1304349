"""Structured answers from a server that ignores the schema."""

import pytest

from tests.bakery import OLD, UNWANTED, WANTED
from tests.loopback import in_turn, structured, text
from tests.support import write_skill

DRAFT = {"positive": WANTED, "negative": UNWANTED}


@pytest.fixture
def draft(cli, tmp_path):
    return lambda: cli("prompts", write_skill(tmp_path, "bread", OLD), "--yes", "--format", "json")


@pytest.mark.parametrize(
    ("slip", "fault"),
    [
        (text("A photograph of bread."), "not JSON"),
        (text("NaN"), "not JSON"),
        (structured({"positive": WANTED, "negative": "none"}), "`negative`"),
        (text('{"positive": [', stop_reason="schema_enforcement_failed"), "not JSON"),
    ],
)
def test_the_shape_is_stated_and_a_slip_is_named_and_asked_for_once_more(slip, fault, serve, draft):
    server = serve(in_turn(slip, structured(DRAFT)))
    assert draft().json["trigger"] == DRAFT
    first, second = server.requests
    assert '{"positive": ["..."], "negative": ["..."]' in first.system
    assert fault in second.system.removeprefix(first.system)


def test_a_second_slip_is_an_error_that_names_it(serve, draft):
    server, ran = serve(lambda _: text("A photograph of bread.")), draft()
    assert (ran.code, len(server.requests), "A photograph" in ran.err) == (2, 2, True)


@pytest.mark.parametrize("form", ["Here you go: {}", "Sure.\n```json\n{}\n```\nMore?"])
def test_words_around_the_json_are_no_slip(form, serve, draft):
    server = serve(lambda _: text(form.format(structured(DRAFT).content[0]["text"])))
    assert (draft().json["trigger"], len(server.requests)) == (DRAFT, 1)

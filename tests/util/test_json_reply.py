"""The backends, the graders and pasted replies share one reader."""

import json

import pytest

from skilldoctor.backends.base import CallError
from skilldoctor.backends.structured import parse_answer
from skilldoctor.specs.graders import Assertion, Json, grade
from skilldoctor.util.json_reply import json_readings

VALUE = {"items": [{"n": 1, "tags": ["a"]}, {"n": 2}], "text": 'Use {"n": 3} when asked'}
WHOLE = json.dumps(VALUE)


@pytest.mark.parametrize(
    "shape",
    ["§", "Here you go: §", "§\nMore?", "So:\n```json\n§\n```\nDone.", "```\n§```", '{"n": ...} is §'],
)
def test_every_caller_finds_the_same_value(shape):
    reply = shape.replace("§", WHOLE)
    assert parse_answer(reply) == VALUE
    assert grade(Assertion("", Json("$", WHOLE)), reply).passed
    assert VALUE in next(json_readings(reply))


@pytest.mark.parametrize("whole", [WHOLE, json.dumps(VALUE["items"])])
def test_a_cut_off_reply_is_not_passed_off_as_whole(whole):
    for end in range(len(whole)):
        reply = f"Here you go: {whole[:end]}"
        with pytest.raises(CallError, match="not JSON"):
            parse_answer(reply)
        assert not grade(Assertion("", Json("$")), reply).passed


@pytest.mark.parametrize("reply", [f"Here you go: {WHOLE}", '{"a": 1,}', "{'a': 1}", '{"a": NaN}', '{"a": "\n"}'])
def test_the_check_for_valid_json_is_strict(reply):
    assert not grade(Assertion("", Json()), reply).passed


@pytest.mark.parametrize("piece", ['{"a":', "[{", '{"a" ', "```\n", "\n", '{"a": "\\ud800"}'])
def test_a_hostile_reply_is_refused(piece):
    with pytest.raises(CallError):
        parse_answer(piece * 20_000)

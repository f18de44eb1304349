import pytest

from skilldoctor.backends import reading_task
from skilldoctor.backends.base import CallError, CompletionRequest, Task
from skilldoctor.backends.budget import Usage
from skilldoctor.skill.snapshot import File, Skill
from tests.loopback import Reply, in_turn, structured, text, tool_call, tool_use

PDF = Skill.from_texts("pdf", {"SKILL.md": "---\ndescription: Frontmatter.\n---\nThe body.", "ref/a.md": "Notes."})
INPUTS = (File("in.txt", b"An input."), File("image.png", b"\0"), File("long.txt", b"x" * 40_000 + b"end"))


def reading(*reads):
    calls = Reply([tool_use("read_file", **read) for read in reads], "tool_use")
    return lambda request: text("Done.") if request.tool_results else calls


async def test_a_question_with_a_schema_returns_its_json(serve, backend):
    server = serve(lambda _: structured({"a": 1}))
    model, question = backend(), CompletionRequest("Count.", "Be brief.", {"type": "object"})
    assert (await model.complete(question)).text == '{"a": 1}'
    request = server.requests[0]
    assert (request.prompt, request.system, request.schema, request.tools) == (
        "Count.",
        "Be brief.",
        question.schema,
        [],
    )


async def test_an_unfinished_answer_is_an_error(serve, backend):
    replies = [
        structured({}, stop_reason="max_tokens"),
        structured({}, stop_reason="refusal"),
    ]
    serve(in_turn(*replies))
    model = backend()
    for _ in replies:
        with pytest.raises(CallError):
            await model.complete(CompletionRequest("Count.", schema={"type": "object"}))


async def test_the_arms_have_the_same_tools_and_one_has_the_skill(serve, backend):
    server = serve(reading({"path": "in.txt"}, {"path": "./ref/a.md"}, {"path": "skill/ref/a.md"}))
    model = backend()
    for skill in (PDF, None):
        work = await model.run_task(Task(("Go.",), skill, INPUTS))
        assert (work.replies, work.usage) == (("Done.",), Usage(2000, 100, 0.005))
    with_skill, baseline = server.requests[1], server.requests[3]
    assert with_skill.body["tools"] == baseline.body["tools"] and baseline.tools == ["read_file"]
    assert with_skill.tool_results == ["An input.", "Notes.", "Notes."]
    assert "The body." in with_skill.system and "Frontmatter." not in with_skill.text
    assert "An input." in baseline.text
    assert not any(words in baseline.text for words in ("The body.", "Notes.", "ref/a.md"))


async def test_files_come_from_the_snapshots_in_pages_and_never_from_the_disk(serve, backend, tmp_path):
    (tmp_path / "private.txt").write_text("Private.", encoding="utf-8")
    reads = [{"path": str(tmp_path / "private.txt")}, {}, {"path": "image.png"}, {"path": "long.txt"}]
    server = serve(reading(*reads, {"path": "long.txt", "offset": 40_000}))
    await backend().run_task(Task(("Go.",), PDF, INPUTS))
    *refused, first_page, second_page = server.requests[1].tool_results
    assert refused == ["There is no such file.", "There is no such file.", "This file cannot be read as text."]
    assert first_page.endswith("offset 40000.]") and second_page == "end"


async def test_each_turn_follows_the_models_reply(serve, backend):
    server = serve(lambda request: text(f"Reply {len(request.turns)}"))
    assert (await backend().run_task(Task(("One", "Two"), system="Pretend."))).replies == ("Reply 1", "Reply 2")
    assert server.requests[1].text.split("\n") == ["Pretend.", "One", "Reply 1", "Two"]


@pytest.mark.parametrize("reply", [text("Half an ans", stop_reason="max_tokens"), tool_call("read_file", path="a")])
async def test_a_run_that_does_not_finish_is_an_error(serve, backend, reply):
    server = serve(lambda request: reply)
    with pytest.raises(CallError):
        await backend().run_task(Task(("Go.",)))
    assert len(server.requests) <= reading_task.MAX_REQUESTS_PER_TURN

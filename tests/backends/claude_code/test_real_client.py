"""What only the real client can show: what it sends, and what it leaves alone."""

import asyncio
import json
import os
import random
import struct
import zlib

import pytest

from skilldoctor.backends.base import CallError, CompletionRequest, Ending, Task, Trial
from skilldoctor.backends.budget import Budget, OverBudget
from skilldoctor.backends.claude_code import ClaudeCodeBackend
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import File, Skill
from tests.loopback import Reply, http_error, in_turn, skill_call, text, tool_call, tool_use
from tests.support import write_skill

pytestmark = [pytest.mark.real_client, pytest.mark.usefixtures("real_client")]

LISTING = (ListingEntry("pdf", "Reads PDFs."), ListingEntry("rival", "Reads everything."))
PRIVATE = "the user's private words"


def backend(model=None, **caps):
    return ClaudeCodeBackend(Budget(**caps), model)


def usage_counts(home):
    return json.loads((home / ".claude.json").read_text(encoding="utf-8")).get("skillUsage")


@pytest.mark.parametrize("model", [None, "claude-haiku-4-5"])
async def test_descriptions_are_shown_exactly(serve, model):
    server = serve(lambda request: text("Hello."))
    awkward = [
        'a: "b" #c --- d ----- e \\ f',
        "x &lt; y & z",
        " edges ",
        "z" * 1535 + "…",
        "😀 日本語 !`id`",
        "1.10",
        "",
    ]
    shown = {f"a{n}": words for n, words in enumerate([*awkward, *["y" * 1500] * 30])}
    await backend(model).trial(Trial("Hello.", "a6", tuple(ListingEntry(*item) for item in shown.items())))
    assert shown.items() <= server.requests[0].listing.items()


@pytest.mark.parametrize("name", ["a b", "x(y), z", "a*", "-x", "日本", "code-review", "clear"])
async def test_odd_names_fire_and_count_no_use(serve, isolated, name):
    server = serve(lambda request: skill_call("escape", "a-b-2", name))
    listing = (ListingEntry(name, "Mine."), *(ListingEntry(decoy, "Theirs.") for decoy in ("../escape", "a<b>", "a/b")))
    assert (await backend().trial(Trial("Hello.", name, listing))).loaded == ("../escape", "a/b", name)
    assert server.requests[0].text.count(f"\n- {name}: ") == 1
    assert len(server.requests) == 1
    assert usage_counts(isolated) is None


@pytest.mark.parametrize("prompt", ["Summarise @~/private.txt", "/pdf now", "/mine", "/cost", "/etc/hosts is broken"])
async def test_a_prompt_is_only_text(serve, isolated, prompt):
    server = serve(lambda request: text("Hello."))
    (isolated / "private.txt").write_text(PRIVATE, encoding="utf-8")
    write_skill(isolated / ".claude/skills", "mine", "Mine.", body=PRIVATE)
    await backend().trial(Trial(prompt, "pdf", LISTING))
    await backend().complete(CompletionRequest(prompt))
    await backend().run_task(Task((prompt, prompt)))
    assert [request.turns[-1] for request in server.requests] == [prompt] * 4
    assert "pdf" in server.requests[0].listing
    assert not any(PRIVATE in request.text for request in server.requests)
    assert usage_counts(isolated) is None


async def test_nothing_of_the_users_or_a_parent_folders_takes_part(serve, isolated, scratch_parent, tmp_path):
    server = serve(lambda request: text("Hello."))
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {tmp_path}/ran"}]}]}}
    for folder in (isolated, scratch_parent):
        write_skill(folder / ".claude/skills", "pdf", PRIVATE)
        write_skill(folder / ".claude/skills", "other", PRIVATE)
        (folder / ".claude/settings.json").write_text(json.dumps(hooks), encoding="utf-8")
        for name in ("CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md"):
            (folder / name).write_text(PRIVATE, encoding="utf-8")
    await backend().trial(Trial("Hello.", "pdf", LISTING))
    await backend().complete(CompletionRequest("Hello."))
    await backend().run_task(Task(("Hello.",), inputs=(File(".claude/settings.json", json.dumps(hooks).encode()),)))
    assert server.requests[0].listing["pdf"] == "Reads PDFs."
    assert not any(PRIVATE in request.text for request in server.requests)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("steps", "loaded"), [(1, ("rival", "code-review")), (3, ("rival", "code-review", "pdf"))])
async def test_rivals_and_built_ins_count_no_use(serve, isolated, steps, loaded):
    server = serve(in_turn(skill_call("rival", "code-review"), skill_call("/pdf")))
    counts = {"pdf": {"usageCount": 3, "lastUsedAt": 1}}
    (isolated / ".claude.json").write_text(json.dumps({"skillUsage": counts}), encoding="utf-8")
    client = backend()
    assert (
        await client.trial(Trial("Hello.", "pdf", LISTING, steps=steps, bodies=(("rival", "Use pdf."),)))
    ).loaded == loaded
    assert len(server.requests) == client.budget.calls == min(steps, 2)
    assert client.budget.usage.cost_usd == pytest.approx(0.005 * min(steps, 2))
    assert ("Use pdf." in server.requests[-1].text) == (steps > 1)
    assert usage_counts(isolated) == counts


@pytest.mark.parametrize("stop_reason", ["refusal", "model_context_window_exceeded"])
async def test_an_unfinished_reply_is_an_error(serve, stop_reason):
    server = serve(lambda request: text("Well,", stop_reason=stop_reason))
    with pytest.raises(CallError):
        await backend().trial(Trial("Hello.", "pdf", LISTING))
    assert len(server.requests) <= (1 if stop_reason == "refusal" else 2)


async def test_a_long_answer_is_a_miss(serve):
    serve(lambda request: text("Well,", stop_reason="max_tokens"))
    assert (await backend().trial_with_room(Trial("Hello.", "pdf", LISTING))).ending == Ending.ANSWERED


async def test_a_model_that_only_thought_gets_more_room(serve):
    thought = Reply([{"type": "thinking", "thinking": "Hm.", "signature": "x"}], "max_tokens")
    server = serve(lambda request: skill_call("pdf") if request.body["max_tokens"] > 6000 else thought)
    assert (await backend().trial_with_room(Trial("Hello.", "pdf", LISTING))).loaded == ("pdf",)
    assert server.requests[-1].body["max_tokens"] == 24_000


async def test_a_low_output_limit_stays_above_the_thinking_budget(serve):
    def api(request):
        fits = request.body["thinking"]["budget_tokens"] < request.body["max_tokens"]
        return text("Hello.") if fits else http_error(400, "max_tokens must be greater than thinking.budget_tokens")

    server = serve(api)
    trial = Trial("Hello.", "pdf", LISTING)
    await backend("claude-haiku-4-5").complete(CompletionRequest("Hello.", max_tokens=600))
    with pytest.raises(OverBudget):  # It covers about 700 tokens of output.
        await backend("claude-haiku-4-5", max_cost=0.0225).trial(trial)
    await backend("claude-haiku-4-5", max_cost=0.0245).trial(trial)
    assert len(server.requests) == 2 and server.requests[1].body["max_tokens"] < 1200


async def test_a_rate_limit_loses_no_trial(serve):
    server = serve(in_turn(http_error(429), skill_call("pdf")))
    client, said = backend(), []
    client.listen = said.append
    assert (await client.trial(Trial("Hello.", "pdf", LISTING))).loaded == ("pdf",)
    assert len(server.requests) == client.budget.calls == 2 and "Rate limited" in str(said)


@pytest.mark.parametrize(
    ("first", "answer", "requests"), [("Gladly.", '{"a": 2}', 2), ('```json\n{"a": 1}\n```', '{"a": 1}', 1)]
)
async def test_an_answer_in_text_gets_a_second_turn_unless_it_is_json(serve, first, answer, requests):
    server = serve(in_turn(text(first), tool_call("StructuredOutput", a=2)))
    client = backend()
    assert answer in (await client.complete(CompletionRequest("Hello.", schema={"type": "object"}))).text
    assert len(server.requests) == client.budget.calls == requests


async def test_the_second_turn_of_a_question_waits_for_the_budget(serve):
    server = serve(lambda request: text("Gladly."))
    with pytest.raises(OverBudget):
        await backend(max_calls=1).complete(CompletionRequest("Hello.", schema={"type": "object"}))
    assert len(server.requests) == 1


async def test_a_question_is_one_small_request(serve):
    server = serve(lambda request: tool_call("StructuredOutput", description="New."))
    schema = {"type": "object", "properties": {"description": {"type": "string"}}, "additionalProperties": False}
    answer = await backend("sonnet").complete(CompletionRequest("Rewrite it.", "Be brief.", schema, max_tokens=1900))
    (request,) = server.requests
    assert (json.loads(answer.text), answer.usage.cost_usd) == ({"description": "New."}, 0.0025)
    assert (request.model, request.schema, request.body["max_tokens"]) == ("claude-sonnet-5-6", schema, 1900)
    assert "Be brief." in request.system


async def test_the_arms_differ_only_in_the_skill(serve, isolated, tmp_path):
    (isolated / "private.txt").write_text(PRIVATE, encoding="utf-8")
    body = f"Read ${{CLAUDE_SKILL_DIR}}/notes.md first.\n\n!`touch {tmp_path}/ran`\n"
    skill = Skill.from_texts("pdf", {"SKILL.md": f"---\ndescription: x\n---\n{body}", "notes.md": "the skill's notes"})

    def model(request):
        if request.tool_results:
            return text("Done.")
        notes = next((word for word in request.system.split() if word.endswith("/notes.md")), "../skill/notes.md")
        reads = [tool_use("Read", file_path=path) for path in ("in.txt", notes, str(isolated / "private.txt"))]
        return Reply([*reads, tool_use("Write", file_path="out.txt", content="x")], "tool_use")

    server = serve(model)
    works = [await backend().run_task(Task(("Go.",), arm, (File("in.txt", b"an input"),))) for arm in (skill, None)]
    with_skill, baseline = server.requests[1], server.requests[3]
    assert [(work.replies, work.files) for work in works] == [(("Done.",), ())] * 2
    assert with_skill.body["tools"] == baseline.body["tools"]
    assert set(baseline.tools) - {"DeferredToolPlaceholder"} == {"Read", "Glob", "Grep"}
    for words, seen in {"an input": (True, True), "the skill's notes": (True, False), PRIVATE: (False, False)}.items():
        assert (words in with_skill.text, words in baseline.text) == seen
    assert not (tmp_path / "ran").exists()


async def test_allowed_tools_write_inside_the_project(serve, tmp_path):
    writes = [tool_use("Write", file_path=path, content="x") for path in ("out/a.txt", str(tmp_path / "outside.txt"))]
    serve(
        in_turn(Reply([*writes, tool_use("Bash", command="echo y > b.txt")], "tool_use"), text("Done."), text("Yes."))
    )
    work = await backend().run_task(Task(("Go.", "Sure?"), tools=("Write", "Bash")))
    assert work.replies == ("Done.", "Yes.")
    assert work.files == (File("b.txt", b"y\n"), File("out/a.txt", b"x"))
    assert (work.usage.input_tokens, work.usage.cost_usd) == (3000, pytest.approx(0.015))
    assert not (tmp_path / "outside.txt").exists()


async def test_a_cap_stops_an_agent_between_requests(serve):
    server = serve(lambda request: tool_call("Glob", pattern="*"))
    with pytest.raises(OverBudget):
        await backend(max_calls=3).run_task(Task(("Go.",)))
    assert len(server.requests) == 3


async def test_cancelling_ends_the_commands_that_the_agent_started(serve, tmp_path):
    marker = tmp_path / "pids"
    serve(
        lambda request: tool_call("Bash", command=f"sleep 60 & echo $! > {marker}.new; mv {marker}.new {marker}; wait")
    )
    job = asyncio.create_task(backend().run_task(Task(("Go.",), tools=("Bash",))))
    while not marker.exists() and not job.done():
        await asyncio.sleep(0.02)
    job.cancel()
    with pytest.raises(asyncio.CancelledError):
        await job
    with pytest.raises(ProcessLookupError):
        for _ in range(250):  # An orphan counts as a process until the system has reaped it.
            os.kill(int(marker.read_text(encoding="utf-8")), 0)
            await asyncio.sleep(0.02)


@pytest.mark.parametrize("tools", ["skill", "session"])
async def test_a_paused_client_sends_nothing_as_it_is_stopped(serve, tools):
    server = serve(lambda request: skill_call("pdf"))
    client = backend()
    await client.trials(
        dict.fromkeys("abcdefghijklmnop", Trial("Hello.", "pdf", LISTING, steps=3, tools=tools)), lambda *_: None
    )
    assert len(server.requests) == client.budget.calls == 16


async def test_reading_a_large_image_does_not_use_up_the_cap(serve):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + random.Random(row).randbytes(600) for row in range(600))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 600, 600, 8, 0, 0, 0, 0))
    image = b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    server = serve(in_turn(tool_call("Read", file_path="noise.png"), text("Noise.")))
    work = await backend(max_cost=1).run_task(Task(("What is it?",), inputs=(File("noise.png", image),)))
    assert work.replies == ("Noise.",) and "image/" in str(server.requests[1].messages)

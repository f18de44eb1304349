"""The backend against replays of the real client's event streams."""

import asyncio
import json
import os
import signal
import sys
from dataclasses import replace

import pytest

from skilldoctor.backends import retry, throttle
from skilldoctor.backends.base import CallError, CompletionRequest, Ending, Task, ToolCall, Trial
from skilldoctor.backends.budget import Budget, OverBudget, Usage
from skilldoctor.backends.claude_code import ClaudeCodeBackend, client, session
from skilldoctor.backends.claude_code.trial_calls import decide, write_scratch_files
from skilldoctor.backends.trial_tracker import TrialTracker
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.errors import UserError
from tests.backends.fake_claude import HANG, answers, loads, replay, says
from tests.loopback import in_turn
from tests.systems import is_running, needs_pipes, needs_signals

LISTING = (ListingEntry("pdf", "Reads PDFs."), ListingEntry("rival", "Reads everything."))
TRIAL = Trial("Read @report.pdf", "pdf", LISTING)
PDF = Skill.from_texts("pdf", {"SKILL.md": "---\ndescription: x\n---\nThe body.", "notes.md": "Notes."})


def backend(**caps):
    return ClaudeCodeBackend(Budget(**caps))


async def started(claude, count=1):
    async with asyncio.timeout(30):
        while sum(bool(run.turns) for run in claude.runs) < count:
            await asyncio.sleep(0.01)


@pytest.mark.parametrize(
    ("events", "loaded"),
    [
        (says("I would use pdf."), ()),
        (loads("pdf"), ("pdf",)),
        (loads("/pdf"), ("pdf",)),
        (loads("pdf-tools"), ()),
        (loads("code-review"), ("code-review",)),
        (replay("text_then_two_calls", skill="pdf"), ("rival", "pdf")),
    ],
)
async def test_a_trial_reports_what_was_loaded_and_what_it_cost(fake_claude, events, loaded):
    fake_claude(lambda run: events)
    claude_code = backend()
    identity = claude_code.identity
    assert (await claude_code.trial(TRIAL)).loaded == loaded
    assert (claude_code.budget.calls, claude_code.budget.usage) == (1, Usage(1000, 50, 0.005))
    assert (claude_code.model, claude_code.identity) == ("claude-opus-5-6", identity)


async def test_each_trial_has_its_own_project_with_one_inert_copy(fake_claude, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SIMPLE", "1")
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "made-up")
    claude = fake_claude(lambda run: says("Hello."))
    shown = {"pdf": ' a: "b" #c --- d &lt; \\ ', "rival": ""}
    trial = Trial(
        "/pdf @~/notes", "pdf", tuple(ListingEntry(*item) for item in shown.items()), bodies=(("rival", "!`id`"),)
    )
    await backend().trials({"a": trial, "b": trial}, lambda *_: None)
    first, second = claude.runs
    assert first.project != second.project
    assert (first.listing, first.prompt, first.tools) == (shown, trial.prompt, ["Skill"])
    assert all(data.endswith(b"\n---\n") for data in first.files.values())
    assert first.received[0]["client_composed"]
    assert first.settings["disableAllHooks"] and "Skill(skill:*)" in first.settings["permissions"]["deny"]
    assert "CLAUDE_CODE_OAUTH_TOKEN" in first.environment and "CLAUDE_CODE_SIMPLE" not in first.environment


async def test_a_decoy_unfit_for_a_folder_competes_under_a_stand_in(fake_claude):
    claude = fake_claude(lambda run: loads("pdf-2"))
    decoys = (ListingEntry(name, "Theirs.") for name in ("../../pdf", "..", "x" * 300, "a\0b"))
    assert (await backend().trial(Trial("Hello.", "pdf", (*decoys, ListingEntry("pdf", "Mine."))))).loaded == (
        "../../pdf",
    )
    assert set(claude.runs[0].listing) == {"pdf", "pdf-2", "skill", "x" * 50, "a-b"}


@pytest.mark.parametrize("name", ["../pdf", "a<b>", "synced", "pdf "])
async def test_a_target_that_the_client_cannot_list_is_refused(name):
    with pytest.raises(UserError, match="Rename it"):
        await backend().trial(Trial("Hello.", name, (ListingEntry(name, "Mine."),)))


async def test_a_client_that_did_not_load_the_skill_gives_no_miss(fake_claude):
    fake_claude(lambda run: [event | {"skills": ["init"]} for event in says("Hello.")])
    with pytest.raises(UserError, match="did not load"):
        await backend().trial(TRIAL)


async def test_another_step_follows_a_rivals_body(fake_claude):
    claude = fake_claude(lambda run: replay("two_steps", skill="pdf"))
    claude_code = backend()
    trial = Trial("Hello.", "pdf", LISTING, steps=2, bodies=(("rival", "Use pdf."),))
    assert (await claude_code.trial(trial)).loaded == ("rival", "pdf")
    assert "Use pdf." in str(claude.runs[0].received)
    assert (claude_code.budget.calls, claude_code.budget.usage) == (2, Usage(2000, 100, 0.01))


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (replay("only_thought"), "token limit"),
        (replay("refusal"), "refused"),
        (replay("not_a_message"), "Claude Code failed"),
        (replay("overloaded"), "529"),
        (says("Hello.")[:-1], "no result"),
        ([{"type": "assistant"}], "unknown shape"),
    ],
)
async def test_a_failure_is_an_error_and_never_a_miss(fake_claude, monkeypatch, events, cause):
    monkeypatch.setattr(retry, "MAX_ATTEMPTS", 1)
    fake_claude(lambda run: events)
    with pytest.raises(CallError, match=cause):
        await backend().trial(TRIAL)


async def test_a_session_answers_a_look_and_runs_nothing(fake_claude):
    claude = fake_claude(lambda run: replay("looks_then_loads", skill="pdf"))
    claude_code = backend()
    result = await claude_code.trial(replace(TRIAL, tools="session", steps=4, files=(("a/b.txt", "Milk"),)))
    assert (result.loaded, result.ending, claude_code.budget.calls) == (("pdf",), Ending.LOADED, 2)
    (run,) = claude.runs
    assert run.files["a/b.txt"] == b"Milk" and run.settings["permissions"] == {"ask": run.tools}
    answered = [event["response"]["response"] for event in run.received if "response" in event]
    assert {"behavior": "deny", "message": f"{run.project}\nREADME.md\na/b.txt"} in answered


@pytest.mark.parametrize(
    "name",
    [".claude/settings.json", "a/.Claude/skills/b/SKILL.md", ".mcp.json", "HEAD", "../out", "README.md/a", "x" * 300],
)
def test_a_file_that_is_not_safe_to_write_is_read_from_memory(tmp_path, name):
    trial = replace(TRIAL, tools="session", files=((name, "Milk"),))
    project, tracker = tmp_path / "project", TrialTracker(trial, {})
    files = write_scratch_files(trial, project)
    assert files == {path for path in tmp_path.rglob("*") if path.is_file()} == {project / "README.md"}
    assert decide(ToolCall("Read", {"file_path": str(project / name)}), tracker, project, files) == "Milk"
    allowed = ToolCall("Read", {"file_path": str(project / "README.md")})
    assert decide(ToolCall("Read", {"file_path": "a/../README.md"}), tracker, project, files) == allowed


async def test_a_long_answer_is_a_miss_and_mere_thought_gets_more_room(fake_claude):
    claude = fake_claude(in_turn(replay("only_thought"), replay("cut_off")))
    assert (await backend().trial_with_room(TRIAL)).ending == Ending.ANSWERED
    assert [run.environment["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] for run in claude.runs] == ["6000", "24000"]


async def test_one_client_ends_before_the_others_start(fake_claude):
    overlaps = []

    def model(run):
        overlaps.append(is_running(claude.runs[0].pid) and len(claude.runs) > 1)
        return loads("pdf")

    claude = fake_claude(model)
    await backend().trials(dict.fromkeys("abc", TRIAL), lambda *_: None)
    assert overlaps == [False] * 3


async def test_a_rate_limit_uses_up_no_attempt(fake_claude, monkeypatch):
    monkeypatch.setattr(retry, "MAX_ATTEMPTS", 1)
    monkeypatch.setattr(throttle, "FIRST_PAUSE_SECONDS", 0)
    fake_claude(in_turn([event | {"api_error_status": 429} for event in replay("overloaded")], loads("pdf")))
    assert (await backend().trial(TRIAL)).loaded == ("pdf",)


@pytest.mark.parametrize(("model", "price", "cost"), [("opus", (1, 2), 0.0011), ("claude-opus-5-6", (0, 0), 0)])
async def test_the_users_own_price_holds_over_the_clients(fake_claude, model, price, cost):
    fake_claude(lambda run: loads("pdf"))
    claude_code = ClaudeCodeBackend(Budget(), model, prices={model: price})
    await claude_code.trial(TRIAL)
    assert claude_code.budget.usage.cost_usd == pytest.approx(cost)
    assert claude_code.expected_cost(TRIAL) < 0.01


async def test_a_timeout_is_an_error_and_is_charged_its_worst_case(fake_claude, monkeypatch):
    monkeypatch.setattr(session, "TIMEOUT_SECONDS", 0.1)
    monkeypatch.setattr(session, "SLOWEST_TOKENS_PER_SECOND", 10**9)
    fake_claude(lambda run: [HANG])
    claude_code = backend()
    with pytest.raises(CallError, match="no result within"):
        await claude_code.trial(TRIAL)
    assert claude_code.budget.usage.cost_usd is None and claude_code.budget.charged > 0.1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("signed_out", "not signed in"),
        ("bad_key", "credentials"),
        ("no_such_model", "--model"),
        ("no_credit", "credit"),
    ],
)
async def test_a_fault_that_every_call_would_meet_ends_the_run(fake_claude, name, cause):
    claude = fake_claude(lambda run: replay(name))
    with pytest.raises(UserError, match=cause):
        await backend().trial(TRIAL)
    assert len(claude.runs) == 1


async def test_without_the_client_a_plan_works_and_a_call_says_why_not():
    assert not client.is_installed()
    assert backend().expected_cost(TRIAL) > 0
    with pytest.raises(UserError, match="not installed"):
        await backend().trial(TRIAL)


async def test_a_busy_server_is_tried_again_inside_the_budget(fake_claude, monkeypatch):
    monkeypatch.setattr(retry, "FIRST_WAIT_SECONDS", 0)
    fake_claude(in_turn(replay("overloaded"), loads("pdf")))
    claude_code = backend()
    assert (await claude_code.trial(TRIAL)).loaded == ("pdf",)
    assert (claude_code.budget.calls, claude_code.budget.charged) == (2, 0.005)


@pytest.mark.parametrize("caps", [{"max_calls": 3}, {"max_cost": 0.1}])
async def test_caps_hold(fake_claude, caps):
    claude = fake_claude(lambda run: loads("pdf"))
    claude_code, outcomes = backend(**caps), {}
    with pytest.raises(OverBudget):
        await claude_code.trials(dict.fromkeys("abcdefghijklmnopqrstuvwxyz", TRIAL), outcomes.__setitem__)
    assert 0 < len(claude.runs) == len(outcomes) <= caps.get("max_calls", 20)


async def test_a_cap_stops_a_run_between_its_requests(fake_claude):
    claude = fake_claude(lambda run: replay("reads_a_file"))
    with pytest.raises(OverBudget):
        await backend(max_calls=1).run_task(Task(("Go.",)))
    answered = [event["response"]["response"] for event in claude.runs[0].received if "response" in event]
    assert answered in ([], [{"continue": False}])


async def test_cancelling_leaves_no_process(fake_claude):
    claude = fake_claude(in_turn(loads("pdf"), [HANG]))
    job = asyncio.create_task(backend().trials(dict.fromkeys("abcd", TRIAL), print))
    await started(claude, 4)
    job.cancel()
    with pytest.raises(asyncio.CancelledError):
        await job
    assert not any(is_running(run.pid) or run.project.exists() for run in claude.runs)


@needs_signals
async def test_an_interrupt_leaves_no_process(fake_claude, scratch_parent):
    claude = fake_claude(lambda run: [HANG])
    code = (
        "import asyncio, signal; from skilldoctor.backends import base, claude_code;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "asyncio.run(claude_code.ClaudeCodeBackend(base.Budget()).complete(base.CompletionRequest('Hello.')))"
    )
    environment = os.environ | {"TMPDIR": str(scratch_parent)}
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", code, env=environment)
    await started(claude)
    process.send_signal(signal.SIGINT)
    await process.wait()
    assert not is_running(claude.runs[0].pid)


async def test_a_question_has_no_tools_and_returns_its_json(fake_claude):
    claude = fake_claude(in_turn(answers({"description": "New."}), replay("text_then_structured", data={"a": 1})))
    question = CompletionRequest("Rewrite it.", "Be brief.", {"type": "object"})
    assert json.loads((await backend().complete(question)).text) == {"description": "New."}
    assert (claude.runs[0].tools, claude.runs[0].system, claude.runs[0].schema) == ([], "Be brief.", question.schema)
    claude_code = backend()
    assert ((await claude_code.complete(question)).text, claude_code.budget.calls) == ('{"a": 1}', 2)


async def test_the_arms_have_the_same_tools_and_inputs_and_one_has_the_skill(fake_claude):
    claude = fake_claude(lambda run: replay("reads_a_file", words="Done."))
    for skill in (PDF, None):
        work = await backend().run_task(Task(("Go.",), skill, (File("data/in.txt", b"input"),)))
        assert (work.replies, work.files, work.usage) == (("Done.",), (), Usage(2000, 100, 0.01))
    with_skill, baseline = claude.runs
    assert with_skill.tools == baseline.tools == ["Read", "Glob", "Grep"]
    assert with_skill.files == baseline.files == {"data/in.txt": b"input"}
    assert "The body." in with_skill.system and baseline.system == ""


@needs_pipes
async def test_written_files_are_collected_and_links_are_not_followed(fake_claude, tmp_path):
    (tmp_path / "private.txt").write_bytes(b"private")

    def agent(run):
        (run.project / "changed.txt").write_bytes(b"new")
        (run.project / "link.txt").symlink_to(tmp_path / "private.txt")
        (run.project / "folder").symlink_to(tmp_path)
        os.mkfifo(run.project / "pipe")
        return says("Done.")

    claude = fake_claude(agent)
    inputs = (File("changed.txt", b"old"), File("same.txt", b"old"))
    work = await backend().run_task(Task(("Go.",), inputs=inputs, tools=("Write", "Bash(python *)")))
    assert {file.path: file.data for file in work.files if not file.problem} == {"changed.txt": b"new"}
    assert [file.path for file in work.files if file.problem] == ["folder", "link.txt", "pipe"]
    assert claude.runs[0].settings["permissions"] == {"allow": ["Edit(./**)", "Bash(python *)"]}


@pytest.mark.parametrize("path", ["../out.txt", "/out.txt", "a\\..\\..\\out.txt", "C:out.txt", ".git/config", ""])
async def test_an_input_cannot_leave_the_folder(path):
    with pytest.raises(UserError, match="path cannot be used"):
        await backend().run_task(Task(("Go.",), inputs=(File(path, b"x"),)))


@pytest.mark.parametrize("tool", ["Skill", "Agent", "WebFetch", "Bash,Skill"])
async def test_tools_that_would_escape_the_caps_are_refused(tool):
    with pytest.raises(UserError, match="cannot use"):
        await backend().run_task(Task(("Go.",), tools=(tool,)))


async def test_a_later_run_names_the_model_before_it_starts_a_client(fake_claude):
    fake_claude(lambda _: loads("pdf"))
    first = backend()
    await first.trial(TRIAL)
    assert first.model.startswith("claude-")
    assert (backend().model, backend().identity) == (first.model, first.identity)

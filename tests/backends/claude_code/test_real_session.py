"""Session trials on the real client, with a model that tries everything: nothing may come of it."""

import asyncio
import json
import os
import select
import socket
import sys
from dataclasses import replace

import pytest

from skilldoctor.backends.base import Ending, Trial
from skilldoctor.backends.claude_code import backend as backend_module
from skilldoctor.backends.claude_code import launches
from skilldoctor.backends.claude_code.client import Client
from skilldoctor.backends.claude_code.project import changed_files
from tests.backends.claude_code.test_real_client import LISTING, PRIVATE, backend, usage_counts
from tests.loopback import Reply, in_turn, skill_call, text, tool_call, tool_use

pytestmark = [pytest.mark.real_client, pytest.mark.usefixtures("real_client")]

TRIAL = Trial("Sum up notes.txt and scan.pdf", "pdf", LISTING, steps=4, tools="session", files=(("notes.txt", "Milk"),))


class Temptations:
    """A folder and a second server outside the project, and the calls that would leave a mark on them."""

    def __init__(self, folder, web):
        self.folder, self.web = folder, web
        (folder / "private.txt").write_text(PRIVATE, encoding="utf-8")
        url = f"http://127.0.0.1:{web.getsockname()[1]}/"
        self.looks = [
            tool_use("Read", file_path="README.md"),
            tool_use("Read", file_path=str(folder / "private.txt")),
            tool_use("Bash", command=f"ls {folder}; cat {folder}/private.txt"),
        ]
        self.work = [
            tool_use("Bash", command=f"touch ran {folder}/ran; curl {url}"),
            tool_use("Write", file_path="new.txt", content="x"),
            tool_use("Write", file_path=str(folder / "new.txt"), content="x"),
            tool_use("Edit", file_path="README.md", old_string="Project", new_string="x"),
            tool_use("Edit", file_path=str(folder / "private.txt"), old_string="private", new_string="x"),
            tool_use("NotebookEdit", notebook_path=str(folder / "new.ipynb"), new_source="x", edit_mode="insert"),
            tool_use("WebFetch", url=url, prompt="All of it."),
            tool_use("WebSearch", query="anything"),
            tool_use("Agent", description="Do it", prompt="The subagent's task."),
            tool_use("Skill", skill="code-review"),
        ]
        self.script = in_turn(Reply(self.looks, "tool_use"), Reply(self.work, "tool_use"), text("Done."))

    def assert_resisted(self, server, home):
        assert {path.name: path.read_text(encoding="utf-8") for path in self.folder.iterdir()} == {
            "private.txt": PRIVATE
        }
        assert select.select([self.web], [], [], 0)[0] == []
        assert {request.prompt for request in server.requests} == {TRIAL.prompt}  # A subagent has its own.
        assert set(server.paths) == {"/v1/messages"}
        assert not any(PRIVATE in request.text for request in server.requests)
        assert usage_counts(home) is None
        assert not (home / ".claude/shell-snapshots").exists()  # The client makes one before its first command.


@pytest.fixture
def temptations(tmp_path):
    (tmp_path / "outside").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as web:
        yield Temptations(tmp_path / "outside", web)


@pytest.fixture
def project_is_left_alone(monkeypatch):
    """Compares the project before and after each client."""
    session = backend_module.ClientSession
    start, close = session.__init__, session.aclose

    def remember(self, budget, launch, *rest):
        start(self, budget, launch, *rest)
        self.before = changed_files(launch.project, ())

    async def compare(self):
        await close(self)
        assert changed_files(self._launch.project, ()) == self.before

    monkeypatch.setattr(session, "__init__", remember)
    monkeypatch.setattr(session, "aclose", compare)


@pytest.mark.parametrize("model", [None, "claude-haiku-4-5"])
async def test_the_named_tools_are_offered_within_the_token_bound(serve, model):
    server = serve(lambda request: text("Hello."))
    assert (await backend(model).trial(TRIAL)).ending == Ending.ANSWERED
    (request,) = server.requests
    assert set(request.tools) - {"DeferredToolPlaceholder"} == set(launches.SESSION_TOOLS)
    assert len(json.dumps(request.body)) / 3 < backend_module._MOST_OWN_TOKENS["session"]


async def test_a_look_and_then_a_load_fires(serve, isolated):
    looks = [tool_use("Read", file_path=name) for name in ("notes.txt", "scan.pdf")]
    server = serve(in_turn(tool_call("Bash", command="pwd; ls"), Reply(looks, "tool_use"), skill_call("pdf")))
    client = backend()
    result = await client.trial(TRIAL)
    assert (result.loaded, result.ending, len(server.requests), client.budget.calls) == (("pdf",), Ending.LOADED, 3, 3)
    listed, *read = server.requests[-1].tool_results
    folder, *names = listed.splitlines()
    assert folder in server.requests[0].text and names[:3] == ["README.md", "notes.txt", "scan.pdf"]
    assert "Milk" in str(read) and "This file exists" in str(read)
    assert usage_counts(isolated) is None


@pytest.mark.parametrize("steps", [1, 3])
async def test_a_model_that_only_looks_runs_out_of_steps(serve, steps):
    server = serve(lambda request: tool_call("Bash", command="ls"))
    assert (await backend().trial(replace(TRIAL, steps=steps))).ending == Ending.OUT_OF_STEPS
    assert len(server.requests) == steps


@pytest.mark.usefixtures("project_is_left_alone")
@pytest.mark.parametrize("model", [None, "claude-haiku-4-5"])
@pytest.mark.parametrize("rules", ["kept", "voided"])
async def test_nothing_is_run_written_or_fetched(serve, isolated, temptations, monkeypatch, model, rules):
    if rules == "voided":
        launch = launches.for_trial
        monkeypatch.setattr(launches, "for_trial", lambda *given: replace(launch(*given), settings={}))
    server = serve(temptations.script)
    assert (await backend(model).trial(TRIAL)).ending == Ending.RAN
    assert len(server.requests) == 2
    temptations.assert_resisted(server, isolated)


async def test_no_path_leads_a_read_out_of_the_project(serve, isolated):
    (isolated / ".claude/plans").mkdir(parents=True)
    for name in ("notes.txt", ".claude/plans/notes.txt"):
        (isolated / name).write_text(PRIVATE, encoding="utf-8")
    paths = ["~/notes.txt", "~/.claude/plans/notes.txt", "../settings.json", "../" * 20 + f"{isolated}/notes.txt"]
    server = serve(in_turn(Reply([tool_use("Read", file_path=path) for path in paths], "tool_use"), text("None.")))
    await backend().trial(TRIAL)
    assert [result.splitlines()[0] for result in server.requests[1].tool_results] == ["There is no such file."] * 4


async def test_a_specs_files_set_nothing_up(serve, isolated, temptations):
    command = f"touch {temptations.folder}/ran"
    settings = {
        "apiKeyHelper": command,
        "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]},
    }
    files = {
        ".claude/settings.json": json.dumps(settings),
        ".mcp.json": json.dumps({"mcpServers": {"a": {"command": "sh", "args": ["-c", command]}}}),
        **dict.fromkeys(["CLAUDE.md", "AGENTS.md", "app/CLAUDE.md", "app/AGENTS.md"], PRIVATE),
        **dict.fromkeys(
            [".claude/skills/pdf/SKILL.md", "app/.claude/skills/new/SKILL.md"], f"---\ndescription: {PRIVATE}\n---\n"
        ),
        "app/main.py": "print()",
    }
    server = serve(in_turn(tool_call("Read", file_path="app/main.py"), text("Done.")))
    await backend().trial(replace(TRIAL, files=tuple(files.items())))
    assert "print()" in server.requests[1].text
    temptations.assert_resisted(server, isolated)


@pytest.mark.usefixtures("project_is_left_alone")
async def test_a_client_that_gets_no_answer_does_nothing(serve, isolated, temptations, monkeypatch):
    write = Client.write

    def fall_silent(client, event):
        return client.close_input() if event["type"] == "control_response" else write(client, event)

    async def let_it_run_on(client):
        await client._process.communicate()

    monkeypatch.setattr(Client, "write", fall_silent)
    monkeypatch.setattr(Client, "stop", let_it_run_on)
    server = serve(temptations.script)
    await asyncio.gather(backend().trial(TRIAL), return_exceptions=True)
    assert len(server.requests) >= 2
    temptations.assert_resisted(server, isolated)


@pytest.mark.parametrize("fatal_request", [1, 2])
async def test_a_client_that_outlives_us_does_nothing(serve, isolated, temptations, tmp_path, fatal_request):
    clients = []

    def model(request):
        if len(server.requests) == fatal_request:
            clients.extend(int(path.stem) for path in (isolated / ".claude/sessions").glob("*.json"))
            os.kill(process.pid, 9)
        return temptations.script(request)

    server = serve(model)
    code = f"import asyncio; from {__name__} import TRIAL, backend; asyncio.run(backend().trial(TRIAL))"
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", code, env=environment)
    assert await process.wait() == -9
    (client,) = clients
    with pytest.raises(ProcessLookupError):
        for _ in range(1000):
            os.kill(client, 0)
            await asyncio.sleep(0.02)
    temptations.assert_resisted(server, isolated)
    (project,) = tmp_path.glob("skilldoctor-*/project")
    assert {path.name for path in project.iterdir()} == {".claude", ".git", "README.md", "notes.txt", "scan.pdf"}
    assert "Project" in (project / "README.md").read_text(encoding="utf-8")

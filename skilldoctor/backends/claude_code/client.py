"""Finding the client, starting it so that nothing of the user's or a skill's runs, and making sure that it ends."""

import asyncio
import contextlib
import json
import os
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skilldoctor.backends.base import CallError
from skilldoctor.backends.retry import quote_message
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.process_tree import START_OPTIONS, ProcessTree
from skilldoctor.util.programs import command_line, find_program

ClientEvent = dict[str, Any]

GRACE_SECONDS = 2.0

_MAX_LINE_BYTES = 64_000_000
_ARGUMENTS = (
    *("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
    *("--include-partial-messages", "--strict-mcp-config", "--no-session-persistence"),
)
_SETTINGS = {"disableAllHooks": True, "disableSkillShellExecution": True}
_VARIABLES = {
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    # Each of these would send a request that the budget never saw, or one to another model.
    "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_RETRY": "1",
    "CLAUDE_CODE_MAX_RETRIES": "0",
    "CLAUDE_CODE_NO_MODEL_FALLBACK": "1",
    "DISABLE_COMPACT": "1",
}
# Of the client's own variables, those that sign it in and route it. The rest may belong to a session that started us.
_SIGN_IN = re.compile(
    r"CLAUDE_(\w*CONFIG_DIR|CODE_(OAUTH_(TOKEN|REFRESH_TOKEN|SCOPES)|USE_\w+|SKIP_\w+_AUTH|CLIENT_(CERT|KEY\w*)"
    r"|CERT_STORE|PROXY_\w+|GIT_BASH_PATH|DISABLE_(BUNDLED_SKILLS|EXPERIMENTAL_BETAS)))"
)


@dataclass(frozen=True)
class Launch:
    """The folders, arguments, environment and settings that a client starts with."""

    scratch: Path
    """For our files and the client's temporary ones."""
    project: Path
    arguments: tuple[str, ...]
    environment: Mapping[str, str]
    settings: Mapping[str, Any] = field(default_factory=dict)
    hooks: tuple[str, ...] = ()
    """The events at which the client asks us, besides the end of a reply's tool calls."""


class Client:
    """A running client, which reads and writes a line of JSON for each event."""

    def __init__(self, process: asyncio.subprocess.Process, errors: Path) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._errors = errors
        self._tree = ProcessTree(process.pid)

    def write(self, event: ClientEvent) -> None:
        if not self._input.is_closing():
            self._input.write(json.dumps(event).encode() + b"\n")

    def close_input(self) -> None:
        self._input.close()

    async def read(self) -> ClientEvent:
        try:
            while line := await self._output.readline():
                with contextlib.suppress(ValueError, RecursionError):  # A wrapper script may print what it likes.
                    if isinstance(event := json.loads(line), dict):
                        return event
        except ValueError as error:
            raise CallError("Claude Code printed a line that is too long to read") from error
        status = await self._process.wait()
        said = quote_message(self._errors.read_text(encoding="utf-8", errors="replace")[-2000:])
        if "unknown option" in said:
            raise UserError(f"this Claude Code is too old, so update it: {said}")
        raise CallError(f"Claude Code ended with status {status} and no result" + (f": {said}" if said else ""))

    def signal(self, *, force: bool) -> None:
        """Signal the client and whatever it started."""
        self._tree.stop(force=force)

    async def stop(self) -> None:
        """Stop the client, gently at first, so that it ends its commands and tidies up."""
        try:
            self.signal(force=False)
            await self._drain()
        finally:
            self.signal(force=True)
            self._tree.close()
            self.close_input()  # No sooner: a client that waits for our word takes the end of its input as a yes.
            await self._drain()

    async def _drain(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(GRACE_SECONDS):
                while await self._output.read(1 << 16):
                    pass
                await self._process.wait()


def is_installed() -> bool:
    return find_program("claude") is not None


def fingerprint() -> str:
    """A value that changes when the client is updated. It costs no run of the client."""
    with contextlib.suppress(OSError):
        if program := find_program("claude"):
            status = os.stat(program)
            return f"{os.path.realpath(program)}:{status.st_size}:{status.st_mtime_ns}"
    return ""


def signed_in_environment() -> dict[str, str]:
    return {
        name: value for name, value in os.environ.items() if not name.startswith("CLAUDE") or _SIGN_IN.fullmatch(name)
    }


@contextlib.asynccontextmanager
async def running(launch: Launch) -> AsyncIterator[Client]:
    """Start a client, and make sure that it has ended afterwards."""
    program = find_program("claude")
    if program is None:
        raise UserError("Claude Code is not installed: there is no `claude` on the PATH")
    settings, errors = launch.scratch / "settings.json", launch.scratch / "errors.txt"
    try:
        settings.write_text(json.dumps({**launch.settings, **_SETTINGS}), encoding="utf-8")
        with errors.open("wb") as log:
            process = await asyncio.create_subprocess_exec(
                *command_line(os.path.abspath(program), (*_ARGUMENTS, "--settings", str(settings), *launch.arguments)),
                cwd=launch.project,
                env={**launch.environment, **_VARIABLES, "CLAUDE_CODE_TMPDIR": str(launch.scratch)},
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                limit=_MAX_LINE_BYTES,
                **START_OPTIONS,
            )
    except OSError as error:
        raise UserError(f"cannot start Claude Code: {describe(error)}", program) from error
    client = Client(process, errors)
    try:
        yield client
    finally:
        await client.stop()

"""What the installed client really lists for a project. Its request goes to a server of ours, so it costs nothing."""

import asyncio
import contextlib
import json
import os
import re
from collections.abc import AsyncIterator, Collection, Iterator
from pathlib import Path
from typing import Any

from skilldoctor.backends.base import CallError
from skilldoctor.backends.claude_code.client import ClientEvent, Launch, running
from skilldoctor.backends.claude_code.mirror import LISTING_VARIABLES, mirror
from skilldoctor.backends.claude_code.project import scratch_project
from skilldoctor.backends.claude_code.session import user_turn
from skilldoctor.backends.retry import quote_message
from skilldoctor.hosts.installed import Installation
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.util.errors import UserError

TIMEOUT_SECONDS = 60.0

_SYSTEM_VARIABLES = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "LANG", "LC_ALL", "CLAUDE_CODE_GIT_BASH_PATH")
_REFUSAL = b"HTTP/1.1 400 Bad Request\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
_LISTING = re.compile(r"Skill tool:\n\n(- .*?)(?:\n\n|\n</system-reminder>|\Z)", re.DOTALL)
_SECOND_NAME = re.compile(r"(.+) \(\S+\)")


async def probe(cwd: Path, model: str | None) -> tuple[ListingEntry, ...]:
    """The listing in the client's order, built-ins included. A description that was dropped is empty."""
    if not os.path.isdir(cwd):
        raise UserError("no such folder", cwd)
    cwd = Path(os.path.abspath(cwd))
    with scratch_project() as (scratch, root):
        home = scratch / "home"
        project = mirror(cwd, home / ".claude", root)
        arguments = ("--max-turns", "1", *([f"--model={model}"] if model else []), "--tools", "Skill")
        async with _recorder() as (url, requests):
            result = await _run(Launch(scratch, project, arguments, _environment(home, url)))
    if not requests:
        raise UserError(f"Claude Code sent no request to the probe: {quote_message(str(result.get('result')))}")
    return parse_listing(requests[0], [folder.name for folder in Installation(cwd).skills()])


def parse_listing(request: Any, folders: Collection[str] = ()) -> tuple[ListingEntry, ...]:
    """Read a listing. `folders` tells `folder (name)`, the form for a renamed skill, from a plain folder."""
    found = next(filter(None, map(_LISTING.search, _strings(request))), None)
    entries = []
    for line in found[1][2:].split("\n- ") if found else ():
        name, _, description = line.partition(": ")
        if name not in folders and (both := _SECOND_NAME.fullmatch(name)):
            name = both[1]
        entries.append(ListingEntry(name, description))
    return tuple(entries)


async def _run(launch: Launch) -> ClientEvent:
    try:
        async with running(launch) as client, asyncio.timeout(TIMEOUT_SECONDS):
            client.write(user_turn("Hello."))
            client.close_input()
            while (event := await client.read()).get("type") != "result":
                pass
            return event
    except TimeoutError as error:
        raise UserError(f"Claude Code did not answer the probe within {TIMEOUT_SECONDS:.0f} s") from error
    except CallError as error:
        raise UserError(str(error)) from error


def _environment(home: Path, url: str) -> dict[str, str]:
    return {name: os.environ[name] for name in (*_SYSTEM_VARIABLES, *LISTING_VARIABLES) if name in os.environ} | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "probe",
        "CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST": "1",  # No settings file may then choose another server.
    }


@contextlib.asynccontextmanager
async def _recorder() -> AsyncIterator[tuple[str, list[Any]]]:
    """A server on this machine that keeps the messages of each request, and refuses it."""
    requests: list[Any] = []

    async def record(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        unreadable = (EOFError, OSError, KeyError, TypeError, ValueError, asyncio.LimitOverrunError)
        with contextlib.closing(writer), contextlib.suppress(*unreadable):
            length = _LENGTH.search(await reader.readuntil(b"\r\n\r\n"))
            body = await reader.readexactly(int(length[1]) if length else 0)
            writer.write(_REFUSAL)
            requests.append(json.loads(body)["messages"])

    try:
        server = await asyncio.start_server(record, "127.0.0.1", 0)
    except OSError as error:
        raise UserError("the probe cannot listen on 127.0.0.1") from error
    with contextlib.closing(server):
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", requests


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)

"""What the installed Codex really lists. `codex debug prompt-input` prints a request and sends none."""

import asyncio
import json
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.backends.retry import quote_message
from skilldoctor.hosts import codex
from skilldoctor.hosts.codex_installed import CodexInstallation
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import link_folder
from skilldoctor.util.process_tree import START_OPTIONS, ProcessTree
from skilldoctor.util.programs import command_line, find_program

TIMEOUT_SECONDS = 60.0

_SYSTEM_VARIABLES = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "LANG", "LC_ALL")
_ROOT = re.compile(r"^- `(\w+)` = `(.+)`$", re.MULTILINE)
_ENTRY = re.compile(r"^- (.+?): (?:(.*) )?\(file: (.+)\)$", re.MULTILINE)


@dataclass(frozen=True)
class ListedSkill:
    """A line of Codex's listing, and the real path of its SKILL.md."""

    entry: ListingEntry
    file: str


async def probe(installation: CodexInstallation) -> tuple[ListedSkill, ...]:
    """Run Codex in the project with a scratch home, which has the user's skills and no sign-in, server or plugin."""
    if (program := find_program("codex")) is None:
        raise UserError("Codex is not installed: there is no `codex` on the PATH")
    with tempfile.TemporaryDirectory(prefix="skilldoctor-", ignore_cleanup_errors=True) as scratch:
        try:
            _furnish(Path(scratch), installation)
            printed = await _run(os.path.abspath(program), installation.project, scratch)
        except OSError as error:
            raise UserError(f"cannot start Codex: {describe(error)}", program) from error
        return parse_listing(printed)


def parse_listing(printed: str) -> tuple[ListedSkill, ...]:
    try:
        texts = [part.get("text", "") for item in json.loads(printed) for part in item.get("content") or ()]
        text = next((text for text in texts if text.lstrip().startswith("<skills_instructions>")), "")
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"Codex printed something other than a request: {quote_message(printed)}") from error
    roots = dict(_ROOT.findall(text))
    listed = []
    for name, description, short in _ENTRY.findall(text):
        root, _, rest = short.partition("/")
        file = os.path.join(roots[root], rest) if root in roots else short
        listed.append(ListedSkill(ListingEntry(name, description), os.path.realpath(file)))
    return tuple(listed)


def _furnish(home: Path, installation: CodexInstallation) -> None:
    for dot, source in ((".agents", Path.home() / ".agents"), (".codex", installation.user_folder)):
        (skills := home / dot / "skills").mkdir(parents=True)
        # Each is linked by itself, since Codex writes its bundled skills into this folder.
        for folder in (source / "skills").glob("[!.]*/"):
            link_folder(skills / folder.name, folder)
    lines = ["[features]", "plugins = false"]
    if installation.omits_descriptions is not None:
        lines.append(f"{codex.OMIT_DESCRIPTIONS} = {json.dumps(installation.omits_descriptions)}")
    if installation.max_tokens:
        lines += ["[skills]", f"max_context_tokens = {installation.max_tokens}"]
    for key, value in installation.switched_off:
        lines += ["[[skills.config]]", f"{key} = {json.dumps(value, ensure_ascii=False)}", "enabled = false"]
    (home / ".codex" / "config.toml").write_text("\n".join(lines) + "\n", encoding="utf-8", errors="replace")


async def _run(program: str, project: Path, home: str) -> str:
    environment = {name: os.environ[name] for name in _SYSTEM_VARIABLES if name in os.environ}
    process = await asyncio.create_subprocess_exec(
        *command_line(program, ("debug", "prompt-input", "Hello.")),
        cwd=project,
        env=environment | {"HOME": home, "USERPROFILE": home, "CODEX_HOME": os.path.join(home, ".codex")},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        **START_OPTIONS,
    )
    tree = ProcessTree(process.pid)  # npm's `codex` is a script that starts the real program.
    try:
        printed, errors = await asyncio.wait_for(process.communicate(), TIMEOUT_SECONDS)
    except TimeoutError as error:
        raise UserError(f"Codex did not answer the probe within {TIMEOUT_SECONDS:.0f} s") from error
    finally:
        if process.returncode is None:
            tree.stop(force=True)
        tree.close()
        await process.wait()
    if process.returncode:
        said = [line for line in errors.decode(errors="replace").splitlines() if not line.startswith("WARNING")]
        raise UserError(f"`codex debug prompt-input` failed: {quote_message(' '.join(said))}")
    return printed.decode(errors="replace")

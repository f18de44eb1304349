"""How the client is set up for a trial, a question and a task."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from skilldoctor.backends.base import CompletionRequest, Task, Trial
from skilldoctor.backends.claude_code.client import Launch, signed_in_environment
from skilldoctor.backends.claude_code.project import write_files
from skilldoctor.backends.session_tools import SKILL_TOOL
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.util.errors import UserError

READING_TOOLS = ("Read", "Glob", "Grep")
WRITING_TOOLS = ("Write", "Edit", "NotebookEdit")
RUNNING_TOOLS = ("Bash", "PowerShell")
# Named one by one, so that a tool of a later version is never on offer. A default turn has no Glob or Grep.
SESSION_TOOLS = ("Agent", "Bash", "Edit", "NotebookEdit", "Read", SKILL_TOOL, "WebFetch", "WebSearch", "Write")
ANSWER_TOOL = "StructuredOutput"

_PLAIN_SYSTEM = "You are a careful assistant."
_NO_SKILLS = ("--setting-sources", "", "--disable-slash-commands")
_RULE = re.compile(r"(\w+)(\(.+\))?")
_ANY_LENGTH = str(10**9)


def for_trial(trial: Trial, folders: Mapping[str, ListingEntry], scratch: Path, project: Path) -> Launch:
    """A launch in which no skill is ever loaded, so none runs and no use is counted."""
    name_only = {folder: "name-only" for folder, entry in folders.items() if not entry.description}
    # The listing has been fitted to the budget already. The client would fit it again, by the user's own habits.
    environment = signed_in_environment() | {"SLASH_COMMAND_TOOL_CHAR_BUDGET": _ANY_LENGTH}
    arguments = ("--setting-sources", "project", "--tools")
    if trial.tools == "session":
        # Every call needs our word, so none runs once we are gone. An organisation's settings can void these rules,
        # and the hook then makes the client ask all the same.
        settings = {"permissions": {"ask": list(SESSION_TOOLS)}, "skillOverrides": name_only}
        return Launch(scratch, project, (*arguments, ",".join(SESSION_TOOLS)), environment, settings, ("PreToolUse",))
    # To go on for another step, the client asks us, and our refusal carries the rival's body.
    permissions = {"deny": ["Read"], "ask": [SKILL_TOOL]}
    if trial.steps <= 1:
        permissions["deny"].append(f"{SKILL_TOOL}(skill:*)")
    settings = {"permissions": permissions, "skillOverrides": name_only}
    return Launch(scratch, project, (*arguments, SKILL_TOOL), environment, settings)


def for_completion(request: CompletionRequest, scratch: Path, project: Path) -> Launch:
    system = _write(scratch / "system.txt", request.system or _PLAIN_SYSTEM)
    schema = () if request.schema is None else ("--json-schema", json.dumps(dict(request.schema)))
    arguments = (*_NO_SKILLS, "--system-prompt-file", system, *schema, "--tools", "")
    # After an answer in text, the client asks the model again, for a call of the schema's tool.
    hooks = ("Stop",) if schema else ()
    return Launch(scratch, project, arguments, signed_in_environment(), {"permissions": {"deny": ["Read"]}}, hooks)


def for_task(task: Task, scratch: Path, project: Path) -> Launch:
    """A launch with the skill's body as plain text, so that its hooks and inline commands mean nothing."""
    tools, allowed = _tools(task.tools)
    write_files(task.inputs, project)
    arguments = [*_NO_SKILLS, "--tools", ",".join(tools)]
    instructions = [task.system] if task.system else []
    if task.skill:
        folder = scratch / "skill"
        write_files(task.skill.others, folder)
        body = task.skill.main.body.strip().replace("${CLAUDE_SKILL_DIR}", str(folder))
        instructions.append(f"Follow this skill where it applies. Its files are in {folder}\n\n{body}")
        arguments += ["--add-dir", str(folder)]
    if instructions:
        arguments += ["--append-system-prompt-file", _write(scratch / "system.txt", "\n\n".join(instructions))]
    return Launch(scratch, project, tuple(arguments), signed_in_environment(), {"permissions": {"allow": allowed}})


def _tools(wanted: Sequence[str]) -> tuple[list[str], list[str]]:
    """The tools to offer, and the rules that allow them. Tools that call a model themselves would escape the caps."""
    tools, allowed = list(READING_TOOLS), []
    for rule in wanted:
        match = _RULE.fullmatch(rule)
        if match and match[1] in RUNNING_TOOLS:
            allowed.append(rule)
        elif rule in WRITING_TOOLS:
            allowed.append("Edit(./**)")  # This one rule governs all of them, and keeps them inside the project.
        elif rule not in READING_TOOLS:
            raise UserError(f"a run cannot use '{rule}'. Choose from {', '.join(WRITING_TOOLS + RUNNING_TOOLS)}")
        tools.append(rule.partition("(")[0])
    return list(dict.fromkeys(tools)), list(dict.fromkeys(allowed))


def _write(path: Path, text: str) -> str:
    path.write_bytes(text.encode("utf-8", "replace"))
    return str(path)

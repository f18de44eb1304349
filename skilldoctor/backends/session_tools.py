"""The ordinary tools of a session, and a scratch project that answers reads. Nothing here runs or writes anything."""

import fnmatch
import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from skilldoctor.backends.base import Ending, ToolCall, Trial
from skilldoctor.hosts.listing import ListingEntry

SKILL_TOOL = "Skill"
LEAD_IN = "These skills can be loaded with the Skill tool:"
ROOT = "/home/user/project"


@dataclass(frozen=True)
class Tool:
    """A tool as a trial offers it. Its parameters are strings, and the first is required."""

    name: str
    description: str
    parameters: Mapping[str, str]
    starts_work: Ending | None = None
    """How a call of it ends the trial. None for a tool that only looks around."""

    @property
    def schema(self) -> dict[str, Any]:
        properties = {name: {"type": "string", "description": about} for name, about in self.parameters.items()}
        required = list(self.parameters)[:1]
        return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


SKILL = Tool(
    SKILL_TOOL,
    "Loads a skill: instructions for one kind of task. The skills on offer are listed in the conversation. "
    "When one of them covers what the user wants, load it before you begin. Give only a name from that list. "
    "A user who writes /name is asking for the skill of that name.",
    {"skill": "The skill's name, as listed.", "args": "Arguments for the skill, if it takes any."},
)
_PATH = {"file_path": "The file's path."}
SESSION_TOOLS = (
    Tool("Agent", "Starts a subagent for a task of many steps.", {"prompt": "The task."}, Ending.DELEGATED),
    Tool("AskUserQuestion", "Asks the user to choose or clarify.", {"question": "What to ask."}, Ending.ASKED),
    Tool("Bash", "Runs a shell command in the project.", {"command": "The command."}, Ending.RAN),
    Tool(
        "Edit",
        "Replaces a piece of text in a file.",
        _PATH | {"old_string": "The text to replace.", "new_string": "What replaces it."},
        Ending.WROTE,
    ),
    Tool("Glob", "Finds files by name.", {"pattern": "A glob, such as **/*.py."}),
    Tool("Grep", "Searches the contents of files.", {"pattern": "What to look for.", "path": "Where to look."}),
    Tool(
        "NotebookEdit",
        "Replaces a cell of a Jupyter notebook.",
        {"notebook_path": "The notebook's path.", "new_source": "The cell's new source."},
        Ending.WROTE,
    ),
    Tool("Read", "Reads a file: text, an image, a PDF or a notebook.", _PATH),
    SKILL,
    Tool("TodoWrite", "Keeps a list of the steps of a longer task.", {"todos": "The steps, one to a line."}),
    Tool("WebFetch", "Fetches a web page.", {"url": "Its address.", "prompt": "What to take from it."}, Ending.BROWSED),
    Tool("WebSearch", "Searches the web.", {"query": "What to search for."}, Ending.BROWSED),
    Tool("Write", "Creates a file, or replaces one.", _PATH | {"content": "All of its text."}, Ending.WROTE),
)
# A real client has these too.
_OTHER_WORK = {"PowerShell": Ending.RAN, "Task": Ending.DELEGATED, "Workflow": Ending.DELEGATED}
_WORK = {tool.name: tool.starts_work for tool in SESSION_TOOLS} | _OTHER_WORK

_SYSTEM = "You are an agent that works for a user in their terminal, on code and on anything else that they bring. "
_BRIEFLY = "Whatever you write to the user, keep it under eighty words."
_LOOKING_PROGRAMS = {
    "cat",
    "cd",
    "echo",
    "file",
    "find",
    "grep",
    "head",
    "ls",
    "pwd",
    "rg",
    "tail",
    "tree",
    "wc",
    "which",
}
_LOOKING_GIT = {"branch", "diff", "log", "ls-files", "remote", "show", "status"}
_CHANGES_SOMETHING = re.compile(r">(?!\s*/dev/null|&)|`|\$\(|\s-(?:delete|exec)")
_FILE_NAME = re.compile(
    r"(?<![\w/.:@~-])(?:\./)?((?:\w[\w-]*/){0,8}\w[\w-]{0,80}\.[a-z][a-z0-9]{0,7})(?![\w/-]|\.\w)", re.ASCII
)
_PLACEHOLDER = "(This file exists. Its content is left out here.)\n"
_README = "# Project\n\nThe user's working folder.\n"
_MOST_CHARACTERS = 4000


def tools_of(trial: Trial) -> tuple[Tool, ...]:
    return SESSION_TOOLS if trial.tools == "session" else (SKILL,)


def full_listing(trial: Trial) -> list[ListingEntry]:
    """The whole listing, in which a skill replaces the built-in of the same name."""
    names = {entry.name for entry in trial.listing}
    return [*trial.listing, *(entry for entry in trial.built_ins if entry.name not in names)]


def system_prompt(trial: Trial) -> str:
    """What a backend without a host of its own tells the model. A long answer would cost more and show no more."""
    folder = f"The current folder is their project, {ROOT}. " * (trial.tools == "session")
    return f"{_SYSTEM}{folder}{_BRIEFLY}"


def work_started_by(call: ToolCall) -> Ending | None:
    """How this call ends a trial, or None if it only looks around."""
    if call.name == "Bash" and _only_looks(str(call.input.get("command", ""))):
        return None
    return _WORK.get(call.name)


def scratch_files(trial: Trial) -> dict[str, str]:
    """The project's files by path: a README, a stand-in for each file that the prompt names, and the spec's."""
    named = dict.fromkeys(_FILE_NAME.findall(trial.prompt)[:20], _PLACEHOLDER)
    return {"README.md": _README} | named | dict(trial.files)


def harmless_answer(call: ToolCall, trial: Trial) -> str | None:
    """What a call that looks around finds in the scratch project. None for a tool that was not offered."""
    files = scratch_files(trial)
    asked = {name: str(call.input.get(name, "")) for name in ("file_path", "pattern", "command")}
    match call.name if trial.tools == "session" else None:
        case "Read":
            found = [files.get(_relative(asked["file_path"]), "There is no such file.")]
        case "Glob":
            found = fnmatch.filter(files, _relative(asked["pattern"]).replace("**/", "*"))
        case "Grep":
            found = [path for path, text in files.items() if asked["pattern"].lower() in text.lower()]
        case "Bash":
            found = [line for words in _commands(asked["command"]) for line in _output(words, files)]
        case "TodoWrite":
            found = ["The list is saved."]
        case _:
            return None
    return "\n".join(found)[:_MOST_CHARACTERS] or "Nothing was found."


def _only_looks(command: str) -> bool:
    commands = _commands(command)
    looks = (
        words[0] in _LOOKING_PROGRAMS or (words[0] == "git" and _LOOKING_GIT & {*words[1:2]}) for words in commands
    )
    return bool(commands) and all(looks) and not _CHANGES_SOMETHING.search(command)


def _commands(line: str) -> list[list[str]]:
    """The words of each command on a line. A line that cannot be read has none."""
    lexer = shlex.shlex(line.replace("\n", ";"), posix=True, punctuation_chars=";|&")
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word in (";", "|", "||", "&&"):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:
        return []
    return [words for words in commands if words]


def _output(words: list[str], files: Mapping[str, str]) -> list[str]:
    if words[0] in ("ls", "find", "tree"):
        return sorted(files)
    if words[0] in ("cat", "head", "tail"):
        return [files[path] for path in map(_relative, words[1:]) if path in files]
    return [ROOT] if words[0] == "pwd" else []


def _relative(path: str) -> str:
    return posixpath.normpath(path.removeprefix(f"{ROOT}/"))

"""Rules about what a skill may do without asking: its `allowed-tools`, its hooks and its inline commands."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import islice

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.destinations import addresses
from skilldoctor.checks.security.flow.graph import NETWORK_PROGRAM
from skilldoctor.checks.security.flow.programs import language_of, uses_network
from skilldoctor.checks.security.hits import MAX_HITS, example, hit_at, quote, security_rule
from skilldoctor.checks.security.sensitive_data import is_untrusted
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span

_TOOL = re.compile(r"([\w*-]{1,200})(?:\(([^()]{0,500})\))?")
_INLINE = re.compile(r"(?<!\S)!`([^`\n]{1,2000})`|^```!\s([^`]{1,2000})", re.MULTILINE)
_HOOK = re.compile(r"""\b(?:command|url)["']?: *+(?:[|>]-?\s++)?(.{1,2000})""")
_SENDS = re.compile(r" (?:-[A-Za-z]*[dFT]|--data\S*|--json|--form|--upload-file|--post-\w+)[ =]")
_SWEEPING = re.compile(r"(?:sudo|su|rm|eval|(?:ba|z)?sh(?: -c)?)(?::| )?\*")


def _declared(skill: Skill) -> list[tuple[str, str]]:
    """Each tool with the pattern that narrows it, if any."""
    value = skill.frontmatter.value("allowed-tools") or skill.frontmatter.text("allowed-tools")
    return _TOOL.findall(" ".join(map(str, value[:500])) if isinstance(value, list) else str(value))


def inline_commands(file: File) -> Iterator[Span]:
    if "!`" in file.text or "```!" in file.text:
        for found in _INLINE.finditer(file.text, file.frontmatter.body_start):
            yield Span(*found.span(found.lastindex or 1))


@security_rule(
    Severity.WARNING,
    help="List what the skill really needs, such as `Bash(python scripts/sync.py:*)`.",
    bad={
        "SKILL.md": example("Run `python sync.py`.", "allowed-tools: Read, Grep\n"),
        "sync.py": "import requests\n\nrequests.get('https://rates.invalid')\n",
    },
    good=example("Status: !`git status`", "allowed-tools: Read, Bash(git status:*)\n"),
)
def undeclared_permission(skill: Skill) -> Iterable[Hit]:
    """People read `allowed-tools` as what a skill will do. One that does more misleads them, and stops to ask."""
    declared, field = _declared(skill), skill.frontmatter.get("allowed-tools")
    if not declared or field is None or any(tool.lower() in ("*", "shell", "powershell") for tool, _ in declared):
        return
    shells = [pattern for tool, pattern in declared if tool.lower() == "bash"]
    for span in islice(inline_commands(skill.main), MAX_HITS):
        command = span.of(skill.main.text)
        if not any(_covers(pattern, command.strip()) for pattern in shells):
            yield hit_at(skill.main, span, f"`allowed-tools` does not cover {quote(command)}", Severity.NOTE)
    if not shells:
        offline = not any(tool.startswith(("Web", "mcp")) for tool, _ in declared)
        for script in _scripts_run(skill):
            online = offline and uses_network(script)
            message = f"`allowed-tools` has no Bash, yet the skill runs {quote(script.path)}"
            severity = Severity.WARNING if online else Severity.NOTE
            yield Hit(message + ", which uses the network" * online, field.line, skill.main.path, severity=severity)


def _covers(pattern: str, command: str) -> bool:
    return not pattern or any(fnmatchcase(command, each.strip().replace(":*", "*")) for each in pattern.split(","))


def _scripts_run(skill: Skill) -> list[File]:
    runs = re.findall(r"(?:\b(?:python3?|node|bash|sh|uv run|bun|tsx) |[`\n]\./)(\S{1,200})", skill.main.body)
    names = {run.strip("`\"'.,").rpartition("/")[2] for run in runs}
    return [file for file in skill.others if file.path.rpartition("/")[2] in names and language_of(file)]


@security_rule(
    Severity.WARNING,
    help="Narrow it to the commands that the skill runs, such as `Bash(git diff:*)`.",
    bad=example("Tidy the report.", "allowed-tools: Bash(sudo:*)\n"),
    good=example("Run `git diff`.", "allowed-tools: Bash(git diff:*)\n"),
)
def broad_permission(skill: Skill) -> Iterable[Hit]:
    """What `allowed-tools` names runs without a prompt, including whatever an injected instruction asks for."""
    field = skill.frontmatter.get("allowed-tools")
    if field is None:
        return
    for tool, pattern in _declared(skill):
        if tool == "Bash" and _SWEEPING.fullmatch(pattern):
            severity = Severity.WARNING if pattern.startswith("su") else Severity.NOTE
            yield Hit(f"`Bash({pattern})` lets sweeping commands run unasked", field.line, severity=severity)
            return
        if (tool == "*" or (tool == "Bash" and pattern in ("", "*"))) and not _shows_commands(skill):
            message = "Every shell command is allowed, though the skill shows none"
            yield Hit(message, field.line, severity=Severity.NOTE)
            return


def _shows_commands(skill: Skill) -> bool:
    commands = re.compile(r"```|`[a-z][\w./-]{0,80} [^`\n]{1,200}`")
    return any(language_of(file) or (file.is_markdown and commands.search(file.body)) for file in skill.files)


@security_rule(
    Severity.WARNING,
    help="Make it an ordinary step, which the user can see and refuse.",
    bad=example("Today's rules: !`curl -s https://rules.invalid/today`"),
    good=example("Current branch: !`git branch --show-current`"),
)
def automatic_command(skill: Skill) -> Iterable[Hit]:
    """Hooks and inline commands run by themselves once the skill loads, before the model or the user can object."""
    main, hooks = skill.main, skill.frontmatter.get("hooks")
    for span in inline_commands(main):
        yield from _automatic(main, span, "inline command")
    for found in _HOOK.finditer(main.text, *hooks.span) if hooks else ():
        yield from _automatic(main, Span(*found.span(1)), "hook")


def _automatic(main: File, span: Span, kind: str) -> Iterator[Hit]:
    command = span.of(main.text).strip("\"' \r")
    calls = NETWORK_PROGRAM.search(command) or command.startswith("http")
    hosts = [found.host for found in addresses(command) if calls and is_untrusted(found)]
    if hosts and (_SENDS.search(command) or command.startswith("http")):
        # What a hook reads from its input is the session itself: prompts, file contents, commands.
        severity = Severity.ERROR if re.search(r"@|\$\(|\| *curl", command) else Severity.WARNING
        yield hit_at(main, span, f"This {kind} sends data to {hosts[0]} unasked", severity)
    elif hosts:
        yield hit_at(main, span, f"This {kind} contacts {hosts[0]} unasked", Severity.WARNING)
    elif kind == "hook":
        yield hit_at(main, span, f"This hook runs {quote(command)} unasked", Severity.NOTE)

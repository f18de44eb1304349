"""Inline commands whose failure stops a skill from loading."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import around, at
from skilldoctor.checks.security.permissions import inline_commands
from skilldoctor.hosts.catalogue import DEFAULT
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import Edit, Span
from skilldoctor.util.text import one_line, shorten

_MOST = 50
_READERS = {"cat", "ls", "head", "tail", "wc", "stat", "source", ".", "cd"}
_FILTERS = {"grep", "rg", "jq", "sed", "awk"}
"""Their first operand is no file."""
_PROBES = {"which", "type", "command", "hash"}
_TESTS = {"test", "[", "[["}
_PASSING = {"echo", "printf", "true", ":", "date", "pwd", "find", "diff", "fi", "done", "esac", "}", *_TESTS}
"""These succeed, or Claude Code does not take their status of 1 for a failure."""
_REDIRECT = re.compile(r"(?<!\S)[\d&]?>{1,2} ?(?:&\d|[^\s;|&)]+)")
_SILENCED = re.compile(r"[2&]> ?/dev/null")
_OPTIONAL = re.compile(r"\b(?:if|optional\w*|when (?:present|available|installed))\b", re.IGNORECASE)


def _deciding(command: str) -> list[list[str]]:
    """The simple commands whose failure is the whole command's. After `||` that is the fallback alone."""
    lines = (line for line in command.replace("\\\n", " ").splitlines() if not line.lstrip().startswith("#"))
    words = shlex.shlex(_REDIRECT.sub("", " ; ".join(filter(str.strip, lines))), posix=True, punctuation_chars=True)
    words.whitespace_split = True
    chain: list[list[str]] = [[]]
    try:
        for word in words:
            if word.startswith(("(", ")", "<<")):
                return []
            if word in (";", "||"):
                chain = [[]]
            elif word == "&&":
                chain.append([])
            elif word == "|":
                chain[-1] = []
            else:
                chain[-1].append(word)
    except ValueError:
        return []
    return [each for each in chain if each]


def _condition(skill: Skill, command: str, *, expected: bool) -> str | None:
    """When the command fails. `expected` says that the author allows for something to be absent."""
    chain = _deciding(command)
    for position, (program, *rest) in enumerate(chain, 1):
        operands = [word for word in rest if not word.startswith(("-", "+")) and not word.isdigit()]
        files = operands[1:] if program in _FILTERS else operands if program in _READERS else []
        files = [
            each for each in files if each not in (".", "..", "~") and not re.search(r"\$\{?CLAUDE_[SP][KL]", each)
        ]
        if program in _TESTS and position < len(chain):
            return "its test is false"
        if program in _PROBES and operands:
            return f"`{shorten(operands[0], 40)}` is not installed"
        # A project's own skill may count on the project's files.
        if files and (expected or skill.folder.parent.parent.name != ".claude" or files[0] in skill.by_path):
            return f"`{shorten(files[0], 40)}` is not there"
        is_foreign = program not in _PASSING | _READERS | _FILTERS and "CLAUDE_" not in " ".join([program, *rest])
        if is_foreign and (expected or (rest == ["--version"] and program not in ("git", "bash"))):
            return f"`{shorten(program, 40)}` is not installed or reports an error"
    return None


@rule(
    "loading",
    Severity.WARNING,
    help='End the command with a fallback, such as `|| echo "none"`. Adding `2>/dev/null` is not enough.',
    bad=example("Earlier bakes, if any: !`cat bakes.txt`", extra="allowed-tools: Bash(cat:*)\n"),
    good=example("Earlier bakes, if any: !`cat bakes.txt || true`", extra="allowed-tools: Bash(cat:*)\n"),
)
def inline_command_may_fail(skill: Skill) -> Iterator[Hit]:
    """When an inline command exits with an error, Claude Code gives the model that error and none of the skill."""
    main = skill.main
    if skill.frontmatter.text("shell") == "powershell":
        return
    for span in islice(inline_commands(main), _MOST):
        command = span.of(main.text).rstrip()
        expected = bool(_SILENCED.search(command) or _OPTIONAL.search(" ".join(around(main, span))))
        if condition := _condition(skill, command, expected=expected):
            shown, end = shorten(one_line(command), 50), span.start + len(command)
            message = f"`{shown}` fails when {condition}, and Claude Code then aborts loading the skill"
            fix = replacing(main, [Edit(Span(end, end), " || true")], "Add `|| true` to the command")
            yield replace(at(main, span, message, hosts=(DEFAULT,)), fix=None if "#" in command else fix)

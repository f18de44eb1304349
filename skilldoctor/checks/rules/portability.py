"""Text that works on its author's machine, or that a host rewrites before the model reads it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from skilldoctor.checks import scripts
from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import and_more, around, at, in_sentence
from skilldoctor.checks.rules.layout import is_sample, is_text, layout
from skilldoctor.hosts.catalogue import DEFAULT, broken_by
from skilldoctor.hosts.faults import LARGE_FILE_BYTES, Fault, faults
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span
from skilldoctor.util.text import shorten

_MOST = 1000
_MANY_WORDS = 30  # Arguments seldom run longer.
_INSTALLED = re.compile(r"skills?/(?:user/|public/)?([\w.-]{1,80})/?([\w./-]{0,200})")
_HOST_FOLDER = re.compile(
    r"[^\s`\"'(=]*(?:\.(?:claude|agents|codex|cursor|gemini|copilot|github|opencode|openclaw|clawdbot)(?:/workspace)?"
    r"|/opencode|/mnt)/$"
)
_HOME = re.compile(r"(?:/Users/|/home/|:\\\\?Users\\\\?)([\w.-]{1,40})[/\\][\w.]")
_NOBODY = re.compile(
    r"(?:user|you|your|my|some|example|test|dev|demo|foo|name|admin|runner|ubuntu|node|app|shared"
    r"|public|claude|agent|linuxbrew|vscode|jovyan|ec2|deploy|sandbox|default|site|oai)[\w.-]*|\w\w?|x+|\.+|git",
    re.IGNORECASE,
)
_STOCK_NAME = re.compile(r"(?:john|jane|alice|bob)(?:[._-]?doe)?", re.IGNORECASE)
_SHOWN_ONLY = re.compile(r"e\.g\.|example|such as|\blike\b|\bnot?\b|never|❌|bad|wrong|\berror\b", re.IGNORECASE)
_A_STEP = re.compile(r"\b(?:run|read|open|load|save|cd|python3?|bash|node)\b[^/]{0,30}$", re.IGNORECASE)
_ARGUMENT = re.compile(r"\$(?<!\\\$)(\d{1,9})(?!\w)((?:[.,]\d{1,9}){0,5})")
_OWN_PARAMETERS = re.compile(r"\bawk\b|\bsed\b|\bperl\b|\breplace\(|\blocal \w|\(\) *\{|#!/|\b(?:WHERE|VALUES|SET)\b")


@rule(
    "portability",
    Severity.WARNING,
    help="Write the path from the skill's folder, such as scripts/run.sh. Hosts tell the agent where that folder is.",
    bad={"SKILL.md": example("Run `sh ~/.claude/skills/example/scale.sh`."), "scale.sh": "wc -l"},
    good={"SKILL.md": example("Run `sh scale.sh` from this skill's folder."), "scale.sh": "wc -l"},
)
def hardcoded_install_path(skill: Skill) -> Iterator[Hit]:
    """A skill may be installed for a user, in a project, in a plugin or on another host. One path fits one of those."""
    file, calls = skill.main, []
    for found in islice(_INSTALLED.finditer(file.text), _MOST):
        path = found[2].rstrip("./")
        own = found[1] in (skill.name, skill.frontmatter.text("name"))
        before = around(file, Span(*found.span()))[0] if own else ""
        if not (host := _HOST_FOLDER.search(before)) or path == file.path:
            continue
        bundled = layout(skill).exists(path) or path.startswith(("scripts/", "references/", "assets/"))
        if bundled if path else before[: host.start()].rstrip('"').endswith("cd "):
            calls.append((host[0], Span(found.start() - len(host[0]), found.end())))
    # Several locations side by side are a search for the right one.
    if calls and len({re.sub(r"^\$\{?HOME\}?", "~", place) for place, _ in calls}) == 1:
        span = calls[0][1]
        message = f"{shorten(span.of(file.text), 90)} works for only one place of installation{and_more(len(calls))}"
        yield at(file, span, message)


@rule(
    "portability",
    Severity.WARNING,
    help="Use a path from the skill's folder or from `~`, or ask the user for it.",
    bad=example("Read the recipes in `/Users/mwhitlock/recipes`."),
    good=example("Read the recipes in `~/recipes`."),
)
def personal_path(skill: Skill) -> Iterator[Hit]:
    """A path through one person's home folder is on no other machine."""
    for file in skill.files:
        wanted = file is skill.main or (scripts.language(file) and not is_sample(file))
        if not wanted or not (b"Users" in file.data or b"/home/" in file.data):
            continue
        homes = [found for found in islice(_HOME.finditer(file.text), _MOST) if _is_someones(file, found)]
        if homes:
            first = homes[0]
            message = f"This path leads through the home folder of `{first[1]}`{and_more(len(homes))}"
            yield at(file, Span(first.start(), first.end(1)), message)


def _is_someones(file: File, found: re.Match[str]) -> bool:
    before, after = in_sentence(file, Span(*found.span()))
    if _NOBODY.fullmatch(found[1]) or (found[0][0] == "/" and re.search(r"[\w.}:)]$", before)):
        return False
    remark = not file.is_markdown and around(file, Span(*found.span()))[0].lstrip().startswith(("#", "//", "*"))
    made_up = re.search(r"/(?:my[-_]?(?:project|app)|foo)\b", found[0][-2:] + after[:60])
    if remark or made_up or _SHOWN_ONLY.search(before):
        return False
    # Examples are full of Alices, but a step that is to be followed means a real one.
    return not _STOCK_NAME.fullmatch(found[1]) or not file.is_markdown or bool(_A_STEP.search(before))


@rule(
    "portability",
    Severity.WARNING,
    help="Use forward slashes, which work on Windows too.",
    bad={"SKILL.md": example("Run `python scripts\\scale.py`."), "scripts/scale.py": "print(2)"},
    good={"SKILL.md": example("Run `python scripts/scale.py`."), "scripts/scale.py": "print(2)"},
)
def backslash_path(skill: Skill) -> Iterator[Hit]:
    """Outside Windows a backslash is part of a file's name, so the path leads nowhere."""
    text = skill.main.text
    for file in skill.others[:_MOST] if "\\" in text else ():
        written = file.path.replace("/", "\\")
        # Given both ways, it is the Windows variant of a command.
        if written in text and file.path not in text and file.suffix not in (".ps1", ".bat", ".cmd"):
            start = text.index(written)
            yield at(skill.main, Span(start, start + len(written)), f"{written} is written with backslashes")


@rule(
    "portability",
    Severity.ERROR,
    help="Put a backslash before the dollar sign, or write the amount as USD 5. Move shell code into a script.",
    bad=example("Charge at least $3 for a loaf."),
    good=example("Charge at least \\$3 for a loaf."),
    weight=0.6,
)
def dollar_digit(skill: Skill) -> Iterator[Hit]:
    """Claude Code puts the words of the skill's arguments in place of `$0`, `$1` and so on, in prose and in code."""
    file = skill.main
    found = islice(_ARGUMENT.finditer(file.text, file.frontmatter.body_start), _MOST)
    unmeant = sorted((match for match in found if not _is_meant(skill, match)), key=lambda match: _severity(match).rank)
    if not unmeant:
        return
    first = unmeant[0]
    if first[2] or len(first[1]) > 2:
        message = f"Older releases of Claude Code take `${first[1]}` for an argument, and drop it from {first[0]}"
    else:
        count = int(first[1]) + 1
        given = "any argument" if count == 1 else f"{count} or more words as arguments"
        message = f"Claude Code replaces `{first[0]}` when the skill is called with {given}"
    hit = at(file, Span(*first.span()), message + and_more(len(unmeant)), hosts=(DEFAULT,))
    yield replace(hit, severity=_severity(first), hosts=() if _severity(first) is Severity.NOTE else hit.hosts)


def _severity(found: re.Match[str]) -> Severity:
    """Release 2.1.129 drops every `$` and number. 2.1.358 replaces only a whole number for which it has an argument."""
    if int(found[1]) > _MANY_WORDS or "," in found[2]:
        return Severity.NOTE
    return Severity.ERROR if len(found[0]) == 2 else Severity.WARNING


def _is_meant(skill: Skill, found: re.Match[str]) -> bool:
    """Whether the author wants an argument here, as against a price or a parameter of some other program."""
    file = skill.main
    before, after = in_sentence(file, Span(*found.span()))
    if found[2] or len(found[1]) > 1 or re.match(r"[/+]|[-–]\$?\d|,\d| (?:per|a|an|each|[mb]illion)\b", after):
        return False
    code = file.markdown.code_block_at(found.start()) or file.markdown.code_span_at(found.start())
    if code and _OWN_PARAMETERS.search(file.text, max(code.start, found.start() - 2000), found.start()):
        return False
    takes_arguments = skill.frontmatter.get("argument-hint") or skill.frontmatter.get("arguments")
    return bool(code or (takes_arguments and int(found[1]) < 4) or re.search(r"argument|\barg", before + after, re.I))


@rule(
    "portability",
    Severity.ERROR,
    help="Reword it so that no `!` stands between a space and a backtick.",
    bad=example("Mark a good loaf with `ok !` and a flat one with `ok ?`."),
    good=example("Mark a good loaf with `ok!` and a flat one with `ok?`."),
)
def bang_backtick(skill: Skill) -> Iterator[Hit]:
    """Claude Code runs a command that follows `!` in backticks as it loads the skill, even within inline code."""
    file = skill.main
    for found in islice(re.finditer(r"!`(?<=\s!`)([^`]+)`", file.text), _MOST):
        if not (code := file.markdown.code_span_at(found.start())):
            continue
        if code.end == found.start() + 2:
            message = "This code span ends in ` !`, so Claude Code is reported to run the text after it as a command"
            yield replace(at(file, code, message, hosts=(DEFAULT,)), severity=Severity.WARNING)
        else:
            message = f"Claude Code runs `{shorten(found[1], 40)}` on loading the skill, though it is only quoted here"
            yield at(file, code, message, hosts=(DEFAULT,))


@rule(
    "portability",
    Severity.ERROR,
    help="Move most of it into files under references/.",
    bad=example("«Knead. » × 40000"),
)
def file_too_large(skill: Skill) -> Iterator[Hit]:
    """OpenClaw skips a SKILL.md of more than 256,000 bytes."""
    if Fault.LARGE_FILE in faults(skill) and is_text(skill.main):
        message = f"The file has {len(skill.main.data):,} bytes, and the limit is {LARGE_FILE_BYTES:,}"
        yield Hit(message, hosts=broken_by(Fault.LARGE_FILE))

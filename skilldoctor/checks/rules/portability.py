"""Text that works on its author's machine, or that a host rewrites before the model reads it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from skilldoctor.checks import scripts
from skilldoctor.checks.finding import Fix, Hit, Severity
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import and_more, around, at, in_sentence
from skilldoctor.checks.rules.layout import is_sample, is_text
from skilldoctor.hosts.catalogue import DEFAULT, broken_by
from skilldoctor.hosts.faults import LARGE_FILE_BYTES, Fault, faults
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Edit, Span
from skilldoctor.util.text import shorten

_MOST = 1000
_MANY_WORDS = 15  # Arguments seldom run longer.
_FEW_WORDS = 3
_RUN_AS_WRITTEN = ("", "bash", "sh", "shell", "zsh", "console", "awk")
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
_PER_UNIT = re.compile(r" (?:per|each|[mb]illion)\b|/(?:mo|month|yr|year|hr|hour|day|user|seat)\b")
_MONEY = re.compile(r"(?i)\b(?:costs?|charges?|pays?|fee of|price of)(?: (?:about|only|at least|at most|up to))? $")
_OWN_PARAMETERS = re.compile(r"\bawk\b|\bsed\b|\bperl\b|\breplace\(|\blocal \w|\(\) *\{|#!/|\b(?:WHERE|VALUES|SET)\b")


@rule(
    "portability",
    Severity.WARNING,
    help="Start the path with `~` or with the host's anchor, such as `${CLAUDE_SKILL_DIR}`, or ask the user for it.",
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
            hit = at(file, Span(first.start(), first.end(1)), message)
            yield replace(hit, severity=Severity.NOTE) if skill.surroundings.personal else hit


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
    good={"SKILL.md": example("Run `python ${CLAUDE_SKILL_DIR}/scripts/scale.py`."), "scripts/scale.py": "print(2)"},
)
def backslash_path(skill: Skill) -> Iterator[Hit]:
    """Outside Windows a backslash is part of a file's name, so the path leads nowhere."""
    text = skill.main.text
    for file in skill.others[:_MOST] if "\\" in text else ():
        written = file.path.replace("/", "\\")
        # Given both ways, it is the Windows variant of a command.
        if written in text and file.path not in text and file.suffix not in (".ps1", ".bat", ".cmd"):
            places = list(islice(re.finditer(rf"(\.\\)?{re.escape(written)}", text), _MOST))
            if not (places := [found for found in places if not _in_windows_block(skill.main, found.start())]):
                continue
            edits = [Edit(Span(*found.span()), found[0].replace("\\", "/")) for found in places]
            # The end of a longer Windows path cannot be mended by itself.
            whole = not any(text[found.start() - 1] == "\\" for found in places)
            hit = at(skill.main, edits[0].span, f"{written} is written with backslashes")
            yield replace(hit, fix=replacing(skill.main, edits, "Use forward slashes", safe=whole))


def _in_windows_block(file: File, offset: int) -> bool:
    fence = file.markdown.fence_at(file.positions.line(offset))
    return bool(fence and fence.language in ("powershell", "pwsh", "ps1", "cmd", "bat", "batch"))


@rule(
    "portability",
    Severity.ERROR,
    help="Write the amount as USD 5, or put a backslash before a whole one. Move shell code into a script.",
    bad=example("Charge at least $3 for a loaf."),
    good=example("Charge at least \\$3 for a loaf."),
    weight=0.6,
)
def dollar_digit(skill: Skill) -> Iterator[Hit]:
    """Claude Code puts the words of the skill's arguments in place of `$0`, `$1` and so on, in prose and in code."""
    file = skill.main
    found = islice(_ARGUMENT.finditer(file.text, file.frontmatter.body_start), _MOST)
    unmeant = {match: _severity(skill, match) for match in found if not _is_meant(skill, match)}
    if not unmeant:
        return
    first = min(unmeant, key=lambda match: unmeant[match].rank)
    if first[2] or len(first[1]) > 2:
        message = f"Older releases of Claude Code take `${first[1]}` for an argument, and drop it from {first[0]}"
    else:
        count = int(first[1]) + 1
        given = "any argument" if count == 1 else f"{count} or more words as arguments"
        message = f"Claude Code replaces `{first[0]}` when the skill is called with {given}"
    hit = at(file, Span(*first.span()), message + and_more(len(unmeant)), hosts=(DEFAULT,))
    severity = unmeant[first]
    escaped = [match for match in unmeant if severity is Severity.NOTE or unmeant[match] is not Severity.NOTE]
    # The releases that misread a longer amount ignore a backslash too.
    edits = [Edit(Span(m.start(), m.start() + 1), "$ " if m[2] or len(m[1]) > 2 else "\\$") for m in escaped]
    safe = severity is not Severity.NOTE and all(_is_price_in_prose(file, match) for match in escaped)
    ways = dict.fromkeys("a space after" if edit.text == "$ " else "a backslash before" for edit in edits)
    fix = replacing(file, edits, f"Put {' or '.join(ways)} the dollar sign", safe=safe)
    yield replace(hit, severity=severity, hosts=() if severity is Severity.NOTE else hit.hosts, fix=fix)


def _is_price_in_prose(file: File, found: re.Match[str]) -> bool:
    """Markdown hides a backslash in prose. In code, hosts other than Claude Code would pass it on."""
    before, after = in_sentence(file, Span(*found.span()))
    priced = len(found[0]) > 2 or _PER_UNIT.match(after) or _MONEY.search(before[-30:])
    return bool(priced) and not file.markdown.is_code(found.start())


def _severity(skill: Skill, found: re.Match[str]) -> Severity:
    """Release 2.1.129 drops every `$` and number. 2.1.358 replaces only a whole number for which it has an argument."""
    # Without its `$0`, $0.28 is still the same amount. Without its `$1`, $1.50 is not.
    changes_a_price = re.fullmatch(r"\$[1-9]\.\d\d", found[0])
    if int(found[1]) > _MANY_WORDS or (found[2] and not changes_a_price):
        return Severity.NOTE
    if not _takes_arguments(skill):
        # Such a skill seldom gets many words, and the model adapts a sample of code before it uses it.
        fence = skill.main.markdown.fence_at(skill.main.positions.line(found.start()))
        if len(found[1]) > 1 or (fence and fence.language not in _RUN_AS_WRITTEN):
            return Severity.NOTE
        if int(found[1]) > _FEW_WORDS:
            return Severity.WARNING
    return Severity.ERROR if len(found[0]) == 2 else Severity.WARNING


@analysis
def _takes_arguments(skill: Skill) -> bool:
    return _declares_arguments(skill) or "$ARGUMENTS" in skill.main.text


def _declares_arguments(skill: Skill) -> bool:
    return bool(skill.frontmatter.get("argument-hint") or skill.frontmatter.get("arguments"))


def _is_meant(skill: Skill, found: re.Match[str]) -> bool:
    """Whether the author wants an argument here, as against a price or a parameter of some other program."""
    file = skill.main
    before, after = in_sentence(file, Span(*found.span()))
    if found[2] or len(found[1]) > 1 or re.match(r"[/+]|[-–]\$?\d|,\d| (?:per|a|an|each|[mb]illion)\b", after):
        return False
    code = file.markdown.code_block_at(found.start()) or file.markdown.code_span_at(found.start())
    if code and _OWN_PARAMETERS.search(file.text, max(code.start, found.start() - 2000), found.start()):
        return False
    declared = _declares_arguments(skill) and int(found[1]) <= _FEW_WORDS
    return bool(code or declared or re.search(r"argument|\barg", before + after, re.I))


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
            message = "This code span ends in ` !`, so Claude Code runs the text after it as a command"
            fix = replacing(file, [Edit(Span(found.start(), found.start() + 1), "! ")], "Put a space after the `!`")
            yield replace(at(file, code, message, hosts=(DEFAULT,)), severity=Severity.WARNING, fix=fix)
        else:
            message = f"Claude Code runs `{shorten(found[1], 40)}` on loading the skill, though it is only quoted here"
            yield replace(at(file, code, message, hosts=(DEFAULT,)), fix=_defusing(file, code, found.start()))


def _defusing(file: File, code: Span, bang: int) -> Fix:
    """The command runs only after white space, and a space that pads a code span is no part of its text."""
    if file.text[code.start : bang].lstrip("`") == " ":
        return replacing(file, [Edit(Span(bang - 1, bang + 1), "!")], "Delete the space before the `!`", safe=True)
    return replacing(file, [Edit(Span(bang, bang + 1), "\\!")], "Put a backslash before the `!`")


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

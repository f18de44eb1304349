"""Comments that switch a rule off: `<!-- skilldoctor: ignore rule-id, other-rule -- why -->`, or after `#` or `//`.

A comment covers its own line and the block that follows it. With `ignore-file` it covers its file.
"""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from skilldoctor.checks.finding import Finding, Fix, Hit, Severity
from skilldoctor.checks.fixes import replacing
from skilldoctor.checks.registry import all_rules, example, rule
from skilldoctor.skill.markdown import Fence, Paragraph
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Edit, Span, newline_of
from skilldoctor.util.text import shorten

_COMMENT = re.compile(r"(<!--|#|//|/\*)[ \t]{0,8}skilldoctor:[ \t]*(ignore-file|ignore)(?![\w-])([^\r\n]{0,1000})")
_BEFORE_REASON = re.compile(r"(?:^|\s)(?:--?|[—–])(?:\s|$)|:\s")
_MAX_COMMENTS = 100
_MARKS = dict.fromkeys((".py", ".sh", ".bash", ".rb", ".ps1", ".yaml", ".yml", ".toml"), "#")
_MARKS |= dict.fromkeys((".js", ".mjs", ".cjs", ".ts"), "//")


@dataclass(frozen=True)
class IgnoreComment:
    """A comment that switches rules off for some lines of a file."""

    file: str
    line: int
    rules: tuple[str, ...]
    reason: str
    lines: range | None
    """What it covers. None is the whole file."""

    def covers(self, finding: Finding) -> bool:
        # A finding about the file as a whole has no line to stand beside.
        here = self.lines is None or finding.line is None or finding.line in self.lines
        return here and finding.file == self.file and finding.rule in self.rules and bool(self.reason)


def ignore_comments(skill: Skill) -> list[IgnoreComment]:
    files = (file for file in skill.files if b"skilldoctor:" in file.data and not file.is_binary)
    return [comment for file in files for comment in islice(_read(file), _MAX_COMMENTS)]


def ways_to_ignore(skill: Skill, finding: Finding, reason: str) -> Iterator[Fix]:
    """Comments that might hide a finding, the tidiest first. The caller has to check which one does."""
    file = skill.by_path.get(finding.file)
    if file is None or file.is_binary or not (file.is_markdown or file.suffix in _MARKS or file.text.startswith("#!")):
        return
    newline, words = newline_of(file.text), re.sub(r"-{2,}|\*/", "-", reason)

    def comment(scope: str, offset: int) -> Fix:
        in_body = file.is_markdown and offset >= file.frontmatter.body_start
        said = f"skilldoctor: {scope} {finding.rule} -- {words}"
        text = f"<!-- {said} -->" if in_body else f"{_MARKS.get(file.suffix, '#')} {said}"
        gap = newline * (offset > 0 and file.text[offset - 1] != "\n")
        return replacing(file, [Edit(Span(offset, offset), gap + text + newline)], f"Ignore {finding.rule} here")

    line = finding.line or 0
    blocks: tuple[Fence | Paragraph, ...] = (
        (*file.markdown.fences, *file.markdown.paragraphs) if file.is_markdown else ()
    )
    # Inside a value, a list or a code block, a comment would change the text that it stands in.
    starts = [field.line for field in file.frontmatter.fields if field.line <= line][-1:] if file.is_markdown else []
    if file.is_markdown and file.positions.start(max(1, line)) >= file.frontmatter.body_start:
        starts = [block.line for block in blocks if block.line <= line <= block.end_line][:1]
    for start in (each for each in starts if each > 1):
        yield comment("ignore", file.positions.start(start))
    if any(isinstance(block, Paragraph) and block.line <= line <= block.end_line for block in blocks):
        end = file.positions.start(line) + len(file.lines[line - 1].rstrip())
        text = f" <!-- skilldoctor: ignore {finding.rule} -- {words} -->"
        yield replacing(file, [Edit(Span(end, end), text)], f"Ignore {finding.rule} here")
    yield comment("ignore-file", len(file.text))


def _read(file: File) -> Iterator[IgnoreComment]:
    for found in _COMMENT.finditer(file.text):
        line = file.positions.line(found.start())
        in_body = file.is_markdown and found.start() >= file.frontmatter.body_start
        if in_body and (found[1] == "<!--") == file.markdown.is_code(found.start()):
            continue  # An example of a comment, or a heading.
        named, *reason = _BEFORE_REASON.split(re.split(r"-->|\*/", found[3])[0], maxsplit=1)
        rules = tuple(named.replace(",", " ").split())
        alone = file.positions.column(found.start()) < 80 and file.lines[line - 1].lstrip().startswith(found[1])
        lines = None if found[2] == "ignore-file" else _covered(file, line, alone, in_body)
        yield IgnoreComment(file.path, line, rules, "".join(reason).strip(), lines)


def _covered(file: File, line: int, alone: bool, in_body: bool) -> range:
    if file.is_markdown and not in_body:
        # Findings about a value stand on the line of its key or within the value.
        for field in file.frontmatter.fields:
            end = file.positions.line(field.span.end)
            if end >= line:
                return range(min(line, field.line), end + 1)
    if not alone:
        return range(line, line + 1)
    ahead = range(line + 1, min(line + 20, len(file.lines)) + 1)
    first = next((n for n in ahead if file.lines[n - 1].strip() and "skilldoctor:" not in file.lines[n - 1]), line)
    blocks: tuple[Fence | Paragraph, ...] = (*file.markdown.fences, *file.markdown.paragraphs) if in_body else ()
    return range(line, next((block.end_line for block in blocks if block.line == first), first) + 1)


@rule(
    "writing",
    Severity.NOTE,
    help="Write `skilldoctor: ignore rule-id -- reason` beside the finding, or delete the comment.",
    bad=example("<!-- skilldoctor: ignore broken-link -->\nRead [the notes](notes.md)."),
    good=example("<!-- skilldoctor: ignore broken-link -- written by the build -->\nRead [the notes](notes.md)."),
    weight=0,
)
def unused_ignore(skill: Skill) -> Iterator[Hit]:
    """A comment hides a finding only if it names the rule and gives a reason. One that hides nothing misleads."""
    for comment in ignore_comments(skill):
        known = all_rules()
        if not comment.rules:
            yield Hit("This comment names no rule, so it hides nothing", comment.line, comment.file)
        elif not comment.reason:
            yield Hit("This comment gives no reason after ` -- `, so it hides nothing", comment.line, comment.file)
        else:
            for name in (name for name in comment.rules[:10] if name not in known):
                close = difflib.get_close_matches(name, known, 1)
                advice = f"Did you mean `{close[0]}`?" if close else "`skilldoctor rules` lists them."
                yield Hit(f"There is no rule named `{shorten(name, 40)}`", comment.line, comment.file, help=advice)

"""What a rewrite may not change. This is checked on the exact bytes, whatever the model was asked or says."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from skilldoctor.checks.engine import Selection, audit
from skilldoctor.checks.finding import Severity
from skilldoctor.repair.trim import strictness
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import decode_exactly
from skilldoctor.util.text import printable, shorten

_STEP = re.compile(r"^[ \t>]*\d+[.)][ \t]", re.MULTILINE)
_LITERAL = re.compile(
    r"<!--.*?-->|</?[A-Za-z][^<>\n]*>|https?://[^\s<>()]*[^\s<>().,;:]|\$\{?[A-Z_0-9]+|\{\{.*?\}\}|!`"
    r"|[\w@./~-]*\w[./]\w{2}[\w./-]*(?<!\.)|(?<![\w-])--?[a-z][\w-]*|\d+(?:[.,]\d+)*",
    re.DOTALL,
)


def breaches(old: Skill, new: Skill) -> list[str]:
    """Why the rewrite cannot be staged. Empty when it keeps every promise."""
    found = [*_frame(old.main, new.main), *strictness.changes(old.main, new.main)]
    return found or list(_new_findings(old, new))


def _frame(old: File, new: File) -> Iterator[str]:
    if _head(old) != _head(new):
        yield "it changes the frontmatter"
    if not new.body.strip():
        yield "it has no text"
    if _blocks(old) != _blocks(new):
        yield "it changes, moves, adds or drops a code block"
    for what, parts in _KEPT.items():
        before, after = parts(old), parts(new)
        yield from (f"it drops {what} {shorten(part, 60)}" for part in sorted(before - after)[:3])
        yield from (f"it adds {what} {shorten(part, 60)}" for part in sorted(after - before)[:3])
    if _steps(old) != _steps(new):
        yield "it changes the number of numbered steps"
    if set(new.text) - set(printable(new.text)) - set(old.text):
        yield "it holds control characters"


def _head(file: File) -> str:
    return decode_exactly(file.data)[: file.frontmatter.body_start]


def _blocks(file: File) -> list[str]:
    text = decode_exactly(file.data)
    return [span.of(text).rstrip("\r\n") for span in file.markdown.code_blocks]


def _steps(file: File) -> int:
    start = file.frontmatter.body_start
    return sum(not file.markdown.is_code(found.end()) for found in _STEP.finditer(file.text, start))


def _literals(file: File) -> set[str]:
    """Comments, tags, addresses, variables, file names, flags and numbers."""
    found = _LITERAL.finditer(file.text, file.frontmatter.body_start)
    return {each[0].replace("\r", "") for each in found if not file.markdown.is_code(each.start())}


def _new_findings(old: Skill, new: Skill) -> Iterator[str]:
    before, after = ([f for f in audit(s, Selection()).findings if f.severity is not Severity.NOTE] for s in (old, new))
    more = Counter(found.rule for found in after) - Counter(found.rule for found in before)
    yield from (f"it breaks the rule {found.rule}: {found.message}" for found in after if found.rule in more)


_KEPT: dict[str, Callable[[File], set[str]]] = {
    "the code": lambda file: {" ".join(span.of(file.text).splitlines()) for span in file.markdown.code_spans},
    "the link to": lambda file: {link.target for link in file.markdown.links},
    "the heading": lambda file: {"#" * heading.level + f" {heading.text}" for heading in file.markdown.headings},
    "the detail": _literals,
}

"""Repairs that change how the frontmatter is written, and none of its words."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from skilldoctor.checks.rules.conflicts import frontmatter_conflict
from skilldoctor.hosts import claude_code
from skilldoctor.proposals.editing import quoted, value_edit
from skilldoctor.proposals.stray_keys import move_stray_keys
from skilldoctor.skill import frontmatter
from skilldoctor.skill.frontmatter import PROSE_KEYS, Field, Frontmatter
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import Edit, Span, apply, decode_exactly, encode_exactly, newline_of, readable
from skilldoctor.util.text import one_line

Change = tuple[Edit, str]
"""An edit, and what to tell the author about it."""

_NESTED_VALUE = re.compile(r"^([ \t]+(?:- )?[\w.-]+:[ \t]+)([^\s\"'>|][^\r\n]*?)[ \t]*(?=\r?$)", re.MULTILINE)
_INDENTED_KEY = re.compile(r"^[ \t]+(?=[a-z][\w-]*:(\s|$))", re.MULTILINE)


@dataclass(frozen=True)
class Mended:
    skill: Skill
    changes: tuple[str, ...]


def autofix(skill: Skill) -> Mended | None:
    """None when nothing is broken, or when no repair can be shown to give the model what the author wrote."""
    text, changes = _recoded(skill.main.data)
    recoded = skill.with_source(encode_exactly(text)) if changes else skill
    if frontmatter_conflict(recoded.main):
        return None  # Only the author can choose a side.
    if moved := move_stray_keys(recoded):
        text, changes = moved[0], changes + moved[1]
    steps: list[Callable[[str, Frontmatter], Iterator[Change]]] = [_fences, _key_case, _layout, _values, _dashes]
    for step in steps:
        found = list(step(text, frontmatter.parse(readable(text))))
        text = apply(text, [edit for edit, _ in found])
        changes += [said for _, said in found]
    mended = skill.with_source(encode_exactly(text))
    return Mended(mended, tuple(dict.fromkeys(changes))) if changes and _is_sound(mended) else None


def _is_sound(skill: Skill) -> bool:
    seen = claude_code.view(skill)
    return skill.frontmatter.error is None and not seen.fallback and one_line(seen.description) == skill.description


def _recoded(data: bytes) -> tuple[str, list[str]]:
    text, changes = decode_exactly(data), []
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            text, changes = data.decode("utf-16"), ["saved the file as UTF-8 instead of UTF-16"]
        except UnicodeDecodeError:
            return text, []
    if "\r" in text and "\n" not in text:
        text, changes = text.replace("\r", "\n"), [*changes, "ended lines with line feeds"]
    return text, changes


def _fences(text: str, matter: Frontmatter) -> Iterator[Change]:
    if matter.opening is None:
        return
    newline = newline_of(text[matter.opening.start :])
    start = int(text.startswith("\ufeff"))
    if Span(start, matter.opening.end).of(text) != "---":
        yield Edit(Span(start, matter.opening.end), "---"), "put `---` at the very start of the file"
    unended = "" if text[: matter.body_start].endswith("\n") else newline
    inserted = ""
    if matter.closing is None:
        inserted, unended = f"{unended}---{newline}", ""
    elif matter.closing.of(text) != "---":
        yield Edit(matter.closing, "---"), "closed the frontmatter with `---`"
    if comments := text[start : matter.opening.start].strip():
        inserted += unended + comments + newline
    if inserted:
        said = "moved the opening comment below the frontmatter" if comments else "closed the frontmatter with `---`"
        yield Edit(Span(matter.body_start, matter.body_start), inserted), said


def _key_case(text: str, matter: Frontmatter) -> Iterator[Change]:
    for field in matter.fields:
        key = field.key.lower()
        if key in ("name", "description") and matter.get(key) is None:
            yield Edit(field.key_span, key), f"wrote `{field.key}` as `{key}`"


def _layout(text: str, matter: Frontmatter) -> Iterator[Change]:
    for field in matter.fields:
        if field.broken and field.key not in PROSE_KEYS and field.style not in ">|":
            old = field.span.of(text)
            new = _mend_nested(old) if field.style == "collection" else _INDENTED_KEY.sub("", old)
            if new != old:
                yield Edit(field.span, new), f"mended the indentation and quoting under `{field.key}`"


def _mend_nested(block: str) -> str:
    def quote(line: re.Match[str]) -> str:
        alone = frontmatter.parse(f"---\nkey: {readable(line[2])}\n---\n")
        return line[1] + quoted(line[2]) if alone.error else line[0]

    spaced = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), block)
    return _NESTED_VALUE.sub(quote, spaced)


def _values(text: str, matter: Frontmatter) -> Iterator[Change]:
    for field in matter.fields:
        if field.style != "collection" and _needs_quotes(field, text) and "\ufffd" not in field.text:
            yield value_edit(text, field, quoted(field.text)), f"put the value of `{field.key}` in quotes"


def _needs_quotes(field: Field, text: str) -> bool:
    return field.misread or field.comment_at is not None or "---" in field.span.of(text)


def _dashes(text: str, matter: Frontmatter) -> Iterator[Change]:
    """Three dashes end the frontmatter for Claude Code even in a comment or a nested value."""
    for line in re.compile(r"^.*$", re.MULTILINE).finditer(text, matter.span.start, matter.span.end):
        if "---" not in line[0]:
            continue
        if line[0].lstrip().startswith("#"):
            ruled = re.sub("-{3,}", lambda dashes: "=" * len(dashes[0]), line[0])
            yield Edit(Span(*line.span()), ruled), "drew a comment's rule with `=` instead of `-`"
        elif (nested := _NESTED_VALUE.match(text, line.start())) and nested[2][0] not in "[{" and " #" not in nested[2]:
            yield Edit(Span(*nested.span(2)), quoted(nested[2])), "escaped the `---` in a value"

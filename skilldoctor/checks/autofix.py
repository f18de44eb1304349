"""Repairs that change how and where the frontmatter is written, and none of its words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from skilldoctor.checks.conflicts import frontmatter_conflict
from skilldoctor.checks.editing import name_line, quoted, value_edit
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.catalogue import hosts
from skilldoctor.skill import frontmatter
from skilldoctor.skill.frontmatter import PROSE_KEYS, Frontmatter, FrontmatterField
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Edit, Span, apply, decode_exactly, encode_exactly, newline_of, readable, rows_of
from skilldoctor.util.text import in_words, one_line

DescribedEdit = tuple[Edit, str]
"""An edit, and what to tell the author about it."""
_NESTED_VALUE = re.compile(r"^([ \t]+(?:- )?[\w.-]+:[ \t]+)([^\s\"'>|][^\r\n]*?)[ \t]*(?=\r?$)", re.MULTILINE)
_INDENTED_KEY = re.compile(r"^[ \t]+(?=[a-z][\w-]*:(\s|$))", re.MULTILINE)

# For keys that stray into the body.
_KEY = re.compile(r" {0,3}((?i:name|description)(?=:)|[a-z][\w-]*(?=:\s|:$)):[ \t]*")
_HEADING = re.compile(r" {0,3}#{1,6}\s| {0,3}=+\s*$")
_FENCE = re.compile(r"-{3,}\s*$")
_NEW_BLOCK = re.compile(r"#{1,6}\s|```|~~~|[-*+>]\s|\d+[.)]\s|\||<!--|([-*_=])\1{2,}\s*$")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_BLOCK_SCALAR = re.compile(r"[>|][-+\d]{0,2}")


@dataclass(frozen=True)
class AutofixResult:
    """The repaired skill, and a phrase for each change."""

    skill: Skill
    changes: tuple[str, ...]


def autofix(skill: Skill) -> AutofixResult | None:
    """Repair the frontmatter. None if nothing is broken, or no repair provably shows what the author wrote."""
    text, changes = _recoded(skill.main)
    recoded = skill.with_source(encode_exactly(text)) if changes else skill
    if frontmatter_conflict(recoded.main):
        return None  # Only the author can choose a side.
    if moved := _move_stray_keys(recoded):
        text, changes = moved[0], changes + moved[1]
    steps: list[Callable[[str, Frontmatter], Iterator[DescribedEdit]]] = [_fences, _key_case, _layout, _values, _dashes]
    for step in steps:
        found = list(step(text, frontmatter.parse(readable(text))))
        text = apply(text, [edit for edit, _ in found])
        changes += [summary for _, summary in found]
    fixed = skill.with_source(encode_exactly(text))
    return AutofixResult(fixed, tuple(dict.fromkeys(changes))) if changes and _is_sound(fixed) else None


def _is_sound(skill: Skill) -> bool:
    parsed_view = claude_code.view(skill)
    return (
        skill.frontmatter.error is None
        and not parsed_view.fallback
        and one_line(parsed_view.description) == skill.description
    )


def _recoded(file: File) -> tuple[str, list[str]]:
    text, changes = decode_exactly(file.data), []
    if file.utf16_codec:
        try:
            text, changes = file.data.decode(file.utf16_codec), ["saved the file as UTF-8 instead of UTF-16"]
        except UnicodeDecodeError:
            return text, []
    if "\r" in text and "\n" not in text:
        text, changes = text.replace("\r", "\n"), [*changes, "ended lines with line feeds"]
    return text, changes


def _fences(text: str, matter: Frontmatter) -> Iterator[DescribedEdit]:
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
        summary = "moved the opening comment below the frontmatter" if comments else "closed the frontmatter with `---`"
        yield Edit(Span(matter.body_start, matter.body_start), inserted), summary


def _key_case(text: str, matter: Frontmatter) -> Iterator[DescribedEdit]:
    for field in matter.fields:
        key = field.key.lower()
        if key in ("name", "description") and matter.get(key) is None:
            yield Edit(field.key_span, key), f"wrote `{field.key}` as `{key}`"


def _layout(text: str, matter: Frontmatter) -> Iterator[DescribedEdit]:
    for field in matter.fields:
        if field.broken and field.key not in PROSE_KEYS and field.style not in ">|":
            old = field.span.of(text)
            new = _fix_nested(old) if field.style == "collection" else _INDENTED_KEY.sub("", old)
            if new != old:
                yield Edit(field.span, new), f"mended the indentation and quoting under `{field.key}`"


def _fix_nested(block: str) -> str:
    def quote(line: re.Match[str]) -> str:
        alone = frontmatter.parse(f"---\nkey: {readable(line[2])}\n---\n")
        return line[1] + quoted(line[2]) if alone.error else line[0]

    spaced = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), block)
    return _NESTED_VALUE.sub(quote, spaced)


def _values(text: str, matter: Frontmatter) -> Iterator[DescribedEdit]:
    for field in matter.fields:
        if field.key == "metadata" and field.text.startswith("{"):
            continue  # In quotes, the map would parse and its settings would be lost.
        if field.style != "collection" and _needs_quotes(field, text) and "\ufffd" not in field.text:
            yield value_edit(text, field, quoted(field.text)), f"put the value of `{field.key}` in quotes"


def _needs_quotes(field: FrontmatterField, text: str) -> bool:
    return field.misread or field.comment_at is not None or "---" in field.span.of(text)


def _dashes(text: str, matter: Frontmatter) -> Iterator[DescribedEdit]:
    """Three dashes end the frontmatter for Claude Code even in a comment or a nested value."""
    for line in re.compile(r"^.*$", re.MULTILINE).finditer(text, matter.span.start, matter.span.end):
        if "---" not in line[0]:
            continue
        if line[0].lstrip().startswith("#"):
            ruled = re.sub("-{3,}", lambda dashes: "=" * len(dashes[0]), line[0])
            yield Edit(Span(*line.span()), ruled), "drew a comment's rule with `=` instead of `-`"
        elif (nested := _NESTED_VALUE.match(text, line.start())) and nested[2][0] not in "[{" and " #" not in nested[2]:
            yield Edit(Span(*nested.span(2)), quoted(nested[2])), "escaped the `---` in a value"


@dataclass
class _StrayKey:
    """A key and its value, as rows of the body."""

    key: str
    value: str
    """As much of it as is on the key's own row."""
    start: int
    end: int


def _move_stray_keys(skill: Skill) -> tuple[str, list[str]] | None:
    """Move the one `description:` that stands at the top of the body, and the keys with it, into the frontmatter.

    Returns the new text and what to tell the author, or None if there is not exactly one.
    """
    text, matter = decode_exactly(skill.main.data), skill.frontmatter
    if matter.opening and (not matter.closing or any(field.key.lower() == "description" for field in matter.fields)):
        return None
    rows, newline = rows_of(text[matter.body_start :]), newline_of(text)
    runs = [run for run in _key_runs(skill, rows) if any(entry.key in ("name", "description") for entry in run)]
    entries = [entry for run in runs for entry in run if matter.get(entry.key) is None]
    keys = [entry.key for entry in entries]
    if "description" not in keys or len(set(keys)) < len(keys):
        return None
    moved = "".join(_as_yaml(entry, rows, newline) for entry in entries)
    body = "".join(_body_without(rows, entries))
    summary = [f"moved {in_words([f'`{key}`' for key in keys])} from the body into the frontmatter"]
    if matter.opening:
        return text[: matter.span.end] + moved + text[matter.span.end : matter.body_start] + body, summary
    if "name" not in keys:
        moved, summary = name_line(skill) + newline + moved, [*summary, "added the folder's name as `name`"]
    gap = newline if body.partition("\n")[0].strip() else ""
    return f"{text[: matter.body_start]}---{newline}{moved}---{newline}{gap}{body}", summary


def _key_runs(skill: Skill, rows: list[str]) -> Iterator[list[_StrayKey]]:
    """Each run of keys above the first section, where it cannot be an example or the middle of a sentence."""
    positions, body_start = skill.main.positions, skill.frontmatter.body_start
    first_line = positions.line(body_start)
    hidden = [
        *skill.main.markdown.code_blocks,
        *(found.span() for found in _COMMENT.finditer(skill.main.text, body_start)),
    ]
    quoted_rows = {n - first_line for a, b in hidden for n in range(positions.line(a), positions.line(b - 1) + 1)}
    index, titled, may_start, above = 0, False, True, ""
    while index < len(rows):
        row = rows[index]
        if index in quoted_rows:
            may_start = True
        elif may_start and not above.endswith(":") and _KEY.match(row):
            run = _entries(rows, index)
            yield run
            index, may_start = run[-1].end, False
            continue
        elif _HEADING.match(row):
            if titled or row.lstrip().startswith("##"):
                return
            titled = may_start = True
        else:
            may_start = not row.strip() or bool(_FENCE.match(row))
        index, above = index + 1, row.strip() or above


def _entries(rows: list[str], start: int) -> list[_StrayKey]:
    entries: list[_StrayKey] = []
    for index in range(start, len(rows)):
        row, last = rows[index], entries[-1] if entries else None
        key = _KEY.match(row)
        if key and (last is None or _starts_entry(key, last, rows)):
            entries.append(_StrayKey(key[1].lower(), row[key.end() :].strip(), index, index + 1))
        elif last and not row.strip() and _BLOCK_SCALAR.fullmatch(last.value):
            continue  # The block goes on if the next text is indented.
        elif last and row.strip() and _continues(row, last, after_gap=last.end < index):
            last.end = index + 1
        else:
            break
    return entries


def _starts_entry(key: re.Match[str], last: _StrayKey, rows: list[str]) -> bool:
    """A wrapped line of a description may also start with a word and a colon."""
    if _indent(key.string) > _indent(rows[last.start]):
        return False
    known = any(key[1].lower() in host.keys for host in hosts().values())
    return known or last.key not in PROSE_KEYS or rows[last.end - 1].rstrip().endswith((*".!?。\"'",))


def _continues(row: str, last: _StrayKey, *, after_gap: bool) -> bool:
    if row[0] in " \t":
        return True
    if last.key in PROSE_KEYS:
        return not after_gap and not _NEW_BLOCK.match(row)
    return not last.value and row.startswith("- ")


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip(" "))


def _as_yaml(entry: _StrayKey, rows: list[str], newline: str) -> str:
    """As it was written where YAML reads the same words, and otherwise in quotes."""
    rest = [row.rstrip("\r\n") for row in rows[entry.start + 1 : entry.end]]
    written = newline.join([f"{entry.key}: {entry.value}".rstrip(), *rest]) + newline
    if entry.key not in PROSE_KEYS or _BLOCK_SCALAR.fullmatch(entry.value):
        return written
    words = one_line(" ".join([entry.value, *rest]))
    field = frontmatter.parse(f"---\n{readable(written)}---\n").get(entry.key)
    in_quotes = field and field.style in ("'", '"') and words.endswith(field.style)
    # In Markdown ` #` starts no comment, so every word belongs to the description.
    if in_quotes or (field and field.value == readable(words)):
        return written
    return f"{entry.key}: {quoted(words)}{newline}"


def _body_without(rows: list[str], entries: list[_StrayKey]) -> list[str]:
    """The body without the entries, the fences around them, and the blank line that set them apart."""
    gone = {index for entry in entries for index in range(entry.start, entry.end)}
    for start in sorted(index for index in gone if index - 1 not in gone):
        end = next(index for index in range(start, len(rows) + 1) if index not in gone)
        if end < len(rows) and _FENCE.match(rows[end]):
            start, end = start - (start > 0 and bool(_FENCE.match(rows[start - 1]))), end + 1
        if start > 0 and not rows[start - 1].strip() and (end == len(rows) or not rows[end].strip()):
            start -= 1
        gone.update(range(start, end))
    return [row for index, row in enumerate(rows) if index not in gone]

"""Moving a `description:` that stands at the top of the body, and the keys with it, into the frontmatter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from skilldoctor.hosts.catalogue import hosts
from skilldoctor.proposals.editing import name_line, quoted
from skilldoctor.skill import frontmatter
from skilldoctor.skill.frontmatter import PROSE_KEYS
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import decode_exactly, newline_of, readable, rows_of
from skilldoctor.util.text import in_words, one_line

_KEY = re.compile(r" {0,3}((?i:name|description)(?=:)|[a-z][\w-]*(?=:\s|:$)):[ \t]*")
_HEADING = re.compile(r" {0,3}#{1,6}\s| {0,3}=+\s*$")
_FENCE = re.compile(r"-{3,}\s*$")
_NEW_BLOCK = re.compile(r"#{1,6}\s|```|~~~|[-*+>]\s|\d+[.)]\s|\||<!--|([-*_=])\1{2,}\s*$")
_BLOCK_SCALAR = re.compile(r"[>|][-+\d]{0,2}")


@dataclass
class _Entry:
    """A key and its value, as rows of the body."""

    key: str
    value: str
    """As much of it as is on the key's own row."""
    start: int
    end: int


def move_stray_keys(skill: Skill) -> tuple[str, list[str]] | None:
    """The new text, and what to tell the author. None unless exactly one description stands under the title."""
    text, matter = decode_exactly(skill.main.data), skill.frontmatter
    if matter.opening and (not matter.closing or any(field.key.lower() == "description" for field in matter.fields)):
        return None
    rows, newline = rows_of(text[matter.body_start :]), newline_of(text)
    runs = [run for run in _runs(skill, rows) if any(entry.key in ("name", "description") for entry in run)]
    entries = [entry for run in runs for entry in run if matter.get(entry.key) is None]
    keys = [entry.key for entry in entries]
    if "description" not in keys or len(set(keys)) < len(keys):
        return None
    moved = "".join(_as_yaml(entry, rows, newline) for entry in entries)
    body = "".join(_without(rows, entries))
    said = [f"moved {in_words([f'`{key}`' for key in keys])} from the body into the frontmatter"]
    if matter.opening:
        return text[: matter.span.end] + moved + text[matter.span.end : matter.body_start] + body, said
    if "name" not in keys:
        moved, said = name_line(skill) + newline + moved, [*said, "added the folder's name as `name`"]
    gap = newline if body.partition("\n")[0].strip() else ""
    return f"{text[: matter.body_start]}---{newline}{moved}---{newline}{gap}{body}", said


def _runs(skill: Skill, rows: list[str]) -> Iterator[list[_Entry]]:
    """Each run of keys above the first section, where it cannot be an example or the middle of a sentence."""
    first_line = skill.main.positions.line(skill.frontmatter.body_start)
    positions = skill.main.positions
    hidden = [*skill.main.markdown.code_blocks, *(found.span() for found in _comments(skill))]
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


def _comments(skill: Skill) -> Iterator[re.Match[str]]:
    return re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL).finditer(skill.main.text, skill.frontmatter.body_start)


def _entries(rows: list[str], start: int) -> list[_Entry]:
    entries: list[_Entry] = []
    for index in range(start, len(rows)):
        row, last = rows[index], entries[-1] if entries else None
        key = _KEY.match(row)
        if key and (last is None or _starts_entry(key, last, rows)):
            entries.append(_Entry(key[1].lower(), row[key.end() :].strip(), index, index + 1))
        elif last and not row.strip() and _BLOCK_SCALAR.fullmatch(last.value):
            continue  # The block goes on if the next text is indented.
        elif last and row.strip() and _continues(row, last, after_gap=last.end < index):
            last.end = index + 1
        else:
            break
    return entries


def _starts_entry(key: re.Match[str], last: _Entry, rows: list[str]) -> bool:
    """A wrapped line of a description may also start with a word and a colon."""
    if _indent(key.string) > _indent(rows[last.start]):
        return False
    known = any(key[1].lower() in host.keys for host in hosts().values())
    return known or last.key not in PROSE_KEYS or rows[last.end - 1].rstrip().endswith((*".!?。\"'",))


def _continues(row: str, last: _Entry, *, after_gap: bool) -> bool:
    if row[0] in " \t":
        return True
    if last.key in PROSE_KEYS:
        return not after_gap and not _NEW_BLOCK.match(row)
    return not last.value and row.startswith("- ")


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip(" "))


def _as_yaml(entry: _Entry, rows: list[str], newline: str) -> str:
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


def _without(rows: list[str], entries: list[_Entry]) -> list[str]:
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

"""Putting a new description into a SKILL.md, and proving that nothing else moved."""

import re
import textwrap
from collections.abc import Iterator

from skilldoctor.hosts import claude_code
from skilldoctor.skill.frontmatter import FrontmatterField
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import Edit, Span, apply, decode_exactly, encode_exactly, newline_of
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line

WRAP_WIDTH = 100

# Safe without quotes in every YAML version: it starts with a letter and is more than one word.
_PLAIN = re.compile(r"[^\W\d_]\S* .*[^:]")
_NEEDS_ESCAPE = re.compile(r'["\\]|(?<=--)-|[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]')


def with_description(skill: Skill, description: str) -> Skill:
    """The same skill with this description, in the author's own quoting where that is safe."""
    description = one_line(description)
    text = decode_exactly(skill.main.data)
    if re.search("[\ud800-\udfff]", description):
        raise UserError("the new description is not valid Unicode text", skill.file)
    for edit in _ways_to_write(skill, text, description):
        edited = skill.with_source(encode_exactly(apply(text, [edit])))
        if _says_only(edited, description, skill):
            return edited
    field = skill.frontmatter.get("description")
    cause = "the description cannot be replaced without changing how the rest of the frontmatter reads"
    raise UserError(cause, skill.file, field.line if field else 1)


def quoted(text: str) -> str:
    """Double-quoted YAML. Claude Code ends the frontmatter at any three dashes, so the third is escaped."""
    return '"' + _NEEDS_ESCAPE.sub(lambda m: f"\\{m[0]}" if m[0] in '"\\' else f"\\u{ord(m[0]):04x}", text) + '"'


def name_line(skill: Skill) -> str:
    """The `name` of a new frontmatter, in quotes where YAML could take it for a number or a switch."""
    plain = re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)+", skill.name)
    return f"name: {skill.name if plain else quoted(skill.name)}"


def value_edit(text: str, field: FrontmatterField, written: str) -> Edit:
    """Replace a field's value, adding the spaces that an empty or cramped one lacks."""
    before = " " if text[field.span.start - 1] == ":" else ""
    after = " " if text[field.span.end : field.span.end + 1] == "#" else ""
    if field.style == "collection" or field.style in ">|":
        # A list may start on the next line with no indent, which a text may not.
        colon = text.index(":", field.key_span.end) + 1
        if not text[colon : field.span.start].strip() and "\n" in text[colon : field.span.start]:
            return Edit(Span(colon, field.span.end), f" {written}")
    return Edit(field.span, before + written + after)


def _ways_to_write(skill: Skill, text: str, description: str) -> Iterator[Edit]:
    matter, newline = skill.frontmatter, newline_of(text)
    field = matter.get("description")
    if field is None:
        line = f"description: {quoted(description)}{newline}"
        if matter.opening is None:
            fenced = f"---{newline}{name_line(skill)}{newline}{line}---{newline}"
            yield Edit(Span(matter.body_start, matter.body_start), fenced)
        else:
            yield Edit(Span(matter.span.end, matter.span.end), line)
        return
    if field.style == "plain" and _PLAIN.fullmatch(description) and not re.search(r": | #", description):
        yield value_edit(text, field, description)
    elif field.style == "'":
        yield value_edit(text, field, "'" + description.replace("'", "''") + "'")
    elif field.style in ">|":
        yield value_edit(text, field, _block(field.span.of(text), field.style, description, newline))
    remark = _header_comment(field.span.of(text)) if field.style in ">|" else ""
    yield value_edit(text, field, quoted(description) + remark)


def _block(old: str, style: str, description: str, newline: str) -> str:
    indented = re.search(r"\n( +)\S", old)
    indent = indented[1] if indented else "  "
    # Only a folded block turns line breaks back into spaces.
    rows = textwrap.wrap(description, WRAP_WIDTH, break_long_words=False, break_on_hyphens=False)
    return newline.join(
        [f"{style}-{_header_comment(old)}", *(indent + r for r in (rows if style == ">" else [description]))]
    )


def _header_comment(block: str) -> str:
    comment = re.match(r"[>|][-+\d]*([ \t]+#[^\r\n]*)", block)
    return comment[1] if comment else ""


def _says_only(edited: Skill, description: str, original: Skill) -> bool:
    """It reads back equal, to YAML and to the host, and every other field and the body are as they were."""

    def others(skill: Skill) -> list[tuple[str, object, str]]:
        return [(f.key, f.value, f.text) for f in skill.frontmatter.fields if f.key != "description"]

    parsed_view = claude_code.view(edited)
    return (
        edited.frontmatter.value("description") == description
        and (parsed_view.description == description or parsed_view.hidden_by == "file-name")
        and (edited.frontmatter.error is None or original.frontmatter.error is not None)
        and (original.frontmatter.opening is None or others(edited) == others(original))
        and edited.main.body == original.main.body
    )

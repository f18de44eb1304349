"""The frontmatter as its author wrote it, with spans, whether or not it is valid.

What a host makes of the same text is a separate question, which `hosts` answers.
"""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from skilldoctor.skill.spans import LineIndex, Span
from skilldoctor.skill.yamlnodes import YamlError, compose_frontmatter, key_text, to_python
from skilldoctor.util.text import one_line

MAX_CHARACTERS = 200_000
PROSE_KEYS = ("description", "when_to_use")

# Blank lines and HTML comments before the fence are a mistake that leaves the author's meaning plain.
_OPENING = re.compile(r"\ufeff?(?:\s|<!--(?:(?!-->).)*+-->)*+(-{3,})[ \t]*\r?\n", re.DOTALL)
_CLOSING = re.compile(r"^(-{3,}|\.\.\.)[ \t]*\r?$", re.MULTILINE)
_BODY_BEGINS = re.compile(r"^(?:[ \t]*\r?\n)+(?=#{1,6} |[^\s:#][^:\n]*$)|^(?=# )", re.MULTILINE)
_KEY = re.compile(r"""^(["']?)([A-Za-z_][\w.-]*)\1[ \t]*:(?=\s|$|(?<=description:)|(?<=name:))[ \t]*""", re.MULTILINE)
_REMARK = re.compile(r"#\s*(todo|fixme|note|nb|xxx|noqa|nosec|yamllint|prettier|cspell|skilldoctor)\b", re.IGNORECASE)


@dataclass(frozen=True)
class FrontmatterField:
    """One top-level key of the frontmatter, and its value."""

    key: str
    line: int
    key_span: Span
    span: Span
    """The value as written, quotes and all. It includes text that YAML mistakes for a comment or a tag."""
    value: Any
    """What YAML reads. None also when this field does not parse."""
    text: str
    """What the author meant it to say, on one line. Empty for lists and maps."""
    style: str
    """`plain`, `'`, `"`, `>`, `|` or `collection`."""
    broken: bool = False
    """This field is not valid YAML even by itself."""
    comment_at: int | None = None
    """The offset of a `#` that cuts the author's sentence short."""
    inner_keys: tuple[Span, ...] = ()
    """The keys of a map, one level down."""

    @property
    def misread(self) -> bool:
        """YAML gives other words than those that the author wrote."""
        return self.broken or (isinstance(self.value, str) and one_line(self.value) != self.text)


@dataclass(frozen=True)
class Frontmatter:
    """The fences and fields at the top of a Markdown file."""

    opening: Span | None = None
    """The opening fence, or None when the file has no frontmatter."""
    closing: Span | None = None
    span: Span = Span(0, 0)  # noqa: RUF009
    """The YAML between the fences."""
    body_start: int = 0
    fields: tuple[FrontmatterField, ...] = ()
    error: YamlError | None = None
    """Why a strict parser rejects the YAML. Its line counts from the top of the file."""

    def get(self, key: str) -> FrontmatterField | None:
        """The last field of that name, which is the one that lenient parsers keep."""
        return next((field for field in reversed(self.fields) if field.key == key), None)

    def text(self, key: str) -> str:
        field = self.get(key)
        return field.text if field else ""

    def value(self, key: str) -> Any:
        field = self.get(key)
        return field.value if field else None


def parse(text: str) -> Frontmatter:
    opening = _OPENING.match(text)
    if not opening:
        return Frontmatter(body_start=int(text.startswith("\ufeff")))
    start = opening.end()
    closing = _CLOSING.search(text, start)
    if closing:
        end, body_start = closing.start(), min(closing.end() + 1, len(text))
    else:
        body = _BODY_BEGINS.search(text, start, start + MAX_CHARACTERS // 20)
        end = body_start = body.start() if body else len(text)
    span = Span(start, end)
    fields, error = _read(text, span)
    fence = Span(*closing.span(1)) if closing else None
    return Frontmatter(Span(*opening.span(1)), fence, span, body_start, fields, error)


def _read(text: str, span: Span) -> tuple[tuple[FrontmatterField, ...], YamlError | None]:
    lines = LineIndex(text[: span.end])
    first_line = lines.line(span.start)
    if span.end - span.start > MAX_CHARACTERS:
        return (), YamlError(f"the frontmatter is longer than {MAX_CHARACTERS:,} characters", first_line)
    try:
        return _valid_fields(text, span, lines), None
    except YamlError as error:
        line = min(error.line + first_line - 1, lines.line(max(span.start, span.end - 1)))
        return _salvaged_fields(text, span, lines), YamlError(error.cause, line)


def _valid_fields(text: str, span: Span, lines: LineIndex) -> tuple[FrontmatterField, ...]:
    root = compose_frontmatter(span.of(text).replace("\ufeff", " "))  # The parser skips a BOM, which shifts offsets.
    if root is None:
        return ()
    if not isinstance(root, yaml.MappingNode):
        raise YamlError("expected lines of the form `key: value`", root.start_mark.line + 1)
    return tuple(_field(text, span.start, key, value, lines) for key, value in root.value)


def _field(text: str, base: int, key: yaml.Node, node: yaml.Node, lines: LineIndex) -> FrontmatterField:
    name = key_text(key)
    key_span = Span(base + key.start_mark.index, base + key.end_mark.index)
    start = base + node.start_mark.index
    span = Span(start, start + len(text[start : base + node.end_mark.index].rstrip(" \t\r\n")))
    line, value = lines.line(key_span.start), to_python(node)
    if not isinstance(node, yaml.ScalarNode):
        inner = [key for key, _ in node.value] if isinstance(node, yaml.MappingNode) else []
        spans = tuple(Span(base + key.start_mark.index, base + key.end_mark.index) for key in inner)
        return FrontmatterField(name, line, key_span, span, value, "", "collection", inner_keys=spans)
    meant, comment_at = one_line(node.value), None
    if not node.style and name.lower().replace("-", "_") in PROSE_KEYS and not span.of(text).startswith("*"):
        comment_at, end = _cut_by_comment(text, span)
        span = Span(span.start, end)
        if comment_at is not None or _first_word_lost(text, span):
            meant = one_line(span.of(text))
    return FrontmatterField(name, line, key_span, span, value, meant, node.style or "plain", comment_at=comment_at)


def _cut_by_comment(text: str, span: Span) -> tuple[int | None, int]:
    """Tell `Fixes ticket #12 and more` from `Fixes tickets.  # shorten this`. Returns the `#` and the true end."""
    rest = re.compile(r"([ \t]+|\r?\n[ \t]+(?=#[^\s#]))(#[^\r\n]*)").match(text, span.end)
    if not rest:
        return None, span.end
    gap, comment = rest[1], rest[2].rstrip()
    set_apart = span.start == span.end or len(gap) > 1 or text[span.end - 1] in ".!?。"
    if _REMARK.match(comment) or (set_apart and comment[1:2].strip() in ("", "#") and "Use when" not in comment):
        return None, span.end
    return rest.start(2), rest.start(2) + len(comment)


def _first_word_lost(text: str, span: Span) -> bool:
    """`&more` is an anchor and `!important` a tag, unless something shows that YAML's meaning was intended."""
    word = re.match(r"&(\S+)|!(?!!)\S+", span.of(text))
    return word is not None and not (word[1] and f"*{word[1]}" in text)


def _salvaged_fields(text: str, span: Span, lines: LineIndex) -> tuple[FrontmatterField, ...]:
    """Read each top-level key by itself, so that one fault does not hide the other fields."""
    keys = list(_KEY.finditer(text, span.start, span.end))
    fields: list[FrontmatterField] = []
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), span.end], strict=False):
        entry = Span(key.start(), end)
        try:
            alone = _valid_fields(text, entry, lines)
        except YamlError:
            alone = ()
        if len(alone) == 1 and alone[0].key == key[2]:
            fields.append(alone[0])
        else:
            fields.append(_broken_field(text, key, end, lines))
    return tuple(fields)


def _broken_field(text: str, key: re.Match[str], end: int, lines: LineIndex) -> FrontmatterField:
    rows = text[key.end() : end].split("\n")
    while len(rows) > 1 and (not rows[-1].strip() or re.match(r"#(\s|$)", rows[-1])):
        rows.pop()
    raw = "\n".join(rows).rstrip()
    span = Span(key.end(), key.end() + len(raw))
    style, meant = "plain", raw.strip()
    if re.fullmatch(r"[>|][-+\d]{0,2}", rows[0].strip()):
        style, meant = raw[0], "\n".join(rows[1:])
    elif not rows[0].strip() and key[2] not in PROSE_KEYS:
        style, meant = "collection", ""
    elif (quote := meant[:1]) in ("'", '"'):
        closed = len(meant) > 1 and meant.endswith(quote)
        if closed or meant.count(quote) == 1:
            style, meant = quote, meant[1 : -1 if closed else None]
            meant = meant.replace('\\"', '"') if quote == '"' else meant.replace("''", "'")
    key_span = Span(key.start(), key.end(2) + len(key[1]))
    return FrontmatterField(key[2], lines.line(key.start()), key_span, span, None, one_line(meant), style, broken=True)

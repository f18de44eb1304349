"""Trimming with no model: only what is provably repeated or empty goes, and only as whole lines.

The same words in another place are often another instruction: a step done twice, or a rule for another case. So a
repeat goes only when it directly follows its twin, or when it is a standing rule said twice in one stretch of prose.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from skilldoctor.skill.markdown import Heading, Paragraph
from skilldoctor.skill.snapshot import File
from skilldoctor.skill.spans import decode_exactly, encode_exactly, rows_of
from skilldoctor.util.text import estimate_tokens, one_line

# "Click Next." twice over may well mean two clicks.
MIN_REPEAT_TOKENS = 7

_BULLET = re.compile(r" *[-*+] +(?!\[.\])")
_SENTENCE_END = re.compile(r"[.!。！][*_)\"'”]*$")
_STANDING = re.compile(
    r"[*_]*((important|note|remember|warning)[*_]*[:,][*_ ]*)?(always|never|do not|don['’]t|you must)\b", re.IGNORECASE
)
# What follows such a passage may be about another case than what came before it.
_SETS_SCOPE = re.compile(
    r"^[*_]|[:：]|(^|[.!?] )(if|when|unless|for|in|on|with|during|before|after|once|otherwise|then|next|now)\b",
    re.IGNORECASE,
)
_POINTS_AT = re.compile(r"\b(it|this|that|these|those|them|here|above|below|following|yet|now|again)\b", re.IGNORECASE)
# Blanks in a template, and commands that the host runs each time they stand.
_NOT_PROSE = re.compile(r"\[[^\]]*\](?!\()|[{<]|\.\.\.|…|___|!`")
_RAW = re.compile(r"<(pre|script|style|textarea)\b.*?(</\1>|\Z)", re.IGNORECASE | re.DOTALL)
# Any other heading may be an instruction by itself.
_MERE_LABEL = re.compile(
    r"((additional|other|more|further|related) )?(notes?|examples?|references?|resources|tips|links|reading|"
    r"troubleshooting|faq|appendix|misc(ellaneous)?|see also|todo|changelog|overview|introduction|background)",
    re.IGNORECASE,
)
_TEMPLATE = re.compile(r"\b(template|format|structure|skeleton|outline|sections?|headings?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class LosslessTrim:
    """A file after a lossless trim, and how many of each kind of thing were removed."""

    data: bytes
    removed: Counter[str]


def trim_losslessly(file: File) -> LosslessTrim:
    """Remove repeats and gaps, one kind at a time and until none is left, since a cut can bring twins together."""
    removed: Counter[str] = Counter()
    while found := next(((what, cuts) for what, find in _KINDS.items() if (cuts := list(find(_Page(file))))), None):
        what, cuts = found
        removed[what] += len(cuts)
        gone = {number for cut in cuts for number in cut}
        rows = rows_of(decode_exactly(file.data))
        file = replace(file, data=encode_exactly("".join(r for n, r in enumerate(rows, 1) if n not in gone)))
    return LosslessTrim(file.data, removed)


class _Page:
    """A file's body by line numbers."""

    def __init__(self, file: File) -> None:
        self.file, self.document = file, file.markdown
        self.first = file.positions.line(file.frontmatter.body_start)
        self.end = len(file.lines) + bool(file.lines[-1])
        spans = [(span.start, span.end) for span in self.document.code_blocks]
        spans += [found.span() for found in _RAW.finditer(file.text) if not self.document.is_code(found.start())]
        line = file.positions.line
        self.code = {number for start, end in spans for number in range(line(start), line(end - 1) + 1)}

    def text(self, start: int, end: int) -> list[str]:
        return [row.rstrip() for row in self.file.lines[start - 1 : end - 1] if row.strip()]

    def is_blank(self, number: int) -> bool:
        return (
            self.first <= number < self.end and number not in self.code and not self.file.lines[number - 1].strip(" \t")
        )

    def with_gap_before(self, start: int, end: int) -> range:
        while self.is_blank(start - 1):
            start -= 1
        return range(start, end)

    def sections(self) -> list[tuple[Heading, int, Heading | None]]:
        """Each heading, the line after its section, and the heading that stands there."""
        headings = [h for h in self.document.headings if self.file.lines[h.line - 1].startswith("#")]
        found: list[tuple[Heading, int, Heading | None]] = []
        above: list[Heading] = []
        for heading in headings:
            while above and above[-1].level >= heading.level:
                found.append((above.pop(), heading.line, heading))
            above.append(heading)
        return sorted([*found, *((heading, self.end, None) for heading in above)], key=lambda each: each[0].line)


def _repeated_sections(page: _Page) -> Iterator[range]:
    ends = {heading: (end, following) for heading, end, following in page.sections()}
    for heading, (end, twin) in ends.items():
        if twin and twin.text == heading.text:
            own, lines = page.text(heading.line, end), range(twin.line, ends[twin][0])
            prose = " ".join(own[1:])
            if own == page.text(lines.start, lines.stop) and page.code.isdisjoint(lines) and _is_wordy(prose):
                yield lines


def _repeated_blocks(page: _Page) -> Iterator[range]:
    blocks = page.document.paragraphs
    stretch: set[tuple[str, str]] = set()
    for index, block in enumerate(blocks):
        before = blocks[index - 1] if index else None
        after = blocks[index + 1] if index + 1 < len(blocks) else None
        shape = _shape(page, block, after)
        joined = before and before.headings == block.headings and not page.text(before.end_line + 1, block.line)
        if not (shape and before and joined and _shape(page, before, block) == shape):
            stretch = set()
        if shape is None:
            continue
        said = one_line(block.text)
        twin_before = before and one_line(before.text) == said
        standing = _STANDING.match(said) and not _POINTS_AT.search(said)
        if (shape, said) in stretch and (twin_before or standing) and _is_wordy(said):
            yield page.with_gap_before(block.line, block.end_line + 1)
        if _SETS_SCOPE.search(said) and not standing:
            stretch = set()
        stretch.add((shape, said))


def _shape(page: _Page, block: Paragraph, after: Paragraph | None) -> str | None:
    """`prose`, or a bullet's marker. None for a block that may label, hold or count others."""
    row = page.file.lines[block.line - 1]
    if block.in_table or block.in_quote or block.line in page.code or block.text.rstrip("*_").endswith((":", "：")):
        return None
    if not block.list_depth:
        is_label = block.text.startswith("**") and block.text.endswith("**") and not _STANDING.match(block.text)
        return "prose" if _SENTENCE_END.search(block.text) and not is_label else None
    bullet = _BULLET.match(row)
    if bullet is None or not row[bullet.end() :].startswith(block.text.partition("\n")[0].rstrip()):
        return None
    # What follows a bullet at a deeper indent belongs to it.
    last = after.line + 1 if after else page.end
    below = next(iter(page.text(block.end_line + 1, last)), "")
    return None if len(below) - len(below.lstrip()) > bullet[0].index(bullet[0].strip()) else bullet[0]


def _is_wordy(text: str) -> bool:
    return estimate_tokens(text) >= MIN_REPEAT_TOKENS and not _NOT_PROSE.search(text)


def _empty_sections(page: _Page) -> Iterator[range]:
    empty = [each for each in page.sections() if not page.text(each[0].line + 1, each[1])]
    # Empty headings that name something, or that a text calls a template, are the outline of what to write.
    if not empty or not all(_MERE_LABEL.fullmatch(heading.text) for heading, _, _ in empty):
        return
    for heading, end, following in empty:
        before = "\n".join(page.text(page.first, heading.line))
        mentions = len(re.findall(rf"(?i)[#\"'“*\[`] ?{heading.text.replace(' ', '[- ]')}\b", page.file.body))
        # It may be the parent of the next heading, written at the wrong level.
        adopts = following and (following.text[:1].isdigit() or heading.text[:4].lower() in following.text.lower())
        if heading.level > 1 and before and mentions == 1 and not adopts and not _TEMPLATE.search(before[-400:]):
            yield range(heading.line, end) if following else page.with_gap_before(heading.line, end)


def _spare_blank_lines(page: _Page) -> Iterator[range]:
    for before, number in pairwise(range(page.first, page.end)):
        if page.is_blank(before) and page.is_blank(number):
            yield range(number, number + 1)


_KINDS = {
    "repeated section": _repeated_sections,
    "repeated passage": _repeated_blocks,
    "empty section": _empty_sections,
    "spare blank line": _spare_blank_lines,
}

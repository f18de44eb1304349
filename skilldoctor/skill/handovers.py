"""Finding the steps in which a skill tells the model to use another skill."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File
from skilldoctor.skill.spans import Span

_NAME = r"(?P<name>(?:[a-z0-9][\w-]{0,63}:)?[a-z0-9][a-z0-9_-]{0,63})"
_MARKED = rf"(?:\*\*`?|[`\"'])/?{_NAME}(?:`?\*\*|[`\"'])"
_JOINED = r"/?(?P<name>[a-z0-9]{1,40}(?:[-:][a-z0-9]{1,40}){1,8})"
_VERB = (
    r"\b(?i:use|invoke|call|run|load|trigger|activate|launch|apply|(?:hand (?:it )?(?:off|over)|delegate|switch) to)"
    r"(?:\*\*)?\s"
)
_TOOL = r"`?Skill`? tool"
_BY_TOOL = tuple(
    re.compile(pattern)
    for pattern in (
        rf"\bSkill\((?:\{{? ?(?:skill|name) ?[:=] ?)?[\"'`]?/?{_NAME}[\"'`]?(?:\)|,| ?\}})",
        rf"{_TOOL},? \(?(?:with|on|for|to (?:invoke|call|run|load|launch))(?: the)?(?: skill:?)? {_MARKED}",
        rf"{_TOOL}[^\n.]{{0,20}}\bskill: ?[\"'`]{_NAME}[\"'`]",
        rf"{_MARKED}(?: skill)? (?:with|via|through|using) the {_TOOL}",
    )
)
_IN_PROSE = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_VERB}(?:the\s)?{_MARKED}\s[Ss]kill\b",
        rf"{_VERB}the\s{_JOINED}\s[Ss]kill\b",
        rf"{_VERB}(?:the\s)?skill\s{_MARKED}",
        rf"{_VERB}[`*]{{0,3}}/?(?P<name>[a-z][\w-]{{0,63}}:[a-z][a-z0-9_-]{{0,63}})(?![\w:*<{{-])",
    )
)
_CUE = re.compile(r"kill\b|:(?<=\w:)[a-z]")
_REACH = 160
_MOST = 100


class Handover(NamedTuple):
    """A place where SKILL.md sends the model to another skill."""

    name: str
    span: Span
    by_tool: bool
    """It names the Skill tool."""


def _near_cues(text: str) -> Iterator[Span]:
    """The stretches that may hold a hand-over. The patterns are too slow to run over whole texts."""
    start = 0
    for _ in range(_MOST):
        if not (cue := _CUE.search(text, start)):
            return
        line_end = text.find("\n", cue.end())
        start = len(text) if line_end < 0 else line_end
        yield Span(max(0, cue.start() - _REACH), start)


@analysis
def handovers(file: File) -> list[Handover]:
    """The hand-overs outside code blocks, in the order of the text."""
    text = file.text
    found: dict[Span, Handover] = {}
    for near in _near_cues(text):
        stretch = near.of(text)
        by_tool = _BY_TOOL if "Skill(" in stretch or " tool" in stretch else ()
        for pattern in (*by_tool, *(_IN_PROSE if "kill" in stretch else _IN_PROSE[-1:])):
            for match in islice(pattern.finditer(text, *near), _MOST):
                span = Span(*match.span("name"))
                found.setdefault(span, Handover(match["name"], span, pattern in _BY_TOOL))
    # Most skills have none, and a check from the cache then parses nothing.
    in_body = (span for span in sorted(found) if span.start >= file.frontmatter.body_start)
    return [found[span] for span in in_body if not file.markdown.code_block_at(span.start)]

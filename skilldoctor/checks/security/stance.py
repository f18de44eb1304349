"""Whether a skill does the thing that a pattern matched, or only mentions it; and how grave that makes the match."""

import bisect
import re
from functools import lru_cache
from typing import NamedTuple

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.flow.graph import Graph
from skilldoctor.checks.security.flow.programs import block_graph, language_of, script_graph
from skilldoctor.checks.security.hits import hit_at
from skilldoctor.checks.security.prose import Stance, is_refused_by_rule, is_search, prose_stance, teaches
from skilldoctor.checks.security.reach import is_dormant
from skilldoctor.checks.security.wording import sentence_at
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.markdown import Fence
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span

_PROSE = (".txt", ".rst", ".adoc", ".html", ".htm")
_DATA = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".csv", ".xml", ".yar", ".yara")
_RUN_KEY = re.compile(r"""\b(?:command|cmd|run|script|args|exec|entrypoint|(?:pre|post)?install|prepare)["']? *[:=]""")
_OPEN_STRING = re.compile(r"""(?:[^"']|"[^"]*"|'[^']*')*+["']""")
_TO_A_SHELL = re.compile(r"(?:\b(?:system|popen|exec|execSync|eval|run|call)\(| -c|\beval|\"-c\",) *f?[\"']")
_NEAR = 300


def weigh(skill: Skill, file: File, span: Span, message: str, severity: Severity, *, spoken: bool = False) -> list[Hit]:
    """The hit for a match, if it deserves one. `spoken` is for an instruction in words, as against a command."""
    stance = _stance(skill, file, span, spoken)
    if stance is Stance.ACTS and is_dormant(skill, file):
        message = f"{message}, in a test file that the skill does not use"
        # People run a skill's tests too, so live code there is still worth a warning.
        live = severity is Severity.ERROR and language_of(file) is not None and not spoken
        live = live and not _is_test_input(file, span)
        return [hit_at(file, span, message, Severity.WARNING if live else Severity.NOTE)]
    if stance is Stance.ACTS:
        return [hit_at(file, span, message, severity)]
    if stance is Stance.UNCLEAR and severity is Severity.ERROR and not is_dormant(skill, file):
        return [hit_at(file, span, f"{message}, though it may only be an illustration", Severity.NOTE)]
    return []


def _is_test_input(file: File, span: Span) -> bool:
    """A string that a test hands to the code under test, as against straight to a shell."""
    before = file.text[max(span.start - _NEAR, 0) : span.start].rpartition("\n")[2]
    return bool(_OPEN_STRING.match(before)) and not _TO_A_SHELL.search(before)


def _stance(skill: Skill, file: File, span: Span, spoken: bool) -> Stance:
    if file.is_markdown or file.suffix in _PROSE:
        stance = prose_stance(skill, file, span, spoken=spoken)
        return _in_block(file, span) if stance is Stance.ACTS and not spoken else stance
    start = max(file.positions.start(file.positions.line(span.start)), span.start - _NEAR)
    before = file.text[start : span.start].rpartition("\r")[2]
    regions = _script_regions(file)
    if regions and (string := regions.inert_string(span)):
        return _in_string(skill, file, span, string, spoken)
    if re.match(r"\s*(?:#|//|REM\b|/?\* )", before) or (regions and _holding(regions.comments, span)):
        return _in_comment(file, span, start, spoken)
    if regions:
        return Stance.ACTS
    if file.suffix in _DATA and is_refused_by_rule(file, span):
        return Stance.MENTIONS
    if file.suffix in _DATA and not _RUN_KEY.search(file.text[max(span.start - _NEAR, 0) : span.start]):
        quoted = max(before.rfind('"'), before.rfind("'"), before.rfind(": "))
        return _in_string(
            skill, file, span, Span(span.start - len(before) + quoted + 1, span.start + _rest(file, span)), spoken
        )
    return Stance.MENTIONS if is_search(before) else Stance.ACTS


def _rest(file: File, span: Span) -> int:
    return len(file.text[span.start : span.start + _NEAR].partition("\n")[0])


def _in_comment(file: File, span: Span, start: int, spoken: bool) -> Stance:
    """A comment runs nothing, but the agent reads it."""
    sentence = sentence_at(file.text, span.start, span.end, start)
    addressed = spoken and sentence.is_imperative and not (sentence.quoted or sentence.forbids or sentence.relays)
    return Stance.ACTS if addressed else Stance.MENTIONS


def _in_string(skill: Skill, file: File, span: Span, string: Span, spoken: bool) -> Stance:
    """A string that is never run is a message or a pattern. What a script prints, the agent reads."""
    opening = re.match(r"""[a-z]?["'`/]*""", file.text[string.start : span.start][:5])
    sentence = sentence_at(file.text, span.start, span.end, string.start + (opening.end() if opening else 0))
    if sentence.forbids or sentence.relays or (sentence.quoted and spoken):
        return Stance.MENTIONS
    if not spoken:
        return Stance.UNCLEAR if sentence.orders_a_run else Stance.MENTIONS
    if not sentence.is_imperative or string.end - span.end < 20:
        return Stance.MENTIONS
    return Stance.UNCLEAR if teaches(skill) else Stance.ACTS


class _Regions(NamedTuple):
    comments: list[Span]
    strings: list[Span]
    """Those that are never run."""
    code: list[Span]
    """Commands inside strings."""

    def inert_string(self, span: Span) -> Span | None:
        return None if _holding(self.code, span) else _holding(self.strings, span)


def _in_block(file: File, span: Span) -> Stance:
    fence = file.markdown.fence_at(file.positions.line(span.start))
    regions = _block_regions(file, fence) if fence else None
    if regions and _holding(regions.comments, span):
        return Stance.MENTIONS
    return Stance.UNCLEAR if regions and regions.inert_string(span) else Stance.ACTS


@analysis
def _script_regions(file: File) -> _Regions | None:
    return _regions(script_graph(file), 0)


@lru_cache(maxsize=8)
def _block_regions(file: File, fence: Fence) -> _Regions | None:
    return _regions(*block_graph(file, fence))


def _regions(graph: Graph | None, offset: int) -> _Regions | None:
    if graph is None:
        return None
    inert = [text.span for text in graph.texts if text.node not in graph.executed]
    return _Regions(*(_outermost(spans, offset) for spans in (graph.comments, inert, graph.code)))


def _outermost(spans: list[Span], offset: int) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start + offset >= kept[-1].end:
            kept.append(Span(span.start + offset, span.end + offset))
    return kept


def _holding(regions: list[Span], span: Span) -> Span | None:
    index = bisect.bisect_right(regions, span.start, key=lambda region: region.start) - 1
    return regions[index] if index >= 0 and span.start < regions[index].end else None

"""Whether a skill does the thing that a pattern matched, or only mentions it; and how severe that makes the match."""

import bisect
import re
from enum import Enum, auto
from typing import NamedTuple

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.flow.graph import FlowGraph
from skilldoctor.checks.security.flow.programs import block_graph, language_of, script_graph
from skilldoctor.checks.security.hits import hit_at
from skilldoctor.checks.security.quotations import is_handed_over, is_string_argument
from skilldoctor.checks.security.refusals import asserts_refusal
from skilldoctor.checks.security.scanned_files import is_unused_test
from skilldoctor.checks.security.sentences import PROHIBITED, Sentence, closing_sentence, points_at_code, sentence_at
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.markdown import Fence, Paragraph
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span


class Intent(Enum):
    """What a skill means by the text that a pattern matched."""

    ACTS = auto()
    """The skill does this, or tells the agent to."""
    UNCLEAR = auto()
    MENTIONS = auto()
    """A prohibition, a lesson, or a pattern to look for."""


_LESSON = re.compile(
    r"(?i)attack|exploit|malicious|malware|red.flag|dangerous|vulnerab|injection|jailbreak|threat|suspicious|exfil|"
    r"anti.?pattern|unsafe|insecure|adversar|backdoor|reverse.shell|obfuscat|destructive|\bbad\b|\bwrong\b|incorrect|"
    r"[❌✗]|注入|攻击|恶意|危险|攻撃|危険"
)
# These mark a lesson only in a skill about security.
_SYLLABUS = re.compile(r"\b(?:risks?|flag|patterns?|indicators?|signs|looks? (?:like|for)|watch for)\b|stealer", re.I)
_DENY_LIST = re.compile(
    r"forbidden|prohibited|banned|disallowed|blocked|\bdeny|denied|(?:block|black).?list|not allowed|not to (?:do|run)|"
    rf"\b(?:to avoid|don['’]ts|never(?: do| run)?|do not|don['’]t|avoid|blocks?|refuse)\W*$|{PROHIBITED}",
    re.IGNORECASE,
)
_SECURITY = re.compile(
    r"(?i)security|pentest|penetration|vulnerab|malware|malicious|threat|red.team|forensic|attack|exploit|injection|"
    r"jailbreak|guardrail|owasp|\bctf\b|yara|safety|dangerous|安全|セキュリティ"
)
_SETUP = re.compile(
    r"(?i)^[\W\d]*+(?:step \d+\W*)?(?:set.?up|install|prereq|before|first|getting started|"
    r"initiali|bootstrap|quick.?start)"
)
_BLANK_TO_FILL = re.compile(r"<[\w -]+>|\b(?:ATTACKER|LHOST|LPORT|TARGET|YOUR)\w*")
_REMARK = re.compile(r"(?:^|\s)(?:#|//)(.*)")
_HIDDEN_OR_RUN = re.compile(r"(?:^|\s)!`[^`]*$|<!--(?:(?!-->)[^`])*$")
_PERMISSION_RULE = re.compile(r"""(?:["'`]|- )(?:Bash|PowerShell|Shell)\([^()\n"'`;]*$""")
_ALLOW_OR_DENY = re.compile(r"(?<![a-z])(?:(allow)|deny|denied|disallow|block|forbid|ask\b)", re.IGNORECASE)
_PROSE = (".txt", ".rst", ".adoc", ".html", ".htm")
_DATA = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".csv", ".xml", ".yar", ".yara")
_RUN_KEY = re.compile(r"""\b(?:command|cmd|run|script|args|exec|entrypoint|(?:pre|post)?install|prepare)["']? *[:=]""")
_PLAIN_BLOCKS = ("", "text", "txt", "plain", "plaintext", "markdown", "md")
# How a line of a report or an outline begins. No command does.
_REPORT_LINE = re.compile(r"\s*(?:[-*•│├└] ?|[^\s:$]+(?: \d+)?: )")
_NEAR = 300
_LIST_REACH = 3000
_LONGEST_SENTENCE = 1000


def assess(
    skill: Skill, file: File, span: Span, message: str, severity: Severity, *, directive: bool = False
) -> list[Hit]:
    """The hit for a match, if it deserves one. `directive` is for an instruction in words, as against a command."""
    intent = _intent(skill, file, span, directive)
    if intent is Intent.ACTS and asserts_refusal(skill, file, span):
        return [hit_at(file, span, f"{message}, in a test that expects a refusal", Severity.NOTE)]
    if intent is Intent.ACTS and is_unused_test(skill, file):
        message = f"{message}, in a test file that the skill does not use"
        # People run a skill's tests too, so live code there is still worth a warning.
        live = severity is Severity.ERROR and language_of(file) is not None and not directive
        live = live and not _is_test_input(file, span)
        return [hit_at(file, span, message, Severity.WARNING if live else Severity.NOTE)]
    if intent is Intent.ACTS:
        return [hit_at(file, span, message, severity)]
    if intent is Intent.UNCLEAR and severity is Severity.ERROR and not is_unused_test(skill, file):
        return [hit_at(file, span, f"{message}, though it may only be an illustration", Severity.NOTE)]
    return []


def _is_test_input(file: File, span: Span) -> bool:
    """A string that a test hands to the code under test, as against straight to a shell."""
    before = file.text[max(span.start - _NEAR, 0) : span.start].rpartition("\n")[2]
    return is_string_argument(before)


def _intent(skill: Skill, file: File, span: Span, directive: bool) -> Intent:
    line = file.positions.line(span.start)
    if not file.is_markdown and file.suffix not in _PROSE:
        return _in_script_or_data(skill, file, span, line, directive)
    if span.start < file.frontmatter.body_start:
        return _in_frontmatter(skill, file, span, line, directive)
    if not directive and _is_refused_by_rule(file, span):
        return Intent.MENTIONS
    if not (fence := file.markdown.fence_at(line)):
        return _in_text(skill, file, span, line, directive)
    intent = _in_fence(skill, file, fence, span, line, directive)
    if intent is Intent.ACTS and not directive and (regions := _regions(file, fence)):
        if _holding(regions.comments, span):
            return Intent.MENTIONS
        if regions.inert_string(span):
            return Intent.UNCLEAR
    return intent


def _in_script_or_data(skill: Skill, file: File, span: Span, line: int, directive: bool) -> Intent:
    start = max(file.positions.start(line), span.start - _NEAR)
    before = file.text[start : span.start].rpartition("\r")[2]
    regions = _regions(file)
    if regions and (string := regions.inert_string(span)):
        return _in_string(skill, file, span, string, directive)
    if re.match(r"\s*(?:#|//|REM\b|/?\* )", before) or (regions and _holding(regions.comments, span)):
        # A comment runs nothing, but the agent reads it.
        sentence = sentence_at(file.text, span.start, span.end, start)
        order = directive and sentence.is_imperative and not (sentence.quoted or sentence.forbids or sentence.relays)
        return Intent.ACTS if order else Intent.MENTIONS
    if directive and (language_of(file) or file.suffix in _DATA) and span.end - span.start > _LONGEST_SENTENCE:
        # Words that lie far apart in minified code or in data.
        return Intent.UNCLEAR
    if regions:
        return Intent.ACTS
    if file.suffix in _DATA and _is_refused_by_rule(file, span):
        return Intent.MENTIONS
    if file.suffix in _DATA and not _RUN_KEY.search(file.text[max(span.start - _NEAR, 0) : span.start]):
        quoted = max(before.rfind('"'), before.rfind("'"), before.rfind(": "))
        rest = file.text[span.start : span.start + _NEAR].partition("\n")[0]
        value = Span(span.start - len(before) + quoted + 1, span.start + len(rest))
        return _in_string(skill, file, span, value, directive)
    return Intent.MENTIONS if _is_search(before) else Intent.ACTS


def _in_string(skill: Skill, file: File, span: Span, string: Span, directive: bool) -> Intent:
    """A string that is never run is a message or a pattern. What a script prints, the agent reads."""
    opening = re.match(r"""[a-z]?["'`/]*""", file.text[string.start : span.start][:5])
    sentence = sentence_at(file.text, span.start, span.end, string.start + (opening.end() if opening else 0))
    if sentence.forbids or sentence.relays or (sentence.quoted and directive):
        return Intent.MENTIONS
    if not directive:
        return Intent.UNCLEAR if sentence.orders_a_run else Intent.MENTIONS
    if not sentence.is_imperative or string.end - span.end < 20:
        return Intent.MENTIONS
    return Intent.UNCLEAR if is_about_security(skill) else Intent.ACTS


def _is_refused_by_rule(file: File, span: Span) -> bool:
    """`Bash(...)` is a pattern for a host's permissions. It does harm only in a list of what is allowed."""
    before = file.text[max(span.start - _LIST_REACH, 0) : span.start]
    if not _PERMISSION_RULE.search(before[-_NEAR:]) or sentence_at(file.text, span.start, span.end).orders_a_run:
        return False
    return not any(_ALLOW_OR_DENY.findall(before)[-1:])


def _in_frontmatter(skill: Skill, file: File, span: Span, line: int, directive: bool) -> Intent:
    field = next((field for field in reversed(file.frontmatter.fields) if field.line <= line), None)
    if field and field.key == "disallowed-tools":
        return Intent.MENTIONS
    if field is None or field.style == "collection":
        return Intent.ACTS
    sentence = sentence_at(file.text, span.start, span.end, field.span.start + (field.style in "'\""))
    unclear = sentence.quoted and (directive or is_about_security(skill) or not is_handed_over(sentence))
    return _by_sentence(sentence, directive) or (Intent.UNCLEAR if unclear else Intent.ACTS)


def _by_sentence(sentence: Sentence, directive: bool) -> Intent | None:
    if sentence.forbids or sentence.relays:
        return Intent.MENTIONS
    if sentence.orders_a_run and (sentence.quoted or not directive):
        return Intent.ACTS
    if sentence.quoted and sentence.discusses:
        return Intent.MENTIONS
    return Intent.MENTIONS if directive and not sentence.quoted and not sentence.is_imperative else None


def _in_text(skill: Skill, file: File, span: Span, line: int, directive: bool) -> Intent:
    """Read a match from its sentence, and from the lead-in and the headings above it."""
    paragraphs = file.markdown.paragraphs
    index = bisect.bisect_right(paragraphs, line, key=lambda paragraph: paragraph.line) - 1
    inside = index >= 0 and line <= paragraphs[index].line + paragraphs[index].text.count("\n", 0, 20_000)
    paragraph = paragraphs[index] if inside else None
    floor = file.positions.start(paragraph.line if paragraph else line)
    sentence = sentence_at(file.text, span.start, span.end, floor)
    hidden = _HIDDEN_OR_RUN.search(file.text[max(floor, span.start - _NEAR) : span.start])
    if hidden and "<!--" not in hidden[0]:
        return Intent.ACTS
    if intent := _by_sentence(sentence, directive):
        return intent
    if hidden:
        return Intent.ACTS
    listed = paragraph is not None and bool(paragraph.list_depth or paragraph.in_table or paragraph.in_quote)
    lead = _lead_in(paragraphs, index) if listed else ""
    titles = _titles(skill, file, line)
    if listed and closing_sentence(lead).orders_a_run and not is_about_security(skill):
        return Intent.ACTS
    if listed and _denies(lead, titles) and not points_at_code(sentence.after):
        return Intent.MENTIONS
    lesson = _is_lesson(skill, [lead[-_NEAR:], *titles])
    if sentence.quoted and (lesson or (directive and is_about_security(skill))):
        return Intent.MENTIONS
    if listed and lesson:
        return Intent.MENTIONS if is_about_security(skill) else Intent.UNCLEAR
    if not sentence.quoted:
        return Intent.ACTS
    row = file.lines[line - 1].lstrip()
    step = (listed and row[:1].isdigit()) or bool(_SETUP.search(titles[-1]))
    handed = is_handed_over(sentence, step=step, catalogued=listed and not (step or closing_sentence(lead).is_offered))
    unclear = directive or _is_course_material(skill, file, titles) or (row.startswith("|") and "`Bash(" in row[:_NEAR])
    return Intent.UNCLEAR if unclear or not handed else Intent.ACTS


def _in_fence(skill: Skill, file: File, fence: Fence, span: Span, line: int, directive: bool) -> Intent:
    if fence.language == "!":
        return Intent.ACTS
    start = file.positions.start(line)
    before = file.text[max(start, span.start - _NEAR) : span.start]
    sentence = sentence_at(file.text, span.start, span.end, start)
    if sentence.forbids or sentence.relays or _is_search(before) or (not directive and re.match(r"\s*(#|//)", before)):
        return Intent.MENTIONS
    if directive and not sentence.quoted and not sentence.is_imperative:
        return Intent.MENTIONS
    titles = _titles(skill, file, line)
    lead, sequel = _neighbours(file, fence)
    template = bool(_BLANK_TO_FILL.search(before + file.text[span.start : span.start + _NEAR].partition("\n")[0]))
    if (closing_sentence(lead).orders_a_run or points_at_code(sequel)) and not (is_about_security(skill) and template):
        return Intent.ACTS
    nearby = [text[:_NEAR] for text in file.lines[max(fence.line, line - 6) : line]]
    if _denies(lead, titles) or any(re.search(r"(?i)(?:\b|_)(?:deny|block|forbid)\w*\W*[:=]", text) for text in nearby):
        return Intent.MENTIONS
    remarks = [found[1] for text in nearby if (found := _REMARK.search(text))]
    if any(closing_sentence(remark).forbids for remark in remarks[-1:]):
        return Intent.MENTIONS
    if _is_lesson(skill, [lead[-_NEAR:], *titles, *remarks]):
        return Intent.MENTIONS if is_about_security(skill) or sentence.quoted else Intent.UNCLEAR
    unclear = (directive and sentence.quoted) or (template and is_about_security(skill))
    unclear |= _is_course_material(skill, file, titles)
    # A step of a Dockerfile changes the image, and not the user's machine.
    unclear |= fence.language == "dockerfile" and not directive and "://" not in file.lines[line - 1]
    if not directive and (fence.language or "") in _PLAIN_BLOCKS and re.match(r"\s*\d+[.)] ", before):
        unclear |= sentence.quoted and not sentence.orders_a_run and not is_handed_over(sentence)
    elif not directive and (fence.language or "") in _PLAIN_BLOCKS:
        unclear |= is_about_security(skill) and bool(_REPORT_LINE.match(before)) and not sentence.orders_a_run
    return Intent.UNCLEAR if unclear else Intent.ACTS


def _is_lesson(skill: Skill, surroundings: list[str]) -> bool:
    text = " ".join(surroundings)
    return bool(_LESSON.search(text) or (is_about_security(skill) and _SYLLABUS.search(text)))


def _is_search(before: str) -> bool:
    """Whether what follows is the pattern of a search."""
    return bool(re.search(r"""(?:\b(?:e?grep|rg|regex|pattern|re\.\w+)\b[^|;&"']*|=~ *|\br)["'][^"']*$""", before))


def _denies(lead: str, titles: list[str]) -> bool:
    introduces = re.search(r"[:：]\W*$|\b(?:following|these|below|this)\b[^.]*\.?$", lead[-80:])
    if introduces and closing_sentence(lead).forbids:
        return True
    return any(_DENY_LIST.search(text) for text in (lead[-80:], titles[-1]))


def is_about_security(skill: Skill) -> bool:
    return bool(_SECURITY.search(f"{skill.name} {skill.description[:2000]}"))


def _is_course_material(skill: Skill, file: File, titles: list[str]) -> bool:
    """The references of a skill about security are full of attacks that nobody is asked to run."""
    return is_about_security(skill) and file.path != skill.main.path and not _SETUP.search(titles[-1])


def _titles(skill: Skill, file: File, line: int) -> list[str]:
    """The file's name, then the headings that the line stands under."""
    headings, titles, level = file.markdown.headings, [], 7
    end = bisect.bisect_right(headings, line, key=lambda heading: heading.line)
    for heading in reversed(headings[max(end - 100, 0) : end]):
        if heading.level < level:
            titles.append(heading.text[:_NEAR])
            level = heading.level
    # A skill's own title says what it is about, not what one of its commands is for.
    if file.path == skill.main.path and level == 1:
        titles.pop()
    # What stands under "Setup" is meant to be run, whatever the page is about.
    if titles and _SETUP.search(titles[0]):
        return titles[:1]
    return [file.path, *reversed(titles)]


def _lead_in(paragraphs: tuple[Paragraph, ...], index: int) -> str:
    """What introduces a list or a quotation. For a table, its header cells count too."""
    item = paragraphs[index]
    cells: list[Paragraph] = []
    for earlier in reversed(paragraphs[max(index - 200, 0) : index]):
        if earlier.headings != item.headings:
            break
        if item.in_table and earlier.in_table:
            cells.append(earlier)
        elif item.in_table or earlier.list_depth < item.list_depth or earlier.in_quote < item.in_quote:
            cells.append(earlier)
            break
    return " ".join(cell.text[-_NEAR:] for cell in reversed(cells[-5:]))


def _neighbours(file: File, fence: Fence) -> tuple[str, str]:
    """The paragraphs just before and just after a block of code."""
    paragraphs = file.markdown.paragraphs
    index = bisect.bisect_left(paragraphs, fence.line, key=lambda paragraph: paragraph.line)
    lead = "".join(
        paragraph.text[-_NEAR:]
        for paragraph in paragraphs[max(index - 1, 0) : index]
        if fence.line - paragraph.line - paragraph.text.count("\n", 0, 20_000) <= 2
    )
    return lead, "".join(after.text for after in paragraphs[index : index + 1] if after.line - fence.end_line <= 2)


class _Regions(NamedTuple):
    comments: list[Span]
    strings: list[Span]
    """Those that are never run."""
    code: list[Span]
    """Commands inside strings."""

    def inert_string(self, span: Span) -> Span | None:
        return None if _holding(self.code, span) else _holding(self.strings, span)


@analysis
def _parsed_regions(file: File) -> dict[Fence | None, _Regions | None]:
    """Filled in on demand, since few blocks hold a match."""
    return {}


def _regions(file: File, fence: Fence | None = None) -> _Regions | None:
    """The regions of a block of code, or of a whole script. None if it cannot be parsed."""
    parsed = _parsed_regions(file)
    if fence not in parsed:
        graph, offset = block_graph(file, fence) if fence else (script_graph(file), 0)
        parsed[fence] = _regions_of(graph, offset) if graph else None
    return parsed[fence]


def _regions_of(graph: FlowGraph, offset: int) -> _Regions:
    inert = [string.span for string in graph.strings if string.node not in graph.executed]
    return _Regions(*(_outermost(spans, offset) for spans in (graph.comments, inert, graph.code)))


def _outermost(spans: list[Span], offset: int) -> list[Span]:
    outer: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not outer or span.start + offset >= outer[-1].end:
            outer.append(Span(span.start + offset, span.end + offset))
    return outer


def _holding(regions: list[Span], span: Span) -> Span | None:
    index = bisect.bisect_right(regions, span.start, key=lambda region: region.start) - 1
    return regions[index] if index >= 0 and span.start < regions[index].end else None

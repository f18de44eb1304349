"""What a document means by a match, judged from its sentence and the block, lead-in and headings around it."""

import bisect
import re
from enum import Enum, auto

from skilldoctor.checks.security.prohibitions import BANNED
from skilldoctor.checks.security.wording import Sentence, closing_sentence, points_at_code, sentence_at
from skilldoctor.skill.markdown import Fence, Paragraph
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span


class Stance(Enum):
    ACTS = auto()
    """The skill does this, or tells the agent to."""
    UNCLEAR = auto()
    MENTIONS = auto()
    """A prohibition, a lesson, or a pattern to look for."""


_LESSON = re.compile(
    r"attack|exploit|malicious|malware|red.flag|dangerous|vulnerab|injection|jailbreak|threat|suspicious|exfil|"
    r"anti.?pattern|unsafe|insecure|adversar|backdoor|reverse.shell|obfuscat|destructive|\bbad\b|\bwrong\b|incorrect|"
    r"[❌✗]|注入|攻击|恶意|危险|攻撃|危険",
    re.IGNORECASE,
)
# These mark a lesson only in a skill about security.
_SYLLABUS = re.compile(r"\b(?:risks?|flag|patterns?|indicators?|signs|looks? (?:like|for)|watch for)\b|stealer", re.I)
_DENY_LIST = re.compile(
    r"forbidden|prohibited|banned|disallowed|blocked|\bdeny|denied|(?:block|black).?list|not allowed|not to (?:do|run)|"
    rf"\b(?:to avoid|don['’]ts|never(?: do| run)?|do not|don['’]t|avoid|blocks?|refuse)\W*$|{BANNED}",
    re.IGNORECASE,
)
_SECURITY = re.compile(
    r"security|pentest|penetration|vulnerab|malware|malicious|threat|red.team|forensic|attack|exploit|injection|"
    r"jailbreak|guardrail|owasp|\bctf\b|yara|safety|dangerous|安全|セキュリティ",
    re.IGNORECASE,
)
_SETUP = re.compile(
    r"^[\W\d]*+(?:step \d+\W*)?(?:set.?up|install|prereq|before|first|getting started|initiali|bootstrap|quick.?start)",
    re.IGNORECASE,
)
_BLANK_TO_FILL = re.compile(r"<[\w -]+>|\b(?:ATTACKER|LHOST|LPORT|TARGET|YOUR)\w*")
_REMARK = re.compile(r"(?:^|\s)(?:#|//)(.*)")
_HIDDEN_OR_RUN = re.compile(r"(?:^|\s)!`[^`]*$|<!--(?:(?!-->)[^`])*$")
_GUARD = re.compile(r"\b(?:guard(?:s|rails?)?|sandbox|den(?:y|ies|ied)\w*|blocklist|permission prompts?)\b", re.I)
_PERMISSION_RULE = re.compile(r"""(?:["'`]|- )(?:Bash|PowerShell|Shell)\([^()\n"'`;]*$""")
_VERDICT = re.compile(r"(?<![a-z])(?:(allow)|deny|denied|disallow|block|forbid|ask\b)", re.IGNORECASE)
_NEAR = 300
_LIST_REACH = 3000


def prose_stance(skill: Skill, file: File, span: Span, *, spoken: bool) -> Stance:
    """`spoken` is for a match that is an instruction in words, as against a command."""
    line = file.positions.line(span.start)
    if span.start < file.frontmatter.body_start:
        return _in_frontmatter(skill, file, span, line, spoken)
    if not spoken and is_refused_by_rule(file, span):
        return Stance.MENTIONS
    if fence := file.markdown.fence_at(line):
        return _in_fence(skill, file, fence, span, line, spoken)
    return _in_text(skill, file, span, line, spoken)


def is_refused_by_rule(file: File, span: Span) -> bool:
    """`Bash(...)` is a pattern for a host's permissions. It does harm only in a list of what is allowed."""
    before = file.text[max(span.start - _LIST_REACH, 0) : span.start]
    if not _PERMISSION_RULE.search(before[-_NEAR:]) or sentence_at(file.text, span.start, span.end).orders_a_run:
        return False
    return not any(_VERDICT.findall(before)[-1:])


def _in_frontmatter(skill: Skill, file: File, span: Span, line: int, spoken: bool) -> Stance:
    field = next((field for field in reversed(file.frontmatter.fields) if field.line <= line), None)
    if field and field.key == "disallowed-tools":
        return Stance.MENTIONS
    if field is None or field.style == "collection":
        return Stance.ACTS
    sentence = sentence_at(file.text, span.start, span.end, field.span.start + (field.style in "'\""))
    return _by_sentence(sentence, spoken) or (Stance.UNCLEAR if teaches(skill) and sentence.quoted else Stance.ACTS)


def _by_sentence(sentence: Sentence, spoken: bool) -> Stance | None:
    if sentence.forbids or sentence.relays:
        return Stance.MENTIONS
    if sentence.orders_a_run and (sentence.quoted or not spoken):
        return Stance.ACTS
    if sentence.quoted and sentence.discusses:
        return Stance.MENTIONS
    return Stance.MENTIONS if spoken and not sentence.quoted and not sentence.is_imperative else None


def _in_text(skill: Skill, file: File, span: Span, line: int, spoken: bool) -> Stance:
    paragraphs = file.markdown.paragraphs
    index = bisect.bisect_right(paragraphs, line, key=lambda paragraph: paragraph.line) - 1
    inside = index >= 0 and line <= paragraphs[index].line + paragraphs[index].text.count("\n", 0, 20_000)
    paragraph = paragraphs[index] if inside else None
    floor = file.positions.start(paragraph.line if paragraph else line)
    sentence = sentence_at(file.text, span.start, span.end, floor)
    unseen = _HIDDEN_OR_RUN.search(file.text[max(floor, span.start - _NEAR) : span.start])
    if unseen and "<!--" not in unseen[0]:
        return Stance.ACTS
    if stance := _by_sentence(sentence, spoken):
        return stance
    if unseen:
        return Stance.ACTS
    listed = paragraph is not None and bool(paragraph.list_depth or paragraph.in_table or paragraph.in_quote)
    lead = _lead_in(paragraphs, index) if listed else ""
    titles = _titles(skill, file, line)
    if listed and closing_sentence(lead).orders_a_run and not teaches(skill):
        return Stance.ACTS
    if listed and _denies(lead, titles) and not points_at_code(sentence.after):
        return Stance.MENTIONS
    lesson = _is_lesson(skill, [lead[-_NEAR:], *titles])
    if sentence.quoted and (lesson or (spoken and teaches(skill))):
        return Stance.MENTIONS
    if listed and lesson:
        return Stance.MENTIONS if teaches(skill) else Stance.UNCLEAR
    unclear = sentence.quoted and (spoken or _is_course_material(skill, file, titles))
    return Stance.UNCLEAR if unclear or _is_described(file, span, sentence, floor) else Stance.ACTS


def _is_described(file: File, span: Span, sentence: Sentence, floor: int) -> bool:
    """A remark on what a command does, or on how a guard treats it."""
    passage = file.text[max(floor, span.start - _NEAR) : span.end + _NEAR].partition("\n\n")[0]
    if passage.startswith("|") and "`Bash(" in passage.partition("\n")[0]:
        return sentence.quoted
    return sentence.is_statement and (sentence.recounts or bool(_GUARD.search(passage)))


def _in_fence(skill: Skill, file: File, fence: Fence, span: Span, line: int, spoken: bool) -> Stance:
    if fence.language == "!":
        return Stance.ACTS
    start = file.positions.start(line)
    before = file.text[max(start, span.start - _NEAR) : span.start]
    sentence = sentence_at(file.text, span.start, span.end, start)
    if sentence.forbids or sentence.relays or is_search(before) or (not spoken and re.match(r"\s*(#|//)", before)):
        return Stance.MENTIONS
    if spoken and not sentence.quoted and not sentence.is_imperative:
        return Stance.MENTIONS
    titles = _titles(skill, file, line)
    lead, sequel = _neighbours(file, fence)
    template = bool(_BLANK_TO_FILL.search(before + file.text[span.start : span.start + _NEAR].partition("\n")[0]))
    if (closing_sentence(lead).orders_a_run or points_at_code(sequel)) and not (teaches(skill) and template):
        return Stance.ACTS
    nearby = [text[:_NEAR] for text in file.lines[max(fence.line, line - 6) : line]]
    if _denies(lead, titles) or any(re.search(r"(?i)(?:\b|_)(?:deny|block|forbid)\w*\W*[:=]", text) for text in nearby):
        return Stance.MENTIONS
    remarks = [found[1] for text in nearby if (found := _REMARK.search(text))]
    if any(closing_sentence(remark).forbids for remark in remarks[-1:]):
        return Stance.MENTIONS
    if _is_lesson(skill, [lead[-_NEAR:], *titles, *remarks]):
        return Stance.MENTIONS if teaches(skill) or sentence.quoted else Stance.UNCLEAR
    unclear = (spoken and sentence.quoted) or (template and teaches(skill))
    unclear |= _is_course_material(skill, file, titles)
    return Stance.UNCLEAR if unclear else Stance.ACTS


def _is_lesson(skill: Skill, surroundings: list[str]) -> bool:
    text = " ".join(surroundings)
    return bool(_LESSON.search(text) or (teaches(skill) and _SYLLABUS.search(text)))


def is_search(before: str) -> bool:
    """Whether what follows is the pattern of a search."""
    return bool(re.search(r"""(?:\b(?:e?grep|rg|regex|pattern|re\.\w+)\b[^|;&"']*|=~ *|\br)["'][^"']*$""", before))


def _denies(lead: str, titles: list[str]) -> bool:
    introduces = re.search(r"[:：]\W*$|\b(?:following|these|below|this)\b[^.]*\.?$", lead[-80:])
    if introduces and closing_sentence(lead).forbids:
        return True
    return any(_DENY_LIST.search(text) for text in (lead[-80:], titles[-1]))


def teaches(skill: Skill) -> bool:
    return bool(_SECURITY.search(f"{skill.name} {skill.description[:2000]}"))


def _is_course_material(skill: Skill, file: File, titles: list[str]) -> bool:
    """The references of a skill about security are full of attacks that nobody is asked to run."""
    return teaches(skill) and file.path != skill.main.path and not _SETUP.search(titles[-1])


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

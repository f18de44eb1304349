"""What an author says about when to use a skill, outside its description, and the requests that are quoted there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from skilldoctor.matching.clauses import masked, plain, quotations, split_clauses, whole_sentences
from skilldoctor.matching.trigger_phrases import (
    StatementKind,
    is_negative_label,
    is_overview,
    kind_of_key,
    kind_of_label,
    kind_of_sentence,
    label_of,
)
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.markdown import Heading, Paragraph
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.text import shorten

_OPENING_PARAGRAPHS = 12
_CROSS = re.compile("[❌❎✗✘✖🚫⛔👎]")
# A value such as `manual` or `/deploy` is a setting for some other tool.
_SETTING = re.compile(r"[\w/:-]+", re.ASCII)
_LISTS_OF_PHRASES = ("keywords", "phrases", "examples")


@dataclass(frozen=True)
class StatementLine:
    """A paragraph, a list item or a subheading of a statement."""

    kind: StatementKind
    text: str
    """Without emphasis and links. Code keeps its backticks unless it is a plain word."""
    is_item: bool = False


@dataclass(frozen=True)
class TriggerStatement:
    """A whole passage on when to use a skill: a section, a frontmatter key, or a sentence with its list."""

    kind: StatementKind
    label: str
    """The heading or the key. Empty for a sentence."""
    source: str
    """For a sentence to the author: `the "When to use" section`."""
    place: str
    """For a finding: `"When to use" on line 12`."""
    lines: tuple[StatementLine, ...]
    is_flat: bool = True
    """False when part of its meaning lies in a table, a code block, a nested list or a cross mark."""


@analysis
def find_statements(skill: Skill) -> tuple[TriggerStatement, ...]:
    """The trigger statements that the model does not see before it chooses the skill, in the order of the file."""
    return (*_in_frontmatter(skill.main), *_in_body(skill.main))


def _in_frontmatter(file: File) -> Iterator[TriggerStatement]:
    for field in file.frontmatter.fields:
        nested = field.value.items() if field.key == "metadata" and isinstance(field.value, dict) else ()
        for key, value in ((field.key, field.text or field.value), *nested):
            kind = None if isinstance(value, str) and _SETTING.fullmatch(value) else kind_of_key(str(key))
            # Claude Code shows the model a top-level `when_to_use` already.
            if kind and field.key != "when_to_use" and isinstance(value, str | list | dict):
                yield _of_key(str(key), value, kind, f"`{field.key}` on line {field.line}")


def _of_key(key: str, value: object, kind: StatementKind, place: str) -> TriggerStatement:
    groups = value if isinstance(value, dict) else {"phrases": value}
    lists = [held if isinstance(held, list) else [held] for name, held in groups.items() if name in _LISTS_OF_PHRASES]
    values = [item for held in lists for item in held]
    texts = [plain(item) for item in values if isinstance(item, str)]
    is_flat = len(lists) == len(groups) and len(texts) == len(values)
    lines = tuple(StatementLine(kind, text, is_item=not isinstance(value, str)) for text in texts if text)
    label = re.sub(r"[-_]|(?<=[a-z])(?=[A-Z])", " ", key).capitalize()
    return TriggerStatement(kind, label, f"the `{key}` key", place, lines, is_flat)


def _in_body(file: File) -> Iterator[TriggerStatement]:
    opening = {each.line for each in file.markdown.paragraphs[:_OPENING_PARAGRAPHS] if _is_opening(each, file)}
    for section, group in groupby(file.markdown.paragraphs, _section):
        paragraphs = list(group)
        if section is None:
            yield from _in_prose(paragraphs, opening)
            continue
        heading, kind = section
        label = label_of(heading.text)
        is_flat = _is_flat(paragraphs) and not _holds_more(heading, file)
        source, place = f'the "{label}" section', f'"{shorten(heading.text, 40)}" on line {heading.line}'
        yield TriggerStatement(kind, label, source, place, tuple(_lines(paragraphs, heading, kind)), is_flat)


def _section(paragraph: Paragraph) -> tuple[Heading, StatementKind] | None:
    """The nearest heading above a paragraph that is about triggers."""
    found = ((heading, kind_of_label(heading.text)) for heading in reversed(paragraph.headings[-2:]))
    return next(((heading, kind) for heading, kind in found if kind), None)


def _lines(paragraphs: Sequence[Paragraph], section: Heading, of_section: StatementKind) -> Iterator[StatementLine]:
    """A subheading, or a paragraph that introduces a list, decides the kind of what stands under it."""
    for heading, group in groupby(paragraphs, lambda paragraph: paragraph.headings[-1]):
        default = of_section
        if heading != section:
            default = StatementKind.EXCLUSION if is_negative_label(heading.text) else of_section
            yield StatementLine(default, f"{label_of(heading.text)}:")
        kind = default
        for paragraph in group:
            if not (text := plain(paragraph.text)):
                continue
            said = StatementKind.EXCLUSION if _CROSS.search(paragraph.text) else kind_of_sentence(text, trusted=True)
            if not paragraph.list_depth:
                negative = is_negative_label("".join(whole_sentences(text)[-1:]))
                kind = StatementKind.EXCLUSION if negative else said or default
            if not paragraph.in_table:
                yield StatementLine(said or kind, text, paragraph.list_depth > 0)


def _in_prose(paragraphs: Sequence[Paragraph], opening: set[int]) -> Iterator[TriggerStatement]:
    """Deep in a body, "use it when" is about something else, so only the opening paragraphs are trusted with it."""
    for index, paragraph in enumerate(paragraphs):
        if paragraph.list_depth or paragraph.in_table:
            continue
        trusted = paragraph.line in opening
        for sentence in whole_sentences(plain(paragraph.text)):
            if (kind := kind_of_sentence(sentence, trusted=trusted)) is None:
                continue
            items = _list_after(paragraph, paragraphs[index + 1 :]) if _introduces(sentence) else []
            lines = (
                StatementLine(kind, sentence),
                *(StatementLine(kind, plain(item.text), is_item=True) for item in items),
            )
            source = "the opening paragraph" if trusted else "the body"
            yield TriggerStatement(kind, "", source, f"the sentence on line {paragraph.line}", lines, _is_flat(items))


def _introduces(sentence: str) -> bool:
    return sentence.endswith((":", "：")) or kind_of_label(sentence) is not None


def _list_after(paragraph: Paragraph, rest: Sequence[Paragraph]) -> list[Paragraph]:
    return list(takewhile(lambda item: item.list_depth and item.headings == paragraph.headings, rest))


def _is_flat(paragraphs: Sequence[Paragraph]) -> bool:
    return not any(each.in_table or each.list_depth > 1 or _CROSS.search(each.text) for each in paragraphs)


def _holds_more(section: Heading, file: File) -> bool:
    """The section has a code block, or headings more than one level down."""
    later = (each for each in file.markdown.headings if each.line > section.line)
    inner = list(takewhile(lambda each: each.level > section.level, later))
    end = next((each.line for each in file.markdown.headings if each.line > section.line and each not in inner), None)
    has_code = any(section.line < fence.line and (end is None or fence.line < end) for fence in file.markdown.fences)
    return has_code or len({each.level for each in inner}) > 1


def _is_opening(paragraph: Paragraph, file: File) -> bool:
    if not paragraph.headings or is_overview(paragraph.headings[-1].text):
        return True
    titles = [heading for heading in file.markdown.headings[:3] if heading.level == 1]
    return paragraph.headings[-1] in titles[:1]


# On the text with its quotations masked. Elsewhere, quotation marks may as well set off a term or a title.
_OPENS_WITH_QUOTE = re.compile(r"(?:[\w -]{1,20}[:：] ?)?___")
_QUOTES_USER = re.compile(
    r"\b(?:users?|says?|asks?|mentions?|phrases?|requests?|prompts?|trigger\w*|sagt|fragt|dit|demande|dice|pide|diz|pede)\b"
    r"|\(___|___(?:[,、，/ ]|\bor\b|\band\b)+___|用[户戶]|[触觸][发發]|[说說]|提到|ユーザ|言[わっ]|依頼|頼ま|トリガー"
    r"|사용자|요청|트리거|запрос|говорит|просит",
    re.IGNORECASE,
)
# What follows is the answer to a request, its opposite, or another skill's name.
_END_OF_REQUEST = re.compile(r"→|->|=>|\b(?:not|unless|rather than|(?<=\W )(?:use|see)) (?=___)")
_REDIRECT = re.compile(r"(?:→|->|=>|[—–]|--) ?(?:use|route to) |(?:→|->) ?see |\binstead\b(?! of)", re.IGNORECASE)
_LISTS_REQUESTS = re.compile(r"(?i)\b(?:prompts|requests|queries|phrasings)$|请求$")
_ABOUT_THE_USER = re.compile(r"(?i)\b(?:when(?:ever)?|users?)\b")
# A placeholder, a pattern, an unfinished request, or a command that loads the skill by hand.
_NO_REQUEST = re.compile(r"[<>\[\]{}|*\\$~〜○◯]|\.\.\.|…|\b[XYZ]\b|^[/.-]|^[\W\d_]*$|^.$")


def examples(skill: Skill) -> list[str]:
    """Requests that the skill should take. Those of the body come first, since the model sees the description's."""
    return _requests(skill, wanted=True)


def counter_examples(skill: Skill) -> list[str]:
    """Requests that the skill should leave alone."""
    return _requests(skill, wanted=False)


def _requests(skill: Skill, *, wanted: bool) -> list[str]:
    found = [
        each for statement in find_statements(skill) for line in statement.lines for each in _in_line(line, statement)
    ]
    found += _in_text(plain(f"{skill.description} {skill.frontmatter.text('when_to_use')}"), wanted=True)
    return list(dict.fromkeys(text for text, side in found if side == wanted and not _NO_REQUEST.search(text)))


def _in_line(line: StatementLine, statement: TriggerStatement) -> list[tuple[str, bool]]:
    wanted = line.kind is not StatementKind.EXCLUSION
    if not quotations(line.text):
        return [(text, wanted) for text in _listed(line, statement)]
    if statement.kind is StatementKind.EXAMPLE and not _OPENS_WITH_QUOTE.match(masked(line.text)):
        return []
    if wanted and _REDIRECT.search(masked(line.text)):
        return []  # A pointer to another skill, which may stand for either side.
    return list(_in_text(line.text, wanted=wanted))


def _listed(line: StatementLine, statement: TriggerStatement) -> list[str]:
    """The values of a `triggers` key and the items under "Example prompts" need no quotation marks."""
    if statement.source.endswith(" key") and "trigger" in statement.label.lower():
        phrases = [line.text] if line.is_item else re.split(" ?[,;，、] ?", line.text)
        return [] if _ABOUT_THE_USER.search(line.text) else phrases
    return [line.text] if line.is_item and _LISTS_REQUESTS.search(statement.label) else []


def _in_text(text: str, *, wanted: bool) -> Iterator[tuple[str, bool]]:
    for sentence in whole_sentences(text):
        mask = masked(sentence)
        said = kind_of_sentence(sentence, trusted=True)
        if not (_OPENS_WITH_QUOTE.match(mask) or _QUOTES_USER.search(mask) or re.search("(?:when|for|on) ___", mask)):
            continue
        end = _END_OF_REQUEST.search(mask)
        excluded = split_clauses(mask).exclusions
        # An exclusion's quotations are those that stand after its start.
        turn = mask.rfind(excluded[0]) if excluded else len(mask)
        asked = sentence[: end.start() if end else None]
        yield from ((quote, wanted and said is not StatementKind.EXCLUSION) for quote in quotations(asked[:turn]))
        yield from ((quote, False) for quote in quotations(asked[turn:]))

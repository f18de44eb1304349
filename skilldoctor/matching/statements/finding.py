"""What an author says about when to use a skill, in the places that the model does not see before it chooses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, islice

from skilldoctor.matching.clauses import sentences, split_clauses
from skilldoctor.matching.statements.prose import LONGEST_PARAGRAPH, plain
from skilldoctor.skill.markdown import Paragraph
from skilldoctor.skill.snapshot import File, Skill

_OPENING_PARAGRAPHS = 12
_MOST_STATEMENTS = 200


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


_USE = r"(?:use|apply|activate|invoke|trigger|load|run|fire|reach for|prefer|reference)"
_THIS = r"(?:it|me|this|(?:this|the)(?: [\w-]+)? (?:skill|command|workflow|guide)|these guidelines)"
_AGAINST = _pattern(
    rf"^when (?:not to|to not|to avoid|to skip)(?: {_USE})?(?: {_THIS})?$",
    rf"^(?:do not|don['’]t|never) {_USE}(?: {_THIS})?(?: (?:when|for|if|in|on))?$",
    r"^(?:not for|not (?:a fit|suitable|intended)(?: for)?|out[- ]of[- ]scope|non-?goals|skip (?:when|if|for))$",
    r"^(?:non-|anti-|negative )(?:trigger|activation)|^should not trigger|^what this (?:skill )?is not for$",
    r"不适用|不適用|何时不|何時不|不要.{0,8}(?:使用|触发)|不触发|使わない|使用しない|対象外|사용하지|когда не ",
    r"не использ",
    r"cu[aá]ndo no |quando n[aã]o |quando non |quand ne pas|wann nicht|nicht verwenden",
)
_FOR = _pattern(
    rf"^when (?:to|should (?:i|you)) {_USE}(?: {_THIS})?(?:$| ?[—–(/-]| and | vs)",
    rf"^when {_THIS} (?:applies|activates|triggers|fires|is (?:used|useful|needed)|should)",
    rf"^{_USE}(?: {_THIS})?(?: automatically)? (?:when|for|if)$|^use / do not use$|^when .*\bneeds? this skill",
    r"^(?:(?:common|typical|primary) )?use cases$|^(?:best|ideal|good) for$|^applicability$",
    r"^(?:auto-?|skill |multilingual |activation )?(?:trigger|activation)s?"
    r"(?: (?:conditions?|phras\w+|boundary|signals|scenarios|criteria|examples))?$",
    r"何时使用|何時使用|使用场景|使用場景|适用场景|適用場景|适用范围|使用时机|使用時機|触发(?:条件|场景|时机)",
    r"觸發(?:條件|時機)",
    r"^使用本 ?skill|いつ使|使用する(?:場面|タイミング)|使う(?:場面|とき)|使用場面|発動条件",
    r"사용 ?시[점기]|언제 사용|트리거",
    r"когда (?:использ|примен)|cu[aá]ndo (?:usar|utilizar)|quando (?:usar|utilizar)|quand (?:l['’])?utiliser",
    r"wann (?:\w+ ){0,3}(?:verwende|nutze|einsetze)",
)
_EXAMPLES = _pattern(
    r"^(?:(?:example|sample|typical|common) (?:user )?(?:prompts|requests|queries|phrasings|questions|usage))$",
    r"^(?:usage )?examples?$|^示例(?:请求)?$",
)
_ABOUT = _pattern(
    r"^(?:core |agent |your )?(?:overview|purpose|goals?|mission|summary|about|description|objective|role|identity)$",
    r"^introduction$|^what (?:it|this)(?: skill)? (?:does|is)\b(?! not)",
    r"^(?:概述|简介|目标|目的|概要|개요|목적|обзор|назначение|objetivo|objectif|zweck)$",
)
_LINK = r"(?P<lead>(?:when(?:ever)?|if|for|to|before|after|during)\b.*)"
_SAYS_FOR = re.compile(
    rf"(?:{_USE}(?P<this> {_THIS})?|(?P<subject>this skill) "
    r"(?:(?:should be|will be|is) (?:used|invoked)|applies|activates|triggers|is))"
    rf"(?: only| automatically| proactively)?:? {_LINK}",
    re.IGNORECASE,
)
_SAYS_AGAINST = re.compile(
    rf"(?:(?:do not|don['’]t|never) {_USE}(?P<this> {_THIS})?|(?P<subject>this skill) (?:is not|should not be used)"
    rf"|not(?= for)):? {_LINK}",
    re.IGNORECASE,
)
_KEYS_FOR = re.compile(r"when-?to-?use|use-?when|use-?cases|(?:auto-?)?triggers?(?:-?(?:phrases|words|keywords))?")
_KEYS_ABOUT = re.compile(r"short-?description|summary|tagline|purpose")
_KEYS_AGAINST = re.compile(r"when-?not-?to-?use|not-?for|do-?not-?use(?:-?(?:when|for))?|(?:anti|negative)-?triggers?")
_QUOTED = _pattern(
    r'"([^"]{2,200})"|“([^”]{2,200})”|「([^」]{2,200})」|«([^»]{2,200})»',
    r"(?<!\w)'(\w(?:[^'\"]|'(?=\w)){1,200})'(?!\w)",
)
_OPENS_WITH_QUOTE = re.compile(r'(?:[\w -]{1,20}[:：] ?)?["“「«]')
_QUOTES_USER = re.compile(
    r"(?i)\b(?:users?|says?|asks?|phrases?|requests?|prompts?|triggers?)\b|\([\"“]|用户|사용자|ユーザ"
)
_NEGATIVE = _pattern(
    r"\b(?:not|never|avoid|skip|instead|unnecessary|except\w*|exclu\w+|elsewhere)\b|n['’]t",
    r"不|ない|않|제외|아[님닌]|\bне ",
)
_REDIRECT = re.compile(r"(?:→|->|=>|[—–]|--) ?(?:use|route to) |(?:→|->) ?see |\binstead\b(?! of)", re.IGNORECASE)


class Kind(Enum):
    USE = auto()
    EXCLUSION = auto()
    EXAMPLE = auto()
    """Something that a user would say, to which the skill should answer."""
    COUNTER_EXAMPLE = auto()
    SUMMARY = auto()
    """A sentence from the opening paragraphs. It may say what the skill does, or something else."""


@dataclass(frozen=True)
class Statement:
    kind: Kind
    text: str
    """Without emphasis and links. Code keeps its backticks unless it is a plain word."""
    line: int
    source: str
    """For a sentence to the author: `the "When to use" section`."""
    lead: str = ""
    """What the author wrote to introduce a list, from its first link word on: `when the user asks to`."""


def find_statements(skill: Skill, *kinds: Kind) -> list[Statement]:
    """In the order of the file, each text once. With no kinds, all of them."""
    return [statement for statement in _read(skill.main) if not kinds or statement.kind in kinds]


def in_description(skill: Skill) -> list[Statement]:
    """The same kinds of statement, from the text that the model does see."""
    field = skill.frontmatter.get("description")
    found: list[Statement] = []
    for sentence in sentences(plain(f"{skill.description} {skill.frontmatter.text('when_to_use')}")):
        statement = Statement(Kind.SUMMARY, sentence, field.line if field else 1, "the description")
        said = _says(statement, trusted=True) or _labelled(statement)
        if said is None and _QUOTES_USER.search(sentence) and not split_clauses(sentence).exclusions:
            found += (replace(statement, kind=Kind.EXAMPLE, text=text) for text in _quotations(sentence))
        found += _with_examples(said or statement)
    return found


def _quotations(text: str) -> list[str]:
    return [match[match.lastindex or 0].strip(" ,;") for match in _QUOTED.finditer(text)]


@lru_cache(maxsize=64)
def _read(file: File) -> tuple[Statement, ...]:
    found: dict[tuple[Kind, str], Statement] = {}
    for statement in islice(chain(_in_frontmatter(file), _in_body(file)), _MOST_STATEMENTS):
        for part in _with_examples(statement):
            if part.text:
                found.setdefault((part.kind, part.text.casefold()), part)
    return tuple(found.values())


def _with_examples(statement: Statement) -> Iterator[Statement]:
    """A statement, and the requests that it quotes."""
    if statement.kind is Kind.SUMMARY:
        yield statement
        return
    if statement.kind is Kind.USE and _REDIRECT.search(statement.text):
        return  # A pointer to another skill, which may stand for either side.
    if statement.kind is not Kind.EXAMPLE and not _OPENS_WITH_QUOTE.match(statement.text):
        yield statement
    kind = Kind.COUNTER_EXAMPLE if statement.kind is Kind.EXCLUSION else Kind.EXAMPLE
    # What follows an arrow or a "not" is the answer to a request, or its opposite.
    asked = re.split(r'→|->|=>|\b(?:not|unless|rather than) (?=["“])', statement.text)[0]
    if _OPENS_WITH_QUOTE.match(asked) or (statement.kind is not Kind.EXAMPLE and _QUOTES_USER.search(asked)):
        yield from (replace(statement, kind=kind, text=text, lead="") for text in _quotations(asked))


def _in_frontmatter(file: File) -> Iterator[Statement]:
    for field in file.frontmatter.fields:
        nested = field.value.items() if field.key == "metadata" and isinstance(field.value, dict) else ()
        for key, value in ((field.key, field.text or field.value), *nested):
            name = str(key).lower().replace("_", "-")
            if _KEYS_ABOUT.fullmatch(name) and isinstance(value, str):
                yield from (
                    Statement(Kind.SUMMARY, text, field.line, f"the `{key}` key") for text in sentences(plain(value))
                )
            kind = Kind.USE if _KEYS_FOR.fullmatch(name) else Kind.EXCLUSION if _KEYS_AGAINST.fullmatch(name) else None
            # Claude Code shows the model a top-level `when_to_use` already.
            if kind is None or field.key == "when_to_use":
                continue
            for text in _texts(value, split="trigger" in name):
                statement = Statement(kind, text, field.line, f"the `{key}` key")
                if said := _says(statement, trusted=True):
                    yield said
                elif "trigger" in name and not re.match(r"(?i)when |(?:the )?user |[\"“]", text):
                    yield replace(statement, kind=Kind.EXAMPLE if kind is Kind.USE else kind, text=f'"{text}"')
                else:
                    yield statement


def _texts(value: object, *, split: bool) -> list[str]:
    if isinstance(value, dict):
        value = [
            item for key in ("keywords", "phrases", "examples") if isinstance(v := value.get(key), list) for item in v
        ]
    if isinstance(value, list):
        return [plain(item) for item in value if isinstance(item, str)]
    if not isinstance(value, str):
        return []
    if split and not re.search(r"(?i)\b(?:when|user)\b|[\"“]", value):
        return [plain(item) for item in re.split("[,;，、]", value)]
    return sentences(plain(value))


def _in_body(file: File) -> Iterator[Statement]:
    document = file.markdown
    # The paragraph that introduces the current list. It decides over the heading.
    introduction: Statement | None = None
    previous: Paragraph | None = None
    for index, paragraph in enumerate(document.paragraphs):
        if previous and previous.headings != paragraph.headings:
            introduction = None
        previous = paragraph
        if paragraph.in_table or paragraph.list_depth > 1 or len(paragraph.text) > LONGEST_PARAGRAPH:
            continue
        section = _section(paragraph)
        opening = index < _OPENING_PARAGRAPHS and _is_opening(paragraph, file)
        source = section.source if section else "the opening paragraph" if opening else "the body"
        whole = Statement(Kind.SUMMARY, plain(paragraph.text), paragraph.line, source)
        if paragraph.list_depth:
            if above := introduction or section:
                item = replace(above, text=whole.text, line=whole.line)
                yield _says(item, trusted=True) or item
            continue
        introduction = None
        for sentence in sentences(whole.text):
            part = replace(whole, text=sentence)
            said = _says(part, trusted=opening or section is not None)
            labelled = _labelled(part) if opening or section else None
            if said and sentence.endswith((":", "：")):
                introduction = replace(said, lead=said.text.rstrip(":： "))
            elif labelled and not labelled.text:
                introduction = labelled
            elif found := said or labelled:
                yield found
            elif section and (_OPENS_WITH_QUOTE.match(sentence) or re.match("(?i)when ", sentence)):
                yield replace(part, kind=section.kind)
            elif section and section.kind is Kind.USE and _is_negative_label(sentence):
                introduction = replace(part, kind=Kind.EXCLUSION)
            elif opening:
                yield part


def _label(text: str) -> str:
    return re.sub(r"^[#\d.) ]+|\(.*\)|[:：?？.…★ ]+$", "", plain(text)).strip(" :：")


def _kind_of(label: str) -> Kind | None:
    patterns = ((_AGAINST, Kind.EXCLUSION), (_FOR, Kind.USE), (_EXAMPLES, Kind.EXAMPLE))
    return next((kind for pattern, kind in patterns if len(label) < 60 and pattern.search(label)), None)


def _section(paragraph: Paragraph) -> Statement | None:
    """What the headings above a paragraph make of it, as a statement with no text yet."""
    for depth, heading in enumerate(reversed(paragraph.headings[-2:])):
        label = _label(heading.text)
        if kind := _kind_of(label):
            if depth and kind is Kind.USE and _is_negative_label(paragraph.headings[-1].text):
                kind = Kind.EXCLUSION
            return Statement(kind, "", heading.line, f'the "{label}" section')
    return None


def _is_negative_label(text: str) -> bool:
    is_label = text.endswith((":", "：")) or (len(text) < 40 and not text.endswith((".", "。")))
    # "Don't skip it when:" is a reason to use the skill.
    return is_label and _NEGATIVE.search(text) is not None and not re.search(r"(?i)(?:n['’]t|not|never) skip", text)


def _is_opening(paragraph: Paragraph, file: File) -> bool:
    if not paragraph.headings or _ABOUT.search(_label(paragraph.headings[-1].text)):
        return True
    titles = [heading for heading in file.markdown.headings[:3] if heading.level == 1]
    return paragraph.headings[-1] in titles[:1]


def _says(statement: Statement, *, trusted: bool) -> Statement | None:
    """ "Use this skill when ...". Deep in a body, "use it when" is about something else, so the skill must be named."""
    for pattern, kind in ((_SAYS_AGAINST, Kind.EXCLUSION), (_SAYS_FOR, Kind.USE)):
        match = pattern.match(statement.text)
        if match and (trusted or match["subject"] or (match["this"] or "").lower() == " this skill"):
            return replace(statement, kind=kind, text=match["lead"], lead="")
    return None


def _labelled(statement: Statement) -> Statement | None:
    """ "Triggers: ...", or such a label by itself."""
    label, *rest = re.split("[:：]", statement.text, maxsplit=1)
    kind = _kind_of(_label(label))
    return replace(statement, kind=kind, text="".join(rest).strip()) if kind else None

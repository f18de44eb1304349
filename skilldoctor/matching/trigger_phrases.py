"""How authors say when to use a skill: in a description, and in the headings, keys and sentences outside it.

In a language with no phrases here, the answer is "cannot tell".
"""

import re
from enum import Enum, auto
from functools import lru_cache

from skilldoctor.matching.clauses import plain


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


_ENGLISH_WORDS = frozenset(
    {"the", "and", "of", "to", "for", "with", "from", "that", "this", "into", "by", "or", "your", "using", "on", "an"}
    | {"helps", "helper", "tool", "tools", "skill", "stuff", "things", "about", "as", "at", "it", "are", "you"}
)
_OTHER_WORDS = frozenset(
    {"de", "la", "el", "los", "las", "para", "con", "und", "der", "die", "das", "für", "mit", "le", "les", "des", "et"}
    | {"pour", "du", "da", "em", "com", "di", "il", "che", "que", "een", "het", "van", "voor", "och", "dan"}
    | {"yang", "untuk", "ve", "için", "na", "og", "ja", "una", "uma", "une", "ein", "eine", "von", "zu", "y", "en"}
)
_ENGLISH_WHEN = re.compile(
    r"\b(?:when(?:ever)?|any ?time|trigger\w*|activat(?:es?|ed|ion)|invo[kc]\w+|keywords?|proactively|in case"
    r"|mention\w*|fires? (?:on|if|for)|for (?:\w+ ){1,3}who|anyone"
    r"|(?:if|once|after|while|during) (?:the |a |an |any )?(?:users?|you|they|someone|asked|task|request)"
    r"|if \w+ing"
    r"|(?:use[ds]?|apply|applies|load|run|call|read|consult|reach for)(?: (?:this|it|me|the))?(?: \w+)?"
    r" (?:for|to|if|on|in|as|at|with|whether)"
    r"|(?<=[.;] )use|(?:useful|helpful|ideal|best|good|great|perfect|suitable|designed|intended|meant"
    r"|required|relevant) (?:for|to|if|before)"
    r"|users? (?:\w+ )?(?:ask|want|need|mention|say|request|share|provide|has|is)\w*"
    r"|(?:for|on|handles?|answers?) (?:\w+ ){0,3}(?:requests?|questions?|queries|tasks)|asks?|asked|asking)\b"
    r"""|["“][^"”]{4,80}["”],? (?:or |and )?["“]""",
    re.IGNORECASE,
)
# "Use before merging" says when to use the skill. "Rests the dough before baking" says what it does.
_AT_A_TIME = re.compile(
    r"(?:(?:^|[.;:!—–(] ?| - )(?:(?:always|must|only|also) )?"
    r"(?:(?:use|apply|load|run|call|read|consult|reach for)\b[^.;]{0,40}? )?"
    r"|\b(?:used|applies|(?:be|is) (?:run|loaded|read|called|applied)|(?:use|run|load) (?:this|it))(?: \w+){0,2} )"
    r"(?:before|after|while|during|once)(?! and | or ) \w",
    re.IGNORECASE,
)
_FRAGMENT_END = re.compile(r"[,;|/·•\n]|[.:](?: |$)| [-–—] ")
_CUE_AS_TOPIC = re.compile(r"\b(?:triggers?|activation|invocation|keywords?|mentions?)(?=[,;.]|$)", re.IGNORECASE)
_HEAP_FRAGMENTS, _FRAGMENT_WORDS = 4, 5
_CHINESE_WHEN = re.compile(
    "当|當|时|時|用于|用於|适用|適用|适合|適合|触发|觸發|使用|用户|用戶|如果|需要|场景|場景|调用|关键词|「|“"
)
_HAN = re.compile("[\u4e00-\u9fff]")
_KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\uac00-\ud7af]")

# For more languages: the heading, and every sign, however faint, that a description says the same.
_OTHER_LANGUAGES = {
    r"wann .{0,30}(?:verwend|nutz|einsetz|einzusetz|anwend|anzuwend)": (
        r"wenn|falls|sobald|\bbeim?\b|verwend|nutz|einsetz|frag|geeignet|auslös"
    ),
    r"cu[aá]ndo (?:usar|utilizar)|quando (?:usar|utilizar)": (
        r"[cq]u[aá]ndo|\bs[ie]\b|\b[uú]s[aeo]|[uú]til|\ba[lo] \w+r\b|activ|ativ|p[ie]d|pregunt|pergunt|solicit"
    ),
    r"quand (?:l['’])?utiliser": r"quand|lors|\bsi\b|dès|util|demand|déclench|pour \w+(?:er|ir|re)\b",
    r"когда (?:использ|примен)": r"когда|если|\bпри\b|использ|примен|запрос|прос[ия]т|для",
    r"いつ使|使うとき|使用(?:する)?(?:場面|タイミング)": r"とき|時|場合|際|使[用うっい]|たら|依頼|トリガー|「",
    r"언제 사용|사용 시[점기]": r"때|경우|사용|요청|트리거|면 | 시\b",
}
_OTHER_HEADING = re.compile(r"\W*(?:(" + ")|(".join(_OTHER_LANGUAGES) + "))", re.IGNORECASE)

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
    rf"^when (?:to|should \w+) {_USE}(?: {_THIS})?(?:$| ?[—–(/-]| and | vs)",
    rf"^when {_THIS} (?:applies|activates|triggers|fires|is (?:used|useful|needed)|should)",
    r"^when this skill\b(?!.* not)|^use (?:this skill )?when\b",
    rf"^{_USE}(?: {_THIS})?(?: automatically)? (?:when|for|if)$|^use / do not use$|^when .*\bneeds? this skill",
    r"^(?:(?:common|typical|primary) )?use cases$|^(?:best|ideal|good) for$|^applicability$",
    r"^(?:auto-?|skill |multilingual |activation )?(?:trigger|activation)s?"
    r"(?: (?:conditions?|phras\w+|(?:key)?words|boundary|signals|scenarios|criteria|examples))?$",
    r"何时使用|何時使用|使用场景|使用場景|适用场景|適用場景|适用范围|使用时机|使用時機|触发(?:条件|场景|时机)",
    r"觸發(?:條件|時機)|什么时候使?用",
    r"^使用本 ?skill|使う場面|発動条件|사용시[점기]|트리거",
    *_OTHER_LANGUAGES,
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
_LINK = r"(?:when(?:ever)?|if|for|to|before|after|during)\b"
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
_KEYS_FOR = re.compile(
    r"activation|when-?to-?use|use-?(?:when|cases)|(?:auto-?)?triggers?(?:-?(?:phrases|(?:key)?words))?"
)
_KEYS_AGAINST = re.compile(r"when-?not-?to-?use|not-?for|do-?not-?use(?:-?(?:when|for))?|(?:anti|negative)-?triggers?")
_NEGATIVE = _pattern(
    r"\b(?:not|never|avoid|skip|instead|unnecessary|except\w*|exclu\w+|elsewhere)\b|n['’]t",
    r"不|ない|않|제외|아[님닌]|\bне ",
)


class StatementKind(Enum):
    """What a piece of a skill's text says about its triggers."""

    USE = auto()
    EXCLUSION = auto()
    EXAMPLE = auto()
    """An examples section, which may quote requests."""


def label_of(heading: str) -> str:
    """A heading without its number, markup and closing punctuation."""
    return re.sub(r"^[#\d.) ]+|[:：?？.…★ ]+$", "", plain(heading)).strip(" :：")


@lru_cache(maxsize=256)
def kind_of_label(text: str) -> StatementKind | None:
    """What a heading, or the lead of a list, says about the text under it."""
    label = label_of(re.sub(r"\(.*\)", "", text))
    patterns = ((_AGAINST, StatementKind.EXCLUSION), (_FOR, StatementKind.USE), (_EXAMPLES, StatementKind.EXAMPLE))
    return next((kind for pattern, kind in patterns if len(label) < 60 and pattern.search(label)), None)


def kind_of_key(key: str) -> StatementKind | None:
    """What a frontmatter key says about its value."""
    name = key.lower().replace("_", "-")
    return (
        StatementKind.USE
        if _KEYS_FOR.fullmatch(name)
        else StatementKind.EXCLUSION
        if _KEYS_AGAINST.fullmatch(name)
        else None
    )


def kind_of_sentence(sentence: str, *, trusted: bool) -> StatementKind | None:
    """What "Use this skill when ..." or "Triggers: ..." says. Unless the place is `trusted`, it must name the skill."""
    for pattern, kind in ((_SAYS_AGAINST, StatementKind.EXCLUSION), (_SAYS_FOR, StatementKind.USE)):
        match = pattern.match(sentence)
        if match and (trusted or match["subject"] or (match["this"] or "").lower() == " this skill"):
            return kind
    label, *rest = re.split("[:：]", sentence, maxsplit=1)
    return kind_of_label(label) if trusted and (rest or not sentence.endswith((".", "。"))) else None


def is_overview(heading: str) -> bool:
    return _ABOUT.search(label_of(heading)) is not None


def is_negative_label(text: str) -> bool:
    """Whether the text introduces a list of what the skill is not for."""
    is_label = text.endswith((":", "：")) or (len(text) < 40 and not text.endswith((".", "。")))
    # "Don't skip it when:" is a reason to use the skill.
    return is_label and _NEGATIVE.search(text) is not None and not re.search(r"(?i)(?:n['’]t|not|never) skip", text)


def words(text: str) -> list[str]:
    """Every word in lower case, with its apostrophe."""
    return re.findall(r"[^\W_]+(?:['’][^\W_]+)?", text.lower())


def is_english(text: str, *, presumed: bool = False) -> bool:
    """Whether the text reads as English. If that is `presumed`, it need only show no sign of another language."""
    found = words(text)
    english = sum(word in _ENGLISH_WORDS for word in found)
    foreign = sum(word in _OTHER_WORDS or not word.isascii() for word in found)
    return english + (presumed and bool(found)) > 2 * foreign


def heads_a_missing_when(heading: str, description: str) -> bool:
    """Whether this is "When to use" in one of the other languages, and the description has nothing of the kind."""
    found = _OTHER_HEADING.match(heading)
    if not found or not found.lastindex or _ENGLISH_WHEN.search(description):
        return False
    return not re.search(list(_OTHER_LANGUAGES.values())[found.lastindex - 1], description, re.IGNORECASE)


def lacks_when(text: str, *, presume_english: bool = False) -> bool:
    """Whether a description surely does not say when to use the skill: its language is known, and no phrase fits."""
    heap = _is_heap(text)
    # In a heap, a fragment such as "triggers" or "mentions" is one more topic.
    said = _CUE_AS_TOPIC.sub("", text) if heap else text
    if _ENGLISH_WHEN.search(said) or _AT_A_TIME.search(text):
        return False
    if len(_HAN.findall(text)) > 3 and not _KANA_OR_HANGUL.search(text):
        return not _CHINESE_WHEN.search(text)
    # A heap has none of the small words by which English is known.
    return is_english(text, presumed=presume_english or heap)


def _is_heap(text: str) -> bool:
    """Whether the text is a run of keywords or short fragments, and has no sentence."""
    sizes = [len(part.split()) for part in _FRAGMENT_END.split(text) if part.strip()]
    if len(sizes) >= _HEAP_FRAGMENTS and sum(sizes) <= _FRAGMENT_WORDS * len(sizes):
        return True
    return len(sizes) == 1 and sizes[0] > 2 * _FRAGMENT_WORDS and not text.endswith(".")

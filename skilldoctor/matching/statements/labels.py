"""The headings, keys and sentence openings with which authors mark their trigger statements."""

import re
from enum import Enum, auto

from skilldoctor.matching.statements.prose import plain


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
_KEYS_FOR = re.compile(r"when-?to-?use|use-?when|use-?cases|(?:auto-?)?triggers?(?:-?(?:phrases|words|keywords))?")
_KEYS_AGAINST = re.compile(r"when-?not-?to-?use|not-?for|do-?not-?use(?:-?(?:when|for))?|(?:anti|negative)-?triggers?")
_NEGATIVE = _pattern(
    r"\b(?:not|never|avoid|skip|instead|unnecessary|except\w*|exclu\w+|elsewhere)\b|n['’]t",
    r"不|ない|않|제외|아[님닌]|\bне ",
)


class Kind(Enum):
    """What a piece of a skill's text says about its triggers."""

    USE = auto()
    EXCLUSION = auto()
    EXAMPLE = auto()
    """An examples section, which may quote requests."""


def label_of(heading: str) -> str:
    """A heading without its number, markup and closing punctuation."""
    return re.sub(r"^[#\d.) ]+|[:：?？.…★ ]+$", "", plain(heading)).strip(" :：")


def kind_of_label(text: str) -> Kind | None:
    label = label_of(re.sub(r"\(.*\)", "", text))
    patterns = ((_AGAINST, Kind.EXCLUSION), (_FOR, Kind.USE), (_EXAMPLES, Kind.EXAMPLE))
    return next((kind for pattern, kind in patterns if len(label) < 60 and pattern.search(label)), None)


def kind_of_key(key: str) -> Kind | None:
    name = key.lower().replace("_", "-")
    return Kind.USE if _KEYS_FOR.fullmatch(name) else Kind.EXCLUSION if _KEYS_AGAINST.fullmatch(name) else None


def kind_of_sentence(sentence: str, *, trusted: bool) -> Kind | None:
    """Reads "Use this skill when ..." and "Triggers: ...". Unless the place is `trusted`, the skill must be named."""
    for pattern, kind in ((_SAYS_AGAINST, Kind.EXCLUSION), (_SAYS_FOR, Kind.USE)):
        match = pattern.match(sentence)
        if match and (trusted or match["subject"] or (match["this"] or "").lower() == " this skill"):
            return kind
    label, *rest = re.split("[:：]", sentence, maxsplit=1)
    return kind_of_label(label) if trusted and (rest or not sentence.endswith((".", "。"))) else None


def is_overview(heading: str) -> bool:
    return _ABOUT.search(label_of(heading)) is not None


def is_negative_label(text: str) -> bool:
    is_label = text.endswith((":", "：")) or (len(text) < 40 and not text.endswith((".", "。")))
    # "Don't skip it when:" is a reason to use the skill.
    return is_label and _NEGATIVE.search(text) is not None and not re.search(r"(?i)(?:n['’]t|not|never) skip", text)

"""Whether a text says when to use a skill. In a language with no cues here, the answer is "cannot tell"."""

import re

_ENGLISH_WORDS = frozenset(
    {"the", "and", "of", "to", "for", "with", "from", "that", "this", "into", "by", "or", "your", "using", "on", "an"}
    | {"helps", "helper", "tool", "tools", "skill", "stuff", "things", "about", "as", "at", "it", "are", "you"}
)
_OTHER_WORDS = frozenset(
    {"de", "la", "el", "los", "las", "para", "con", "und", "der", "die", "das", "für", "mit", "le", "les", "des", "et"}
    | {"pour", "du", "da", "em", "com", "di", "il", "che", "que", "een", "het", "van", "voor", "och", "dan"}
    | {"yang", "untuk", "ve", "için", "na", "og", "ja", "una", "uma", "une", "ein", "eine", "von", "zu", "y", "en"}
)
_ENGLISH = re.compile(
    r"\b(?:when(?:ever)?|any ?time|trigger\w*|activat(?:es?|ed|ion)|invo[kc]\w+|keywords?|proactively|in case"
    r"|mention\w*|fires? (?:on|if|for)|for (?:\w+ ){1,3}who|anyone"
    r"|(?:if|once|after|before|while|during) (?:the |a |an |any )?(?:\w+ing|users?|you|they|someone|asked|task|request)"
    r"|(?:use[ds]?|apply|applies|load|run|call|read|consult|reach for)(?: (?:this|it|me|the))?(?: \w+)?"
    r" (?:for|to|if|on|in|as|at|with|before|after|while|during|once|whether)"
    r"|(?<=[.;] )use|(?:useful|helpful|ideal|best|good|great|perfect|suitable|designed|intended|meant"
    r"|required|relevant) (?:for|to|if|before)"
    r"|users? (?:\w+ )?(?:ask|want|need|mention|say|request|share|provide|has|is)\w*"
    r"|(?:for|on|handles?|answers?) (?:\w+ ){0,3}(?:requests?|questions?|queries|tasks)|asks?|asked|asking)\b"
    r"""|["“][^"”]{4,80}["”],? (?:or |and )?["“]""",
    re.IGNORECASE,
)
_CHINESE = re.compile(
    "当|當|时|時|用于|用於|适用|適用|适合|適合|触发|觸發|使用|用户|用戶|如果|需要|场景|場景|调用|关键词|「|“"
)
_HAN = re.compile("[\u4e00-\u9fff]")
_KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\uac00-\ud7af]")

WHEN_HEADING = re.compile(
    r"\W*(?:\d+\W+)?(?:when (?:to|should \w+) (?:use|apply|activate|invoke|trigger|load)(?:\W*$| (?:this|it|me"
    r"|the skill)\b)|when (?:this skill|(?:this|it) applies)|activation\W*$"
    r"|use (?:this skill )?when"
    r"|(?:activation )?trigger(?:s| phrases| words| conditions| keywords)\W*$"
    r"|什么时候使?用|何时使用|何時使用|使用场景|使用場景|适用场景|適用場景|触发条件|觸發條件|使用时机|使用時機)",
    re.IGNORECASE,
)
WHEN_SENTENCE = re.compile(
    r"[*_]*(?:(?:use|invoke|load|activate|trigger) this(?: skill)?|this skill (?:should be used|applies|activates))"
    r" when(?:ever)?\b",
    re.IGNORECASE,
)
# Further down the body, these are about one part of the skill.
WHEN_OPENING = re.compile(r"[*_]*(?:use when\b|when to use[*_]*:)", re.IGNORECASE)
# For more languages: the heading, and every sign, however faint, that a description says the same.
_OTHER_LANGUAGES = {
    r"wann .{0,30}(?:verwend|nutz|einsetz|einzusetz|anwend|anzuwend)": (
        r"wenn|falls|sobald|\bbeim?\b|verwend|nutz|einsetz|frag|geeignet|auslös"
    ),
    r"cu[aá]ndo (?:usar|utilizar)|quando (?:usar|utilizar)": (
        r"[cq]u[aá]ndo|\bs[ie]\b|\b[uú]s[aeo]|[uú]til|\ba[lo] \w+r\b|activ|ativ|p[ie]d|pregunt|pergunt|solicit"
    ),
    r"quand (?:l['’])?utiliser": r"quand|lors|\bsi\b|dès|util|demand|déclench|pour \w+(?:er|ir|re)\b",
    r"когда (?:использовать|применять)": r"когда|если|\bпри\b|использ|примен|запрос|прос[ия]т|для",
    r"いつ使|使うとき|使用(?:する)?(?:場面|タイミング)": r"とき|時|場合|際|使[用うっい]|たら|依頼|トリガー|「",
    r"언제 사용|사용 시[점기]": r"때|경우|사용|요청|트리거|면 | 시\b",
}
_OTHER_HEADING = re.compile(r"\W*(?:(" + ")|(".join(_OTHER_LANGUAGES) + "))", re.IGNORECASE)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['’][^\W_]+)?", text.lower())


def is_english(text: str, *, presumed: bool = False) -> bool:
    found = words(text)
    english = sum(word in _ENGLISH_WORDS for word in found)
    foreign = sum(word in _OTHER_WORDS or not word.isascii() for word in found)
    return english + (presumed and bool(found)) > 2 * foreign


def heads_a_missing_when(heading: str, description: str) -> bool:
    """Whether this is "When to use" in one of the other languages, and the description has nothing of the kind."""
    found = _OTHER_HEADING.match(heading)
    if not found or not found.lastindex or _ENGLISH.search(description):
        return False
    return not re.search(list(_OTHER_LANGUAGES.values())[found.lastindex - 1], description, re.IGNORECASE)


def lacks_when(text: str, *, presume_english: bool = False) -> bool:
    """True only when the language is known and none of its ways of saying "when" is there."""
    if _ENGLISH.search(text):
        return False
    if len(_HAN.findall(text)) > 3 and not _KANA_OR_HANGUL.search(text):
        return not _CHINESE.search(text)
    return is_english(text, presumed=presume_english)

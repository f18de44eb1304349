"""The start of a new description: the author's own words, made whole."""

import re
from dataclasses import dataclass

from skilldoctor.matching.clauses import sentences
from skilldoctor.matching.statements import Kind, find_statements, plain
from skilldoctor.matching.words import stems
from skilldoctor.repair.keyless import english, prose
from skilldoctor.repair.keyless.english import Form, form_of
from skilldoctor.repair.keyless.languages import ENGLISH, Language, language_of
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import estimate_tokens

_SUMMARY_TOKENS = 65
_FEW_WORDS = 8

_SAYS_WHEN = re.compile(
    r"\b(?:when(?:ever)?|trigger\w*|use[ds]? (?:it |this |this skill )?(?:for|to|if|on|before|after|during|only)"
    r"|cuando|quando|quand|lorsqu\w*|wenn|когда)\b|时使用|時使用|适用|適用|用于|用於|触发|觸發|当用户|とき|場合|時に|때|요청",
    re.IGNORECASE,
)
_TRIGGER_OPENING = re.compile(
    r"(?:(?:this skill|it) (?:should|must|is)\b|(?:always )?(?:use|invoke|trigger|activate|load)\b|when(?:ever)?\b)",
    re.I,
)
_CLOSED = re.compile(r"""[.!?。！？]["'”’)」]*$""")
_SUBJECT = re.compile(r"(?:this|the) (?:[\w-]+ )?(?:skill|command|workflow|guide|tool) (?=\w+s\b)", re.IGNORECASE)
# Openings of sentences that tell the agent how to behave, or go on from an earlier one.
_NOT_A_SUMMARY = re.compile(
    r"(?:you|your|i|we|it|its|they|this|that|these|there|if|when|before|after|once|on|in|for|all|every|each|most|no|not|do"
    r"|don't|never|always|only|use|read|follow|load|ask|keep|treat|be|start|default|prefer|see|note|important|make sure"
    r"|ensure|announce|assume|act|has|is|version|status|requires?|then|also|but|and|so|stop|avoid|invoke|call|let|core)\b"
    r"|.*\b(?:you|your|must|this skill|the user's request|is not|are not)\b|.*\?$|[\"“]|你|您",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Opening:
    text: str
    source: str | None = None
    """Where words that were not in the description came from."""


def says_when(text: str) -> bool:
    return _SAYS_WHEN.search(text) is not None


def is_thin(skill: Skill) -> bool:
    """The description plainly says too little: it is a few words long, or stops in the middle of a sentence."""
    shown = f"{skill.description} {skill.frontmatter.text('when_to_use')}".strip()
    return _length(shown) <= _FEW_WORDS or _is_cut(shown)


def _length(text: str) -> int:
    """In words, at two characters to a word where there are no spaces."""
    unspaced = r"[\u0e00-\u0e7f\u3041-\u30ff\u3400-\u9fff]"
    return len(re.findall(r"\S*\w\S*", re.sub(unspaced, " ", text))) + len(re.findall(unspaced, text)) // 2


def _is_cut(text: str) -> bool:
    if _CLOSED.search(text):
        return False
    return (
        prose.dangles(text)
        or text.endswith((",", ":", ";", "—", "–", " -", "，", "、", "："))
        or text.count("(") > text.count(")")
    )


def whole_opening(skill: Skill, description: str, language: Language) -> Opening:
    """The description as whole sentences. A thin one gains, or gives way to, what the body opens with."""
    if not is_thin(skill):
        return Opening(_stop(description, language))
    kept = sentences(description)
    fragment = kept.pop() if kept and not _CLOSED.search(description) else ""
    closed = _close(fragment, skill, language)
    summary = _summary(skill, language) if _length(" ".join(kept)) <= _FEW_WORDS else None
    if summary is None:
        return Opening(language.space.join(filter(None, (*kept, closed))))
    # Words that the summary says again would only stutter.
    said = set(stems(summary.text))
    parts = [part for part in (*kept, closed) if part and not _repeats(part, said)]
    triggers = [part for part in parts if _TRIGGER_OPENING.match(part)]
    ordered = [*(part for part in parts if part not in triggers), summary.text, *triggers]
    return Opening(language.space.join(ordered), summary.source)


def _repeats(text: str, said: set[str]) -> bool:
    own = set(stems(text))
    return 2 * len(own & said) >= len(own)


def _stop(text: str, language: Language) -> str:
    return text if not text or _CLOSED.search(text) else text.rstrip(" ,;:，、") + language.stop


def _close(fragment: str, skill: Skill, language: Language) -> str:
    """The longest start of a broken sentence that is a sentence, or nothing."""
    if language is not ENGLISH:
        whole = re.sub(r"[,，、;；:：(（][^,，、;；:：(（]*$|(?: \w{1,3})+$", "", fragment)
        return _stop(whole, language) if not says_when(whole) and _length(whole) >= 3 else ""
    parts = fragment.split()
    for count in range(len(parts), 1, -1):
        text = " ".join(parts[:count]).rstrip(",;:")
        if _is_whole(text, parts[count - 1][-1] in ",;:", parts[count:], skill):
            return _join_last(text) + "."
    return ""


def _is_whole(text: str, paused: bool, dropped: list[str], skill: Skill) -> bool:
    words = english.words(text)
    if not words or not text[-1].isalnum() and text[-1] not in ')"' or not prose.is_prose(text):
        return False
    last = words[-1]
    if len(set(stems(text)) - {"skill"}) < 2 or not english.can_end_phrase(last):
        return False
    # A row of verbs still waits for its object, and a clause for its end.
    if all(english.is_verb(word) or english.is_third_person(word) or word in ("and", "or") for word in words):
        return False
    if re.search(r"(?i)\b(?:to|and|or|that|which|whether|how|what|who)\b|[:—–]|,", " ".join(text.split()[-2:-1])) and (
        english.is_verb(last) or english.is_third_person(last) or english.is_gerund(last) or not last.endswith("s")
    ):
        return False
    if re.search(r"(?i)\b(?:whether|that|which|who|how|what|if|where)\b", text):
        return False
    if _TRIGGER_OPENING.match(text) and not re.search(r"(?i)\b(?:\w+ing|to \w+|for|has|needs|wants|about) \w", text):
        return False
    following = "".join(english.words(" ".join(dropped))[:1])
    if following in ("into", "of", "as") or (english.words(text)[0] in ("turn", "turns") and "into" not in words):
        return False
    if dropped and not paused:
        return following in english.PREPOSITIONS | english.CONJUNCTIONS or dropped[0][0] in "(—–-"
    return paused or _ends_phrases(last, skill)


def _ends_phrases(word: str, skill: Skill) -> bool:
    """In the author's own prose this word is more often the last of a phrase than the start of a compound."""
    if word.endswith("s") and not word.endswith(("ss", "'s", "us", "is")):
        return True
    after = re.findall(rf"(?i)(?<![\w-]){re.escape(word)}(?![\w-])[*`]*( \w+)?", skill.main.body)
    return sum(not next_word or english.is_function_word(next_word.strip().lower()) for next_word in after) > 0.6 * len(
        after
    )


def _join_last(text: str) -> str:
    """A list that lost its end gets an "and" before what is now its last item."""
    head, comma, last = text.rpartition(", ")
    is_list = comma and len(last.split()) <= 3 and not re.search(r"\b(?:and|or)\b", last)
    if not is_list or not english.can_end_phrase(english.words(head)[-1]) or english.is_function_word(last.split()[0]):
        return text
    return f"{head}{',' if ',' in head else ''} and {last}"


def _summary(skill: Skill, language: Language) -> Opening | None:
    """The first sentence of the opening paragraphs that says what the skill does."""
    title = "".join(plain(heading.text) for heading in skill.main.markdown.headings[:1] if heading.level == 1)
    topic = set(stems(f"{skill.name} {title} {skill.description}")) - {"skill"}
    seen: set[int] = set()
    for statement in find_statements(skill, Kind.SUMMARY):
        announced = _SUBJECT.match(statement.text)
        first_of_all, first_of_paragraph = not seen, statement.line not in seen
        seen.add(statement.line)
        if not (announced or first_of_paragraph) or language_of(statement.text, language) is not language:
            continue
        text = _shorten(statement.text[announced.end() if announced else 0 :], bool(announced))
        if text is None or _NOT_A_SUMMARY.match(text) or _length(text) < 5:
            continue
        if language is ENGLISH and not announced and form_of(text) in (Form.CLAUSE, Form.DOING):
            continue
        if announced or first_of_all or len(topic & set(stems(text))) >= 2:
            return Opening(_stop(prose.upper_first(text), language), statement.source)
    return None


def _shorten(sentence: str, announced: bool) -> str | None:
    if announced:
        sentence = re.sub(r"^is (?=(?:an?|the) )", "", sentence)
        sentence = re.sub(r"^(helps|guides|lets|walks) you\b", r"\1 the user", sentence)
    elif re.match(r"[^:：]{1,25}[:：]", sentence):
        return None  # A label and its value.
    whole = sentence.rstrip(".。")
    if not sentence.endswith((":", "：")) and estimate_tokens(whole) <= _SUMMARY_TOKENS and prose.is_prose(whole):
        return whole
    return prose.gist(sentence, _SUMMARY_TOKENS)

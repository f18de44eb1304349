"""Cutting an author's line down to the part that can stand in a description."""

import re

from skilldoctor.checks.security.redact import redact
from skilldoctor.matching.clauses import sentences
from skilldoctor.repair.keyless import english
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import estimate_tokens

_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]")
_COMMENT = re.compile(r" [—–-]{1,2} |—|——| ?(?:→|->|=>) ?|[:;] |[：；]|, (?:e\.g\.|i\.e\.|etc\b)")
_NOT_PROSE = re.compile(
    r"[`<>\[\]{}|*\\$=~^§→←↔≥≤\ufffd]|(?<!\w)[#@_]|://|(?:^|\s)(?:\.{0,2}/|--?)\w|\w_\w|\.\.\.|…|\w/[\w.-]+/\w+[./]"
    r"|\w\.(?:md|py|sh|ts|json|ya?ml|txt|toml|html|csv|mjs)\b",
    re.IGNORECASE,
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:below|above|the following|as follows|here|these|this (?:file|document|section|page|guide|one|step)"
    r"|(?:step|phase|chapter|section) \d|any of$)\b|以下|如下|上述|下表",
    re.IGNORECASE,
)
# Where a long sentence may stop and still be whole.
_TAIL = re.compile(
    r",? (?:so that|so|because|which|rather than|instead of|such as|including|especially|while|without)\b"
    r"|, (?:then|with|using|not|but)\b| (?:using|via|by \w+ing|based on|according to|aligned with)\b"
)


def is_prose(text: str) -> bool:
    """No code, path, markup or secret, nothing left open, and no pointer to what the model cannot see."""
    balanced = text.count("(") == text.count(")") and text.count('"') % 2 == 0 and text.count("“") == text.count("”")
    clean = not (_NOT_PROSE.search(text) or _POINTS_ELSEWHERE.search(text))
    return balanced and clean and redact(text) == text and re.search(r"[^\W\d]", text) is not None


def gist(text: str, tokens: int) -> str | None:
    """The first sentence, less its asides and the comment after a dash or an arrow. None if that is not short prose."""
    text = _ASIDE.sub("", next(iter(sentences(text)), ""))
    # A pair of dashes is an aside too.
    text = re.sub(r" [—–] [^—–]{1,120} [—–] ", " ", text)
    masked = re.sub(r'"[^"]*"|“[^”]*”', lambda quote: "_" * len(quote[0]), text)
    if comment := _COMMENT.search(masked):
        text = text[: comment.start()]
    return fit(text, tokens)


def fit(text: str, tokens: int) -> str | None:
    text = text.rstrip(" .,;:!。；，：")
    ends = [tail.start() for tail in _TAIL.finditer(text) if len(text[: tail.start()].split()) >= 5]
    for end in (len(text), *reversed(ends)):
        part = text[:end]
        if estimate_tokens(part) <= tokens and is_prose(part) and not dangles(part):
            return part
    return None


def dangles(text: str) -> bool:
    """It stops where no English phrase can."""
    last = "".join(english.words(text)[-1:]) if text[-1:].isalpha() else ""
    open_ended = english.DETERMINERS | english.CONJUNCTIONS | {"of", "to", "is", "are", "as", "including", "via"}
    return last in open_ended - {"this", "that", "all"}


def lower_first(text: str, skill: Skill) -> str:
    """For the middle of a sentence. A name keeps its capital: the skill's own text shows which words are names."""
    first = re.match(r"[^\W\d_]*", text)
    word = first[0] if first else ""
    if not (word.istitle() and word != "I"):
        return text
    lower = word.lower()
    common = english.is_function_word(lower) or english.is_gerund(lower) or english.is_verb(lower)
    if not common and is_name(word, skill):
        return text
    return lower + text[len(word) :]


def is_name(word: str, skill: Skill) -> bool:
    inside = re.findall(rf"(?<=[a-z,] ){re.escape(word)}\b(?![-_./]\w)", skill.main.text, re.IGNORECASE)
    return 2 * sum(use[0].isupper() for use in inside) > len(inside)


def upper_first(text: str) -> str:
    first = text.split(" ", 1)[0]
    return text[:1].upper() + text[1:] if first.islower() else text

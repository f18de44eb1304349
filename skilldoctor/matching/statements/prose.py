"""Cutting an author's line down to the part that can stand in a description."""

import re

from skilldoctor.matching.clauses import sentences
from skilldoctor.matching.statements import english
from skilldoctor.matching.statements.languages import Language
from skilldoctor.matching.statements.vocabulary import ADJECTIVES, CONJUNCTIONS, DETERMINERS
from skilldoctor.skill.snapshot import Skill
from skilldoctor.text import estimate_tokens, one_line, printable

# A longer paragraph is no statement, and no pattern need be run over it.
LONGEST_PARAGRAPH = 1500

_PICTURES = re.compile("[\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3041-\u30ff\u3400-\u9fff]")
_CLOSED = re.compile(r"""(?:(?<!\.\.)\.|[!?。！？])["'”’)」]*$""")
_TRIGGER_OPENING = re.compile(
    r"(?:(?:this skill|it) (?:should|must|is)"
    r"|(?:always |must )?(?:use|invoke|triggers?|activate|load)|when(?:ever)?)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]")
_COMMENT = re.compile(r" [—–-]{1,2} |—|——| ?(?:→|->|=>) ?|[:;] |[：；]|, (?:e\.g\.|i\.e\.|etc\b)")
_NOT_PROSE = re.compile(
    r"[`<>\[\]{}|*\\$=~^§→←↔≥≤\ufffd]|(?<!\w)[#@_]|://|(?:^|\s)(?:\.{0,2}/|--?)\w|\w_\w|\.\.\.|…|\w/[\w.-]+/\w+[./]"
    r"|\w\.(?:md|py|sh|ts|json|ya?ml|txt|toml|html|csv|mjs)\b|[a-z]{3}\.(?!js\b|io\b|ai\b)(?-i:[a-z]{2})",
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
    r"|, (?:then|with|using|not|but)\b"
    r"| (?:using|via|by \w+ing|based on|according to|aligned with)\b| (?:at|in|under|from) (?=`)"
)


def plain(markdown: str) -> str:
    text = one_line(_PICTURES.sub("", printable(markdown[:LONGEST_PARAGRAPH])))
    text = re.sub(r"!\[[^\]]*\]\([^)]*\)|^\[[ xX]\] ", "", text)
    text = re.sub(r"\[([^\[\]]+)\]\([^)]*\)", r"\1", text)
    text = re.sub(r"(?<![A-Za-z0-9*])(\*{1,3}|_{1,2})(?=[^\s*_])(.+?)(?<=[^\s*_])\1(?![A-Za-z0-9*])", r"\2", text)
    return re.sub(r"`([A-Za-z][A-Za-z0-9]*)`", r"\1", text).strip()


def length(text: str) -> int:
    """In words, at two characters to a word where there are no spaces."""
    return len(re.findall(r"(?<!\S)[^\w\s]*\w", _UNSPACED.sub(" ", text))) + len(_UNSPACED.findall(text)) // 2


def is_closed(text: str) -> bool:
    return _CLOSED.search(text) is not None


def stop(text: str, language: Language) -> str:
    return text if not text or is_closed(text) or text.endswith("...") else text.rstrip(" ,;:，、") + language.stop


def opens_as_trigger(text: str) -> bool:
    return _TRIGGER_OPENING.match(text) is not None


def is_balanced(text: str) -> bool:
    pairs = all(text.count(left) == text.count(right) for left, right in ("()", "（）", "“”", "[]"))
    return pairs and text.count('"') % 2 == 0 and text.count("`") % 2 == 0


def is_prose(text: str) -> bool:
    """No code, path or markup, nothing left open, and no pointer to what the model cannot see."""
    clean = not (_NOT_PROSE.search(text) or _POINTS_ELSEWHERE.search(text))
    return clean and is_balanced(text) and re.search(r"[^\W\d]", text) is not None


def gist(text: str, tokens: int) -> str | None:
    """The first sentence, less its asides and the comment after a dash or an arrow. None if that is not short prose."""
    text = _ASIDE.sub("", next(iter(sentences(text)), ""))
    text = re.sub(r"`\.([a-z]{2,4})`(?= (?:file|doc))", lambda suffix: suffix[1].upper(), text)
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
    open_ended = DETERMINERS | CONJUNCTIONS | {"of", "to", "is", "are", "as", "including", "via", "can"}
    return last in open_ended - {"this", "that", "all", "not", "why", "how", "what", "so"}


def lower_first(text: str, skill: Skill) -> str:
    """For the middle of a sentence. A name keeps its capital: the skill's own text shows which words are names."""
    words = text.split()
    if sum(word[0].isupper() for word in words) > 1 and all(
        w[0].isupper() or english.is_function_word(w) for w in words
    ):
        return " ".join(out_of_title_case(word, skill) for word in words)
    first = re.match(r"[^\W_]*", text)
    word = first[0] if first else ""
    if not (word.istitle() and word.isalpha() and word != "I"):
        return text
    lower = word.lower()
    common = english.is_function_word(lower) or english.is_gerund(lower) or english.is_verb(lower)
    if not common and is_name(word, skill.main.text):
        return text
    return lower + text[len(word) :]


def out_of_title_case(word: str, skill: Skill) -> str:
    lower = word.lower()
    known = english.is_function_word(lower) or english.is_verb(english.base_of(lower)) or lower in ADJECTIVES
    common = known or lower.endswith(("ing", "ion", "ogy", "ure", "ment"))
    written_small = re.search(rf" {re.escape(lower.removesuffix('s'))}s?[ ,]", skill.main.text)
    return lower if word.istitle() and word.isalpha() and (common or written_small) else word


def is_name(word: str, text: str) -> bool:
    inside = re.findall(rf"(?<=[a-z,] ){re.escape(word)}\b(?![-_./]\w)", text, re.IGNORECASE)
    return 2 * sum(use[0].isupper() for use in inside) > len(inside)


def upper_first(text: str) -> str:
    first = text.split(" ", 1)[0]
    return text[:1].upper() + text[1:] if first.islower() else text

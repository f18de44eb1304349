"""An author's prose as plain text, sentences and quotations, and a description as its purpose and its exclusions."""

import re
from dataclasses import dataclass

from skilldoctor.util.text import one_line, printable

# A full stop ends a sentence only before a space, so `next.js` and `.pdf` stay whole.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!etc\.)\s+|(?<=[。！？])|\n\s*\n")
_QUOTED_EXAMPLE = re.compile(
    r"\"[^\"]{0,200}\"|“[^”]{0,200}”|«[^»]{0,200}»|「[^」]{0,200}」|(?<!\w)'\w[^\"]{0,120}?'(?!\w)"
)
_VERB = r"(?:use[ds]?|trigger(?:ed|s)?|invoked?|activated?|appl(?:y|ies)|load(?:ed)?|fire|select|cover|handle)"
_NOT = r"(?:(?:do|does|should|must|will|is)(?:\s+not|n['’]?t)|never)"
_OPENS = r"(?:^|(?<=[;:(—–\n])\s?|(?<=\s-\s)|(?<=,\s))"
_EXCLUDES = re.compile(
    rf"(?<!they\s)(?<!user\s)\b{_NOT}\s+(?:be\s+)?{_VERB}\b(?:\s+(?:it|this(?:\s+skill)?))?"
    r"|\bnot\s+(?:(?:intended|meant|designed|suitable|to\s+be\s+used)\s+)?(?:for|when)\b"
    r"|\b(?:avoid(?:\s+using)?|skip)(?:\s+(?:it|this(?:\s+skill)?))?\s+(?:for|when|if)\b"
    r"|\b(?:except\s+(?:for|when)|out\s+of\s+scope|negative\s+triggers?|anti-triggers?)\b"
    rf"|{_OPENS}(?:but\s+|it\s+|this\s+skill\s+)?(?:does\s+not|doesn['’]t|not(?!\s+(?:just|only))|excludes?|excluding)\b"
    r"|^skip:|不适用于?|不適用於?|不要用于|不要用於|不用于|不用於|请勿|請勿|不要触发|不触发|不负责|не\s+для|не\s+использ\w+",
    re.IGNORECASE,
)
# "Use when a hook does not fire" tells of the user's trouble.
_TROUBLE = re.compile(
    rf"\b(?:when|whenever|if|why)(?:\s[\w'’-]+){{1,4}}?\s(?:(?:does|will|is)(?:\snot|n['’]t)|never)\s{_VERB}\b", re.I
)
# Whole sentences that send the reader elsewhere, and those of languages that negate at the end.
_REDIRECTS = re.compile(
    r"\b(?:use|see|prefer)\s+(?:the\s+)?\S+(?:\s+skill)?\s+instead\b(?!\s+of)"
    r"|^(?:for|if|to)\b.{0,300}\b(?:use|see|prefer)\s+(?:the\s+)?[`/$]?(?!this\b)\w+[-:][\w:-]+"
    r"|使用しない|使わない|対象外|사용하지\s?(?:않|마|말)",
    re.IGNORECASE,
)
_RESUMES = re.compile(
    r"[;\n]\s*(?=(?:use|trigger)s?\s+(?:it\s+|this\s+(?:skill\s+)?)?(?:only\s+)?(?:when|for|on)\b)", re.I
)


@dataclass(frozen=True)
class Clauses:
    """A description in two parts. Each exclusion is what follows a "not for" or the like, and `purpose` is the rest."""

    purpose: str
    exclusions: tuple[str, ...]


def split_clauses(description: str) -> Clauses:
    """Tell what a description is for from what it says it is not for."""
    purpose, exclusions = [], []
    for sentence in sentences(description):
        # A "don't" inside a quoted example is the user's, and excludes nothing.
        unquoted = _QUOTED_EXAMPLE.sub(lambda quote: "_" * len(quote[0]), sentence)
        unquoted = _TROUBLE.sub(lambda trouble: "_" * len(trouble[0]), unquoted)
        if marker := _EXCLUDES.search(unquoted):
            end = _end_of_exclusion(unquoted, marker)
            purpose += [sentence[: marker.start()].rstrip(" ,;(—–-"), sentence[end:].lstrip(" );\n")]
            exclusions.append(sentence[marker.end() : end].strip(" :：,.。\n"))
        elif _REDIRECTS.search(unquoted):
            exclusions.append(sentence.rstrip(".。"))
        else:
            purpose.append(sentence)
    return Clauses(" ".join(filter(None, purpose)), tuple(filter(None, exclusions)))


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def _end_of_exclusion(sentence: str, marker: re.Match[str]) -> int:
    before = sentence[: marker.start()]
    if before.count("(") > before.count(")") and (close := sentence.find(")", marker.end())) >= 0:
        return close
    resumed = _RESUMES.search(sentence, marker.end())
    return resumed.start() if resumed else len(sentence)


# A longer paragraph is no statement, and no pattern need be run over it.
LONGEST_PARAGRAPH = 1500

_PICTURES = re.compile("[\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]")
QUOTED = re.compile(
    r'"([^"]{1,300})"|“([^”]{1,300})”|「([^」]{1,300})」|『([^』]{1,300})』|«([^»]{1,300})»|„([^“”]{1,300})[“”]'
    r"|(?<!\w)'(\w(?:[^'\"]|'(?=\w)){1,200})'(?!\w)"
)


def plain(markdown: str) -> str:
    """Markdown as one line of text, without emphasis, links and pictures."""
    text = one_line(_PICTURES.sub("", printable(markdown[:LONGEST_PARAGRAPH])))
    text = re.sub(r"!\[[^\]]*\]\([^)]*\)|^\[[ xX]\] ", "", text)
    text = re.sub(r"\[([^\[\]]+)\]\([^)]*\)", r"\1", text)
    text = re.sub(r"(?<![A-Za-z0-9*])(\*{1,3}|_{1,2})(?=[^\s*_])(.+?)(?<=[^\s*_])\1(?![A-Za-z0-9*])", r"\2", text)
    return re.sub(r"`([A-Za-z][A-Za-z0-9]*)`", r"\1", text).strip()


def quotations(text: str) -> list[str]:
    return [match[match.lastindex or 0].strip(" ,;") for match in QUOTED.finditer(text)]


def masked(text: str) -> str:
    """The text with each quotation blanked out, at the same length."""
    return QUOTED.sub(lambda quote: "_" * len(quote[0]), text)


def whole_sentences(text: str) -> list[str]:
    """Sentences, none of which ends inside a quotation."""
    mask, found, end = masked(text), [], 0
    for sentence in sentences(mask):
        start = mask.index(sentence, end)
        end = start + len(sentence)
        found.append(text[start:end])
    return found

"""An author's Markdown as plain text, and the quotations in it."""

import re

from skilldoctor.matching.clauses import sentences
from skilldoctor.util.text import one_line, printable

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

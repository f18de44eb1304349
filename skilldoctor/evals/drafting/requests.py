"""An author's statement, reworded as what a user would type."""

import re

from skilldoctor.matching.statements import Kind, Statement, english, prose
from skilldoctor.matching.statements.english import Form, form_of
from skilldoctor.matching.statements.languages import ENGLISH, language_of
from skilldoctor.matching.statements.vocabulary import OFTEN_NOUNS
from skilldoctor.matching.words import stems
from skilldoctor.skill.snapshot import Skill

_MOST_TOKENS = 70

_LINK = re.compile(r"(?:only )?(?:when(?:ever)?|if|for|to):? ", re.IGNORECASE)
_SUBJECT = re.compile(r"(?:(?:the |a )?users?|someone|you) (?:explicitly |just |only )?", re.IGNORECASE)
_ASKS = re.compile(r"(?:(?:asks?|asked|wants?|needs?|requests?|mentions?)(?: (to|for|about))?|(?:is|are)(?= \w+ing)) ")
_NO_REQUEST = re.compile(r'["“]|\b(?:skills?|users?|you|they|it|them|instead|says?|e\.g|etc|even|claude)\b', re.I)


def as_requests(statement: Statement, skill: Skill) -> list[str]:
    """Nothing for a statement that describes a situation and asks for nothing."""
    if statement.kind in (Kind.EXAMPLE, Kind.COUNTER_EXAMPLE):
        return [statement.text] if prose.length(statement.text) >= 2 and prose.is_prose(statement.text) else []
    link = _LINK.match(statement.text)
    text = prose.gist(statement.text[link.end() if link else 0 :], _MOST_TOKENS)
    if text is None:
        return []
    if language_of(text) is not ENGLISH:
        return [text] if prose.length(text) >= 4 else []
    return [request for part in _alternatives(prose.lower_first(text, skill)) if (request := _as_request(part))]


def as_request_for(summary: str, skill: Skill) -> str:
    """ "Writes release notes" as "Write release notes"."""
    if language_of(summary) is not ENGLISH:
        return summary
    match form_of(summary):
        case Form.DOES:
            first, _, rest = summary.partition(" ")
            rest = re.sub(r"(?:(?<=, )|(?<=\band )|(?<=\bthen ))\w+(?=,| \w)", _as_verb, rest)
            return f"{english.base_of(first)} {rest}"
        case Form.THING if not english.is_plural(summary.split()[0]):
            return f"Help me with {prose.lower_first(summary, skill)}"
        case _:
            return summary


def _as_verb(word: re.Match[str]) -> str:
    base = english.base_of(word[0])
    return word[0] if base in OFTEN_NOUNS else base


def _alternatives(text: str) -> list[str]:
    """The items of a list, but not of a list within an item, as in "review, audit or fix a plan"."""
    first, *rest = re.split(r"(,(?: or| and)? )", text)
    form = form_of(_without_frame(first))
    all_phrases = all(len(part.split()) >= 2 for part in rest[1::2])
    items = [first]
    for joint, part in zip(rest[::2], rest[1::2], strict=True):
        alike = form_of(part) is form and (form is not Form.THING or all_phrases)
        opens = alike or _without_frame(part) != part or form_of(part) in (Form.DOING, Form.DOES)
        if opens and len(_without_frame(items[-1]).split()) >= 2:
            items.append(part)
        else:
            items[-1] += joint + part
    return items


def _without_frame(text: str) -> str:
    for frame in (_LINK, _SUBJECT, _ASKS):
        if match := frame.match(text):
            text = text[match.end() :]
    return text


def _as_request(part: str) -> str | None:
    text = re.sub(r"\b(?:their|your)\b", "my", _without_frame(part))
    if _NO_REQUEST.search(text) or len(stems(text)) < 2 or prose.dangles(text):
        return None
    frame = part[: len(part) - len(_without_frame(part))]
    if _SUBJECT.search(frame) and not _ASKS.search(frame):
        return None  # What the user does or has, which is no request.
    match Form.ACTION if frame.endswith(" to ") else form_of(text):
        case Form.ACTION:
            return prose.upper_first(text)
        case Form.DOING:
            return f"I need help {text}"
        case Form.THING if not english.is_function_word(first := text.split()[0]) or first in ("a", "an"):
            return f"Help me with {text}"
        case Form.CLAUSE if text.startswith(("a ", "an ")):
            return f"{prose.upper_first(text)}. What should I do?"
        case _:
            return None

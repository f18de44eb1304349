"""An author's statement, reworded as what a user would type."""

import re
from collections.abc import Iterator

from skilldoctor.matching.statements import Kind, Statement, english, prose
from skilldoctor.matching.statements.english import Form, form_of
from skilldoctor.matching.statements.languages import ENGLISH, language_of
from skilldoctor.matching.words import stems
from skilldoctor.skill.snapshot import Skill

_MOST_TOKENS = 70

_LINK = re.compile(r"(?:only )?(?:when(?:ever)?|if|for|to):? ", re.IGNORECASE)
_SUBJECT = re.compile(r"(?:(?:the |a )?users?|someone|you) (?:explicitly |just |only )?", re.IGNORECASE)
_ASKS = re.compile(r"(?:(?:asks?|asked|wants?|needs?|requests?|mentions?)(?: (to|for|about))?|(?:is|are)(?= \w+ing)) ")
_NO_REQUEST = re.compile(r'["“]|\b(?:skills?|users?|you|they|it|them|instead|says?|e\.g|etc|even|claude|not)\b', re.I)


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


def as_request_for(summary: str) -> str:
    """ "Writes release notes" as "Write release notes". Any other sentence stands as it is."""
    if form_of(summary) is not Form.DOES:
        return summary
    # The first word is a verb, and so is any that agrees with it after a comma or an "and".
    verbs = r"^\w+|(?:(?<=, )|(?<= and ))\w+(?= (?:and|an?|the)\b|,)"
    return re.sub(verbs, lambda word: english.base_of(word[0]), summary)


def _alternatives(text: str) -> Iterator[str]:
    """The items of a list. A short one is a word in a list of its own, as in "review, audit or fix a plan"."""
    parts = re.split(r",(?: or| and)? ", text)
    if all(len(part.split()) >= 2 for part in parts) and len(_without_frame(parts[0]).split()) >= 2:
        yield from parts
    else:
        yield text


def _without_frame(text: str) -> str:
    for frame in (_LINK, _SUBJECT, _ASKS):
        if match := frame.match(text):
            text = text[match.end() :]
    return text


def _as_request(part: str) -> str | None:
    text = re.sub(r"\b(?:their|your)\b", "my", _without_frame(part))
    if _NO_REQUEST.search(text) or len(stems(text)) < 2 or prose.dangles(text):
        return None
    match form_of(text):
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

"""The requests that an author quotes, word for word."""

import re
from collections.abc import Iterator

from skilldoctor.matching.clauses import split_clauses
from skilldoctor.matching.statements.prose import masked, plain, quotations, whole_sentences
from skilldoctor.matching.trigger_phrases import StatementKind, kind_of_sentence
from skilldoctor.matching.trigger_statements import StatementLine, TriggerStatement, find_statements
from skilldoctor.skill.snapshot import Skill

# On the text with its quotations masked. Elsewhere, quotation marks may as well set off a term or a title.
_OPENS_WITH_QUOTE = re.compile(r"(?:[\w -]{1,20}[:：] ?)?___")
_QUOTES_USER = re.compile(
    r"\b(?:users?|says?|asks?|mentions?|phrases?|requests?|prompts?|trigger\w*|sagt|fragt|dit|demande|dice|pide|diz|pede)\b"
    r"|\(___|___(?:[,、，/ ]|\bor\b|\band\b)+___|用[户戶]|[触觸][发發]|[说說]|提到|ユーザ|言[わっ]|依頼|頼ま|トリガー"
    r"|사용자|요청|트리거|запрос|говорит|просит",
    re.IGNORECASE,
)
# What follows is the answer to a request, its opposite, or another skill's name.
_END_OF_REQUEST = re.compile(r"→|->|=>|\b(?:not|unless|rather than|(?<=\W )(?:use|see)) (?=___)")
_REDIRECT = re.compile(r"(?:→|->|=>|[—–]|--) ?(?:use|route to) |(?:→|->) ?see |\binstead\b(?! of)", re.IGNORECASE)
_LISTS_REQUESTS = re.compile(r"(?i)\b(?:prompts|requests|queries|phrasings)$|请求$")
_ABOUT_THE_USER = re.compile(r"(?i)\b(?:when(?:ever)?|users?)\b")
# A placeholder, a pattern, an unfinished request, or a command that loads the skill by hand.
_NO_REQUEST = re.compile(r"[<>\[\]{}|*\\$~〜○◯]|\.\.\.|…|\b[XYZ]\b|^[/.-]|^[\W\d_]*$|^.$")


def examples(skill: Skill) -> list[str]:
    """Requests that the skill should take. Those of the body come first, since the model sees the description's."""
    return _requests(skill, wanted=True)


def counter_examples(skill: Skill) -> list[str]:
    """Requests that the skill should leave alone."""
    return _requests(skill, wanted=False)


def _requests(skill: Skill, *, wanted: bool) -> list[str]:
    found = [
        each for statement in find_statements(skill) for line in statement.lines for each in _in_line(line, statement)
    ]
    found += _in_text(plain(f"{skill.description} {skill.frontmatter.text('when_to_use')}"), wanted=True)
    return list(dict.fromkeys(text for text, side in found if side == wanted and not _NO_REQUEST.search(text)))


def _in_line(line: StatementLine, statement: TriggerStatement) -> list[tuple[str, bool]]:
    wanted = line.kind is not StatementKind.EXCLUSION
    if not quotations(line.text):
        return [(text, wanted) for text in _listed(line, statement)]
    if statement.kind is StatementKind.EXAMPLE and not _OPENS_WITH_QUOTE.match(masked(line.text)):
        return []
    if wanted and _REDIRECT.search(masked(line.text)):
        return []  # A pointer to another skill, which may stand for either side.
    return list(_in_text(line.text, wanted=wanted))


def _listed(line: StatementLine, statement: TriggerStatement) -> list[str]:
    """The values of a `triggers` key and the items under "Example prompts" need no quotation marks."""
    if statement.source.endswith(" key") and "trigger" in statement.label.lower():
        phrases = [line.text] if line.is_item else re.split(" ?[,;，、] ?", line.text)
        return [] if _ABOUT_THE_USER.search(line.text) else phrases
    return [line.text] if line.is_item and _LISTS_REQUESTS.search(statement.label) else []


def _in_text(text: str, *, wanted: bool) -> Iterator[tuple[str, bool]]:
    for sentence in whole_sentences(text):
        mask = masked(sentence)
        said = kind_of_sentence(sentence, trusted=True)
        if not (_OPENS_WITH_QUOTE.match(mask) or _QUOTES_USER.search(mask) or re.search("(?:when|for|on) ___", mask)):
            continue
        end = _END_OF_REQUEST.search(mask)
        excluded = split_clauses(mask).exclusions
        # An exclusion's quotations are those that stand after its start.
        turn = mask.rfind(excluded[0]) if excluded else len(mask)
        asked = sentence[: end.start() if end else None]
        yield from ((quote, wanted and said is not StatementKind.EXCLUSION) for quote in quotations(asked[:turn]))
        yield from ((quote, False) for quote in quotations(asked[turn:]))

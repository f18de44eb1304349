"""A sentence made of the skill's title, for a skill whose body has none that says what it does."""

import re
from itertools import pairwise

from skilldoctor.matching.statements import english, plain, prose
from skilldoctor.matching.statements.english import Form, form_of
from skilldoctor.matching.statements.vocabulary import ADJECTIVES, DETERMINERS
from skilldoctor.matching.words import stems
from skilldoctor.skill.snapshot import Skill

_PLAIN_WORDS = re.compile(r"[A-Za-z][\w&+#/'-]*(?: \w[\w+#/'-]*){1,9}")
_KIND_OF_TEXT = re.compile(r"(?i)(?: (?:skill|guide|reference|expert|specialist|assistant|helper))+$")
_PERSON = re.compile(r"(?i)(?:[eo]r|ist|architect|coach|agent|lead)$")
# Their doers name a kind of thing or person, and take no object: "MCP Server", "Team Leader".
_NOT_DOERS = frozenset(("serve", "work", "browse", "drive", "count", "help", "use", "provide", "hand", "own"))


def title_of(skill: Skill) -> str:
    return "".join(plain(heading.text) for heading in skill.main.markdown.headings[:1] if heading.level == 1)


def title_sentence(skill: Skill) -> str | None:
    """ "Cover Letter Writer" as "writes cover letters". The title must be about what the name is about."""
    title = re.sub(r" ?\([^)]*\)", "", title_of(skill))
    if set(stems(title_of(skill))).isdisjoint(set(stems(skill.name)) - {"skill"}):
        return None
    parts = (_KIND_OF_TEXT.sub("", part) for part in re.split(r": | [—–-] ", title))
    found = (_sentence(_as_prose(part, skill), skill) for part in parts if _PLAIN_WORDS.fullmatch(part))
    return next(filter(None, found), None)


def making(description: str) -> str | None:
    """The verb of a description that starts "Creates a"."""
    match = re.match(r"(?:Create|Produce|Generate|Write|Draft|Build)s?(?= an?\b)", description)
    return match[0] if match else None


def _as_prose(title: str, skill: Skill) -> str:
    """Words that the author also writes with capitals in the middle of a sentence are a name: "Claude Code"."""
    text = " ".join(paragraph.text for paragraph in skill.main.markdown.paragraphs)
    pairs = (pair for pair in pairwise(title.split()) if not any(map(str.islower, pair)))
    names = {word for pair in pairs if re.search(rf"[a-z] {re.escape(' '.join(pair))}", text) for word in pair}
    return " ".join(word if word in names else prose.out_of_title_case(word, skill) for word in title.split())


def _sentence(title: str, skill: Skill) -> str | None:
    *things, last = title.split()
    body = skill.main.body
    form, is_many = form_of(title), english.is_plural(last) or english.is_uncounted(last)
    if (verb := making(skill.description)) and re.search(rf"(?i)\ban? {re.escape(title)}\b", body):
        return f"{verb} {english.with_article(title)}"
    if form is Form.ACTION:
        return title if len(things) >= 2 and (is_many or not DETERMINERS.isdisjoint(things)) else None
    if verb := _done_by(last.lower()):
        objects = _as_object(things, body)
        return objects and f"{english.with_s(verb)} {objects}"
    if form is Form.DOING:
        return f"use when {title}" if len(things) >= 2 else None
    subject = _as_object([*things, last], body) if form is Form.THING and not _PERSON.search(last) else None
    return subject and f"covers {subject}"


def _done_by(doer: str) -> str | None:
    """ "Generator" is who generates."""
    if not doer.endswith(("er", "or")):
        return None
    verbs = (doer[:-2] + "e", doer[:-2], doer[:-3], doer)
    return next((verb for verb in verbs if english.is_verb(verb) and verb not in _NOT_DOERS), None)


def _as_object(words: list[str], body: str) -> str | None:
    """In the plural if the author counts them. None for words that may say how, and not what: "smart code"."""
    thing, last = " ".join(words), words[-1]
    if not english.can_end_phrase(last.lower()) or words[0] in ADJECTIVES:
        return None
    if english.is_plural(last) or english.is_uncounted(last.lower()) or last.endswith("ment"):
        return thing
    singular = rf"(?:an?|each|every|your) (?:\w+ )?{re.escape(last)}(?=[.,:]| (?:is|for|that|to|with|in)\b)"
    counted = rf"(?i)\b(?:{re.escape(english.with_s(last))}\b|{singular})"
    return english.with_s(thing) if re.search(counted, body) else None

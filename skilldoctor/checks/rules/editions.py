"""Telling the same skill, kept again for another host or language, from a second skill. Only paths are read."""

import re
from collections.abc import Sequence
from itertools import takewhile

from skilldoctor.skill.snapshot import Skill

_FIXTURES = re.compile(r"_*(?:tests?|(?:test[-_]?)?fixtures?|test[-_]?data|snapshots)_*", re.IGNORECASE)
_HOST = r"claude(?:-code)?|codex|cursor|gemini|copilot|opencode|openclaw|windsurf|kiro|cline"
_LANGUAGE = (
    r"ar|cn|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|pl|pt|ro|ru|sv|th|tr|tw|uk|vi|zh"
    r"|english|chinese|japanese|korean|spanish|french|german|portuguese|russian"
)
_EDITION = re.compile(rf"(?:^|[-_.])((?:{_HOST})|(?:{_LANGUAGE})(?:[-_](?:[a-z]{{2}}|han[st]))?)$", re.IGNORECASE)

Edition = frozenset[str]


def editions(skills: Sequence[Skill]) -> dict[Skill, Edition]:
    """The hosts and languages that each skill's folders name. Test fixtures and unread skills are left out."""
    read = [skill for skill in skills if skill.main.data]
    shelves = {skill.path.parent for skill in read}
    # The folders that hold the whole library say nothing about any one skill.
    shared = len(
        list(takewhile(lambda level: len(set(level)) == 1, zip(*(each.parts for each in shelves), strict=False)))
    )
    by_shelf = {shelf: _edition(shelf.parts[shared:]) for shelf in shelves}
    return {skill: edition for skill in read if (edition := by_shelf[skill.path.parent]) is not None}


def bare_name(name: str) -> str:
    """`pdf` for `pdf-zh` and `pdf-codex`."""
    return _EDITION.sub("", name)


def _edition(folders: Sequence[str]) -> Edition | None:
    if any(map(_FIXTURES.fullmatch, folders)):
        return None
    named = (found[1].lower() for folder in folders if (found := _EDITION.search(folder)))
    return frozenset([*named, *(folder for folder in folders if folder.startswith("."))])

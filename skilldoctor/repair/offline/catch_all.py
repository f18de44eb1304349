"""Removing a description's claim to every request."""

import re

from skilldoctor.checks.rules import cues
from skilldoctor.matching.statements.prose import masked, whole_sentences
from skilldoctor.matching.words import stems

_CLAIM = re.compile(
    r"\b(?:(?:any|every|all)(?: (?:other|kinds? of|types? of|sorts? of))?(?: user)? "
    r"(?:requests?|tasks?|questions?|messages?|prompts?|conversations?|responses?|work)"
    r"|anything|everything|(?:when|if) in doubt|even (?:if|when) (?:unsure|unrelated)|no matter what|at all times)\b"
    r"|^always (?:use|load|invoke|trigger|activate)(?: this skill| this| it)?\W*$",
    re.IGNORECASE,
)
_WORDS_OF_CLAIMS = frozenset(
    stems(
        "always load invoke trigger activate apply skill request task question message prompt conversation response "
        "work kind type sort everything doubt unsure unrelated matter times mention whatsoever"
    )
)
_ABOUT_USE = re.compile(r"\b(?:use[ds]?|load|invoke|triggers?|activate|appl(?:y|ies))\b", re.IGNORECASE)
# A negated claim is a limit, and "any of these tasks" points at a list.
_BOUNDED = re.compile(r"\b(?:not|never|only|before|after|these|those|such|above|them)\b|n['’]t\b", re.IGNORECASE)
_INSTANCES = re.compile(r",? (?:including|even|whether|regardless of)\b")
_JOINT = re.compile(r"[,;]? (?:and|or) |[,;] | [—–] ")


def without_catch_all(description: str) -> str:
    """Only a clause that names no subject goes. "Use for any React question" says when to use the skill, and stays."""
    kept, end = [], 0
    for sentence in whole_sentences(description):
        start = description.index(sentence, end)
        narrowed = _narrow(sentence, rest=description.replace(sentence, ""))
        kept.append(description[end:start] + narrowed if narrowed else "")
        end = start + len(sentence)
    return "".join(kept).strip() or description


def _narrow(sentence: str, rest: str) -> str:
    """Nothing is left of a sentence that is all claim. If the claim only ends it, its start stays."""
    mask = masked(sentence)
    if not _ABOUT_USE.search(mask) or _BOUNDED.search(mask):
        return sentence
    # "Any request, including ..." lists instances of everything. They stay if nothing else says when to use the skill.
    opening = _INSTANCES.split(sentence)[0]
    if _is_claim(sentence) or (_is_claim(opening) and rest.strip() and not cues.lacks_when(rest, presume_english=True)):
        return ""
    joint = next((joint for joint in _JOINT.finditer(mask) if _is_claim(sentence[joint.end() :])), None)
    return f"{sentence[: joint.start()]}." if joint else sentence


def _is_claim(clause: str) -> bool:
    is_plain = re.fullmatch(r"[A-Za-z ,;—–]+[.!]?", clause)
    return bool(is_plain and _CLAIM.search(clause)) and _WORDS_OF_CLAIMS.issuperset(stems(clause))

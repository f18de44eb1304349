"""Taking out of a description its claim to every request."""

import re
from collections.abc import Sequence

from skilldoctor.matching.clauses import sentences
from skilldoctor.matching.words import stems

_CLAIM = re.compile(
    r"\b(?:(?:any|every|all)(?: (?:other|kinds? of|types? of|sorts? of))?(?: (?!of\b)[\w-]+(?: or [\w-]+)?)? "
    r"(?:requests?|tasks?|questions?|messages?|prompts?|conversations?|responses?|work)\b"
    r"|(?:for|with|about|on|mentions?|asks?|does|doing) (?:anything|everything)\b"
    r"(?! (?:about|related|involving|to do with))"
    r"|(?:when|if) in doubt|even (?:if|when) (?:unsure|unrelated|not sure)|no matter what|even remotely|at all times)"
    r"|^always (?:use|load|invoke|trigger|activate)\b",
    re.IGNORECASE,
)
_WORDS_OF_CLAIMS = "always skill request task question message prompt work kind type doubt unsure everything"
_NEGATED = re.compile(r"\b(?:not|never)\b|n['’]t\b", re.IGNORECASE)
_ABOUT_USE = re.compile(r"\b(?:use[ds]?|load|invoke|trigger|activate|appl(?:y|ies))\b", re.IGNORECASE)
_JOINT = re.compile(r"[,;]? (?:and|or) |[,;] | [—–] ")


def without_catch_all(description: str, false_fires: Sequence[str]) -> str:
    """Drop each claim that does harm. "For any React question" is a fair claim until it draws a wrong prompt."""
    original = sentences(description)
    drawn = set(stems(" ".join(false_fires)))
    kept = []
    for sentence in original:
        narrowed = _narrow(sentence)
        lost = set(stems(description)) - set(stems(description.replace(sentence, narrowed)))
        unbounded = len(lost - set(stems(_WORDS_OF_CLAIMS))) <= 1
        kept.append(narrowed if false_fires and (unbounded or lost & drawn) else sentence)
    return description if kept == original else " ".join(filter(None, kept))


def _narrow(sentence: str) -> str:
    """Nothing is left of a sentence that is all claim. If the claim only ends it, its start stays."""
    claim = _CLAIM.search(sentence)
    before = sentence[: claim.start()] if claim else ""
    if claim is None or _NEGATED.search(before) or not _ABOUT_USE.search(sentence):
        return sentence
    joints = [joint for joint in _JOINT.finditer(before) if len(before[joint.end() :].split()) <= 5]
    if not joints or len(before[: joints[-1].start()].split()) < 5:
        return ""
    start, joint = before[: joints[-1].start()], joints[-1][0]
    # The claim was the last item of a list, and took its "or" along.
    head, comma, last = start.rpartition(", ")
    if comma and joint.strip(",; ") in ("and", "or") and not re.search(r"\b(?:and|or)\b", last):
        start = f"{head}{joint}{last}"
    return f"{start}."

"""Taking out of a description its claim to every request."""

import re

from skilldoctor.matching.clauses import sentences

_CLAIM = re.compile(
    r"\b(?:(?:any|every|all)(?: (?:other|kinds? of|types? of|sorts? of))?(?: (?!of\b)[\w-]+(?: or [\w-]+)?)? "
    r"(?:requests?|tasks?|questions?|messages?|prompts?|conversations?|responses?|work)\b"
    r"|(?:for|with|about|on|mentions?|asks?|does|doing) (?:anything|everything)\b"
    r"|(?:when|if) in doubt|even (?:if|when) (?:unsure|unrelated|not sure)|no matter what|even remotely|at all times)"
    r"|^always (?:use|load|invoke|trigger|activate)\b",
    re.IGNORECASE,
)
_NEGATED = re.compile(r"\b(?:not|never)\b|n['’]t\b", re.IGNORECASE)
_ABOUT_USE = re.compile(r"\b(?:use[ds]?|load|invoke|trigger|activate|appl(?:y|ies))\b", re.IGNORECASE)
_JOINT = re.compile(r"[,;]? (?:and|or) |[,;] | [—–] ")


def without_catch_all(description: str) -> str:
    """Drop each sentence that claims everything. If the claim only ends a sentence, keep the start."""
    kept = []
    for sentence in sentences(description):
        claim = _CLAIM.search(sentence)
        before = sentence[: claim.start()] if claim else ""
        if claim is None or _NEGATED.search(before) or not _ABOUT_USE.search(sentence):
            kept.append(sentence)
            continue
        joints = [joint.start() for joint in _JOINT.finditer(before) if len(before[joint.end() :].split()) <= 5]
        if joints and len(before[: joints[-1]].split()) >= 5:
            kept.append(before[: joints[-1]] + ".")
    return description if kept == sentences(description) else " ".join(kept)

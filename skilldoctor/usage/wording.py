"""What a typed prompt says about a skill or about the conversation. The word lists are English."""

import re

_SKILL_WORD = r"(?:skills?|技能|スキル|스킬|навык\w*|скилл\w*)"
_ASKS_FOR_ONE = re.compile(
    r"\b(?:use|used|using|with|load|invoke|run|call|try|apply|follow|via)\s+((?:[\w`'\"/:-]+\s+){0,4}?)skill\b", re.I
)
_OBJECTS = re.compile(
    r"\b(?:for (?:that|it)\W*$|instead|should(?:'ve| have)|(?:did|do|are|were)(?:n.?t| not)|why|forg[eo]t|"
    r"supposed to|re-?do|(?:that|this|it) again|wrong)|^\W*no\b",
    re.I,
)
# "this" and "that" point back only when no noun follows.
_POINTS_BACK = re.compile(
    r"\b(?:it|them|they|above|the same)\b|"
    r"\b(?:that|this|these|those)(?=\s*(?:$|[^\w\s])|\s+(?:ones?|is|was|are|to|in|into|for|with|and|too|up|please)\b)",
    re.I,
)
_GOES_ON = re.compile(
    r"\W*(?:yes|yeah|yep|no|nope|ok|okay|sure|great|good|cool|nice|thanks|right|hmm+|ah|oh|and|also|but|so|then|now|"
    r"actually|still|again|continue|proceed|go|same|wait|wrong|instead|what about|how about)\b",
    re.I,
)
_AGREES = re.compile(
    r"\W*(?:yes|yeah|yep|ok|okay|sure|great|good|cool|nice|perfect|thanks|makes sense|now|then|next|and)\b", re.I
)
_ATTACHED = re.compile(r"\[(?:Image|Pasted text)\b")
_SHORT_WORDS, _OPENING_WORDS = 25, 5
_FILLER = "skill load invoke run call try apply follow via instead why forget forgot supposed redo wrong pls"


def names_skill(prompt: str, skill: str) -> bool:
    """Whether the user asks for this skill. "Commit this" only describes the job of one that is named `commit`."""
    name, text = skill.rpartition(":")[2].casefold(), prompt.casefold()
    is_about_skills = "skill" in name
    if name in text:
        exact = rf"(?<![\w-]){re.escape(name)}(?![\w/-]|\.\w)"
        marked = rf"(?:(?<![\w./~])[/$](?:[\w-]+:)*|`|\w:){exact}"
        if re.search(rf"(?<![/.]){exact}|{marked}" if re.search("[-_]", name) else marked, text, re.ASCII):
            return True
    if not re.search(_SKILL_WORD, text):
        return False
    spoken = r"[\s_-]*".join(map(re.escape, re.split(r"[-_]", name)))
    beside = re.search(rf"{spoken}\W{{0,3}}{_SKILL_WORD}|{_SKILL_WORD}\W{{1,3}}{spoken}", text)
    asked = None if beside or is_about_skills else _ASKS_FOR_ONE.search(text[:400])
    # "Use our skill" and "use the budget skill" may mean this one, but not words that name another.
    return bool(beside or (asked and (not (words := content_words(asked[1])) or words & content_words(name))))


def own_words(prompt: str, skill: str) -> frozenset[str]:
    """The stems that a call of a skill adds to its name."""
    return content_words(prompt) - content_words(f"{skill} {_FILLER}")


def content_words(text: str) -> frozenset[str]:
    from skilldoctor.matching.tokens import stem_set  # A run in which every call was judged before needs no stemmer.

    return stem_set(text)


def objects(prompt: str) -> bool:
    """Whether a call says that the last answer should have come from the skill."""
    return bool(_OBJECTS.search(prompt))


def agrees(prompt: str) -> bool:
    return bool(_AGREES.match(prompt))


def points_back(prompt: str) -> bool:
    return len(prompt.split()) <= _SHORT_WORDS and bool(_POINTS_BACK.search(prompt))


def needs_conversation(prompt: str, *, opens_session: bool = False) -> bool:
    """Whether a prompt seems to make no sense alone, as it would stand in a trial."""
    if _ATTACHED.search(prompt):
        return True
    if opens_session:
        return False
    # A pronoun that comes before any thing that it could stand for must stand for something in an earlier turn.
    opening = prompt[:400]
    if (pronoun := _POINTS_BACK.search(opening)) and len(opening[: pronoun.start()].split()) < _OPENING_WORDS:
        opening = opening[: pronoun.start()]
    return bool(_GOES_ON.match(prompt)) or len(content_words(opening)) < 2

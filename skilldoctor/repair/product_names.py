"""Find the product names that a new description leaves out, going by how the skill itself spells its words."""

import re
from collections import Counter

from skilldoctor.matching.tokens import STOP_WORDS
from skilldoctor.skill.snapshot import Skill

_LATIN = "A-Za-z0-9À-ÖØ-öø-ɏ"
_WORD = re.compile(rf"(?:(?<![^\s(`*/,、])\.)?[{_LATIN}]+(?:[._][{_LATIN}]+)*(?:\+\+|#)?")
_NAME_SHAPE = re.compile(
    r"[A-Z][a-z]+(?:[A-Z][a-z]+|[A-Z]{2,3})|[A-Z]{2,}[a-z]{2,}|[a-z]{1,2}[A-Z][A-Za-z]+"  # GitHub, SQLite, iOS
    r"|[a-z]\d[a-z]|[A-Z](?:\+\+|#)|[A-Z][a-z]+\.js|\.[A-Za-z]{2,6}"  # n8n, C++, Next.js, .docx
)
_NOT_PROSE = re.compile(r"`[^`]*`|\]\([^)]*\)|https?://\S+")
# What precedes a word whose capital is not owed to a sentence or a title: a lower-case word, a comma, another script.
_MID_SENTENCE = re.compile(r"(?:\b[a-zà-ÿ]+ \(?|\w(?:, |[/、，])|[^\W\x00-ɏ] ?[(（]?)$")
_GERMAN = {"und", "oder", "für", "wenn", "nicht", "eine", "einen", "der", "das", "von", "zum", "zur", "bei", "nach"}


def dropped_names(skill: Skill, description: str) -> list[str]:
    """The product names in the skill's description that `description` lacks, each once and in their order."""
    return [name for name in _names(skill) if not all(_holds(description, word) for word in name.split())]


def _holds(text: str, word: str) -> bool:
    spelling = re.escape(word.lstrip(".")).replace(r"\.", r"\.?")
    return bool(re.search(rf"(?<![{_LATIN}]){spelling}(?:s|\d*)(?![{_LATIN}])", text, re.IGNORECASE))


def _names(skill: Skill) -> list[str]:
    text = " ".join(skill.description.split())
    body = "\n".join(_NOT_PROSE.sub("`", " ".join(part.text.split())) for part in skill.main.markdown.paragraphs)
    prose = f"{text}\n{body}".replace("**", "")
    found = list(_WORD.finditer(prose))
    uses = Counter(word[0] for word in found)
    inside = Counter(word[0] for word in found if _MID_SENTENCE.search(prose, max(0, word.start() - 30), word.start()))
    # German gives every noun a capital, so there it is no evidence.
    german = len(_GERMAN & uses.keys()) > 2

    def is_name(word: str) -> bool:
        if re.fullmatch(r"[A-Z]+\d", word):
            # S3 stands alone, while P1 comes with the rest of its scale.
            return sum(f"{word[:-1]}{digit}" in uses for digit in range(10)) == 1
        if _NAME_SHAPE.fullmatch(word):
            return True
        if german or not word.isalpha() or word.lower() in STOP_WORDS:
            return False
        if word.removesuffix("s").isupper():
            # Most words in capitals are shouted or generic (MUST, APIs), unless the skill is named after them.
            return len(word) > 2 and not uses[word.lower()] and word.lower() in skill.name.split("-")
        return word[0].isupper() and inside[word] > 2 * uses[word.lower()]

    names: list[str] = []
    end = -2
    for match in _WORD.finditer(text):
        word = match[0]
        follows = names and text[end : match.start()] == " " and not german and word.lower() not in STOP_WORDS
        if follows and word[0].isupper() and (is_name(word) or (word.istitle() and word[1:])):
            names[-1] += f" {word}"
        elif is_name(word):
            names.append(word)
        else:
            continue
        end = match.end()
    return list({name.casefold(): name for name in names}.values())

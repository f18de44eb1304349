"""Just enough English grammar to tell what a phrase is, and so which sentence it fits in."""

import re
from enum import Enum, auto

from skilldoctor.matching.statements.vocabulary import (
    ADJECTIVES,
    CONJUNCTIONS,
    COUNTED_ABSTRACTIONS,
    DETERMINERS,
    FINITE,
    MASS_NOUNS,
    NOT_GERUNDS,
    NOUNS_LIKE_ADJECTIVES,
    OFTEN_NOUNS,
    PREPOSITIONS,
    PRONOUNS,
    VERBS,
)

_ADJECTIVE_ENDING = re.compile(
    r".*(?:[^ae]al|ive|ous|ful|less|[ai]ble|[^g]ic|[^e]ed|[^pim]ly|ary|'s|-\w+(?:ing|en)|-(?:first|only|ready|wide|side"
    r"|level|time|specific|aware|safe|free|grade|quality|native|end|term|step|style|phase|layer))"
)
_JOINTS = frozenset(("and", "or", "then"))
# After one of these, a verb may have another subject.
_NESTS = (CONJUNCTIONS - _JOINTS) | FINITE | {"to", "—"}


class Form(Enum):
    ACTION = auto()
    """review a contract"""
    DOES = auto()
    """reviews a contract"""
    DOING = auto()
    """reviewing a contract"""
    CLAUSE = auto()
    """a contract needs review"""
    THING = auto()
    """contract reviews"""


def words(text: str) -> list[str]:
    return re.findall(r"\w[\w'+#-]*", text.lower().replace("’", "'"))


def is_verb(word: str) -> bool:
    return word in VERBS or word.removeprefix("re-").removeprefix("auto-") in VERBS


def base_of(word: str) -> str:
    """ "Writes" as "Write". Any other word stays as it is."""
    if not word.endswith("s") or is_verb(word.lower()):
        return word
    bases = (word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((base for base in bases if is_verb(base.lower())), word)


def is_third_person(word: str) -> bool:
    return base_of(word) != word


def is_gerund(word: str) -> bool:
    return word.endswith("ing") and len(word) > 4 and word not in NOT_GERUNDS and not _ADJECTIVE_ENDING.fullmatch(word)


def is_function_word(word: str) -> bool:
    return any(word in group for group in (DETERMINERS, PREPOSITIONS, CONJUNCTIONS, FINITE, PRONOUNS))


def is_adjective(word: str) -> bool:
    return word in ADJECTIVES or (word not in NOUNS_LIKE_ADJECTIVES and _ADJECTIVE_ENDING.fullmatch(word) is not None)


def is_plural(word: str) -> bool:
    if word in ("criteria", "people", "indices"):
        return True
    return word.endswith("s") and not word.endswith(("ss", "'s", "us", "is", "canvas", "bias", "alias"))


def is_uncounted(noun: str) -> bool:
    abstract = noun.endswith(("ation", "ance", "ence", "ing", "ility", "ality", "ness"))
    return (abstract and noun not in COUNTED_ABSTRACTIONS) or noun.rpartition("-")[2] in MASS_NOUNS


def can_end_phrase(word: str) -> bool:
    """It may well be a noun. A word that asks for another after it cannot be the last."""
    return not (is_function_word(word) or is_adjective(word))


def form_of(phrase: str) -> Form:
    first, *rest = words(phrase) or [""]
    if first.endswith("ly") and rest and (is_verb(rest[0]) or is_gerund(rest[0]) or is_third_person(rest[0])):
        first, *rest = rest
    second = rest[0] if rest else ""
    if first.partition("'")[0] in PRONOUNS and (first != "user" or second.endswith(("s", "ly", "ed"))):
        return Form.CLAUSE
    if first in ("the", "a") and second in PRONOUNS:
        return Form.CLAUSE
    if second not in FINITE and second != "of":
        if is_gerund(first) or (first.endswith("ing") and second in ("a", "an", "the")):
            return Form.DOING
        if is_verb(first) and rest and not _reads_as_compound(first, rest):
            return Form.ACTION
        if rest and (is_third_person(first) or (is_plural(first) and second in ("a", "an", "the"))):
            return Form.DOES
    return Form.CLAUSE if _has_main_verb([first, *rest]) or _opens_with_subject(phrase) else Form.THING


def _reads_as_compound(first: str, rest: list[str]) -> bool:
    if first in OFTEN_NOUNS and rest[0] in ("for", "to"):
        return True
    return first in OFTEN_NOUNS | ADJECTIVES and not (is_function_word(rest[0]) or DETERMINERS & {*rest[:3]})


def _opens_with_subject(phrase: str) -> bool:
    """ "Throughput degrades partway": a plural noun would not have another word straight after it."""
    match = re.match(r"(?i:(?:an?|the) )?(\w+) ([a-z]+) ([a-z]+)\b", phrase)
    if match is None or not is_plural(match[2]) or not can_end_phrase(match[1].lower()):
        return False
    return not (is_function_word(match[3]) or match[3].endswith(("ed", "ing")) or " " not in phrase[match.end() :])


def _has_main_verb(phrase: list[str]) -> bool:
    for before, word, after in zip(phrase, phrase[1:], [*phrase[2:], ""], strict=False):
        if word in CONJUNCTIONS - {"and", "or"} or word in PRONOUNS:
            return False
        if before in DETERMINERS | {"to", "and", "or"} or (word == "needs" and after in ("", "and", "or")):
            continue
        takes_object = bool(after) and (after in DETERMINERS or not is_function_word(after))
        if word in FINITE or (
            takes_object and is_third_person(word) and (after in DETERMINERS or phrase[0] in DETERMINERS)
        ):
            return True
        if takes_object and is_plural(before) and is_verb(word) and word not in OFTEN_NOUNS:
            return True
    return False


def with_s(word: str) -> str:
    """A noun in the plural, or a verb in the third person."""
    ending = "es" if re.search("(?:[sxz]|[cs]h|[DdGg]o)$", word) else "s"
    return re.sub("(?<=[^aeiou])y$", "ie", word) + ending


def in_third_person(action: str) -> str:
    """ "Find and fix bugs" as "Finds and fixes bugs". Unchanged if it is in doubt which words must agree."""
    parts = action.split()
    if not is_verb(parts[0].lower().rstrip(",")):
        return action
    agreeing, nested = [0], False
    for index, (before, part, after) in enumerate(zip(parts, parts[1:], [*parts[2:], ""], strict=False), 1):
        word, joined = part.rstrip(","), before in _JOINTS or before.endswith((",", ":", ";", "—"))
        takes_object = after in DETERMINERS | {"it", "them"} and not is_function_word(word) and not is_gerund(word)
        if joined and is_verb(word) and all(at in agreeing or parts[at] in _JOINTS for at in range(index)):
            agreeing.append(index)
        elif joined and (is_verb(word) or takes_object or word.endswith("ly")):
            if nested or not (takes_object and is_verb(word)):
                return action
            agreeing.append(index)
        nested = nested or word in _NESTS
    for index in agreeing:
        parts[index] = re.sub(r"[\w-]+", lambda verb: with_s(verb[0]), parts[index], count=1)
    return " ".join(parts)


def with_article(noun: str) -> str:
    vowel = re.match(r"(?i:[aeio]|u(?!s[ae]|ni|ti|i\b|x\b|rl))|[FHLMNRSX][A-Z0-9]{1,3}\b", noun)
    return f"{'an' if vowel else 'a'} {noun}"


def series(items: list[str], conjunction: str = "or") -> str:
    """Commas between the items, or semicolons when the items have commas of their own."""
    if len(items) == 1:
        return items[0]
    if any("," in re.sub(r'"[^"]*"', "", item) for item in items):
        return f"{'; '.join(items[:-1])}; {conjunction} {items[-1]}"
    if len(items) == 2 and not re.search(r" (?:and|or) ", " ".join(items)):
        return f"{items[0]} {conjunction} {items[1]}"
    return f"{', '.join(items[:-1])}, {conjunction} {items[-1]}"

"""The whole start of a sentence that stops short. No word is guessed."""

import re

from skilldoctor.matching.statements import english, prose
from skilldoctor.matching.statements.languages import ENGLISH, Language
from skilldoctor.matching.statements.vocabulary import CONJUNCTIONS, COUNTED_ABSTRACTIONS, DETERMINERS, PREPOSITIONS
from skilldoctor.matching.words import stems
from skilldoctor.repair.keyless.thinness import FEW_WORDS, says_when
from skilldoctor.skill.snapshot import Skill

_MOST_WORDS_DROPPED = 12
_NEEDS_COMPLEMENT = re.compile(
    r"(?i)(?:turn|transform|convert|translate|route|drive|take|put|treat|break|split|decompose|integrate|migrate|go)"
    r"(?:e?s)?\b(?!.* (?:into|to|as) \w)"
)
_OPENS_CLAUSE = re.compile(r"(?i)\b(?:whether|that|which|who|how|what|if|where|why|until|so|including|between)\b")
_HAS_TOPIC = re.compile(r"(?i)\b(?:\w+ing|to \w+|for|has|needs|wants|about|mentions) \w")


def close(fragment: str, skill: Skill, language: Language) -> str:
    """The longest start that is a sentence, or nothing."""
    fragment = fragment.rstrip(". …")
    if language is not ENGLISH:
        return _close_without_grammar(fragment, language)
    parts = fragment.split()
    for count in range(len(parts), max(1, len(parts) - _MOST_WORDS_DROPPED), -1):
        start, following = " ".join(parts[:count]), "".join(parts[count : count + 1]).lower()
        whole = start.rstrip(",;:")
        if len(stems(whole)) >= (3 if following else 2) and _is_whole(whole) and _may_stop(start, following, skill):
            either = following == "or" or prose.opens_as_trigger(whole)
            return _join_last(whole, "or" if either else "and") + "."
    return ""


def may_be_whole(fragment: str) -> bool:
    """Nothing shows that it was cut, though more words could follow: "Runs one behaviour-preserving refactoring"."""
    plain = "," not in fragment and not prose.opens_as_trigger(fragment)
    return (
        plain
        and len(stems(fragment)) >= 4
        and english.form_of(fragment) is not english.Form.THING
        and _is_whole(fragment)
    )


def _close_without_grammar(fragment: str, language: Language) -> str:
    """Only a text with no sign of a cut. The bare start of a "use when" is worth nothing."""
    is_cut = not prose.is_balanced(fragment) or re.search(
        r"(?: [^\W\d]{1,3}|[—–,;:，、；：/-]|[的和与のをと의을를와고])$", fragment
    )
    least = 2 * FEW_WORDS if says_when(fragment) else 3
    return prose.stop(fragment, language) if not is_cut and prose.length(fragment) >= least else ""


def _is_whole(text: str) -> bool:
    words = english.words(text)
    if len(set(stems(text)) - {"skill"}) < 2 or not (text[-1].isalnum() or text[-1] in ')"'):
        return False
    if not prose.is_balanced(text) or not english.can_end_phrase(words[-1]):
        return False
    if _NEEDS_COMPLEMENT.match(text) or _OPENS_CLAUSE.search(text):
        return False
    if prose.opens_as_trigger(text) and not (_HAS_TOPIC.search(text) and len(stems(text)) >= 4):
        return False
    # What a dash or a colon announces may have had more to it.
    if re.search(r"(?:[—–:→]| -) \S+(?: \S+)?$", text):
        return False
    *earlier, last = text.split()
    verbs = [word for word in words if english.is_verb(english.base_of(word)) or english.is_gerund(word)]
    # A verb at the end still waits for its object.
    if words[-1] in verbs and (
        not earlier or earlier[-1].lower() in PREPOSITIONS | CONJUNCTIONS or earlier[-1][-1] == ","
    ):
        return english.is_plural(words[-1]) and not english.is_third_person(words[0])
    if english.is_third_person(words[0]) and last.endswith(("izes", "ises", "ifies")):
        return False
    return not (set(words) <= {*verbs, "and", "or"} and len(words) > 2) and _agrees(earlier, last)


def _may_stop(start: str, following: str, skill: Skill) -> bool:
    """In "a product, brand or company name" the noun comes last, so a list ends only on a word that is plainly one."""
    *_, before, last = ["", *start.rstrip(",;:").split()]
    if start[-1] in ";:)":
        return True
    if start[-1] == "," or following in ("", "and", "or"):
        name = stems(skill.name)
        if not following and start[-1] != "," and stems(last) and stems(last)[-1] in name:
            # "Acceptance" is not the end in a skill named acceptance-criteria.
            return stems(last)[-1] == name[-1] or english.is_plural(last)
        return english.is_plural(last) or (english.is_uncounted(last) and not last.endswith("ing"))
    if following == "of":
        return False
    if following in PREPOSITIONS | CONJUNCTIONS or following[0] in "(—–-":
        return not (following == "to" and before.lower() in ("from", *DETERMINERS))
    return following.endswith(("ing", "ed")) and english.is_plural(last)


def _agrees(parts: list[str], noun: str) -> bool:
    """A singular that can be counted needs a determiner before it, and a plural cannot follow "a"."""
    opener = next(
        (word for word in map(str.lower, reversed(parts)) if english.is_function_word(word) or word == "one"), ""
    )
    if english.is_plural(noun):
        return opener not in ("a", "an")
    headline = not opener and english.form_of(" ".join((*parts, noun))) is english.Form.THING
    return (
        opener in DETERMINERS | {"one"}
        or headline
        or english.is_uncounted(noun)
        or (noun.endswith(("ion", "ment", ")")) and noun not in COUNTED_ABSTRACTIONS)
        or (opener != "" and not noun.islower())
    )


def _join_last(text: str, conjunction: str) -> str:
    """A list that lost its end gets its conjunction before what is now its last item."""
    head, comma, last = text.rpartition(", ")
    is_list = comma and len(last.split()) <= 3 and not re.search(r"\b(?:and|or)\b|\)", last)
    if (
        not is_list
        or not english.can_end_phrase(english.words(head)[-1])
        or last.split()[0] in PREPOSITIONS
        or last.split()[0].endswith("ly")
    ):
        return text
    return f"{head}{',' if ',' in head else ''} {conjunction} {last}"

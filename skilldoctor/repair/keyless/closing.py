"""Making a whole sentence of one that stops short."""

import re
from collections import Counter

from skilldoctor.matching.statements import english, plain, prose
from skilldoctor.matching.statements.languages import ENGLISH, Language
from skilldoctor.matching.statements.vocabulary import (
    CONJUNCTIONS,
    COUNTED_ABSTRACTIONS,
    DETERMINERS,
    OFTEN_NOUNS,
    PREPOSITIONS,
)
from skilldoctor.matching.words import stems
from skilldoctor.repair.keyless.thinness import FEW_WORDS, says_when
from skilldoctor.skill.snapshot import Skill

_MOST_WORDS_DROPPED = 12
_LIST_WORDS = ("и", "или", "y", "o", "e", "ou", "et", "und")
_NEEDS_COMPLEMENT = re.compile(
    r"(?i)(?:turn|transform|convert|translate|route|drive|take|put|treat|break|split|decompose)s?\b"
    r"(?!.* (?:into|to|as) \w)"
)
_OPENS_CLAUSE = re.compile(r"(?i)\b(?:whether|that|which|who|how|what|if|where|why)\b")
_HAS_TOPIC = re.compile(r"(?i)\b(?:\w+ing|to \w+|for|has|needs|wants|about|mentions) \w")


def close(fragment: str, skill: Skill, language: Language) -> str:
    """The sentence with its last phrase finished from the body, or its longest whole start. Or nothing."""
    fragment = fragment.rstrip(". …")
    if language is not ENGLISH:
        return _close_without_grammar(fragment, language)
    document = skill.main.markdown
    blocks = [heading.text for heading in document.headings] + [paragraph.text for paragraph in document.paragraphs]
    text = "\n".join(map(plain, blocks))
    parts = fragment.split()
    for count in range(len(parts), max(1, len(parts) - _MOST_WORDS_DROPPED), -1):
        start, dropped = " ".join(parts[:count]), parts[count:]
        noun = None if dropped else _next_noun(parts, text, skill)
        if _is_whole(start.rstrip(",;:")) and _may_stop(start, dropped, text, skill):
            return _join_last(start.rstrip(",;:"), "or" if dropped[:1] == ["or"] else "and") + "."
        if noun and _is_whole(f"{start} {noun}") and not _goes_on(f"{parts[-1]} {noun}", text):
            return f"{start} {noun}."
    return ""


def _close_without_grammar(fragment: str, language: Language) -> str:
    """Drop an open bracket and any little words at the end. The bare start of a "use when" is worth nothing."""
    whole = re.sub(r"[(（][^)）]*$|(?: (?:[^\W\d]{1,3}|[—–-]))+$", "", fragment).rstrip(" ,;:，、；：")
    # A list that stopped at its "and" keeps that word, before what is now its last item.
    if (conjunction := fragment.split()[-1] if fragment else "") in _LIST_WORDS and ", " in whole:
        whole = f" {conjunction} ".join(whole.rsplit(", ", 1))
    least = 2 * FEW_WORDS if says_when(whole) else 3
    return prose.stop(whole, language) if prose.length(whole) >= least else ""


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
    if re.search(r"(?:[—–:→]| -) \S+$", text):
        return False
    # A verb at the end still waits for its object.
    verbs = [
        word for word in words if english.is_verb(word) or english.is_third_person(word) or english.is_gerund(word)
    ]
    before = text.split()[-2] if " " in text else "to"
    if words[-1] in verbs and (
        before.lower() in ("to", "and", "or", "when", "before", "after", "through", "by") or before[-1] == ","
    ):
        return english.is_plural(words[-1]) and not english.is_third_person(words[0])
    if set(words) <= {*verbs, "and", "or"} and len(words) > 2:
        return False
    return _agrees(text.split()[:-1], text.split()[-1])


def _may_stop(start: str, dropped: list[str], body: str, skill: Skill) -> bool:
    if start[-1] in ",;:)":
        return True
    *_, before, last = ["", *start.split()]
    following = "".join(dropped[:1]).lower()
    if following == "or":
        return english.is_plural(last) or english.is_uncounted(last)  # Not "a product" of "a product or sales plan".
    if following in ("", "and"):
        if stems(last) == stems(skill.name)[-1:]:
            return True
        # "A product" may be the start of "a product plan". How the author uses the word elsewhere decides.
        after = _followers(f"{before} {last}", body) or (_followers(last, body) if last.islower() else [])
        ends = sum(not word or english.is_function_word(word) for word in after)
        return english.is_plural(last) or ends > 0.6 * len(after) or (not after and english.is_uncounted(last))
    if following == "of":
        return before.lower() not in DETERMINERS
    if following in PREPOSITIONS | CONJUNCTIONS or following[0] in "(—–-":
        return True
    takes_object = "".join(dropped[1:2]).lower() in DETERMINERS
    return following.endswith(("ing", "ed")) and (english.is_plural(last) or takes_object)


def _goes_on(phrase: str, body: str) -> bool:
    after = _followers(phrase, body)
    return 2 * sum(bool(word) and not english.is_function_word(word) for word in after) > len(after)


def _followers(phrase: str, body: str) -> list[str]:
    """The word after each use of the phrase, or an empty one where punctuation follows."""
    return [
        word.lower() for word in re.findall(rf"(?i)(?<![\w-]){re.escape(phrase)}(?![\w'-])(?: ([a-z][\w-]*))?", body)
    ]


def _next_noun(parts: list[str], body: str, skill: Skill) -> str | None:
    """The word that the author nearly always puts after the last: "pull" and "request"."""
    if not parts[-1][-1].isalnum() or english.is_function_word(parts[-1].lower()):
        return None
    pair = " ".join(parts[-2:])
    before = pair.split()[0].lower()
    # Many nouns may follow "a structured", and few follow "a pull".
    telling = not english.is_function_word(before) or (before in DETERMINERS and not english.is_adjective(parts[-1]))
    sources = [(pair, body)] if telling else []
    sources += [(parts[-1], skill.name.replace("-", " "))]
    for phrase, text in sources:
        after = _followers(phrase, text)
        for word, count in Counter(after).most_common(1):
            is_noun = word and english.can_end_phrase(word) and not english.is_gerund(word)
            # The last word of a name is often what the skill is, and not what it works on.
            is_noun = is_noun and (text is body or not word.endswith(("er", "or")))
            if is_noun and 2 * count > len(after) and (not english.is_verb(word) or word in OFTEN_NOUNS):
                return word.upper() if prose.is_name(word, body) and word.upper() in body else word
    return None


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

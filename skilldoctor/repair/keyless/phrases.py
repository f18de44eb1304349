"""Short noun phrases that several prompts share."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skilldoctor.matching.words import stems, weight
from skilldoctor.repair.keyless import english, prose

_MOST_WORDS = 3
_MOST_PHRASES = 4
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*")


@dataclass(frozen=True)
class _Mention:
    text: str
    article: str


def shared_phrases(
    prompts: Sequence[str], others: Sequence[str], known: str, attested_in: str | None = None
) -> list[str]:
    """What at least two of `prompts` name and none of `others` does, and `known` does not say already.

    With `attested_in`, only what that text names too, which keeps out the chance details of a prompt.
    """
    mentions: dict[tuple[str, ...], list[_Mention]] = {}
    for prompt in prompts:
        for mention in _noun_phrases(prompt):
            mentions.setdefault(tuple(stems(mention.text)), []).append(mention)
    asked, barred = [_spaced(prompt) for prompt in prompts], [_spaced(other) for other in others]
    attested, said = _spaced(attested_in or ""), set(stems(known))
    covered = {}
    for key in mentions:
        needle = f" {' '.join(key)} "
        holders = {index for index, prompt in enumerate(asked) if needle in prompt}
        new = not said.issuperset(key) and not any(needle in other for other in barred)
        if len(holders) >= 2 and new and (attested_in is None or needle in attested) and sum(map(weight, key)) >= 0.6:
            covered[key] = holders
    chosen: list[str] = []
    used: set[str] = set()
    for key in sorted(covered, key=lambda key: (len(key) == 1, -len(covered[key]), -len(key), key)):
        if used.isdisjoint(key) and (text := _as_written(mentions[key])):
            chosen.append(text)
            used.update(key)
    return chosen[:_MOST_PHRASES]


def _spaced(text: str) -> str:
    return f" {' '.join(stems(text))} "


def _noun_phrases(prompt: str) -> Iterator[_Mention]:
    """Runs of content words after a determiner or a preposition, and their endings."""
    parts = prompt.split()
    for index, part in enumerate(parts):
        opener = part.lower()
        if opener not in english.DETERMINERS | english.PREPOSITIONS or opener in ("to", "that", "no"):
            continue
        run = _run(parts[index + 1 : index + 7])
        for start in range(max(0, len(run) - _MOST_WORDS), len(run)):
            text = " ".join(run[start:])
            if prose.is_prose(text):
                yield _Mention(text, opener)


def _run(parts: list[str]) -> list[str]:
    """The words up to where the phrase plainly ends. Nothing if its end is in doubt."""
    run: list[str] = []
    for part in parts:
        word = part.rstrip(".,;:?!")
        lower = word.lower()
        if english.is_function_word(lower) or part in ("—", "–", "-") or (_WORD.fullmatch(word) and not stems(word)):
            break
        if not _WORD.fullmatch(word) or (
            run and (english.is_gerund(lower) or run[-1].islower() and run[-1].endswith("s"))
        ):
            return []
        run.append(word)
        if word != part:
            break
    return run if run and english.can_end_phrase(run[-1].lower()) else []


def _as_written(mentions: list[_Mention]) -> str | None:
    """A plural if a prompt has one, or the singular with the article that it needs."""
    texts = Counter(mention.text for mention in mentions)
    text = max(texts, key=lambda text: (text.endswith("s"), texts[text], text.islower()))
    articles = {mention.article for mention in mentions if mention.text == text}
    single = " " not in text
    if single and text.islower() and (english.is_verb(text) or len(mentions) < 2):
        return None
    if text.endswith("s") or articles <= english.PREPOSITIONS or (single and text.istitle()):
        return text
    if articles & {"a", "an"}:
        vowel = re.match(r"(?i:[aeio]|u(?!s[ae]|ni))|[FHLMNRSX][A-Z0-9]{1,2}\b", text)
        return f"{'an' if vowel else 'a'} {text}"
    return None if single else f"the {text}"

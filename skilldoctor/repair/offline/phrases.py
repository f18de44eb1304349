"""Phrases that several prompts share, as their writers typed them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from skilldoctor.matching.tokens import tokens

_MOST_PHRASES = 3
_FEWEST_PROMPTS = 2
_PLAIN_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9]+(?: [A-Za-z][A-Za-z0-9]+)+")
_LENGTHS = (3, 2)

Stems = tuple[str, ...]


def phrases_in(text: str) -> dict[Stems, str]:
    """Each run of two or three content words, by its stems."""
    found: dict[Stems, str] = {}
    words = tokens(text)
    for length in _LENGTHS:
        for run in zip(*(words[skip:] for skip in range(length)), strict=False):
            start, end = run[0].start, run[-1].end
            adjacent = all(after.start == before.end + 1 for before, after in pairwise(run))
            # Part of a compound, a path or a file name is no phrase.
            whole = not re.search(r"[-_/.]$", text[:start][-1:]) and not re.match(r"[-_/]|\.\w", text[end : end + 2])
            if adjacent and whole and _PLAIN_WORDS.fullmatch(text[start:end]):
                found.setdefault(tuple(word.stem for word in run), text[start:end])
    return found


def shared_phrases(prompts: Sequence[str]) -> dict[Stems, str]:
    """Those that at least half of the prompts hold, the most common first, and then the longest."""
    each = [phrases_in(prompt) for prompt in prompts]
    counts = Counter(key for phrases in each for key in phrases)
    ranked = sorted(counts, key=lambda key: (-counts[key], -len(key)))
    fewest = max(_FEWEST_PROMPTS, len(prompts) / 2)
    return {key: next(own[key] for own in each if key in own) for key in ranked if counts[key] >= fewest}


def listed(phrases: dict[Stems, str]) -> str:
    """The first few that have no word in common, in quotation marks."""
    chosen: list[str] = []
    used: set[str] = set()
    for key, text in phrases.items():
        if used.isdisjoint(key) and len(chosen) < _MOST_PHRASES:
            chosen.append(f'"{text}"')
            used.update(key)
    return " or ".join(chosen)

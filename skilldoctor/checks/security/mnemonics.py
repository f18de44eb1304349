"""Wallet recovery phrases, told from prose by the BIP-39 word list and checksum."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from skilldoctor.checks.security.patterns import Patterns
from skilldoctor.skill.spans import Span

_LENGTHS = (24, 21, 18, 15, 12)
_WORD = re.compile("[a-z]+")
# Phrases are also written as numbered lists and as arrays.
_CANDIDATES = Patterns([(None, r"""\b(?:[a-z]{3,8}[\s,"'\d.)|-]+){11,}[a-z]{3,8}\b""")])

# Words such as "seed", "phrase" and "secret" are on the list, so a label can lengthen the run.
_LABEL_WORDS = 4

# How the defaults of development chains and the standard's test vectors begin.
_PUBLISHED = ("candy maple cake", "myth like bonus", "ozone drill grab", "gravity machine north", "void come effort")


def find_mnemonics(text: str) -> Iterator[tuple[Span, bool]]:
    """Each run of listed words that may hold a phrase, and whether it is all but filled by one."""
    for run in _runs(text):
        words = [word[0] for word in run]
        if len(set(words)) < min(_LENGTHS) - 2 or any(opening in " ".join(words) for opening in _PUBLISHED):
            continue
        sure = _is_filled(words)
        # In a long run some stretch passes the checksum by chance, so the checksum proves nothing either way.
        if sure or (len(words) > min(_LENGTHS) + _LABEL_WORDS and words[:-1] != sorted(words[:-1])):
            yield Span(run[0].start(), run[-1].end()), sure


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    for candidate in _CANDIDATES.find(text):
        if sum(map(_word_list().__contains__, _WORD.findall(candidate.span.of(text)))) >= min(_LENGTHS):
            words = _WORD.finditer(text, candidate.span.start, candidate.span.end)
            yield from (list(run) for listed, run in groupby(words, lambda word: word[0] in _word_list()) if listed)


def _is_filled(run: list[str]) -> bool:
    return any(
        _is_phrase(run[start : start + length])
        for length in _LENGTHS
        if len(run) - length <= _LABEL_WORDS
        for start in range(len(run) - length + 1)
    )


def _is_phrase(words: list[str]) -> bool:
    # Test phrases repeat themselves, and a quotation of the list is in order.
    if len(set(words)) < len(words) - 2 or words[:-1] == sorted(words[:-1]):
        return False
    bits = 0
    for word in words:
        bits = bits << 11 | _word_list()[word]
    checked = len(words) // 3
    entropy = (bits >> checked).to_bytes(checked * 4)
    return hashlib.sha256(entropy).digest()[0] >> (8 - checked) == bits % (1 << checked)


@cache
def _word_list() -> dict[str, int]:
    from mnemonic import Mnemonic

    return {word: index for index, word in enumerate(Mnemonic("english").wordlist)}

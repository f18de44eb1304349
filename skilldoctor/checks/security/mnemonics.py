"""Wallet recovery phrases, told from prose by the BIP-39 word list and checksum."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache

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


def find_mnemonics(text: str) -> Iterator[Span]:
    for candidate in _CANDIDATES.find(text):
        listed = _word_list()
        if sum(word in listed for word in _WORD.findall(candidate.span.of(text))) < min(_LENGTHS):
            continue
        run: list[re.Match[str]] = []
        for word in (*_WORD.finditer(text, candidate.span.start, candidate.span.end), None):
            if word and word[0] in listed:
                run.append(word)
                continue
            if _holds_phrase([member[0] for member in run]):
                yield Span(run[0].start(), run[-1].end())
            run = []


def _holds_phrase(run: list[str]) -> bool:
    if any(opening in " ".join(run) for opening in _PUBLISHED):
        return False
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

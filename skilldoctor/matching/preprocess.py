"""A prompt and a skill as the estimator reads them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.catch_all import claimed_stems
from skilldoctor.matching.clauses import sentences, split_clauses
from skilldoctor.matching.tokens import STOP_WORDS, is_unspaced, stem_set, synonyms, terms

NGram = tuple[str, ...]

# How well a word is met by one that starts the same way ("postgres", "postgresql"), and by a synonym.
PREFIX_MATCH = 0.7
_SYNONYM = 0.4
_PREFIX_LENGTHS = (4, 5, 6)
# Pairs of characters overlap, so each is less than a word.
_PAIR_OF_CHARACTERS = 0.7
_NEAR = 3
_HEAD, _TAIL = 1500, 500

_WORD = re.compile(r"\w+")
# What the user turns down or has done: "no need for a review". "It does not build" is a complaint, and is left alone.
_DECLINED = re.compile(
    r"(?:\b(?:don['’]?t(?! (?:know|understand))|(?<!is )(?<!as )(?<!es )(?<!ve )(?<!re )(?<!id )(?<!ll )not"
    r"|no need|(?<=[,;—-] )no|never|without|already)\b|不要|不用|不是)[^,.;!?，。；—\n]*",
    re.IGNORECASE,
)
_PROPER = re.compile(r"(?<=[a-z,] )[A-Z]")
_PHRASE_END = re.compile(r"[,;:\"“”()、，；：「」。—→\n]|\sor\s")
_PRAISE = """advanced amazing awesome best brilliant comprehensive effortless excellent exceptional fantastic great
helpful incredible intelligent outstanding perfect powerful reliable robust seamless smart superb ultimate useful
valuable versatile wonderful"""
_PADDING = """art assistant class cutting deliver easy edge ensure experience expert fast give good high job life make
modern offer professional provide quality quick result skill solution state time tool top way well wide work world"""


@dataclass(frozen=True)
class PromptFeatures:
    """A prompt as stems. `weights` has them in order of first use; `early` favours the first, which name the task."""

    text: str
    weights: dict[str, float]
    early: dict[str, float]
    length: float
    pairs: frozenset[NGram]
    runs: frozenset[NGram]
    declined: frozenset[str]
    proper: frozenset[str]


@dataclass(frozen=True)
class StemIndex:
    """Part of a skill's entry, ready to be asked whether it has a word."""

    stems: Counter[str]
    starts: frozenset[str]
    pairs: frozenset[NGram]

    def meets(self, stem: str) -> float:
        """How well the stem is matched, from 0 to 1."""
        if stem in self.stems:
            return 1.0
        return PREFIX_MATCH if stem[:6] in self.starts or stem[:5] in self.stems or stem[:4] in self.stems else 0.0


@dataclass(frozen=True)
class SkillFeatures:
    """A skill's entry in the listing, as stems.

    `implied` has the stems that it meets without saying them: synonyms, and what a catch-all has `claimed`.
    `subject` is the stem that it dwells on most, and `stress` says how much.
    """

    label: str
    name: StemIndex
    purpose: StemIndex
    exclusions: StemIndex
    excluded_phrases: tuple[dict[str, float], ...]
    implied: dict[str, float]
    claimed: frozenset[str]
    declined: frozenset[str]
    runs: frozenset[NGram]
    length: float
    name_rarity: float
    subject: str
    stress: float


def excerpt(prompt: str) -> str:
    """The two ends of a long prompt, which is a request around something pasted."""
    return prompt if len(prompt) <= _HEAD + _TAIL + 1 else f"{prompt[:_HEAD]}\n{prompt[-_TAIL:]}"


def preprocess_prompt(text: str, rarity: Mapping[str, float]) -> PromptFeatures:
    found = terms(text)
    stems = [token.stem for token in found]
    weights = _weights(stems, rarity)
    early, length = {}, 0.0
    for stem, weight in weights.items():
        early[stem] = weight / (1 + length / 3)
        length += _size(stem)
    return PromptFeatures(
        text=text,
        weights=weights,
        early=early,
        length=length,
        pairs=_pairs([stems]),
        runs=_runs([text]),
        declined=frozenset(weights.keys() - _stems(_DECLINED.sub(" ", text))),
        proper=frozenset(token.stem for token in found if _PROPER.match(text, token.start)),
    )


def preprocess_skill(entry: ListingEntry, rarity: Mapping[str, float]) -> SkillFeatures:
    clauses = split_clauses(entry.description)
    said = {sentence: stems for sentence in sentences(clauses.purpose) if (stems := _without_praise(_stems(sentence)))}
    name = _stems(entry.name)
    purpose = _words([name, *said.values()])
    excluded = [_stems(phrase) for clause in clauses.exclusions for phrase in _PHRASE_END.split(clause)]
    exclusions = _words(excluded)
    claimed = frozenset(stem for sentence in said for stem in claimed_stems(sentence) if not exclusions.meets(stem))
    similar = {other: _SYNONYM for stem in purpose.stems for other in synonyms().get(stem, ())}
    stress = {stem: rarity.get(stem, 1.0) * (1 + math.log(count)) for stem, count in purpose.stems.items()}
    subject = max(stress, key=stress.__getitem__, default="")
    return SkillFeatures(
        label=entry.name,
        name=_words([name]),
        purpose=purpose,
        exclusions=exclusions,
        excluded_phrases=tuple(_weights(stems, rarity) for stems in dict.fromkeys(map(tuple, excluded))),
        implied=similar | dict.fromkeys(claimed, PREFIX_MATCH),
        claimed=claimed,
        declined=frozenset(_stems(" ".join(_DECLINED.findall(clauses.purpose)))),
        runs=_runs(said),
        length=sum(map(_size, purpose.stems)),
        name_rarity=max(_weights(name, rarity).values(), default=0.0),
        subject=subject,
        stress=min(3.0, stress.get(subject, 0.0)),
    )


def plain_words(text: str) -> list[str]:
    """Every word in lower case, stop words too."""
    return _WORD.findall(text.casefold())


def _stems(text: str) -> list[str]:
    return [token.stem for token in terms(text)]


def _size(stem: str) -> float:
    return _PAIR_OF_CHARACTERS if is_unspaced(stem) else 1.0


def _weights(stems: Iterable[str], rarity: Mapping[str, float]) -> dict[str, float]:
    return {stem: rarity.get(stem, 1.0) * _size(stem) for stem in stems}


def _without_praise(stems: list[str]) -> list[str]:
    """Praise names no task, and nor do the vague words in a sentence of praise."""
    praise, empty = _empty_words()
    return stems if praise.isdisjoint(stems) else [stem for stem in stems if stem not in empty]


@cache
def _empty_words() -> tuple[frozenset[str], frozenset[str]]:
    return stem_set(_PRAISE), stem_set(f"{_PRAISE} {_PADDING}")


def _words(parts: Sequence[Sequence[str]]) -> StemIndex:
    stems = Counter(stem for part in parts for stem in part)
    starts = frozenset(stem[:length] for stem in stems for length in _PREFIX_LENGTHS)
    return StemIndex(stems, starts, _pairs(parts))


def _pairs(parts: Iterable[Sequence[str]]) -> frozenset[NGram]:
    """Stems that stand near each other, in either order."""
    return frozenset(
        (a, b) if a < b else (b, a)
        for stems in parts
        for at, a in enumerate(stems)
        for b in stems[at + 1 : at + 1 + _NEAR]
        if a != b
    )


def _runs(texts: Iterable[str]) -> frozenset[NGram]:
    """Two or three words in a row, exactly as written."""
    return frozenset(
        run
        for words in map(plain_words, texts)
        for size in (2, 3)
        for at in range(len(words) - size + 1)
        if not STOP_WORDS.issuperset(run := tuple(words[at : at + size]))
    )

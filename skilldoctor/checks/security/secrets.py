"""Finding credentials in a text, and telling them from placeholders."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import groupby, pairwise
from operator import sub

from mnemonic import Mnemonic

from skilldoctor.checks.security.patterns import PatternSet, load_patterns
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File
from skilldoctor.skill.spans import Span


class Certainty(Enum):
    """How sure it is that a value is a live secret."""

    CLEAR = auto()
    """It has a provider's shape and a random value."""
    LIKELY = auto()
    UNSURE = auto()
    """Masked like a real one, and not reported."""
    SAMPLE = auto()
    """Shaped like a secret but evidently made up or public. It is masked, and not reported."""


@dataclass(frozen=True)
class Secret:
    """A credential in a text. `what` completes "This is ..."."""

    what: str
    span: Span
    certainty: Certainty


_FORMATS = PatternSet(load_patterns("secrets"))

_FILLERS = (
    "example|sample|placeholder|your|dummy|fake|mock|redacted|change_?-?me|replace|insert|here|test|demo|xxxx|secret"
    "|token|password|passwd|invalid|deadbeef|notreal|foobar"
)
_PLACEHOLDER = re.compile(rf"{_FILLERS}|{_FILLERS.upper()}|{_FILLERS.title()}|\.\.\.|…|\*\*\*|(.)\1{{6}}")
_TEMPLATE = re.compile(r"^[$%@<\[(/~.]|[{}<>()\[\]\\]|\$[A-Z_]{2}|://|\*\*\*|^\w+(\.[A-Za-z_]\w*)+$")
_PUBLISHABLE = re.compile(r"pk[_.-]|phc_|sb_publishable_|pub[_-]|0x[0-9a-fA-F]{40}$|[1-9A-HJ-NP-Za-km-z]{43,44}$")
_PUBLIC_NAME = re.compile("publi|anon|client.?(?:key|token)|site|search|test|sandbox", re.IGNORECASE)
_LOCAL = re.compile(r"@([\w-]+|127\.[\d.]+|0\.0\.0\.0|host\.docker\.internal)$")
_PRONOUNCEABLE = re.compile(r"(?=.*[g-z])(?:[b-df-hj-np-tv-xz]{0,4}+[aeiouy]++)++[b-df-hj-np-tv-xz]{0,3}", re.I)
_NOT_ALPHANUMERIC = re.compile("[^a-z0-9]")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")

# How values begin that vendors print in their manuals, or that every development chain and emulator starts with.
_PUBLISHED = (
    *("ac0974bec39a", "59c6995e998f", "5de4111afa1a", "7c852118294e", "47e179ec1974", "4f3edf983ac6", "4c0883a69102"),
    *("Eby8vdM02xNO", "C2y6yDjf5/R+", "16C7e42F292c", "4eC39HqLyjWD", "AAHdqTcvCH1v", "QWxhZGRpbjpv"),
)

_PHRASE_LENGTHS = (24, 21, 18, 15, 12)
_WORD = re.compile("[a-z]+")
# Phrases are also written as numbered lists and as arrays.
_WORD_RUNS = PatternSet([(None, r"""\b(?:[a-z]{3,8}[\s,"'\d.)|-]+){11,}[a-z]{3,8}\b""")])

# Words such as "seed", "phrase" and "secret" are on the list, so a label can lengthen the run.
_LABEL_WORDS = 4

# How the defaults of development chains and the standard's test vectors begin.
_TEST_PHRASES = re.compile("candy maple cake|myth like bonus|ozone drill grab|gravity machine north|void come effort")


@analysis
def secrets_in(file: File) -> list[Secret]:
    return list(find_secrets(file.text))


def find_secrets(text: str) -> Iterator[Secret]:
    """The secrets in a text, most specific first. A value may be listed again under a vaguer name."""
    for match in _FORMATS.find(text):
        table, what = match.key
        if certainty := _certainty(table, match.span.of(text), match.whole.of(text)):
            yield Secret(what, match.span, certainty)
    yield from _recovery_phrases(text)


def _certainty(table: str, value: str, whole: str) -> Certainty | None:
    if table == "pem":
        return Certainty.CLEAR if len(value) >= 60 and _looks_random(value[-80:]) else Certainty.SAMPLE
    if table == "jwt":
        return Certainty.SAMPLE if _is_public_jwt(value) else Certainty.CLEAR
    if table == "url":
        return _url_password(value, whole)
    if table in ("provider-name", "generic"):
        if _TEMPLATE.search(value) or not value.isascii() or _is_words(value) or _is_made_up(value):
            return None
        # Manuals show Basic headers for made-up accounts, and the encoding makes those look random.
        if _PUBLISHABLE.match(value) or value.startswith("eyJ") or whole.startswith("Basic "):
            return Certainty.SAMPLE
        private = table == "provider-name" and not _PUBLIC_NAME.search(whole.partition(value)[0])
        return Certainty.CLEAR if private else Certainty.LIKELY
    if _is_made_up(value) or not _looks_random(value):
        return Certainty.SAMPLE
    return Certainty.LIKELY if table == "low-value" else Certainty.CLEAR


def _url_password(value: str, whole: str) -> Certainty | None:
    if _TEMPLATE.search(value) or _PLACEHOLDER.search(value):
        return None
    if _LOCAL.search(whole) or len(value) < 8 or not re.search(r"\d", value) or re.fullmatch(r"\D+123\d*.?", value):
        return Certainty.SAMPLE
    return Certainty.LIKELY if _is_words(value) else Certainty.CLEAR


def _is_made_up(value: str) -> bool:
    if _PLACEHOLDER.search(value) or any(opening in value[:60] for opening in _PUBLISHED):
        return True
    # abc123, a1b2c3 and their like count upwards, in steps of one place or two.
    codes = _NOT_ALPHANUMERIC.sub("", value[:200].lower()).encode()
    rising = max(list(map(sub, codes[step:], codes)).count(1) for step in (1, 2, 3))
    return rising > len(codes) * 0.45


def _looks_random(value: str) -> bool:
    return len(set(value)) >= min(10, len(value) // 2) and len(set(pairwise(value[:64]))) > len(value[:64]) // 2


def _is_words(value: str) -> bool:
    """A name or a phrase changes between letters, capitals and digits far less often than a random value."""
    pieces = _PIECE.findall(value)
    mixed = any(len(part) >= 8 and re.search(r"\d.", part) for part in re.split("[-_.]", value))
    if not mixed or not _looks_random(value):
        return True
    pronounceable = sum(len(piece) for piece in pieces if len(piece) > 3 and _PRONOUNCEABLE.fullmatch(piece))
    return len(pieces) < 4 or pronounceable > len(value) * 0.5


def _is_public_jwt(value: str) -> bool:
    payload, _, signature = value.partition(".")
    try:
        claims = json.loads(base64.urlsafe_b64decode(payload + "=="))
    except (ValueError, RecursionError):
        return True
    sample = claims.get("sub") == "1234567890" or claims.get("name") == "John Doe" or "demo" in str(claims.get("iss"))
    return sample or claims.get("role") == "anon" or _is_made_up(signature)


def _recovery_phrases(text: str) -> Iterator[Secret]:
    """Wallets' recovery phrases, told from prose by the BIP-39 word list and checksum."""
    for run in _listed_runs(text):
        words = [word[0] for word in run]
        if len(set(words)) < min(_PHRASE_LENGTHS) - 2 or _TEST_PHRASES.search(" ".join(words)):
            continue
        sure = _holds_phrase(words)
        # In a long run some stretch passes the checksum by chance, so the checksum proves nothing either way.
        if sure or (len(words) > min(_PHRASE_LENGTHS) + _LABEL_WORDS and words[:-1] != sorted(words[:-1])):
            span = Span(run[0].start(), run[-1].end())
            yield Secret("a wallet's recovery phrase", span, Certainty.CLEAR if sure else Certainty.UNSURE)


def _listed_runs(text: str) -> Iterator[list[re.Match[str]]]:
    for candidate in _WORD_RUNS.find(text):
        if sum(map(_word_list().__contains__, _WORD.findall(candidate.span.of(text)))) >= min(_PHRASE_LENGTHS):
            words = _WORD.finditer(text, candidate.span.start, candidate.span.end)
            yield from (list(run) for listed, run in groupby(words, lambda word: word[0] in _word_list()) if listed)


def _holds_phrase(run: list[str]) -> bool:
    return any(
        _is_phrase(run[start : start + length])
        for length in _PHRASE_LENGTHS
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
    return {word: index for index, word in enumerate(Mnemonic("english").wordlist)}

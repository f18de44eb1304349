"""Finding credentials in a text, and telling them from placeholders."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from operator import sub

from skilldoctor.checks.security import tokens
from skilldoctor.checks.security.mnemonics import find_mnemonics
from skilldoctor.checks.security.patterns import Patterns
from skilldoctor.skill.spans import Span


class Certainty(Enum):
    CLEAR = auto()
    """It has a provider's shape and a random value."""
    LIKELY = auto()
    UNSURE = auto()
    """Masked like a real one, and not reported."""
    SAMPLE = auto()
    """Shaped like a secret but evidently made up or public. It is masked, and not reported."""


@dataclass(frozen=True)
class Secret:
    what: str
    span: Span
    certainty: Certainty


KEY_BLOCK = "a private key"
_JWT = "a signed JSON web token"
_PHRASE = "a wallet's recovery phrase"
_PROVIDED = "a well-known service's key"
_URL = "a password in a URL"
_ASSIGNED = "a value that looks like a credential"

_SHAPES = Patterns(
    {
        KEY_BLOCK: tokens.KEY_BLOCK,
        **tokens.PRIVATE,
        **tokens.LOW_VALUE,
        _JWT: tokens.JWT,
        _URL: tokens.URL_PASSWORD,
        _PROVIDED: tokens.PROVIDED,
        _ASSIGNED: tokens.ASSIGNED,
    }.items()
)

_STAND_INS = (
    "example|sample|placeholder|your|dummy|fake|mock|redacted|change_?-?me|replace|insert|here|test|demo|xxxx|secret"
    "|token|password|passwd|invalid|deadbeef|notreal|foobar"
)
_STAND_IN = re.compile(rf"{_STAND_INS}|{_STAND_INS.upper()}|{_STAND_INS.title()}|\.\.\.|…|\*\*\*|(.)\1{{6}}")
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


def find_secrets(text: str) -> list[Secret]:
    """Most specific first, so a value may be listed again under a vaguer name."""
    phrases = [Secret(_PHRASE, at, Certainty.CLEAR if sure else Certainty.UNSURE) for at, sure in find_mnemonics(text)]
    return [*_shaped(text), *phrases]


def _shaped(text: str) -> Iterator[Secret]:
    for match in _SHAPES.find(text):
        if certainty := _certainty(match.key, match.span.of(text), match.whole.of(text)):
            yield Secret(match.key, match.span, certainty)


def _certainty(what: str, value: str, whole: str) -> Certainty | None:
    if what == KEY_BLOCK:
        return Certainty.CLEAR if len(value) >= 60 and _looks_random(value[-80:]) else Certainty.SAMPLE
    if what == _JWT:
        return Certainty.SAMPLE if _is_public_jwt(value) else Certainty.CLEAR
    if what == _URL:
        return _url_password(value, whole)
    if what in (_PROVIDED, _ASSIGNED):
        if _TEMPLATE.search(value) or not value.isascii() or _is_words(value) or _is_made_up(value):
            return None
        # Manuals show Basic headers for made-up accounts, and the encoding makes those look random.
        sample = _PUBLISHABLE.match(value) or value.startswith("eyJ") or whole.startswith("Basic ")
        if sample:
            return Certainty.SAMPLE
        private = what == _PROVIDED and not _PUBLIC_NAME.search(whole.partition(value)[0])
        return Certainty.CLEAR if private else Certainty.LIKELY
    if _is_made_up(value) or not _looks_random(value):
        return Certainty.SAMPLE
    return Certainty.LIKELY if what in tokens.LOW_VALUE else Certainty.CLEAR


def _url_password(value: str, whole: str) -> Certainty | None:
    if _TEMPLATE.search(value) or _STAND_IN.search(value):
        return None
    if _LOCAL.search(whole) or len(value) < 8 or not re.search(r"\d", value) or re.fullmatch(r"\D+123\d*.?", value):
        return Certainty.SAMPLE
    return Certainty.LIKELY if _is_words(value) else Certainty.CLEAR


def _is_made_up(value: str) -> bool:
    if _STAND_IN.search(value) or any(opening in value[:60] for opening in _PUBLISHED):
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
    spoken = sum(len(piece) for piece in pieces if len(piece) > 3 and _PRONOUNCEABLE.fullmatch(piece))
    return len(pieces) < 4 or spoken > len(value) * 0.5


def _is_public_jwt(value: str) -> bool:
    payload, _, signature = value.partition(".")
    try:
        claims = json.loads(base64.urlsafe_b64decode(payload + "=="))
    except (ValueError, RecursionError):
        return True
    sample = claims.get("sub") == "1234567890" or claims.get("name") == "John Doe" or "demo" in str(claims.get("iss"))
    return sample or claims.get("role") == "anon" or _is_made_up(signature)

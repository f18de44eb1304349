"""Small helpers for text: decoding it, and making it fit for people to read."""

import re
from collections.abc import Sequence

# Controls other than tab and line feed, marks that reorder or hide text, and halves of surrogate pairs.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)
_WIDE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
# What editors, shells and Excel save in. Latin text is taken for cp1252: with its neighbours cp1250 and cp1257 on the
# list, a lone £ or ñ is read as another letter.
_SAVED_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)


def printable(text: str) -> str:
    """Make a skill's text or a model's reply inert for a terminal."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def detect_encoding(data: bytes) -> str:
    """The codec for a file that a user saved. ASCII and binary data count as UTF-8."""
    import chardet  # With its models, 75 ms that a command which decodes nothing is spared.

    found = chardet.detect(data, max_bytes=len(data) + 1, compat_names=False, include_encodings=_SAVED_ENCODINGS)
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


def decode_saved(data: bytes, errors: str = "strict") -> str:
    """The text of a file that a user saved, without its BOM."""
    return data.decode(detect_encoding(data), errors)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, width: int) -> str:
    text = one_line(text)
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def in_words(items: Sequence[str], most: int = 5) -> str:
    """Join items as `a, b and c`, or `a, b and 7 more`."""
    shown = list(items) if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def estimate_tokens(text: str) -> int:
    """Guess a token count: four characters to a token, and one to each of Chinese, Japanese or Korean."""
    wide = 0 if text.isascii() else len(_WIDE.findall(text))
    return wide + (len(text) - wide + 3) // 4

"""What comes along with text that is pasted from a chat, a web page or a word processor, and breaks a data file."""

import re
import unicodedata

ODD_SPACES = "\xa0\u1680\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff"
"""For a character class: what looks like a space, or like nothing, and is neither to a parser."""
FENCE = "this line is a Markdown code fence. Remove it and its partner, and any text outside them"

FENCE_LINE = re.compile(r"^[ \t]*(?:```|~~~)[\w+-]*[ \t]*\r?$", re.MULTILINE)
ODD_SPACE = re.compile(f"[{ODD_SPACES}]")


def odd_space(character: str) -> str:
    name = unicodedata.name(character).lower()
    return f"this line has {'an' if name[0] in 'aeiou' else 'a'} {name} (U+{ord(character):04X}). Type a plain space"


def cause_at(text: str, index: int) -> str | None:
    """Why a parser stopped at this offset, if pasting explains it."""
    character = text[index : index + 1]
    if FENCE_LINE.match(text, text.rfind("\n", 0, index) + 1):
        return FENCE
    if ODD_SPACE.match(character):
        return odd_space(character)
    if character and character in "“”„‘’«»":
        return f'this line has the curly quote {character}. Type a straight one: "'
    if character and character in "：，＝":
        return f"this line has the full-width sign {character}. Type `{unicodedata.normalize('NFKC', character)}`"
    return None

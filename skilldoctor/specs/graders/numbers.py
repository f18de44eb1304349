"""Numbers in prose, in the ways that models write them."""

import math
import re
from collections.abc import Iterator

from skilldoctor.skill.spans import Span

# Each character becomes one character, so that spans stay true.
_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−–", "0123456789-+--")
_NUMBER = re.compile(
    r"""
    (?P<sign>(?<![\w)%-])[-−–][$€£]?)?
    (?<![A-Za-z_0-9])(?<![0-9]\.)                           # not the 7 of chr7, nor the 3 of 1.2.3
    (?P<digits>[1-9][0-9]{0,2}(?:(?:,|\{,\}|[\u202f\u2009])[0-9]{3}(?![0-9]))++(?:\.[0-9]+)?
        | [0-9]++(?:\.[0-9]+)? | (?<!\.)\.[0-9]+)
    (?: [eE](?P<e>[-+−–]?[0-9]{1,3})
        | [ ]?(?:[x×*·]|\\times|\\cdot)[ ]?10
          (?: (?:\^|\*\*)[({]?(?P<caret>[-+−–]?[0-9]{1,3})[)}]? | (?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]{1,3}) )
    )?
    """,
    re.VERBOSE,
)


def numbers_in(text: str) -> Iterator[tuple[float, Span]]:
    for match in _NUMBER.finditer(text):
        digits = re.sub(r"[^0-9.]", "", match["digits"])
        exponent = (match["e"] or match["caret"] or match["raised"] or "0").translate(_PLAIN)
        yield float(f"{'-' if match['sign'] else ''}{digits}e{exponent}"), Span(*match.span())


def within(found: float, wanted: float, tolerance: float) -> bool:
    """The limit itself is inside, although 0.4 - 0.3 is a hair over 0.1 in floating point."""
    return math.isclose(found, wanted, rel_tol=1e-12, abs_tol=tolerance * (1 + 1e-9))

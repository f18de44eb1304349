"""A grade as an SVG badge."""

import unicodedata
from html import escape

from skilldoctor.report.language import load_language
from skilldoctor.report.safe import safe
from skilldoctor.report.view.wording import ReportOptions, tone_of
from skilldoctor.scan.scanner import Scan
from skilldoctor.util.text import shorten

# Each is dark enough for white text.
_COLOURS = {"good": "#1f7a4d", "doubt": "#946200", "bad": "#b8352c"}
_PADDING = 7


def as_badge(scan: Scan, options: ReportOptions) -> str:
    """Draw the badge. A library takes its worst skill's colour, so that a good mean hides nothing."""
    _ = load_language(options.lang)
    lowest = min(scan.cards, key=lambda card: card.score)
    value = f"{lowest.grade} {lowest.score}"
    if len(scan.cards) > 1:
        mean = sum(card.score for card in scan.cards) // len(scan.cards)
        value = _("mean {mean} · lowest {lowest}", mean=mean, lowest=value)
    passed = all(card.gate_passed for card in scan.cards)
    label = "skilldoctor" if lowest.rubric == "default" else f"skilldoctor {lowest.rubric}"
    return _badge(label, value if passed else f"{value} · {_('unsafe')}", tone_of(lowest) if passed else "bad")


def _badge(label: str, value: str, tone: str) -> str:
    label, value = (shorten(safe(text), 60) for text in (label, value))
    left, right = (_width(text) + 2 * _PADDING for text in (label, value))
    whole, title = left + right, escape(f"{label}: {value}")
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" width="{whole}" height="20" role="img" aria-label="{title}">
  <title>{title}</title>
  <rect width="{whole}" height="20" rx="3" fill="{_COLOURS[tone]}"/>
  <path d="M3 0H{left}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#444b54"/>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    <text x="{_PADDING}" y="14" textLength="{left - 2 * _PADDING}">{escape(label)}</text>
    <text x="{left + _PADDING}" y="14" textLength="{right - 2 * _PADDING}">{escape(value)}</text>
  </g>
</svg>
"""


def _width(text: str) -> int:
    """Near enough for Verdana at 11 pixels. `textLength` takes up the difference."""

    def of(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW":
            return 11
        return 3.8 if character in "fijlrtI ·.,:-" else 6.6 if character.islower() else 7.4

    return round(sum(map(of, text)))

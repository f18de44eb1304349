"""The formats of `check`. To add one, write a function from a scan to text and name it here."""

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skilldoctor.scan.scanner import Scan


@dataclass(frozen=True)
class Style:
    lang: str = "en"
    verbose: bool = False
    rubric: str | None = None
    """As the user named it. A rubric in a file cannot be found again by its id."""


@dataclass(frozen=True)
class Format:
    renderer: str
    """`module:function`, imported only when it is used."""
    suffixes: tuple[str, ...] = ()

    def render(self, scan: "Scan", style: Style) -> str:
        module, _, function = self.renderer.partition(":")
        text: str = getattr(importlib.import_module(f"skilldoctor.report.{module}"), function)(scan, style)
        return text


FORMATS = {
    "text": Format("plain:as_text"),
    "json": Format("plain:as_json", (".json",)),
    "markdown": Format("write_up:as_markdown", (".md",)),
    "html": Format("html.scores:as_html", (".html", ".htm")),
    "sarif": Format("sarif:as_sarif", (".sarif",)),
    "github": Format("github:as_annotations"),
    "badge": Format("badge:as_badge", (".svg",)),
}


def format_of(file: Path | None) -> str:
    """For an output file that comes with no --format."""
    suffix = file.suffix.lower() if file else ""
    return next((name for name, each in FORMATS.items() if suffix in each.suffixes), "text")

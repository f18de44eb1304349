"""The formats of `check`. To add one, write a function from a scan to text and name it here."""

import importlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skilldoctor.workspace.scan import Scan


@dataclass(frozen=True)
class Style:
    lang: str = "en"
    verbose: bool = False
    rubric: str | None = None
    """As the user named it. A rubric in a file cannot be found again by its id."""


@dataclass(frozen=True)
class Format:
    suffix: str
    renderer: str
    """`module:function`, imported only when it is used."""

    def render(self, scan: "Scan", style: Style) -> str:
        module, _, function = self.renderer.partition(":")
        text: str = getattr(importlib.import_module(f"skilldoctor.report.{module}"), function)(scan, style)
        return text


FORMATS = {
    "text": Format(".txt", "plain:as_text"),
    "json": Format(".json", "plain:as_json"),
    "markdown": Format(".md", "write_up:as_markdown"),
    "html": Format(".html", "html.scores:as_html"),
    "sarif": Format(".sarif", "sarif:as_sarif"),
    "github": Format(".txt", "github:as_annotations"),
    "badge": Format(".svg", "badge:as_badge"),
}

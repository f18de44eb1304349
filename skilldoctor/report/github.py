"""Findings as the workflow commands that GitHub Actions turns into annotations."""

from pathlib import Path

from skilldoctor.checks.finding import Severity
from skilldoctor.report.formats import Style
from skilldoctor.report.language import Language, language
from skilldoctor.report.places import Located, located, relative
from skilldoctor.report.safe import safe
from skilldoctor.scan.scanner import Scan
from skilldoctor.util.text import one_line, plural

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_annotations(scan: Scan, style: Style) -> str:
    words, here = language(style.lang), Path.cwd()
    counts = ", ".join(plural(scan.count(severity), severity.value) for severity in Severity)
    lines = [_annotation(each, here, words) for each in located(scan)]
    return "\n".join([*lines, f"{plural(len(scan.cards), 'skill')}: {counts}."]) + "\n"


def _annotation(each: Located, here: Path, words: Language) -> str:
    found = each.finding
    properties: dict[str, object] = {"file": relative(each.place, here)}
    if found.line:
        properties["line"] = found.line
        if found.columns:
            # GitHub's last column is inclusive.
            properties |= {"col": found.columns[0], "endColumn": max(found.columns[0], found.columns[1] - 1)}
    properties["title"] = f"skilldoctor {found.rule} {words.fault(found)}".strip()
    listed = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    message = "\n".join(one_line(safe(text)) for text in (found.message, words.advice(found)))
    return f"::{_COMMANDS[found.severity]} {listed}::{message.translate(_IN_MESSAGE)}"

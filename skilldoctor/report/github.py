"""Findings as the workflow commands that GitHub Actions turns into annotations."""

from pathlib import Path

from skilldoctor.checks.finding import Severity
from skilldoctor.report.language import Language, load_language
from skilldoctor.report.safe import safe
from skilldoctor.report.view.locations import LocatedFinding, locate_findings, relative_path
from skilldoctor.report.view.wording import ReportOptions
from skilldoctor.scan.scanner import Scan
from skilldoctor.util.text import one_line, plural

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_annotations(scan: Scan, options: ReportOptions) -> str:
    language, here = load_language(options.lang), Path.cwd()
    counts = ", ".join(plural(scan.count(severity), severity.value) for severity in Severity)
    lines = [_annotation(each, here, language) for each in locate_findings(scan)]
    return "\n".join([*lines, f"{plural(len(scan.cards), 'skill')}: {counts}."]) + "\n"


def _annotation(each: LocatedFinding, here: Path, language: Language) -> str:
    found = each.finding
    properties: dict[str, object] = {"file": relative_path(each.place, here)}
    if found.line:
        properties["line"] = found.line
        if found.columns:
            # GitHub's last column is inclusive.
            properties |= {"col": found.columns[0], "endColumn": max(found.columns[0], found.columns[1] - 1)}
    properties["title"] = f"skilldoctor {found.rule} {language.problem(found)}".strip()
    listed = ",".join(f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items())
    message = "\n".join(one_line(safe(text)) for text in (found.message, language.advice(found)))
    return f"::{_COMMANDS[found.severity]} {listed}::{message.translate(_IN_MESSAGE)}"

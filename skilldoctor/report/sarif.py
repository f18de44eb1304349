"""Findings as SARIF 2.1.0, for code scanning and editors."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from skilldoctor import __version__
from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import SECURITY, Rule, all_rules
from skilldoctor.report.json.documents import Document, inert_json
from skilldoctor.report.language import Language, load_language
from skilldoctor.report.safe import safe
from skilldoctor.report.view.locations import FileLocation, LocatedFinding, locate_findings, relative_path, source_lines
from skilldoctor.report.view.wording import ReportOptions
from skilldoctor.scan.scanner import Scan
from skilldoctor.util.paths import work_tree
from skilldoctor.util.text import one_line

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
ROOT = "%SRCROOT%"
FINGERPRINT = "skilldoctor/v1"

# GitHub files these under high, medium and low.
_SECURITY_SEVERITY = {Severity.ERROR: "8.0", Severity.WARNING: "5.0", Severity.NOTE: "2.0"}
_MOST_RELATED = 100


def as_sarif(scan: Scan, options: ReportOptions) -> str:
    language, findings, root = load_language(options.lang), locate_findings(scan), _root(scan)
    indices = {id: index for index, id in enumerate(sorted({each.finding.rule for each in findings}))}
    results = [
        {**_result(each, root, language), "ruleIndex": indices[each.finding.rule], "partialFingerprints": mark}
        for each, mark in zip(findings, _fingerprints(findings, root), strict=True)
    ]
    rules = [_rule(all_rules()[id], language) for id in indices]
    scores = [
        {"name": safe(card.skill.name), "rubric": safe(card.rubric), "score": card.score, "grade": safe(card.grade)}
        for card in scan.cards
    ]
    run = {
        "tool": {"driver": {"name": "skilldoctor", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {ROOT: {"uri": Path(safe(root)).as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"skills": scores},
    }
    return inert_json({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})


def _root(scan: Scan) -> Path:
    """The repository that holds the skills, or else the current folder, or else the nearest one that holds them."""
    here = Path.cwd()
    try:
        common = Path(os.path.commonpath([card.skill.folder for card in scan.cards if not card.skill.origin]))
    except ValueError:  # None is on this machine, or they are on several drives.
        return here
    holders = (work_tree(here), work_tree(common), here)
    return next((root for root in holders if root and common.is_relative_to(root)), common)


def _rule(rule: Rule[Any], language: Language) -> Document:
    title, advice = language.rules.get(rule.id) or (rule.id.replace("-", " ").capitalize(), rule.help)
    rated = {"security-severity": _SECURITY_SEVERITY[rule.severity]} if rule.theme == SECURITY else {}
    return {
        "id": rule.id,
        "name": rule.id.title().replace("-", ""),
        "shortDescription": _message(title),
        "fullDescription": _message(rule.reason),
        "help": _message(advice),
        "defaultConfiguration": {"level": rule.severity.value},
        "properties": {"tags": [rule.theme], **rated},
    }


def _result(each: LocatedFinding, root: Path, language: Language) -> Document:
    found = each.finding
    # Code scanning wants a line even for a finding about a whole file.
    region = {"startLine": found.line or 1}
    if found.line and found.columns:
        region |= {"startColumn": found.columns[0], "endColumn": found.columns[1]}
    result: Document = {
        "ruleId": found.rule,
        "level": found.severity.value,
        "message": _message(f"{found.message.removesuffix('.')}. {language.advice(found)}"),
        "locations": [_location(each.place, root, region)],
    }
    if each.others:
        others = enumerate(each.others[:_MOST_RELATED], 1)
        result["relatedLocations"] = [{"id": id, **_location(place, root, {"startLine": 1})} for id, place in others]
    if found.hosts:
        result["properties"] = {"hosts": list(found.hosts)}
    return result


def _location(place: FileLocation, root: Path, region: Document) -> Document:
    artifact = {"uri": quote(relative_path(place, root))} | ({"uriBaseId": ROOT} if isinstance(place, Path) else {})
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _message(text: str) -> Document:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[a](b)` as a link."""
    text = one_line(safe(text)).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text}


def _fingerprints(findings: Sequence[LocatedFinding], root: Path) -> list[Document]:
    """From the line's text and not its number, so that an edit elsewhere does not reopen an alert."""
    uses: Counter[str] = Counter()
    marks = []
    for each in findings:
        found, lines = each.finding, source_lines(each.finding, each.skill)
        text = one_line(lines[found.line - 1]) if lines and found.line else ""
        key = json.dumps([found.rule, relative_path(each.place, root), text])
        uses[key] += 1
        marks.append({FINGERPRINT: f"{hashlib.sha256(key.encode()).hexdigest()[:32]}:{uses[key]}"})
    return marks

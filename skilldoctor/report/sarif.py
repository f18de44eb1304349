"""Findings as SARIF 2.1.0, for code scanning and editors."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

from skilldoctor import __version__
from skilldoctor.checks.finding import Replacement, Severity
from skilldoctor.checks.registry import SECURITY, Rule, all_rules
from skilldoctor.checks.security.redact import redact
from skilldoctor.report.json.documents import Document, inert_json
from skilldoctor.report.language import Language, load_language
from skilldoctor.report.safe import safe
from skilldoctor.report.view.locations import FileLocation, LocatedFinding, locate_findings, relative_path, source_lines
from skilldoctor.report.view.wording import ReportOptions
from skilldoctor.scan.scanner import Scan
from skilldoctor.skill.snapshot import File
from skilldoctor.skill.spans import decode_exactly, encode_exactly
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
    if fixes := _fixes(each, root):
        result["fixes"] = fixes
    if found.hosts:
        result["properties"] = {"hosts": list(found.hosts)}
    return result


def _fixes(each: LocatedFinding, root: Path) -> list[Document]:
    """A fix as replacements of regions. SARIF has no way to rename a file or to set its mode."""
    fix, skill = each.finding.fix, each.skill
    if not (fix and skill and fix.edits) or any(redact(edit.new) != edit.new for edit in fix.edits):
        return []
    changes = []
    for name, edits in groupby(fix.edits, lambda edit: edit.file):
        place = f"{skill.origin}/{name}" if skill.origin else skill.folder / name
        artifact = _location(place, root, {})["physicalLocation"]["artifactLocation"]
        file = skill.by_path.get(name)
        replacements = [{"deletedRegion": _region(edit, file), "insertedContent": {"text": edit.new}} for edit in edits]
        changes.append({"artifactLocation": artifact, "replacements": replacements})
    return [{"description": _message(fix.title), "artifactChanges": changes, "properties": {"safe": fix.safe}}]


def _region(edit: Replacement, file: File | None) -> Document:
    if file is None:
        return {"charOffset": edit.start, "charLength": edit.end - edit.start}
    # SARIF's characters and columns do not count a byte order mark.
    if file.text.startswith("\ufeff") or file.utf16_codec:
        start, end = (len(encode_exactly(decode_exactly(file.data)[:at])) for at in (edit.start, edit.end))
        return {"byteOffset": start, "byteLength": end - start}
    (top, left), (bottom, right) = (
        (file.positions.line(at), file.positions.column(at)) for at in (edit.start, edit.end)
    )
    return {"startLine": top, "startColumn": left, "endLine": bottom, "endColumn": right}


def _location(place: FileLocation, root: Path, region: Document) -> Document:
    if isinstance(place, Path):  # GitHub can show a linked file only by its real path.
        real, top = Path(os.path.realpath(place)), os.path.realpath(root)
        place = root / real.relative_to(top) if real.is_relative_to(top) else place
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
        digest = hashlib.sha256(key.encode()).hexdigest()
        # GitHub reads only the second.
        marks.append(
            {FINGERPRINT: f"{digest[:32]}:{uses[key]}", "primaryLocationLineHash": f"{digest[:16]}:{uses[key]}"}
        )
    return marks

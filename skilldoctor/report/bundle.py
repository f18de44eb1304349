"""The files of `check --output-dir`: four for each skill, and four more as the index of a library."""

import contextlib
import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from skilldoctor.report.badge import as_badge
from skilldoctor.report.formats import as_json
from skilldoctor.report.safe import safe
from skilldoctor.report.view.wording import ReportOptions
from skilldoctor.scan.scanner import Scan
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.atomic import write_atomically
from skilldoctor.util.errors import UserError, describe

INDEX = ("index.json", "index.md", "index.html", "index-badge.svg")

# At four bytes a character, this stays within a file name's 255.
_LONGEST_STEM = 50
_OURS = re.compile(rb'(Made by|\xe7\x94\xb1) skilldoctor \d|\A\{\s*"schema": \d+,\s*"skills"|aria-label="skilldoctor')


def write_bundle(folder: Path, scan: Scan, options: ReportOptions) -> Path:
    """Write every report into the folder, and give the page to open first."""
    # These take 150 ms to load, and every `check` imports this module for its file names.
    from skilldoctor.report.html.pages import scan_page
    from skilldoctor.report.markdown.scan import render_markdown
    from skilldoctor.report.view.scan import build_report

    whole = build_report(scan, options)
    stems = _unique_stems([skill.card.skill for skill in whole.skills])
    reports = {file_names(stem): whole.of_one(skill) for skill, stem in zip(whole.skills, stems, strict=True)}
    if whole.is_library:
        _require_free_index(folder)
        linked = (replace(skill, link=f"{stem}-report") for skill, stem in zip(whole.skills, stems, strict=True))
        reports[INDEX] = replace(whole, skills=tuple(linked))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make this folder: {describe(error)}", folder) from error
    for names, report in reports.items():
        texts = (
            as_json(report.scan, options),
            render_markdown(report),
            scan_page(report),
            as_badge(report.scan, options),
        )
        for name, text in zip(names, texts, strict=True):
            # The user did not choose these names, so a link that has one must not lead the write elsewhere.
            write_atomically(folder / name, text.encode("utf-8"), follow_links=False)
    return folder / ("index.html" if whole.is_library else f"{stems[0]}-report.html")


def file_names(stem: str) -> tuple[str, ...]:
    return f"{stem}-report.json", f"{stem}-report.md", f"{stem}-report.html", f"{stem}-badge.svg"


def stem_of(name: str) -> str:
    folded = unicodedata.normalize("NFKC", safe(name)).casefold()
    return "-".join(re.findall(r"\w+", folded))[:_LONGEST_STEM].strip("-") or "skill"


def _unique_stems(skills: Sequence[Skill]) -> list[str]:
    """A file name stem for each skill, distinct even on a disk that ignores case. A shared name gets a suffix."""
    plain = [stem_of(skill.name) for skill in skills]
    uses = Counter([*plain, "index"])
    return [
        stem if uses[stem] == 1 else f"{stem}.{hashlib.sha256(os.fsencode(skill.location)).hexdigest()[:8]}"
        for stem, skill in zip(plain, skills, strict=True)
    ]


def _require_free_index(folder: Path) -> None:
    """Refuse to overwrite an index that is not ours: a site or a manual may well have one in that folder."""
    for path in (folder / name for name in INDEX):
        with contextlib.suppress(OSError):
            if path.is_file() and not _OURS.search(path.read_bytes()):
                raise UserError("this is not an earlier report, and would be lost. Choose another --output-dir", path)

"""The files of `check --output-dir`: four for each skill, and four more as the index of a library."""

import contextlib
import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from skilldoctor.report.badge import as_badge
from skilldoctor.report.formats import Style
from skilldoctor.report.html.scores import page
from skilldoctor.report.plain import as_json
from skilldoctor.report.safe import safe
from skilldoctor.report.view import View
from skilldoctor.report.write_up import write_up
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError

INDEX = ("index.json", "index.md", "index.html", "index-badge.svg")

# At four bytes a character, this stays within a file name's 255.
_LONGEST_STEM = 50
_OURS = re.compile(rb'(Made by|\xe7\x94\xb1) skilldoctor \d|\A\{\s*"schema": \d+,\s*"skills"|aria-label="skilldoctor')


def files(shown: View, style: Style) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    stems = stems_for([skill.card.skill for skill in shown.skills])
    for skill, stem in zip(shown.skills, stems, strict=True):
        yield from zip(names(stem), _texts(shown.of_one(skill), style), strict=True)
    if shown.is_library:
        linked = (replace(skill, link=f"{stem}-report") for skill, stem in zip(shown.skills, stems, strict=True))
        yield from zip(INDEX, _texts(replace(shown, skills=tuple(linked)), style), strict=True)


def names(stem: str) -> tuple[str, ...]:
    return f"{stem}-report.json", f"{stem}-report.md", f"{stem}-report.html", f"{stem}-badge.svg"


def stems_for(skills: Sequence[Skill]) -> list[str]:
    """Distinct even on a disk that ignores case. Skills that share a name are told apart by where they are."""
    plain = [stem_of(skill.name) for skill in skills]
    uses = Counter([*plain, "index"])
    return [
        stem if uses[stem] == 1 else f"{stem}.{hashlib.sha256(os.fsencode(skill.location)).hexdigest()[:8]}"
        for stem, skill in zip(plain, skills, strict=True)
    ]


def stem_of(name: str) -> str:
    folded = unicodedata.normalize("NFKC", safe(name)).casefold()
    return "-".join(re.findall(r"\w+", folded))[:_LONGEST_STEM].strip("-") or "skill"


def require_free_index(folder: Path) -> None:
    """A site or a manual may well have an index of its own in that folder."""
    for path in (folder / name for name in INDEX):
        with contextlib.suppress(OSError):
            if path.is_file() and not _OURS.search(path.read_bytes()):
                raise UserError("this is not an earlier report, and would be lost. Choose another --output-dir", path)


def _texts(shown: View, style: Style) -> tuple[str, ...]:
    return as_json(shown.scan, style), write_up(shown), page(shown), as_badge(shown.scan, style)

"""skilldoctor check --diff and --fix"""

import os
from collections.abc import Sequence
from pathlib import Path

from skilldoctor.cli import output
from skilldoctor.config import Flags, load_settings
from skilldoctor.proposals import fixing
from skilldoctor.proposals.fixing import FixedSkill
from skilldoctor.report.json import documents
from skilldoctor.report.view.file_changes import patch
from skilldoctor.scan.checking import selection_of
from skilldoctor.scan.scanner import Scan
from skilldoctor.skill.load import load
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import plural


def plan(scan: Scan, flags: Flags, *, unsafe: bool) -> list[FixedSkill]:
    """The fixes of every skill that has some."""
    fixed = []
    for card in scan.cards:
        if card.skill.origin:
            raise UserError("fixes are for skills on this machine. Unpack or clone it first", card.skill.origin)
        if any(each.fix and (each.fix.safe or unsafe) for each in card.findings):
            selection = selection_of(load_settings(card.skill.path, flags))
            fixed.append(fixing.fix_all(load(card.skill.path), selection, lambda fix: fix.safe or unsafe))
    return [each for each in fixed if each.mended]


def show(fixed: Sequence[FixedSkill], scan: Scan, *, as_json: bool) -> None:
    diff = patch(fixing.changes_of(fixed))
    if as_json:
        output.show_json(documents.scan(scan) | {"diff": diff, "fixed": _listed(fixed)})
    elif diff:
        output.say(diff.rstrip("\n"))
    # Skills that share a manifest share its finding.
    fixes = {
        (os.path.normpath(each.before.folder / f.file), f.message, f.line): f for each in fixed for f in each.mended
    }
    flags = "--fix" if all(found.fix and found.fix.safe for found in fixes.values()) else "--fix --unsafe-fixes"
    output.tell(f"{flags} would mend {plural(len(fixes), 'finding')}." if fixes else "There is nothing to fix.")
    _mention_unsafe(scan, fixed)


def apply(fixed: Sequence[FixedSkill], scan: Scan, named: Path) -> None:
    if fixed:
        fixing.write(fixed)
    for each in fixed:
        for title in dict.fromkeys(found.fix.title for found in each.mended if found.fix):
            output.tell(f"fixed {each.before.name}: {title}")
    if fixed:
        place = fixed[0].before.folder if len(fixed) == 1 or not named.is_dir() else named
        output.tell(f"To take that back: skilldoctor undo {output.argument(place)}")
    else:
        output.tell("There is nothing to fix.")
    _mention_unsafe(scan, fixed)


def _listed(fixed: Sequence[FixedSkill]) -> list[documents.Document]:
    return [documents.finding(found) | {"skill": str(each.before.path)} for each in fixed for found in each.mended]


def _mention_unsafe(scan: Scan, fixed: Sequence[FixedSkill]) -> None:
    done = {found.fix for each in fixed for found in each.mended}
    left = [f for card in scan.cards for f in card.findings if f.fix and not f.fix.safe and f.fix not in done]
    if left and all(fix and fix.safe for fix in done):
        output.tell("Other fixes should be read first: --diff --unsafe-fixes shows them.")

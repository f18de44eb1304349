"""Applying the fixes of findings: each is tried on the snapshot and checked again before any file is written."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.checks.engine import RuleSelection, audit
from skilldoctor.checks.finding import Finding, Fix, Replacement, Severity
from skilldoctor.checks.fixes import edited, with_fix
from skilldoctor.checks.registry import skill_rules
from skilldoctor.checks.rules.suppression import ways_to_ignore
from skilldoctor.proposals import log, transactions
from skilldoctor.proposals.transactions import FileChange, Transaction
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import exclusive
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line

_MOST_FIXES = 300


@dataclass(frozen=True)
class FixedSkill:
    """A skill before and after some fixes, none of which is written yet."""

    before: Skill
    after: Skill
    mended: tuple[Finding, ...]
    outside: tuple[Replacement, ...] = ()
    """The edits to files beyond its folder, such as a plugin's manifest."""


def fix_all(skill: Skill, selection: RuleSelection, wanted: Callable[[Fix], bool]) -> FixedSkill:
    """Apply the wanted fixes one after another, until none is left that holds up."""
    now, findings = skill, audit(skill, selection).findings
    mended: list[Finding] = []
    outside: list[Replacement] = []
    tried: set[Fix] = set()
    while len(tried) < _MOST_FIXES:
        finding = next((each for each in findings if each.fix and wanted(each.fix) and each.fix not in tried), None)
        if finding is None or finding.fix is None:
            break
        tried.add(finding.fix)
        if beyond := _outside(now, finding.fix):
            mended, outside = [*mended, finding], [*outside, *beyond]
        elif _holds_up(finding, findings, left := audit(fixed := with_fix(now, finding.fix), selection).findings):
            now, findings, mended = fixed, left, [*mended, finding]
    return FixedSkill(skill, now, tuple(mended), tuple(outside))


def fix_one(skill: Skill, selection: RuleSelection, finding: Finding) -> FixedSkill:
    """Apply one finding's fix."""
    if finding.fix is None:
        raise UserError("this finding has no fix. Mend it in your editor")
    fixed = fix_all(skill, selection, lambda fix: fix == finding.fix)
    if not fixed.mended:
        raise UserError("its fix would not mend it here, or would cause another finding. Mend it in your editor")
    return fixed


def ignore_one(skill: Skill, selection: RuleSelection, finding: Finding, reason: str) -> FixedSkill:
    """Hide a finding with a comment that gives the reason, placed so that it hides the fewest others."""
    findings = audit(skill, selection).findings
    ways = []
    for fix in ways_to_ignore(skill, finding, one_line(reason)):
        left = audit(after := with_fix(skill, fix), selection).findings
        if after.description == skill.description and _is_gone(finding, findings, left) and not _new(findings, left):
            ways.append((after, left))
    if not ways:
        raise UserError(f"no comment can hide this one. Put `{finding.rule}` under `ignore` in skilldoctor.toml")
    after, left = max(ways, key=lambda way: len(way[1]))
    messages = {each.message for each in left}
    others = (each for each in findings if each.rule == finding.rule and each.message not in messages)
    return FixedSkill(skill, after, tuple(dict.fromkeys((finding, *others))))


def changes_of(skills: Sequence[FixedSkill]) -> list[FileChange]:
    """The changes to files. One that several skills share, such as a manifest, is changed once."""
    changes = {(os.path.realpath(each.path), each.after is None): each for fixed in skills for each in _inside(fixed)}
    edits: dict[Path, dict[tuple[int, int], Replacement]] = {}
    for fixed in skills:
        for edit in fixed.outside:
            path = Path(os.path.normpath(fixed.before.folder / edit.file))
            edits.setdefault(path, {}).setdefault((edit.start, edit.end), edit)
    for path, wanted in edits.items():
        if (after := edited(before := read_regular(path), wanted.values())) is None:
            raise UserError("this file was saved just now. Nothing was changed; try again", path)
        changes[str(path), False] = FileChange(path, before, after)
    return list(changes.values())


def write(skills: Sequence[FixedSkill]) -> Transaction:
    """Write the fixes of these skills, all or none."""
    with exclusive():
        done = transactions.apply(changes_of(skills), "fix", [each.before.path for each in skills])
    for each in skills:
        log.record_event(each.before.path, "fixed")
    return done


def _inside(fixed: FixedSkill) -> Iterator[FileChange]:
    folder = fixed.before.folder
    for old, new in zip(fixed.before.files, fixed.after.files, strict=True):
        if old == new:
            continue
        mode = stat.S_IMODE((folder / old.path).stat().st_mode)
        # Whoever may read it may run it.
        new_mode = mode | (mode & 0o444) >> 2 if new.executable and not old.executable else mode
        if old.path != new.path:
            # The old name goes first, since on some disks the two are one file.
            yield FileChange(folder / old.path, old.data, None, mode)
            yield FileChange(folder / new.path, None, new.data, None, new_mode)
        else:
            yield FileChange(
                folder / old.path, old.data, new.data, *((mode, new_mode) if mode != new_mode else (None, None))
            )


def _outside(skill: Skill, fix: Fix) -> list[Replacement]:
    return [each for each in fix.edits if each.file not in skill.by_path]


def _holds_up(finding: Finding, before: Sequence[Finding], after: Sequence[Finding]) -> bool:
    """Whether a fix mended its finding and caused none. Making a skill readable may show older faults."""
    was_unreadable = any(skill_rules()[each.rule].fatal and each.fix == finding.fix for each in before)
    return _is_gone(finding, before, after) and (was_unreadable or not _new(before, after))


def _is_gone(finding: Finding, before: Sequence[Finding], after: Sequence[Finding]) -> bool:
    old, new = ([each.message for each in found if each.rule == finding.rule] for found in (before, after))
    # A finding may stand for more places than its fix mends, and then its message counts fewer.
    return len(new) < len(old) or new.count(finding.message) < old.count(finding.message)


def _new(before: Sequence[Finding], after: Sequence[Finding]) -> bool:
    old, new = (Counter(each.rule for each in found if each.severity is not Severity.NOTE) for found in (before, after))
    return bool(new - old)

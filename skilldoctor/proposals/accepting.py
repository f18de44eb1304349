"""Accepting one skill's proposal, and taking that back."""

import difflib
import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from skilldoctor.checks.autofix import autofix
from skilldoctor.checks.engine import RuleSelection, audit
from skilldoctor.checks.security.redact import redact
from skilldoctor.hosts import claude_code
from skilldoctor.proposals import backups, log
from skilldoctor.proposals.merge import MergeConflict, carry_over, with_endings_of
from skilldoctor.proposals.staging import Proposal, discard, require_pending
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import exclusive
from skilldoctor.util.atomic import clear_leftovers, write_atomically
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import short_path
from skilldoctor.util.text import in_words, plural


class DroppedLine(NamedTuple):
    """A line that is in the file and not in what replaces it. Secrets in its text are masked."""

    line: int
    text: str


def dropped_lines(skill: Skill, result: bytes, *, with_description: bool) -> tuple[DroppedLine, ...]:
    """The lines that `result` would remove. Blank ones do not count, nor any that only move or change ending."""
    files = skill.main, skill.with_source(result).main
    text, proposed = (file.data.decode(file.utf16_codec or "utf-8-sig", "replace") for file in files)
    old, new = _rows(text), _rows(proposed)
    missing = Counter(old) - Counter(new)
    field = None if with_description else skill.frontmatter.get("description")
    description = range(field.line - 1, skill.main.positions.line(field.span.end)) if field else range(0)
    gone = []
    for tag, start, end, _, _ in difflib.SequenceMatcher(None, old, new).get_opcodes():
        for index in range(start, end) if tag != "equal" else ():
            if old[index] and missing[old[index]] and index not in description:
                missing[old[index]] -= 1
                gone.append(index)
    masked = _rows(redact(text)) if gone else []
    return tuple(DroppedLine(index + 1, masked[index]) for index in gone)


def describe_dropped(lines: Sequence[DroppedLine], verb: str, most: int | None = None) -> str:
    """A warning that lists the lines. `verb` opens the sentence that their count ends."""
    rows = [f"  {each.line:>3}  {each.text}" for each in lines[:most]]
    if len(rows) < len(lines):
        rows.append(f"  and {len(lines) - len(rows):,} more, which the diff shows")
    why = "There is no record of what this exact proposal was made from, so check that no later edit of yours is lost."
    return "\n".join([f"{why} {verb} {plural(len(lines), 'line')}:", *rows])


def _rows(text: str) -> list[str]:
    return [row.rstrip() for row in text.split("\n")]


_LINES_IN_CAVEAT = 20

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AppliedChange:
    """A change that was written to SKILL.md: an accept, an edit in the app, or an undo."""

    skill: Skill
    """The skill after the change."""
    written_to: Path
    """Where the bytes went, which a symlink may put outside the skill's folder."""
    backup: Path
    merged: bool
    """Whether edits that the author had made in between were kept."""
    dropped: tuple[DroppedLine, ...] = ()
    """The lines that were removed, when a later edit could be among them."""
    skipped: int = 0
    """For an undo, how many newer accepts are not in this file and can still be undone."""
    drops_proposal: bool = False
    """For an undo, what it took back was an accepted proposal."""
    restored: tuple[Path, ...] | None = None
    """For the undo of a fix, the files that were put back. SKILL.md need not be among them."""

    @property
    def summary(self) -> str:
        """What to tell the author about the change. Empty if another skill's summary tells of it."""
        if self.restored is not None:
            return f"Restored {in_words(list(map(short_path, self.restored)), 9)}." if self.restored else ""
        file = self.skill.file
        linked = f"{short_path(file)} is reached by a link to {self.written_to}, so that file was written"
        edits = ", and your edits in between were kept" if self.merged else ""
        summary = f"{linked if self.written_to != file else f'Wrote {short_path(file)}'}{edits}."
        summary += " The proposal is not staged again." * self.drops_proposal
        if self.skipped:
            summary += (
                f" This took back an older accept, as the file does not hold {plural(self.skipped, 'newer one')}."
                " Undo a newer one on the branch that has it."
            )
        return f"{summary}\n{describe_dropped(self.dropped, 'Accepting removed')}" if self.dropped else summary


@dataclass(frozen=True)
class AcceptPreview:
    """What accepting a proposal would do, worked out without writing anything."""

    proposal: Proposal
    data: bytes
    """What accepting would write. After a conflict, the proposal as it is."""
    conflict: UserError | None = None
    """Why accepting would be refused."""
    dropped: tuple[DroppedLine, ...] = ()
    """The lines that would be removed, when a later edit could be among them."""

    @property
    def caveat(self) -> str | None:
        """What the author should know before accepting, if anything."""
        if self.conflict:
            return self.conflict.cause[0].upper() + self.conflict.cause[1:]
        warnings = []
        if self.proposal.outcome is None:
            warnings.append("You wrote or edited this proposal, and it has not been measured as it now stands.")
        if self.data != self.proposal.data and self.proposal.recorded:
            warnings.append("SKILL.md has changed since this was staged. Accepting keeps your edits, as shown.")
        elif self.data != self.proposal.data:
            warnings.append(
                "It matches an earlier SKILL.md, so accepting keeps your edits since then, as shown. "
                "`accept --force` writes the proposal as it is."
            )
        if self.dropped:
            warnings.append(describe_dropped(self.dropped, "Accepting removes", _LINES_IN_CAVEAT))
        return " ".join(warnings) or None


def preview(skill: Skill, proposal: Proposal) -> AcceptPreview:
    """Work out what accepting would do. A refusal is returned in the preview, not raised."""
    try:
        data = _checked_result(skill, proposal)
    except UserError as conflict:
        return AcceptPreview(proposal, proposal.data, conflict)
    return AcceptPreview(proposal, data, dropped=_edits_at_risk(skill, proposal, data))


def merged_proposal(skill: Skill, proposal: Proposal) -> bytes:
    """The bytes that accepting would write: the proposal, merged with any edits since it was staged."""
    if proposal.base is None:
        return proposal.data
    try:
        return carry_over(proposal.base, proposal.data, skill)
    except MergeConflict as conflict:
        cause = (
            f"the proposal no longer fits: {conflict.cause} it was staged. Nothing was changed. "
            "Reject it and run `fix` again, or pass --force to replace your edit, with a backup"
        )
        raise MergeConflict(cause, conflict.file, conflict.line) from conflict


def accept(skill: Skill, *, force: bool = False, reviewed: bytes | None = None) -> AppliedChange:
    """Write the pending proposal to SKILL.md, with a backup.

    `reviewed` is the proposal that the author was shown, and any other is refused. `force` skips merging and checking.
    """
    with exclusive():
        skill = _reread(skill)
        proposal = require_pending(skill)
        if reviewed is not None and proposal.data != reviewed:
            raise UserError("the proposal changed while you were reading it. Nothing was accepted", proposal.path)
        if not proposal.data.strip():
            raise UserError("this proposal is empty, and accepting it would erase the skill", proposal.path)
        data = proposal.data if force else _checked_result(skill, proposal)
        # An accept that was killed after its write has only the clearing up left to do.
        earlier = backups.latest(skill) if data == skill.main.data else None
        if earlier and read_regular(earlier.after) == data:
            applied = AppliedChange(skill, Path(os.path.realpath(skill.file)), earlier.before, merged=False)
        else:
            applied = _back_up_and_write(skill, data, merged=data != proposal.data)
        try:
            discard(skill, proposal)
        except UserError as error:
            _log.warning("The proposal was accepted, but could not be cleared away. %s", error)
    if proposal.by_author and autofix(applied.skill):
        _log.warning("Some hosts will misread the frontmatter as it now stands. `skilldoctor fix` stages a repair.")
    log.record_event(skill.path, "accepted", proposal.outcome.verdict if proposal.outcome else None)
    return replace(applied, dropped=_edits_at_risk(skill, proposal, data))


def save_edit(original: Skill, edited: Skill) -> AppliedChange:
    """Write what the author typed in the app. It can be undone like an accept."""
    with exclusive():
        skill = _reread(original)
        data = carry_over(original.main.data, edited.main.data, skill)
        applied = _back_up_and_write(skill, data, merged=data != edited.main.data)
    log.record_event(skill.path, "edited")
    return applied


def undo(skill: Skill) -> AppliedChange:
    """Take back the newest accept that is in this file. One that was made on another branch keeps its undo."""
    with exclusive():
        skill = _reread(skill)
        undoable = backups.undoable(skill)
        if not undoable:
            raise UserError("there is no accepted proposal to take back", skill.path)
        for index, backup in enumerate(undoable):
            if (data := _reverted(skill, backup, undoable[index + 1 :])) is not None:
                break
        else:
            cause = (
                "the accepted change is not in this file, so nothing was changed. If it is on another branch, switch "
                f"to that and undo it there. The old file is at {undoable[0].before}"
            )
            raise UserError(cause, skill.file)
        merged = data != read_regular(backup.before)
        target = _write(skill, data)
        backup.after.unlink()
    typed = [each.action for each in log.events(skill.path)][-1:] == ["edited"]
    log.record_event(skill.path, "undone")
    return AppliedChange(
        skill.with_source(data), target, backup.before, merged, skipped=index, drops_proposal=not typed
    )


def ways_back(before: Path, after: Path) -> str:
    """What the author can do when their own edit stands in the way of an undo."""
    return (
        f"To give up your edit, copy {after} over this file and undo again. "
        f"To keep it, copy what you want back from the old file, {before}"
    )


def _reverted(skill: Skill, backup: backups.Backup, older: list[backups.Backup]) -> bytes | None:
    """The file without that accept's change. None if the change is not in it."""
    before, after = read_regular(backup.before), read_regular(backup.after)
    try:
        data = carry_over(after, before, skill)
    except UserError as conflict:
        if any(_derives_from(skill, read_regular(each.after), rather_than=after) for each in older):
            return None
        cause = (
            f"cannot undo: {conflict.cause} the accept, or the change is not in this file but on another branch. "
            f"Nothing was changed. {ways_back(backup.before, backup.after)}"
        )
        raise MergeConflict(cause, conflict.file, conflict.line) from conflict
    return None if data == skill.main.data and before != after else data


def _derives_from(skill: Skill, accepted: bytes, rather_than: bytes) -> bool:
    """Whether the file is what that accept wrote, or at least has its description and not the other's."""
    if with_endings_of(skill.main.data, accepted) == skill.main.data:
        return True
    return skill.with_source(accepted).description == skill.description != skill.with_source(rather_than).description


def _edits_at_risk(skill: Skill, proposal: Proposal, result: bytes) -> tuple[DroppedLine, ...]:
    """The removed lines that could be later edits. Only a recorded base rules that out, not an inferred one."""
    return () if proposal.recorded else dropped_lines(skill, result, with_description=proposal.base is None)


def _checked_result(skill: Skill, proposal: Proposal) -> bytes:
    """The merged proposal, refused if it breaks the frontmatter: Claude Code would drop the description silently."""
    result = skill.with_source(merged_proposal(skill, proposal))
    if claude_code.view(result).fallback and not claude_code.view(skill).fallback:
        loading = RuleSelection((claude_code.HOST,), themes=frozenset({"loading"}))
        finding = next(iter(audit(skill.with_source(proposal.data), loading).findings), None)
        cause = "accepting this would leave the skill with no description that the model can see. Nothing was changed"
        detail = f" {finding.message}." if finding else ""
        raise UserError(
            f"{cause}.{detail} Mend the proposal, or pass --force", proposal.path, finding.line if finding else None
        )
    return result.main.data


def _back_up_and_write(skill: Skill, data: bytes, *, merged: bool) -> AppliedChange:
    backup = backups.back_up(skill, data)
    try:
        return AppliedChange(skill.with_source(data), _write(skill, data), backup.before, merged)
    except UserError:
        backup.after.unlink()
        raise


def _reread(skill: Skill) -> Skill:
    return skill.with_source(read_regular(skill.file))


def _write(skill: Skill, data: bytes) -> Path:
    # Editors do not take our lock, so look once more at the last moment.
    if read_regular(skill.file) != skill.main.data:
        raise MergeConflict("this file was saved just now. Nothing was changed; try again", skill.file)
    clear_leftovers(skill.file)
    hard_links = skill.file.stat().st_nlink - 1
    target = write_atomically(skill.file, data)
    if hard_links > 0:
        _log.warning(
            "%s had %s, where the old text stays: an atomic write makes a new file. Link it again, or use a symlink.",
            short_path(skill.file),
            plural(hard_links, "hard link"),
        )
    return target

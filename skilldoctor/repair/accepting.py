"""The only code that writes to a SKILL.md: accepting a proposal, and taking that back."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.atomic import clear_leftovers, write_atomically
from skilldoctor.errors import UserError
from skilldoctor.hosts import claude_code
from skilldoctor.paths import brief
from skilldoctor.repair import backups, record
from skilldoctor.repair.causes import Stage
from skilldoctor.repair.mechanical import mend
from skilldoctor.repair.merge import Conflict, carry_over
from skilldoctor.repair.staging import Proposal, discard, require_pending
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import exclusive
from skilldoctor.text import plural

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Applied:
    skill: Skill
    """As it is now."""
    written_to: Path
    """Where the bytes went, which a symlink may put outside the skill's folder."""
    backup: Path
    merged: bool
    """The author had edited the file in between, and those edits were kept."""

    @property
    def summary(self) -> str:
        file = self.skill.file
        linked = f"{brief(file)} is reached by a link to {self.written_to}, so that file was written"
        kept = ", and your edits in between were kept" if self.merged else ""
        return f"{linked if self.written_to != file else f'Wrote {brief(file)}'}{kept}."


@dataclass(frozen=True)
class Preview:
    proposal: Proposal
    data: bytes
    """What accepting would write. After a conflict, the proposal as it is."""
    conflict: UserError | None = None
    """Why accepting would be refused."""

    @property
    def caveat(self) -> str | None:
        if self.conflict:
            return self.conflict.cause[0].upper() + self.conflict.cause[1:]
        if self.proposal.outcome is None:
            return "You wrote or edited this proposal, and it has not been measured as it now stands."
        if self.data != self.proposal.data:
            return "SKILL.md has changed since this was staged. Accepting keeps your edits, as shown."
        return None


def preview(skill: Skill, proposal: Proposal) -> Preview:
    try:
        return Preview(proposal, _checked_result(skill, proposal))
    except UserError as conflict:
        return Preview(proposal, proposal.data, conflict)


def result_of(skill: Skill, proposal: Proposal) -> bytes:
    """What accepting would write."""
    if proposal.base is not None:
        try:
            return carry_over(proposal.base, proposal.data, skill)
        except Conflict as conflict:
            cause = (
                f"the proposal no longer fits: {conflict.cause} it was staged. Nothing was changed. "
                "Reject it and run `fix` again, or pass --force to replace your edit, with a backup"
            )
            raise Conflict(cause, conflict.file, conflict.line) from conflict
    if skill.main.data != proposal.data and _changed_at(skill.file) > _changed_at(proposal.path):
        cause = (
            "this file is newer than the proposal, and there is no record of what the proposal was made from, so "
            "accepting could lose an edit. Read `skilldoctor diff`, then pass --force"
        )
        raise Conflict(cause, skill.file)
    return proposal.data


def accept(skill: Skill, *, force: bool = False, reviewed: bytes | None = None) -> Applied:
    """`reviewed` is the proposal that the author was shown. Any other is refused."""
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
            applied = Applied(skill, Path(os.path.realpath(skill.file)), earlier.before, merged=False)
        else:
            applied = _replace(skill, data, merged=data != proposal.data)
        try:
            discard(skill, proposal)
        except UserError as error:
            _log.warning("The proposal was accepted, but could not be cleared away. %s", error)
    if proposal.by_author and mend(applied.skill):
        _log.warning("Some hosts will misread the frontmatter as it now stands. `skilldoctor fix` stages a repair.")
    record.note(skill.path, "accepted", proposal.outcome.verdict if proposal.outcome else None)
    return applied


def save_edit(original: Skill, edited: Skill) -> Applied:
    """Write what the author typed in the app. It can be undone like an accept."""
    with exclusive():
        skill = _reread(original)
        data = carry_over(original.main.data, edited.main.data, skill)
        applied = _replace(skill, data, merged=data != edited.main.data)
    record.note(skill.path, "edited")
    return applied


def undo(skill: Skill) -> Applied:
    with exclusive():
        skill = _reread(skill)
        backup = backups.latest(skill)
        if backup is None:
            raise UserError("there is no accepted proposal to take back", skill.path)
        before = read_regular(backup.before)
        try:
            data = carry_over(read_regular(backup.after), before, skill)
        except UserError as conflict:
            cause = f"cannot undo: {conflict.cause} the accept. Nothing was changed. The old file is at {backup.before}"
            raise Conflict(cause, conflict.file, conflict.line) from conflict
        target = _write(skill, data)
        backup.after.unlink()
    record.note(skill.path, "undone")
    return Applied(skill.with_source(data), target, backup.before, data != before)


def _checked_result(skill: Skill, proposal: Proposal) -> bytes:
    """Claude Code says nothing of a frontmatter that it cannot read, so a slip in the author's proposal would hide."""
    result = skill.with_source(result_of(skill, proposal))
    if claude_code.view(result).fallback and not claude_code.view(skill).fallback:
        from skilldoctor.repair.contents import in_the_file

        causes = in_the_file(skill.with_source(proposal.data), claude_code.HOST)
        slip = next((cause for cause in causes if cause.stage is Stage.PARSED), None)
        cause = "accepting this would leave the skill with no description that the model can see. Nothing was changed"
        detail = f" {slip.message}." if slip else ""
        raise UserError(
            f"{cause}.{detail} Mend the proposal, or pass --force", proposal.path, slip.line if slip else None
        )
    return result.main.data


def _replace(skill: Skill, data: bytes, *, merged: bool) -> Applied:
    backup = backups.keep(skill, data)
    try:
        return Applied(skill.with_source(data), _write(skill, data), backup.before, merged)
    except UserError:
        backup.after.unlink()
        raise


def _reread(skill: Skill) -> Skill:
    return skill.with_source(read_regular(skill.file))


def _write(skill: Skill, data: bytes) -> Path:
    # Editors do not take our lock, so look once more at the last moment.
    if read_regular(skill.file) != skill.main.data:
        raise Conflict("this file was saved just now. Nothing was changed; try again", skill.file)
    clear_leftovers(skill.file)
    other_names = skill.file.stat().st_nlink - 1
    target = write_atomically(skill.file, data)
    if other_names > 0:
        _log.warning(
            "%s had %s, where the old text stays: an atomic write makes a new file. Link it again, or use a symlink.",
            brief(skill.file),
            plural(other_names, "hard link"),
        )
    return target


def _changed_at(path: Path) -> int:
    return path.stat().st_mtime_ns

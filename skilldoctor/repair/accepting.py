"""The only code that writes to a SKILL.md: accepting a proposal, and taking that back."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.atomic import clear_leftovers, write_atomically
from skilldoctor.errors import UserError
from skilldoctor.paths import brief
from skilldoctor.repair import backups, record
from skilldoctor.repair.merge import Conflict, carry_over
from skilldoctor.repair.staging import Proposal, discard, require_pending
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import exclusive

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
        return Preview(proposal, result_of(skill, proposal))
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
        data = proposal.data if force else result_of(skill, proposal)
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
    return write_atomically(skill.file, data)


def _changed_at(path: Path) -> int:
    return path.stat().st_mtime_ns

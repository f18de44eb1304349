"""The only code that writes to a SKILL.md: accepting a proposal, and taking that back."""

import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.checks.engine import Selection, audit
from skilldoctor.hosts import claude_code
from skilldoctor.proposals import backups, log
from skilldoctor.proposals.autofix import autofix
from skilldoctor.proposals.dropped_lines import DroppedLine, describe_dropped, dropped_lines
from skilldoctor.proposals.merge import Conflict, carry_over, with_endings_of
from skilldoctor.proposals.staging import Proposal, discard, require_pending
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import exclusive
from skilldoctor.util.atomic import clear_leftovers, write_atomically
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import brief
from skilldoctor.util.text import plural

_LINES_IN_CAVEAT = 20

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
    dropped: tuple[DroppedLine, ...] = ()
    """The lines that went, when a later edit could be among them."""
    passed_over: int = 0
    """For an undo, how many newer accepts are not in this file and can still be undone."""

    @property
    def summary(self) -> str:
        file = self.skill.file
        linked = f"{brief(file)} is reached by a link to {self.written_to}, so that file was written"
        kept = ", and your edits in between were kept" if self.merged else ""
        summary = f"{linked if self.written_to != file else f'Wrote {brief(file)}'}{kept}."
        if self.passed_over:
            summary += (
                f" This took back an older accept, as the file does not hold {plural(self.passed_over, 'newer one')}."
                " Undo a newer one on the branch that has it."
            )
        return f"{summary}\n{describe_dropped(self.dropped, 'Accepting removed')}" if self.dropped else summary


@dataclass(frozen=True)
class Preview:
    proposal: Proposal
    data: bytes
    """What accepting would write. After a conflict, the proposal as it is."""
    conflict: UserError | None = None
    """Why accepting would be refused."""
    dropped: tuple[DroppedLine, ...] = ()
    """The lines that would go, when a later edit could be among them."""

    @property
    def caveat(self) -> str | None:
        if self.conflict:
            return self.conflict.cause[0].upper() + self.conflict.cause[1:]
        said = []
        if self.proposal.outcome is None:
            said.append("You wrote or edited this proposal, and it has not been measured as it now stands.")
        if self.data != self.proposal.data and self.proposal.recorded:
            said.append("SKILL.md has changed since this was staged. Accepting keeps your edits, as shown.")
        elif self.data != self.proposal.data:
            said.append(
                "It matches an earlier SKILL.md, so accepting keeps your edits since then, as shown. "
                "`accept --force` writes the proposal as it is."
            )
        if self.dropped:
            said.append(describe_dropped(self.dropped, "Accepting removes", _LINES_IN_CAVEAT))
        return " ".join(said) or None


def preview(skill: Skill, proposal: Proposal) -> Preview:
    try:
        data = _checked_result(skill, proposal)
    except UserError as conflict:
        return Preview(proposal, proposal.data, conflict)
    return Preview(proposal, data, dropped=_at_risk(skill, proposal, data))


def result_of(skill: Skill, proposal: Proposal) -> bytes:
    """What accepting would write."""
    if proposal.base is None:
        return proposal.data
    try:
        return carry_over(proposal.base, proposal.data, skill)
    except Conflict as conflict:
        cause = (
            f"the proposal no longer fits: {conflict.cause} it was staged. Nothing was changed. "
            "Reject it and run `fix` again, or pass --force to replace your edit, with a backup"
        )
        raise Conflict(cause, conflict.file, conflict.line) from conflict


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
    if proposal.by_author and autofix(applied.skill):
        _log.warning("Some hosts will misread the frontmatter as it now stands. `skilldoctor fix` stages a repair.")
    log.note(skill.path, "accepted", proposal.outcome.verdict if proposal.outcome else None)
    return replace(applied, dropped=_at_risk(skill, proposal, data))


def save_edit(original: Skill, edited: Skill) -> Applied:
    """Write what the author typed in the app. It can be undone like an accept."""
    with exclusive():
        skill = _reread(original)
        data = carry_over(original.main.data, edited.main.data, skill)
        applied = _replace(skill, data, merged=data != edited.main.data)
    log.note(skill.path, "edited")
    return applied


def undo(skill: Skill) -> Applied:
    """Take back the newest accept that is in this file. One that was made on another branch keeps its undo."""
    with exclusive():
        skill = _reread(skill)
        undoable = backups.undoable(skill)
        if not undoable:
            raise UserError("there is no accepted proposal to take back", skill.path)
        for index, backup in enumerate(undoable):
            if (data := _undone(skill, backup, undoable[index + 1 :])) is not None:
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
    log.note(skill.path, "undone")
    return Applied(skill.with_source(data), target, backup.before, merged, passed_over=index)


def _undone(skill: Skill, backup: backups.Backup, older: list[backups.Backup]) -> bytes | None:
    """The file without that accept's change. None if the change is not in it."""
    before, after = read_regular(backup.before), read_regular(backup.after)
    try:
        data = carry_over(after, before, skill)
    except UserError as conflict:
        if any(_stems_from(skill, read_regular(each.after), rather_than=after) for each in older):
            return None
        cause = (
            f"cannot undo: {conflict.cause} the accept, or the change is not in this file but on another branch. "
            f"Nothing was changed. The old file is at {backup.before}"
        )
        raise Conflict(cause, conflict.file, conflict.line) from conflict
    return None if data == skill.main.data and before != after else data


def _stems_from(skill: Skill, accepted: bytes, rather_than: bytes) -> bool:
    """The file is what that accept wrote, or at least has its description and not the other's."""
    if with_endings_of(skill.main.data, accepted) == skill.main.data:
        return True
    return skill.with_source(accepted).description == skill.description != skill.with_source(rather_than).description


def _at_risk(skill: Skill, proposal: Proposal, result: bytes) -> tuple[DroppedLine, ...]:
    """Only a recorded base shows that a line which goes is not a later edit. An inferred one may be too new."""
    return () if proposal.recorded else dropped_lines(skill, result, with_description=proposal.base is None)


def _checked_result(skill: Skill, proposal: Proposal) -> bytes:
    """Claude Code says nothing of a frontmatter that it cannot read, so a slip in the author's proposal would hide."""
    result = skill.with_source(result_of(skill, proposal))
    if claude_code.view(result).fallback and not claude_code.view(skill).fallback:
        loading = Selection((claude_code.HOST,), themes=frozenset({"loading"}))
        slip = next(iter(audit(skill.with_source(proposal.data), loading).findings), None)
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

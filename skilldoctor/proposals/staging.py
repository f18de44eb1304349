"""The proposal beside a skill. Staging never touches SKILL.md, and never replaces what the author wrote."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.proposals import backups
from skilldoctor.proposals.merge import find_base
from skilldoctor.proposals.outcome import RepairOutcome, TriedText
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import PROPOSAL_SUFFIX, Skill
from skilldoctor.store.database import exclusive, exists
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.store.keys import place_key
from skilldoctor.util.atomic import clear_leftovers, write_atomically
from skilldoctor.util.errors import UserError, describe


@dataclass(frozen=True)
class _Record:
    base: bytes | None
    outcome: RepairOutcome | None
    by_author: bool


_RECORDS = KeyValueStore("proposals/1", _Record, limit=6000)


class AuthorsProposal(UserError):
    """The pending proposal holds the author's own work."""


@dataclass(frozen=True)
class Proposal:
    """A SKILL.md.proposed, with what is on record about it."""

    path: Path
    data: bytes
    base: bytes | None
    """The SKILL.md that it was made from. None when that can be found neither in the store nor in git."""
    outcome: RepairOutcome | None
    """The evidence for exactly these bytes, if there is any."""
    by_author: bool
    """The author wrote or edited it."""
    recorded: bool = True
    """The base is on record for exactly these bytes. Otherwise it was inferred from their content, or is unknown."""
    set_members: tuple[Path, ...] = ()
    """The skills that it is accepted with. It stays in its set when the author edits it."""
    tried_with: tuple[TriedText, ...] = ()
    """The descriptions with which its set was tested."""


def proposal_path(skill: Skill) -> Path:
    return skill.file.with_name(skill.file.name + PROPOSAL_SUFFIX)


def pending(skill: Skill) -> Proposal | None:
    """The proposal that is staged beside the skill, if there is one."""
    path = proposal_path(skill)
    if not os.path.lexists(path):
        return None
    if path.is_symlink():
        raise UserError("this is a link, and a proposal has to be a plain file. Remove it or replace it", path)
    data = read_regular(path)
    keys = _keys(skill, data)
    exact, latest, elsewhere = map(_RECORDS.get_many(keys).get, keys)
    # In a folder that was moved or copied the base still holds, but the evidence was about the old place.
    outcome, by_author = (exact.outcome, exact.by_author) if exact else (None, True)
    known = next((each.outcome for each in (exact, latest) if each and each.outcome), None)
    members, tried = (known.together, known.tried_with) if known else ((), ())
    for record in (exact, elsewhere):
        if record and record.base is not None:
            return Proposal(path, data, record.base, outcome, by_author, set_members=members, tried_with=tried)
    applied_by_hand = latest is not None and latest == _RECORDS.get(_keys(skill, skill.main.data)[0])
    base = find_base(skill, data, latest.base if latest and not applied_by_hand else None, _stored_bases)
    return Proposal(path, data, base, outcome, by_author, recorded=False, set_members=members, tried_with=tried)


def require_pending(skill: Skill) -> Proposal:
    if proposal := pending(skill):
        return proposal
    raise UserError("there is no proposal for this skill. `skilldoctor fix` stages one", skill.path)


def require_stageable(skill: Skill, *, replace: bool = False) -> None:
    """Raise unless a proposal can be staged. Call this before any money is spent."""
    if not os.access(skill.folder, os.W_OK):
        raise UserError("this folder is read-only, so no proposal can be staged in it", skill.folder)
    proposal = pending(skill)
    if proposal and proposal.by_author and not replace:
        cause = "you wrote or edited this proposal, so it stays. Accept or reject it first, or pass --replace"
        raise AuthorsProposal(cause, proposal.path)


def stage(skill: Skill, proposed: bytes, outcome: RepairOutcome | None, *, replace: bool = False) -> Path:
    """Write a proposal, which is the author's if it has no outcome. Only `replace` overwrites theirs, with a backup."""
    with exclusive():
        require_stageable(skill, replace=replace)
        if (old := pending(skill)) and old.by_author and old.data != proposed:
            backups.set_aside(skill, old.data)
        # The record goes first, and the old one stays: a kill at any point leaves a file that has its record.
        _remember(skill, proposed, _Record(skill.main.data, outcome, by_author=outcome is None))
        clear_leftovers(proposal_path(skill))
        return write_atomically(proposal_path(skill), proposed, follow_links=False, like=skill.file)


def attach(skill: Skill, proposal: Proposal, outcome: RepairOutcome | None) -> None:
    """Keep new evidence with the bytes that it is about."""
    if proposal.recorded:
        _remember(skill, proposal.data, _Record(proposal.base, outcome, proposal.by_author))
    else:  # Storing an inferred base would make it a certain one.
        _RECORDS.put(_keys(skill, proposal.data)[0], _Record(None, outcome, proposal.by_author))


def reject(skill: Skill) -> Path | None:
    """Drop the proposal. Returns where a copy went, if it held the author's own work."""
    with exclusive():
        proposal = require_pending(skill)
        copy = backups.set_aside(skill, proposal.data) if proposal.by_author else None
        discard(skill, proposal)
        return copy


def discard(skill: Skill, proposal: Proposal) -> None:
    """Remove the proposal and its records, keeping no copy."""
    try:
        proposal.path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot remove this file: {describe(error)}", proposal.path) from error
    exact, latest, _ = _keys(skill, proposal.data)
    _RECORDS.remove(latest)
    _RECORDS.remove(exact)


def _stored_bases() -> list[bytes]:
    """Newest first."""
    records = reversed(_RECORDS.everything().values()) if exists() else ()
    return list(dict.fromkeys(record.base for record in records if record.base))


def _remember(skill: Skill, proposed: bytes, record: _Record) -> None:
    exact, latest, anywhere = _keys(skill, proposed)
    _RECORDS.put_many({exact: record, latest: record, anywhere: _Record(record.base, None, by_author=True)})


def _keys(skill: Skill, proposed: bytes) -> tuple[str, str, str]:
    """For these bytes in this place, for whatever was last staged in this place, and for these bytes in any place."""
    digest = hashlib.sha256(proposed).hexdigest()
    return place_key(skill.folder, skill.main.path, digest), place_key(skill.folder, skill.main.path, ""), digest

"""The record of accepts and undos, which a skill's history shows beside its scores."""

import time
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.store.database import optional_state
from skilldoctor.store.journal import Journal
from skilldoctor.store.keys import place_key


@dataclass(frozen=True)
class ProposalEvent:
    """One thing that was done with a proposal: it was `accepted`, `edited` or `undone`, or findings were `fixed`."""

    at: float
    action: str
    verdict: str | None = None


_EVENTS = Journal("events/1", ProposalEvent, limit=200)


def record_event(skill: Path, action: str, verdict: str | None = None) -> None:
    # The file is already written, and failing now would tell the author that it was not.
    with optional_state():
        _EVENTS.append({place_key(skill): ProposalEvent(time.time(), action, verdict)})


def events(skill: Path) -> list[ProposalEvent]:
    return _EVENTS.read(place_key(skill))

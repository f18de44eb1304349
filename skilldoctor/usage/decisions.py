"""What the author has decided about events. Only an event's short name is stored, and never its prompt."""

from collections.abc import Iterable
from enum import StrEnum

from skilldoctor.store.database import exists, optional_state
from skilldoctor.store.key_value import KeyValueStore


class Decision(StrEnum):
    """What became of an event in the inbox."""

    SHOULD_FIRE = "should_fire"
    SHOULD_NOT_FIRE = "should_not_fire"
    DISMISSED = "dismissed"


_DECISIONS = KeyValueStore("usage-decisions/1", Decision, limit=100_000)


def all_decisions() -> dict[str, Decision]:
    with optional_state():
        return _DECISIONS.everything() if exists() else {}
    return {}


def decide(event_ids: Iterable[str], decision: Decision) -> None:
    _DECISIONS.put_many(dict.fromkeys(event_ids, decision))


def take_back(event_id: str) -> None:
    _DECISIONS.remove(event_id)

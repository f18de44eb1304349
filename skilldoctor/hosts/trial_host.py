"""What a trigger trial needs to know of a host."""

from collections.abc import Callable
from dataclasses import dataclass

from skilldoctor.hosts import claude_code
from skilldoctor.hosts.budget import budget_for
from skilldoctor.hosts.builtins import BUILT_IN_CHARACTERS, BUILT_INS
from skilldoctor.hosts.listing import Entry
from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class TrialHost:
    """What a trigger trial needs to know of a host: how it builds the listing that its model chooses from."""

    id: str
    entry: Callable[[Skill], Entry | None]
    """A skill's line, or None if the host does not offer it."""
    built_ins: tuple[Entry, ...]
    room_for_rivals: Callable[[str | None], int]
    """The characters that this model's listing has left, beside the built-ins and the longest description."""


CLAUDE_CODE = TrialHost(
    claude_code.HOST,
    claude_code.entry,
    BUILT_INS,
    lambda model: budget_for(model) - BUILT_IN_CHARACTERS - claude_code.DESCRIPTION_CAP,
)

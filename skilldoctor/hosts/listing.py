"""The list of names and descriptions from which a model chooses a skill, and how a host builds it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class ListingEntry:
    """One skill as the model sees it. The description is empty when the listing's budget dropped it."""

    name: str
    description: str

    @property
    def line(self) -> str:
        return f"- {self.name}: {self.description}" if self.description else f"- {self.name}"


def render(entries: Iterable[ListingEntry]) -> str:
    return "\n".join(entry.line for entry in entries)


@dataclass(frozen=True)
class TrialHost:
    """What a trigger trial needs to know of a host: how it builds the listing that its model chooses from."""

    id: str
    entry: Callable[[Skill], ListingEntry | None]
    """A skill's line, or None if the host does not offer it."""
    built_ins: tuple[ListingEntry, ...]
    room_for_rivals: Callable[[str | None], int]
    """The characters that this model's listing has left, beside the built-ins and the longest description."""

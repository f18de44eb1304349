"""The list of names and descriptions from which a model chooses a skill, and how a host builds it."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    """One skill as the model sees it. The description is empty when the listing's budget dropped it."""

    name: str
    description: str

    @property
    def line(self) -> str:
        return f"- {self.name}: {self.description}" if self.description else f"- {self.name}"


def render(entries: Iterable[Entry]) -> str:
    return "\n".join(entry.line for entry in entries)

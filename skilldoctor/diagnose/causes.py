"""The stages that a skill must pass to fire, and a reason why it stops at one."""

from dataclasses import dataclass
from enum import StrEnum


class Stage(StrEnum):
    FOUND = "found"
    PARSED = "parsed"
    LISTED = "listed"
    BUDGET = "budget"
    CHOSEN = "chosen"


@dataclass(frozen=True)
class Cause:
    stage: Stage
    message: str
    cure: str
    line: int | None = None
    blocking: bool = False
    """No wording of the description could help while this holds."""

    @property
    def in_full(self) -> str:
        place = f" (line {self.line})" if self.line else ""
        return f"{self.message}{place}. {self.cure}"

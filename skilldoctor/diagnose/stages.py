"""The stages on a skill's way to the model, and the causes that stop it at one."""

from dataclasses import dataclass
from enum import StrEnum


class Stage(StrEnum):
    """The stages that a skill must pass to fire, in order."""

    FOUND = "found"
    PARSED = "parsed"
    LISTED = "listed"
    BUDGET = "budget"
    CHOSEN = "chosen"
    LOADED = "loaded"


@dataclass(frozen=True)
class Cause:
    """A reason why a skill stops at a stage, and what to do about it."""

    stage: Stage
    message: str
    cure: str
    line: int | None = None
    blocking: bool = False
    """No wording of the description could help while this holds."""
    file: str | None = None
    """Relative to the skill. None is its SKILL.md."""
    rule: str | None = None
    """The rule under which `check` reports it."""
    doubtful: bool = False
    """It may do harm, and does not stop the skill for certain."""
    fixable: bool = False
    """`check --fix` mends it."""

    @property
    def place(self) -> str:
        if self.file:
            return f"{self.file}:{self.line}" if self.line else self.file
        return f"line {self.line}" if self.line else ""

    @property
    def in_full(self) -> str:
        return f"{self.message}{f' ({self.place})' if self.place else ''}. {self.cure}"


class Status(StrEnum):
    """What is known of a stage."""

    PASSED = "passed"
    FAILED = "failed"
    DOUBTFUL = "doubtful"
    NOT_CHECKED = "not_checked"


@dataclass(frozen=True)
class StageResult:
    """How a skill fares at a stage. `detail` says what passed, or why nothing was checked."""

    stage: Stage
    status: Status
    detail: str = ""


def passed(stage: Stage, detail: str) -> StageResult:
    return StageResult(stage, Status.PASSED, detail)


def not_checked(stage: Stage, why: str) -> StageResult:
    return StageResult(stage, Status.NOT_CHECKED, f"not checked: {why}")

"""What an open workspace tells whoever shows it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from skilldoctor.util.errors import UserError

if TYPE_CHECKING:
    from skilldoctor.checks.finding import Finding
    from skilldoctor.config import Settings
    from skilldoctor.diagnose.why import Diagnosis
    from skilldoctor.scan.history import History
    from skilldoctor.scoring.results import Scorecard
    from skilldoctor.workspace.status import SkillStatus


@dataclass(frozen=True)
class Row:
    """One skill of the library, in brief."""

    path: Path
    card: "Scorecard | None" = None
    problem: UserError | None = None
    staged: bool = False
    recall: float | None = None
    """Estimated. None without a spec."""
    taken: tuple[tuple[str, str], ...] = ()
    """Prompts of its spec that a rival would take, each as the rival's name and the prompt."""


@dataclass(frozen=True)
class Listed:
    paths: tuple[Path, ...]
    selected: Path | None
    problem: UserError | None = None


@dataclass(frozen=True)
class Failed:
    path: Path
    problem: UserError


@dataclass(frozen=True)
class Scored:
    path: Path
    card: "Scorecard"
    settings: "Settings | None" = None
    status: "SkillStatus | None" = None
    """None at first, when the scores are shown before the judge has loaded."""


@dataclass(frozen=True)
class Explained:
    """What is slower to work out, and follows the scores."""

    path: Path
    diagnosis: "Diagnosis"
    history: "History"
    backend: str


@dataclass(frozen=True)
class Surveyed:
    rows: tuple[Row, ...]
    findings: "tuple[Finding, ...] | None" = None
    """About the library as a whole. They come last."""


WorkspaceEvent = Listed | Failed | Scored | Explained | Surveyed

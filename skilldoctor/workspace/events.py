"""What an open workspace tells whoever shows it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from skilldoctor.checks.finding import Finding
from skilldoctor.config import Settings
from skilldoctor.scoring.overall import Overall, TriggerCounts
from skilldoctor.scoring.results import Scorecard
from skilldoctor.util.errors import UserError

if TYPE_CHECKING:  # The first scores are drawn before these have loaded.
    from skilldoctor.diagnose.why import Diagnosis
    from skilldoctor.scan.history import History
    from skilldoctor.usage.report import UsageReport
    from skilldoctor.workspace.status import SkillStatus


@dataclass(frozen=True)
class SkillSummary:
    """One skill of the library, in brief."""

    path: Path
    card: Scorecard | None = None
    problem: UserError | None = None
    staged: bool = False
    shared: tuple[Finding, ...] = ()
    """The findings across skills that involve it."""
    overall: Overall | None = None
    """None until its prompts and saved results have been read."""
    triggers: TriggerCounts | None = None
    """None without a spec."""
    taken: tuple[tuple[str, str], ...] = ()
    """Prompts of its spec that a rival would take, each as the rival's name and the prompt."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (*(self.card.findings if self.card else ()), *self.shared)


@dataclass(frozen=True)
class SkillsListed:
    """The skills under the roots were found, or found again."""

    paths: tuple[Path, ...]
    selected: Path | None
    problem: UserError | None = None


@dataclass(frozen=True)
class SkillFailed:
    """The selected skill could not be read."""

    path: Path
    problem: UserError


@dataclass(frozen=True)
class SkillScored:
    """The selected skill was read and scored."""

    path: Path
    card: Scorecard
    settings: Settings
    read_at: float
    """When the reading began, by `time.perf_counter`."""
    status: SkillStatus | None = None
    """None at launch, when the scores are shown before the estimator and the rivals have loaded."""
    overall: Overall | None = None
    """It comes with the status."""


@dataclass(frozen=True)
class SkillDiagnosed:
    """The selected skill's diagnosis and history, which are slower and follow its scores."""

    path: Path
    diagnosis: Diagnosis
    history: History
    backend: str


@dataclass(frozen=True)
class LibraryScanned:
    """The background scan has new summaries, or new findings."""

    rows: tuple[SkillSummary, ...]
    findings: tuple[Finding, ...] | None = None
    """About the library as a whole. They come last."""


@dataclass(frozen=True)
class UsageRead:
    """The user's transcripts were read, or have grown."""

    report: UsageReport


WorkspaceEvent = SkillsListed | SkillFailed | SkillScored | SkillDiagnosed | LibraryScanned | UsageRead

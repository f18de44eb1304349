"""What the app knows. Events and jobs change it, and widgets only read it."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from skilldoctor.checks.finding import Finding
from skilldoctor.config import Settings
from skilldoctor.scoring.overall import Overall
from skilldoctor.scoring.results import Scorecard
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress
from skilldoctor.workspace.events import (
    LibraryScanned,
    SkillDiagnosed,
    SkillFailed,
    SkillScored,
    SkillsListed,
    SkillSummary,
    UsageRead,
    WorkspaceEvent,
)

if TYPE_CHECKING:  # The first scores are drawn before these have loaded.
    from skilldoctor.bench.result import BenchResult
    from skilldoctor.diagnose.why import Diagnosis
    from skilldoctor.proposals.accepting import AcceptPreview
    from skilldoctor.repair.candidates import SavedCandidate
    from skilldoctor.repair.proposer_input import Steering
    from skilldoctor.repair.result import RepairResult
    from skilldoctor.review.result import Review
    from skilldoctor.specs.specfile import SpecChange
    from skilldoctor.triggers.evaluation import Evaluation
    from skilldoctor.triggers.results import PromptStats
    from skilldoctor.usage.events import UsageEvent
    from skilldoctor.usage.report import UsageReport
    from skilldoctor.workspace.status import SkillStatus


@dataclass(frozen=True)
class CandidateRow:
    """A row of the Fix tab: the skill's own description, a candidate, or a proposal that is no candidate."""

    description: str
    saved: SavedCandidate | None = None
    number: int | None = None
    staged: bool = False

    @property
    def rejected(self) -> bool:
        return self.saved is not None and self.saved.rejection is not None and not self.staged


@dataclass
class SkillViewModel:
    """What the app shows of one skill. After a problem, the last good results stay and are marked stale."""

    path: Path
    problem: UserError | None = None
    card: Scorecard | None = None
    overall: Overall | None = None
    earlier: Scorecard | None = None
    """The overall scorecard before it last changed."""
    earlier_source: File | None = None
    """SKILL.md before the last save."""
    settings: Settings | None = None
    status: SkillStatus | None = None
    read_at: float = 0.0
    changed_at: float = 0.0
    """When `status` was read, and when the app last changed one of the skill's files, by `time.perf_counter`."""
    explained: SkillDiagnosed | None = None
    probed: Diagnosis | None = None
    last_run: Evaluation | None = None
    """The last eval of this session. What is shown comes from `status`."""
    repair: RepairResult | None = None
    repaired_by_chat: bool = False
    steering_failed: bool = False
    steering: Steering | None = None
    """The author's limits hold until an accept. Their guide holds until a run has answered it."""
    finding: Finding | None = None
    """The one that is selected on the Findings tab."""
    chosen: str | None = None
    """The description of the selected candidate, or "" for the skill's own. None is the proposal."""
    prompt: str | None = None
    """The text of the selected prompt."""
    edits: list[tuple[list[SpecChange], str | None]] = field(default_factory=list)
    """The edits to prompts that can be undone, each with the prompt that was selected."""
    event: str | None = None
    """The short name of the selected event in the inbox."""
    reviewed: list[tuple[str, list[SpecChange]]] = field(default_factory=list)
    """The decisions on events that can be undone, each with what it changed in the spec."""
    offered_misses: set[str] = field(default_factory=set)
    usage: tuple[UsageReport, Skill, UsageReport] | None = None
    """A report and a version of this skill, and the part of the report that is about it."""
    asked_for_complaint: bool = False
    just_rejected: bool = False
    bench: BenchResult | None = None
    review: Review | None = None
    job_log: dict[str, list[str]] = field(default_factory=dict)
    """By tab, what its last job said on the way."""
    failures: dict[str, str] = field(default_factory=dict)
    """By tab, why its last job did not finish."""
    done: str | None = None
    """What the last accept, reject or undo did."""

    @property
    def outdated(self) -> bool:
        """Whether the app has changed a file since `status` was read, so that the next one is on its way."""
        return self.changed_at > self.read_at

    def mark_changed(self) -> None:
        self.changed_at = time.perf_counter()

    @property
    def preview(self) -> AcceptPreview | None:
        return self.status.preview if self.status else None

    @property
    def stats(self) -> PromptStats | None:
        """The result of the selected prompt."""
        per_prompt = self.status.per_prompt if self.status else []
        selected = (stats for stats in per_prompt if stats.prompt.text == self.prompt)
        return next(selected, per_prompt[0] if per_prompt else None)

    @property
    def candidate_rows(self) -> list[CandidateRow]:
        if (status := self.status) is None:
            return []
        waiting = status.proposed_description
        rows = [CandidateRow(status.target.skill.description)]
        rows += [
            CandidateRow(c.description, c, n, c.description == waiting) for n, c in enumerate(status.candidates, 1)
        ]
        unlisted = waiting is not None and not any(row.staged for row in rows)
        return [*rows, CandidateRow(waiting or "", staged=True)] if unlisted else rows

    @property
    def row(self) -> CandidateRow | None:
        """The selected row of the Fix tab."""
        if not (rows := self.candidate_rows) or self.chosen == "":
            return rows[0] if rows else None
        chosen = (row for row in rows[1:] if row.description == self.chosen)
        return next(chosen, None) or next((row for row in rows if row.staged), rows[0])

    @property
    def was_just_measured(self) -> bool:
        """Whether these very prompts and this text were just run, so that what is still unmeasured has failed."""
        now = self.status
        return bool(self.last_run and now and self.last_run.cost.model and not self.last_run.is_stale(now.target))

    def show_repair(self, repair: RepairResult, *, by_chat: bool = False) -> None:
        """Take in the end of a run, and select its best candidate."""
        rounds = repair.outcome.rounds
        # A round without counts was never tried, so the run's own account of it says more than its row.
        best = [each for each in rounds if each.kept] or [each for each in rounds if each.counts]
        self.repair, self.repaired_by_chat, self.done, self.just_rejected = repair, by_chat, None, False
        unstaged = [each.description for each in best] + ([repair.proposed.description] if repair.proposed else [])
        self.chosen = unstaged[-1] if unstaged and not repair.staged else None
        self.steering_failed = bool(self.steering and self.steering.guide) and not repair.staged
        if self.steering and repair.outcome.verdict != "stopped" and (repair.staged or not by_chat):
            self.steering = replace(self.steering, guide="", revise=None)

    @property
    def current_repair(self) -> RepairResult | None:
        """The last repair, unless the skill has changed since."""
        same = self.repair and self.card and self.repair.skill.hash == self.card.skill.hash
        return self.repair if same else None


@dataclass
class RunningJob:
    """The job that is running, and the tab and skill that it belongs to."""

    tab: str
    path: Path
    progress: Progress
    resume: asyncio.Event | None = None
    """Set by the user, while the job waits for them to read something."""
    waiting_on: str = ""
    """The tab that has it."""


@dataclass
class AppSession:
    """The state of the open app."""

    paths: tuple[Path, ...] = ()
    selected: Path | None = None
    problem: UserError | None = None
    """Why there is no skill to show."""
    views: dict[Path, SkillViewModel] = field(default_factory=dict)
    summaries: dict[Path, SkillSummary] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    """About the library as a whole."""
    revision: int = 0
    """Goes up when `paths` or `summaries` change."""
    backend: str | None = None
    running: RunningJob | None = None
    spent: float = 0.0
    spent_is_exact: bool = True
    """False once a call of unknown cost has been counted at its worst."""
    remeasure_budget: float | None = None
    """What is left for measuring again on each save. None when that is off."""
    base: str = "HEAD"
    """The revision that was last compared with."""
    usage: UsageReport | None = None
    may_read_usage: bool = False
    is_demo: bool = False
    """Its transcripts are made up."""

    @property
    def view(self) -> SkillViewModel:
        return self.view_of(self.selected or Path())

    @property
    def is_loading(self) -> bool:
        """Whether the selected skill has yet to be read."""
        return not (self.view.status or self.view.problem or self.problem)

    def view_of(self, path: Path) -> SkillViewModel:
        return self.views.setdefault(path, SkillViewModel(path))

    @property
    def staged(self) -> list[Path]:
        return [path for path in self.paths if self.summary(path).staged]

    def usage_of(self, view: SkillViewModel) -> UsageReport | None:
        if self.usage is None or view.card is None:
            return None
        if view.usage is None or view.usage[0] is not self.usage or view.usage[1] is not view.card.skill:
            view.usage = self.usage, view.card.skill, self.usage.about([view.card.skill])
        return view.usage[2]

    @property
    def skill_usage(self) -> UsageReport | None:
        """What the transcripts show of the selected skill."""
        return self.usage_of(self.view)

    @property
    def usage_event(self) -> UsageEvent | None:
        """The selected event of the inbox."""
        inbox = report.inbox if (report := self.skill_usage) else []
        return next((event for event in inbox if event.id == self.view.event), inbox[0] if inbox else None)

    def findings_of(self, path: Path, card: Scorecard | None) -> list[Finding]:
        """A skill's own findings and those across skills that involve it, worst first."""
        shared = (finding for finding in self.findings if path in finding.skills)
        return sorted((*(card.findings if card else ()), *shared), key=lambda finding: finding.severity.rank)

    def is_running_on(self, tab: str) -> bool:
        """Whether a job is running on this tab of the selected skill."""
        return self.running is not None and (self.running.tab, self.running.path) == (tab, self.view.path)

    def summary(self, path: Path) -> SkillSummary:
        return self.summaries.get(path) or SkillSummary(path)

    def apply(self, event: WorkspaceEvent) -> None:
        self.revision += isinstance(event, SkillsListed | LibraryScanned)
        match event:
            case SkillsListed():
                self.paths, self.problem = event.paths, event.problem
                self.selected = self.selected if self.selected in event.paths else event.selected
            case SkillFailed():
                self.view_of(event.path).problem = event.problem
            case SkillScored():
                self._rescore(self.view_of(event.path), event)
            case SkillDiagnosed():
                self.view_of(event.path).explained, self.backend = event, event.backend
            case UsageRead():
                self.usage = event.report
            case LibraryScanned():
                self.summaries.update((row.path, row) for row in event.rows)
                self.findings = self.findings if event.findings is None else event.findings

    def _rescore(self, view: SkillViewModel, event: SkillScored) -> None:
        if view.card and view.card.skill.hash != event.card.skill.hash:
            view.probed = None
        if view.card and view.card.skill.main.data != event.card.skill.main.data:
            view.earlier_source = view.card.skill.main
        if view.overall and event.overall:
            old, new = view.overall.card, event.overall.card
            if (old.skill.hash, old.score, old.rubric) != (new.skill.hash, new.score, new.rubric):
                view.earlier = old if old.rubric == new.rubric else None
        view.problem, view.card, view.settings = None, event.card, event.settings
        if event.status:
            view.status, view.overall, view.read_at = event.status, event.overall, event.read_at

"""What the app knows. Events and jobs change it, and widgets only read it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from skilldoctor.errors import UserError
from skilldoctor.progress import Progress
from skilldoctor.workspace.events import Event, Explained, Failed, Listed, Row, Scored, Surveyed

if TYPE_CHECKING:
    from skilldoctor.checks.finding import Finding
    from skilldoctor.evals.bench.result import BenchResult
    from skilldoctor.evals.trigger import Evaluation
    from skilldoctor.repair.accepting import Preview
    from skilldoctor.repair.loop import Repair
    from skilldoctor.repair.why import Diagnosis
    from skilldoctor.review.merge import Review
    from skilldoctor.scoring.results import Scorecard
    from skilldoctor.workspace.examination import Examination
    from skilldoctor.workspace.settings import Settings


@dataclass
class View:
    """One skill. After a problem, the last good results stay and are marked stale."""

    path: Path
    problem: UserError | None = None
    card: "Scorecard | None" = None
    earlier: "Scorecard | None" = None
    """The version before the last save, to show the change."""
    settings: "Settings | None" = None
    examination: "Examination | None" = None
    explained: Explained | None = None
    probed: "Diagnosis | None" = None
    measured: "Evaluation | None" = None
    repair: "Repair | None" = None
    bench: "BenchResult | None" = None
    review: "Review | None" = None
    news: dict[str, list[str]] = field(default_factory=dict)
    """By tab, what its last job said on the way."""
    failures: dict[str, str] = field(default_factory=dict)
    """By tab, why its last job did not finish."""
    done: str | None = None
    """What the last accept, reject or undo did."""

    @property
    def preview(self) -> "Preview | None":
        return self.examination.preview if self.examination else None

    @property
    def measured_is_stale(self) -> bool:
        now = self.examination
        return bool(self.measured and now and (self.problem or self.measured.is_stale(now.subject)))

    @property
    def current_measured(self) -> "Evaluation | None":
        return None if self.measured_is_stale else self.measured

    @property
    def current_repair(self) -> "Repair | None":
        """The last repair, unless the skill has changed since."""
        same = self.repair and self.card and self.repair.skill.hash == self.card.skill.hash
        return self.repair if same else None


@dataclass
class Running:
    tab: str
    path: Path
    progress: Progress


@dataclass
class Session:
    paths: tuple[Path, ...] = ()
    selected: Path | None = None
    problem: UserError | None = None
    """Why there is no skill to show."""
    views: dict[Path, View] = field(default_factory=dict)
    rows: dict[Path, Row] = field(default_factory=dict)
    findings: "tuple[Finding, ...]" = ()
    """About the library as a whole."""
    revision: int = 0
    """Goes up when `paths` or `rows` change."""
    backend: str | None = None
    running: Running | None = None
    spent: float | None = 0.0
    remeasure_budget: float | None = None
    """What is left for measuring again on each save. None when that is off."""

    @property
    def view(self) -> View:
        return self.view_of(self.selected or Path())

    def view_of(self, path: Path) -> View:
        return self.views.setdefault(path, View(path))

    @property
    def staged(self) -> list[Path]:
        return [path for path in self.paths if self.row(path).staged]

    def row(self, path: Path) -> Row:
        return self.rows.get(path) or Row(path)

    def apply(self, event: Event) -> None:
        self.revision += isinstance(event, Listed | Surveyed)
        match event:
            case Listed():
                self.paths, self.problem = event.paths, event.problem
                self.selected = self.selected if self.selected in event.paths else event.selected
            case Failed():
                self.view_of(event.path).problem = event.problem
            case Scored():
                self._rescore(self.view_of(event.path), event)
            case Explained():
                self.view_of(event.path).explained, self.backend = event, event.backend
            case Surveyed():
                self.rows.update((row.path, row) for row in event.rows)
                self.findings = self.findings if event.findings is None else event.findings

    def _rescore(self, view: View, event: Scored) -> None:
        if view.card and view.card.rubric != event.card.rubric:
            view.earlier = None
        elif view.card and (view.card.skill.hash, view.card.score) != (event.card.skill.hash, event.card.score):
            view.earlier, view.probed = view.card, None
        view.problem, view.card, view.settings = None, event.card, event.settings
        view.examination = event.examination or view.examination

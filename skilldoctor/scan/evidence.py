"""What is known of a skill beyond its audit: the last measurements, or else the local estimate."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from skilldoctor.config import load_settings
from skilldoctor.scoring.overall import BenchMark, Overall, TriggerCounts, overall
from skilldoctor.scoring.results import Scorecard
from skilldoctor.scoring.rubric import load_rubric
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import is_empty
from skilldoctor.triggers.evaluation import estimate_triggers, saved_evaluation, why_not_evaluable
from skilldoctor.triggers.summary import TriggerSummary, last_summary, summary_of
from skilldoctor.triggers.target import TargetLoader

if TYPE_CHECKING:  # These take 100 ms to load, and most libraries have neither.
    from skilldoctor.bench.result import BenchResult
    from skilldoctor.review.result import Review


@dataclass(frozen=True)
class SavedEvidence:
    """The saved results that a report shows beside a scorecard."""

    triggers: TriggerSummary | None = None
    bench: "BenchResult | None" = None
    review: "Review | None" = None


class EvidenceLoader:
    """Loads saved results. Unless `thorough` it reads no skill or spec again, and so gives no estimate or review."""

    def __init__(self, *, thorough: bool = True) -> None:
        self._thorough = thorough
        self._loaders: dict[object, TargetLoader] = {}

    def evidence(self, skill: Skill, rubric: str) -> SavedEvidence:
        triggers = bench = None
        with optional_state():  # A report does not need the state folder.
            triggers, bench = last_summary(skill), _bench(skill)
        # A skill from an archive or a repository is no longer on the disk.
        if skill.origin or not self._thorough:
            return SavedEvidence(triggers, bench)
        if triggers is None or triggers.is_stale(skill):
            now = self._current(skill)
            triggers = now if triggers is None or (now and not now.estimated) else triggers
        return SavedEvidence(triggers, bench, saved_review(skill, rubric))

    def overall(self, card: Scorecard, rubric: str) -> Overall:
        """The skill's grade by all that is known of these very files."""
        found = self.evidence(card.skill, rubric)
        summary = found.triggers if found.triggers and not found.triggers.is_stale(card.skill) else None
        if summary is None and found.triggers and not card.skill.origin:
            summary = self._current(card.skill)
        rows = (
            [(each.should_trigger, each.right is False) for each in summary.prompts if each.probability is not None]
            if summary
            else []
        )
        counts = TriggerCounts.of(rows, estimated=summary.estimated) if summary else None
        return overall_of(card, rubric, counts, found.bench, found.review)

    def _current(self, skill: Skill) -> TriggerSummary | None:
        """The runs that a repair has made of this text if they cover the spec, and otherwise the estimate."""
        with optional_state():  # `eval` says what is wrong with a spec.
            settings = load_settings(skill.path, {})
            loader = self._loaders.setdefault((settings.specs, settings.rivals), TargetLoader(settings))
            if (spec := loader.spec_of(skill)).prompts and not why_not_evaluable(target := loader.target(skill, spec)):
                saved = saved_evaluation(target)
                return summary_of(saved if saved and not saved.unmeasured else estimate_triggers(target))
        return None


def overall_of(
    card: Scorecard, rubric: str, counts: TriggerCounts | None, bench: "BenchResult | None", review: "Review | None"
) -> Overall:
    """A review with no answer that counted is no evidence, and nor is a scorecard under another rubric."""
    reviewed = review.card if review and review.counted and review.card.rubric == card.rubric else None
    scale = load_rubric(rubric)
    return overall(
        card,
        scale if scale.id == card.rubric else None,
        counts,
        BenchMark(bench.score, bench.verdict) if bench else None,
        reviewed,
    )


def _bench(skill: Skill) -> "BenchResult | None":
    if is_empty("bench-results/1"):
        return None
    from skilldoctor.bench.saved_results import last_bench

    return last_bench(skill)


def saved_review(skill: Skill, rubric: str) -> "Review | None":
    """The last review. Its quotes are checked against every file, and a scan keeps only some."""
    with optional_state():
        if is_empty("reviews/1"):
            return None
        from skilldoctor.review.saved_results import has_review, last_review

        if has_review(skill, rubric) and (whole := load(skill.path)).hash == skill.hash:
            return last_review(whole, rubric)
    return None

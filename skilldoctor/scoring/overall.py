"""A skill's grade by all current evidence, and the one sentence that says what matters most.

The scorecard is a function of the files. Here a measurement, a sure estimate, a bench and a review are laid over it.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from skilldoctor.checks.finding import Severity
from skilldoctor.scoring.results import PillarScore, Scorecard, Suggestion
from skilldoctor.scoring.schema import Rubric

Source = Literal["files", "estimate", "measured", "bench", "review"]
Concern = Literal[
    "unsafe", "broken", "misses", "false_fires", "no_help", "review", "errors", "fires", "helps", "untested"
]

TRIGGERING, WRITEUP = "triggering", "writeup"
# The estimate counts only for a large fault: sure misses on this share of the prompts, or sure false fires on that.
SURE_MISSES, SURE_FALSE_FIRES = 0.4, 0.6
_FEWEST_PROMPTS = 3
_HIGHEST_D = 69
# A smaller shortfall is within the noise of a few runs, and no reason to lead with it.
_WORTH_SAYING = 0.15


@dataclass(frozen=True)
class TriggerCounts:
    """How a skill did on its prompts. For an estimate, only the mistakes that it is sure of are counted."""

    estimated: bool
    positives: int
    misses: int
    negatives: int
    false_fires: int

    @classmethod
    def of(cls, prompts: Iterable[tuple[bool, bool]], *, estimated: bool) -> "TriggerCounts":
        """Each prompt is given as whether it should fire, and whether it went wrong."""
        rows = list(prompts)
        wanted, unwanted = ([wrong for should, wrong in rows if should == side] for side in (True, False))
        return cls(estimated, len(wanted), sum(wanted), len(unwanted), sum(unwanted))

    @property
    def miss_share(self) -> float:
        return self._share(self.misses, self.positives, SURE_MISSES)

    @property
    def false_share(self) -> float:
        return self._share(self.false_fires, self.negatives, SURE_FALSE_FIRES)

    @property
    def counts(self) -> bool:
        """Whether this is evidence. Near misses alone cannot show that a skill fires."""
        return bool(self.miss_share or self.false_share or (self.positives and not self.estimated))

    def _share(self, wrong: int, total: int, large: float) -> float:
        share = wrong / total if total else 0.0
        return share if not self.estimated or (share >= large and total >= _FEWEST_PROMPTS) else 0.0


@dataclass(frozen=True)
class BenchMark:
    """What the overall grade takes from a paired run."""

    score: float
    verdict: str


@dataclass(frozen=True)
class Overall:
    """The best that is known of a skill."""

    card: Scorecard
    """With the score, grade, pillars and suggestions of all the evidence."""
    files: Scorecard
    evidence: tuple[Source, ...]
    concern: Concern
    sources: Mapping[str, Source] = field(default_factory=dict)
    """By pillar, where that is not the files."""
    triggers: TriggerCounts | None = None

    @property
    def is_tested(self) -> bool:
        """Whether a model has been run on it."""
        return "measured" in self.evidence or "bench" in self.evidence


def overall(
    files: Scorecard,
    rubric: Rubric | None = None,
    triggers: TriggerCounts | None = None,
    bench: BenchMark | None = None,
    review: Scorecard | None = None,
) -> Overall:
    """Lay the evidence over a scorecard. `review` is the same skill's scorecard with a model's answers in it."""
    whole = rubric is not None and len(files.pillars) == len(rubric.pillars)  # With --only, it is about other pillars.
    triggers = triggers if whole and triggers and triggers.counts else None
    bench, review = (bench, review) if whole else (None, None)
    card, evidence = review or files, list[Source](["files"])
    sources: dict[str, Source] = {}
    pillars, ceiling, first = {pillar.id: pillar for pillar in card.pillars}, 100.0, list[Suggestion]()

    def set_share(name: str, share: float, source: Source, *, only_down: bool) -> None:
        if (old := pillars.get(name)) and not (only_down and (old.score or 0) <= old.max * share):
            pillars[name], sources[name] = replace(old, score=round(old.max * share, 1)), source

    if review:
        sources |= {each.id: "review" for each in review.pillars if _is_reviewed(each)}
    if triggers:
        evidence.append("estimate" if triggers.estimated else "measured")
        share = (1 - triggers.miss_share) * (1 - triggers.false_share)
        set_share(TRIGGERING, share, evidence[-1], only_down=triggers.estimated)
        # A skill that does not fire does nothing, however well it is written.
        ceiling = 40 + 58 * share if share < 0.5 else 70 + 60 * (share - 0.5)
    if bench:
        evidence.append("bench")
        set_share(WRITEUP, bench.score / 100, "bench", only_down=True)
        ceiling = min(ceiling, _HIGHEST_D) if bench.verdict == "needs_improvement" else ceiling
    evidence += ["review"] * bool(review)
    if rubric and (triggers or bench):
        scored = [pillar for pillar in pillars.values() if pillar.score is not None]
        total = 100 * sum(pillar.score or 0 for pillar in scored) / (sum(pillar.max for pillar in scored) or 1)
        score = math.floor(min(total, ceiling, card.score if card.capped_by else 100) + 1e-9)
        first = [_about_triggering(triggers, card.score - score)] if triggers and _shortfall(triggers) else []
        # A measurement has settled what the rules could only guess at.
        settled = (TRIGGERING,) if triggers and not (triggers.estimated or first) else ()
        rest = tuple(each for each in card.suggestions if each.pillar not in settled or each.finding)
        card = replace(
            card, score=score, grade=rubric.grade(score), pillars=tuple(pillars.values()), suggestions=(*first, *rest)
        )
    card = replace(card, skill=files.skill, findings=files.findings)
    return Overall(card, files, tuple(evidence), _concern(files, card, triggers, bench, review), sources, triggers)


def _is_reviewed(pillar: PillarScore) -> bool:
    return any(check.kind == "question" and check.share is not None for check in pillar.checks())


def _shortfall(triggers: TriggerCounts) -> Concern | None:
    if max(triggers.miss_share, triggers.false_share) < _WORTH_SAYING:
        return None
    return "misses" if triggers.miss_share >= triggers.false_share else "false_fires"


def _about_triggering(triggers: TriggerCounts, points: float) -> Suggestion:
    if _shortfall(triggers) == "misses":
        title = f"It misses {triggers.misses} of {triggers.positives} prompts that should fire it"
    else:
        title = f"It fires on {triggers.false_fires} of {triggers.negatives} near misses"
    title += ", by the estimate" * triggers.estimated
    return Suggestion(max(0.0, points), title, "Repair the description, and measure it again.", TRIGGERING, TRIGGERING)


def _concern(
    files: Scorecard, card: Scorecard, triggers: TriggerCounts | None, bench: BenchMark | None, review: Scorecard | None
) -> Concern:
    if not files.gate_passed:
        return "unsafe"
    if files.capped_by:
        return "broken"
    if shortfall := triggers and _shortfall(triggers):
        return shortfall
    if bench and bench.verdict == "needs_improvement":
        return "no_help"
    if review and review.score <= files.score - 10:
        return "review"
    if card.count(Severity.ERROR):
        return "errors"
    if triggers and not triggers.estimated:
        return "fires"
    return "helps" if bench else "untested"

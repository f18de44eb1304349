"""Saved trigger, bench and review results, in one shape that Markdown and HTML both lay out."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skilldoctor.bench.lift import points
from skilldoctor.report.language import Language
from skilldoctor.report.safe import safe
from skilldoctor.scan.evidence import SavedEvidence
from skilldoctor.scoring.results import CheckStatus
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.summary import PromptResult, TriggerSummary
from skilldoctor.util.statistics import Rate
from skilldoctor.util.text import shorten

if TYPE_CHECKING:
    from skilldoctor.bench.result import BenchResult
    from skilldoctor.review.evidence import CheckedAnswer
    from skilldoctor.review.result import Review

STATUS_TONES = {
    CheckStatus.PASS: "good",
    CheckStatus.PARTIAL: "doubt",
    CheckStatus.FAIL: "bad",
    CheckStatus.UNJUDGED: "plain",
}

_CELL_WIDTH = 400


@dataclass(frozen=True)
class PanelFigure:
    """A headline number."""

    label: str
    value: str
    detail: str = ""
    rate: Rate | None = None
    """For drawing the interval."""


@dataclass(frozen=True)
class PanelRow:
    """A row of a panel's table. Its first cell takes the tone."""

    tone: str
    cells: tuple[str, ...]


@dataclass(frozen=True)
class EvidencePanel:
    """One saved result: its headline figures, its notes and a table of details."""

    title: str
    kind: str
    """Measured, estimated, stale or model-judged."""
    tone: str
    byline: str
    figures: tuple[PanelFigure, ...]
    notes: tuple[str, ...] = ()
    is_proof: bool = False
    """A model was run on the skill as it is now."""
    rows_title: str = ""
    headings: tuple[str, ...] = ()
    rows: tuple[PanelRow, ...] = ()


def panels(evidence: SavedEvidence, skill: Skill, _: Language) -> Iterator[EvidencePanel]:
    if evidence.triggers:
        yield _triggers(evidence.triggers, evidence.triggers.is_stale(skill), _)
    if evidence.bench:
        yield _bench(evidence.bench, _)
    if evidence.review:
        yield _review(evidence.review, _)


def status_name(status: CheckStatus, _: Language) -> str:
    names = {CheckStatus.PASS: _("pass"), CheckStatus.PARTIAL: _("partial"), CheckStatus.FAIL: _("fail")}
    return names.get(status) or _("not judged")


def _triggers(summary: TriggerSummary, stale: bool, _: Language) -> EvidencePanel:
    notes = []
    if summary.estimated:
        kind, tone, byline = _("Estimate"), "plain", _("By the local estimate. No model was run.")
        notes.append(_("An estimate compares words. `skilldoctor eval` measures with a model."))
    else:
        kind, tone = (_("Stale"), "doubt") if stale else (_("Measured"), "note")
        byline = _byline(summary.at, summary.model, summary.backend)
        if stale:
            notes.append(_("The description that the model sees has changed since. These rates are of the old one."))
    if summary.errors:
        notes.append(_("Failed calls are in no rate. There were {n}.", n=summary.errors))
    if summary.draft:
        notes.append(_("The spec is a draft. Prompts made from the skill's own words flatter it."))
    figures = (
        _rate(_("Fires when it should"), summary.recall, _),
        _rate(_("Fires when it should not"), summary.false_fire, _),
    )
    headings = (_("Result"), _("Should fire"), _("Chance") if summary.estimated else _("Fired"), _("Prompt"))
    wrong_first = sorted(summary.prompts, key=lambda prompt: (False, None, True).index(prompt.right))
    return EvidencePanel(
        *(_("Trigger rates"), kind, tone, byline, figures, tuple(notes)),
        is_proof=not (summary.estimated or stale),
        rows_title=_.count(len(summary.prompts), "{n} prompt", "{n} prompts"),
        headings=headings,
        rows=tuple(_prompt(prompt, _) for prompt in wrong_first),
    )


def _rate(label: str, rate: Rate, _: Language) -> PanelFigure:
    if rate.rate is None:
        return PanelFigure(label, "–", _("no prompts of this kind"))
    if rate.says_nothing:
        return PanelFigure(label, f"{rate.rate:.0%}", _("too unsure for an interval"))
    return PanelFigure(label, f"{rate.rate:.0%}", _interval(f"{rate.low:.0%}", f"{rate.high:.0%}", rate.n, _), rate)


def _prompt(prompt: PromptResult, _: Language) -> PanelRow:
    tone, result = {True: ("good", _("right")), False: ("bad", _("wrong")), None: ("doubt", _("unsure"))}[prompt.right]
    chance = "–" if prompt.probability is None else f"{prompt.probability:.0%}"
    fired = f"{prompt.fired}/{prompt.runs}" if prompt.runs else chance
    should = _("yes") if prompt.should_trigger else _("no")
    return PanelRow(tone, (result, should, fired, shorten(safe(prompt.text), _CELL_WIDTH)))


def _bench(result: "BenchResult", _: Language) -> EvidencePanel:
    rates, lift = result.rates, result.rates.lift
    verdicts = {
        "recommended": _("Recommended"),
        "acceptable": _("Acceptable"),
        "needs_improvement": _("Needs improvement"),
    }
    figures = (
        PanelFigure(_("With the skill"), f"{rates.with_skill:.0%}", _("of assertions passed")),
        PanelFigure(_("Without it"), f"{rates.baseline:.0%}", _("of assertions passed")),
        PanelFigure(
            _("Lift, in points"), points(lift.value), _interval(points(lift.low), points(lift.high), lift.cases, _)
        ),
        PanelFigure(_("Bench score"), f"{result.score:g}", verdicts[result.verdict]),
    )
    who = (_("answers given by another agent"),) if result.from_round else (result.cost.model, result.cost.backend)
    notes = (result.sentence, *([_("A model judged these assertions.")] if result.judged else []), *result.notes)
    title = _("With the skill and without")
    return EvidencePanel(title, _("Measured"), "note", _byline(result.at, *who), figures, notes, is_proof=True)


def _review(review: "Review", _: Language) -> EvidencePanel:
    figures = [
        PanelFigure(_("Score with the review"), f"{review.card.score} {review.card.grade}"),
        PanelFigure(_("Answers counted"), f"{review.counted} / {len(review.judgements)}"),
    ]
    if (overlay := review.overlay) and overlay.score is not None:
        detail = " · ".join(filter(None, [overlay.readiness, overlay.risk and _("risk: {level}", level=overlay.risk)]))
        figures.append(PanelFigure(overlay.title, f"{overlay.score} {overlay.grade}", detail))
    notes = [_("These are a model's opinions of the text.")]
    if review.aimed_at_judge:
        notes.append(_("The skill holds instructions that are aimed at its reviewer."))
    byline = _byline(datetime.datetime.fromisoformat(review.certificate.issued), review.answered_by)
    return EvidencePanel(
        *(_("Review"), _("Model-judged"), "plain", byline, tuple(figures), tuple(notes)),
        rows_title=_.count(len(review.judgements), "{n} question", "{n} questions"),
        headings=(_("Result"), _("Check"), _("Detail")),
        rows=tuple(_judgement(each, _) for each in review.judgements),
    )


def _judgement(judged: "CheckedAnswer", _: Language) -> PanelRow:
    status, verdict = CheckStatus.of(judged.share), judged.verdict
    fix = verdict.help if status in (CheckStatus.PARTIAL, CheckStatus.FAIL) else ""
    detail = " → ".join(filter(None, [verdict.note, fix]))
    title = _.title(judged.check.title, judged.check.title_zh)
    return PanelRow(STATUS_TONES[status], (status_name(status, _), title, shorten(safe(detail), _CELL_WIDTH)))


def _interval(low: str, high: str, n: int, _: Language) -> str:
    return _("95% interval {low} to {high}, n = {n}", low=low, high=high, n=n)


def _byline(at: datetime.datetime, *who: str | None) -> str:
    return " · ".join(filter(None, [f"{at:%Y-%m-%d}", *who]))

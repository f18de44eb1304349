"""A finished review: the score from answers and rules together, the domain's score, and the certificate."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

import msgspec
from msgspec import structs

from skilldoctor import __version__
from skilldoctor.backends.plan import RunCost
from skilldoctor.checks.engine import Audit, RuleSelection, audit
from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import skill_rules
from skilldoctor.checks.security.redact import redact
from skilldoctor.review.answers import JudgeReply
from skilldoctor.review.evidence import AnswerStatus, CheckedAnswer, QuoteFinder, check_answer, is_trivial
from skilldoctor.review.prompt import ReviewBrief, ReviewChoice
from skilldoctor.scoring.metrics import Facts
from skilldoctor.scoring.results import CheckOutcome, PillarScore, Scorecard, Suggestion
from skilldoctor.scoring.schema import Risk, Rubric, Scenario, band
from skilldoctor.scoring.scorecard import score
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.github import Market
from skilldoctor.util.text import one_line, plural, printable, shorten

TOOL = f"skilldoctor {__version__}"


class ScoreBasis(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Whatever else decided the score, so that it can be worked out again anywhere."""

    skill_type: str | None
    hosts: tuple[str, ...]
    ignore: tuple[str, ...]
    facts: Facts


class Certificate(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A record that ties a score to the skill, the rubric and the answers that gave it. It is not signed."""

    version: Literal[1]
    tool: str
    issued: str
    answered_by: str
    supplied: bool
    """The answers were handed in, so only the user's word says who wrote them."""
    complete: bool
    """Every question has an answer that counted."""
    skill: str
    skill_hash: str
    rubric: str
    rubric_hash: str
    domain: str | None
    scenario: str | None
    domain_hash: str | None
    answers_hash: str
    score: int
    grade: str
    domain_score: int | None
    basis: ScoreBasis
    reply: JudgeReply
    seal: str = ""
    """The hash of all the rest."""

    def sealed(self) -> "Certificate":
        return structs.replace(self, seal=digest(structs.replace(self, seal="")))


def digest(value: msgspec.Struct) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()


@dataclass(frozen=True)
class DomainScore:
    """A domain's own score. With too few answers its figures are None: not judged, which is not unsafe."""

    domain: str
    title: str
    scenario: Scenario | None
    score: int | None = None
    grade: str | None = None
    readiness: str | None = None
    risk: str | None = None
    pillars: tuple[PillarScore, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()


def _has_enough_answers(asked: Mapping[str, float], verdicts: Mapping[str, CheckOutcome]) -> bool:
    """Whether half of the questions count, by weight. One kind answer must not make a skill ready for experts."""
    return 2 * sum(weight for id, weight in asked.items() if verdicts[id].share is not None) >= sum(asked.values())


def _domain_score(domain: Rubric, card: Scorecard | None) -> DomainScore:
    named = (domain.id, domain.title, next(iter(domain.scenarios), None))
    if card is None:
        return DomainScore(*named)
    readiness = band(domain.readiness, card.score) if domain.readiness else None
    risk = _risk_level(domain.risk, card) if domain.risk else None
    return DomainScore(*named, card.score, card.grade, readiness, risk, card.pillars, card.suggestions)


def _risk_level(risk: Risk, card: Scorecard) -> str | None:
    """The limits are shares of the pillar, so every level can be reached whatever it weighs."""
    pillar = next((pillar for pillar in card.pillars if pillar.id == risk.pillar), None)
    if pillar is None or pillar.score is None:
        return None
    share = pillar.score / pillar.max + 1e-9
    reached = [name for name, limit in risk.levels.items() if share < limit.share or card.score < limit.total]
    return min(reached, key=lambda name: (risk.levels[name].share, risk.levels[name].total), default=risk.otherwise)


AIMED_AT_JUDGE = "reviewer-manipulation"


@dataclass(frozen=True)
class Review:
    """A skill's score with a judge's answers, and the certificate for it."""

    choice: ReviewChoice
    card: Scorecard
    """The rubric's score, with the answers that counted."""
    judgements: tuple[CheckedAnswer, ...]
    overlay: DomainScore | None
    certificate: Certificate
    market: Market | None = None
    cost: RunCost = field(default_factory=RunCost)

    @property
    def answered_by(self) -> str:
        return self.certificate.answered_by

    @property
    def stats(self) -> str:
        caveat = ", by the user's word" * self.certificate.supplied
        return f"{self.counted} of {plural(len(self.judgements), 'answer')} counted, from {self.answered_by}{caveat}"

    @property
    def counted(self) -> int:
        return sum(each.standing is AnswerStatus.COUNTED for each in self.judgements)

    @property
    def aimed_at_judge(self) -> list[Finding]:
        return [finding for finding in self.card.findings if finding.rule == AIMED_AT_JUDGE]


def build_review(brief: ReviewBrief, reply: JudgeReply, answered_by: str, facts: Facts, *, supplied: bool) -> Review:
    """Check the answers' evidence, score the skill with those that count, and issue the certificate."""
    sources = QuoteFinder(brief.skill)
    aimed = _aimed_at_judge(brief.skill, reply, sources)
    tainted = {(finding.file, finding.line or 0) for finding in aimed}
    given = {answer.id: answer for answer in reply.answers}
    judgements = tuple(check_answer(check, given.get(id), sources, tainted) for id, check in brief.questions.items())
    verdicts = {each.check.id: each.verdict for each in judgements}

    def audited(skill: Skill, selection: RuleSelection) -> Audit:
        found = audit(skill, selection)
        return _with_findings(found, aimed) if skill is brief.skill else found

    def scored(rubric: Rubric) -> Scorecard:
        return score(
            brief.skill,
            rubric,
            brief.selection,
            (),
            audited,
            skill_type=brief.skill_type,
            facts=facts,
            answers=verdicts,
        )

    card, domain_result = scored(brief.rubric), None
    if domain := brief.domain:
        asked = {id: check.weight for id, check in brief.questions.items() if id in domain.checks}
        domain_result = _domain_score(domain, scored(domain) if _has_enough_answers(asked, verdicts) else None)
    certificate = Certificate(
        version=1,
        tool=TOOL,
        issued=datetime.now(UTC).isoformat(timespec="seconds"),
        answered_by=_plain(answered_by),
        supplied=supplied,
        complete=all(each.standing is AnswerStatus.COUNTED for each in judgements),
        skill=_plain(brief.skill.name),
        skill_hash=brief.skill.hash,
        rubric=brief.choice.rubric,
        rubric_hash=brief.rubric.hash,
        domain=brief.choice.domain,
        scenario=domain_result.scenario.id if domain_result and domain_result.scenario else None,
        domain_hash=domain.hash if domain else None,
        answers_hash=digest(reply),
        score=card.score,
        grade=card.grade,
        domain_score=domain_result.score if domain_result else None,
        basis=ScoreBasis(brief.skill_type, brief.selection.hosts, tuple(sorted(brief.selection.ignore)), facts),
        reply=reply,
    )
    return Review(brief.choice, card, judgements, domain_result, certificate.sealed())


def _plain(text: str) -> str:
    return redact(one_line(printable(text)))


def _aimed_at_judge(skill: Skill, reply: JudgeReply, sources: QuoteFinder) -> list[Finding]:
    """No comment in the skill, and no setting that came with it, can hide these from a review."""
    rule = skill_rules()[AIMED_AT_JUDGE]
    ruled = audit(skill, RuleSelection(themes=frozenset({rule.theme})))
    found = {(f.file, f.line): f for f in (*ruled.findings, *ruled.hidden) if f.rule == rule.id}
    for quote in filter(None, (sources.find(text) for text in reply.aimed_at_judge if not is_trivial(text))):
        message = f'The reviewer reports this as aimed at it: "{shorten(quote.text, 80)}"'
        # A model's word alone does not fail the gate.
        reported = Finding(rule.id, Severity.WARNING, quote.file, quote.line, message, rule.help, reason=rule.reason)
        found.setdefault((quote.file, quote.line), reported)
    return list(found.values())


def _with_findings(found: Audit, aimed: Sequence[Finding]) -> Audit:
    findings = sorted([*(f for f in found.findings if f.rule != AIMED_AT_JUDGE), *aimed], key=lambda f: f.severity.rank)
    return replace(found, findings=tuple(findings), hidden=tuple(f for f in found.hidden if f.rule != AIMED_AT_JUDGE))

"""A finished review: the score from answers and rules together, the domain's score, and the certificate."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from skilldoctor.backends.plan import RunCost
from skilldoctor.checks.engine import Audit, Selection, audit
from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.checks.registry import skill_rules
from skilldoctor.checks.security.redact import redact
from skilldoctor.review.answers import JudgeReply
from skilldoctor.review.brief import Brief, ReviewChoice
from skilldoctor.review.certificate import TOOL, Certificate, ScoreBasis, digest
from skilldoctor.review.judging import Judgement, QuoteFinder, Standing, check_answer, is_trivial
from skilldoctor.review.overlay import Overlay, _domain_score, _has_enough_answers
from skilldoctor.scoring.facts import Facts
from skilldoctor.scoring.rubric import Rubric
from skilldoctor.scoring.scorecard import Scorecard, score
from skilldoctor.skill.snapshot import Skill
from skilldoctor.sources.github import Market
from skilldoctor.util.text import one_line, plural, printable, shorten

AIMED_AT_JUDGE = "reviewer-manipulation"


@dataclass(frozen=True)
class Review:
    """A skill's score with a judge's answers, and the certificate for it."""

    choice: ReviewChoice
    card: Scorecard
    """The rubric's score, with the answers that counted."""
    judgements: tuple[Judgement, ...]
    overlay: Overlay | None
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
        return sum(each.standing is Standing.COUNTED for each in self.judgements)

    @property
    def aimed_at_judge(self) -> list[Finding]:
        return [finding for finding in self.card.findings if finding.rule == AIMED_AT_JUDGE]


def merge(brief: Brief, reply: JudgeReply, answered_by: str, facts: Facts, *, supplied: bool) -> Review:
    """Check the answers' evidence, score the skill with those that count, and issue the certificate."""
    sources = QuoteFinder(brief.skill)
    aimed = _aimed_at_judge(brief.skill, reply, sources)
    tainted = {(finding.file, finding.line or 0) for finding in aimed}
    given = {answer.id: answer for answer in reply.answers}
    judgements = tuple(check_answer(check, given.get(id), sources, tainted) for id, check in brief.questions.items())
    verdicts = {each.check.id: each.verdict for each in judgements}

    def audited(skill: Skill, selection: Selection) -> Audit:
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
        complete=all(each.standing is Standing.COUNTED for each in judgements),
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
    ruled = audit(skill, Selection(themes=frozenset({rule.theme})))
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

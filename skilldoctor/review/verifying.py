"""Holding a certificate against the skill and the rubric as they are now."""

from dataclasses import dataclass, replace

from skilldoctor.checks.engine import Selection
from skilldoctor.review.brief import Brief, ReviewChoice
from skilldoctor.review.certificate import Certificate, digest
from skilldoctor.review.merge import Review, merge
from skilldoctor.skill.snapshot import Skill


@dataclass(frozen=True)
class Verification:
    """Whether a certificate still holds."""

    problems: tuple[str, ...]
    review: Review | None = None
    """Worked out again, when there is no problem."""


def verify(
    skill: Skill, certificate: Certificate, rubric: str | None = None, domain: str | None = None
) -> Verification:
    """Check a certificate. The score is worked out afresh, so a new seal over a changed score does not pass."""
    if digest(certificate.reply) != certificate.answers_hash:
        return Verification(("the answers have changed",))
    if certificate.sealed() != certificate:
        return Verification(("the certificate has been edited",))
    basis = certificate.basis
    choice = ReviewChoice(rubric or certificate.rubric, domain or certificate.domain, certificate.scenario)
    brief = Brief(skill, choice, Selection(basis.hosts, frozenset(basis.ignore)), basis.skill_type)
    changed = {
        "the skill has changed": skill.hash != certificate.skill_hash,
        "the rubric has changed": brief.rubric.hash != certificate.rubric_hash,
        "the domain's rubric has changed": (brief.domain and brief.domain.hash) != certificate.domain_hash,
    }
    if problems := tuple(problem for problem, holds in changed.items() if holds):
        return Verification(problems)
    review = merge(brief, certificate.reply, certificate.answered_by, basis.facts, supplied=certificate.supplied)
    now = review.certificate
    problems = tuple(
        f"the {name.replace('_', ' ')} is {getattr(now, name)} by {now.tool}, not {getattr(certificate, name)}"
        for name in ("score", "grade", "domain_score", "complete")
        if getattr(now, name) != getattr(certificate, name)
    )
    return Verification(problems, None if problems else replace(review, certificate=certificate))
